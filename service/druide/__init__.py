"""Face boxes, tracks and Japanese fingerspelling from pictures and live video."""

import os

# Each is read once, when its library loads, and every import of ours passes here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Our arrays are small: a pool of spinning threads only takes cores from other streams.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
