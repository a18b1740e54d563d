"""Face boxes, tracks and Japanese fingerspelling from pictures and live video."""

import os

# Both are read once, when their library loads, and every import of ours passes here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Our matrices are tiny: a pool of spinning BLAS threads only takes cores from other streams.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
