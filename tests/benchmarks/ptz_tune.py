"""Tuning for a sluggish camera, judged on walks at 8°/s that the search did not see.

python -m tests.benchmarks.ptz_tune
"""

import time

from druide.ptz.profile import load_profile
from druide.ptz.simulator.trial import Rig, following, run_trial
from druide.ptz.simulator.walks import wandering
from druide.ptz.tuning import SECONDS, score, tune
from druide.wire.cameras import Tuning

GENERATIONS = 12

usual = load_profile()
rig = Rig(usual.altered(delay=0.45, acceleration=usual.acceleration / 3))
began = time.process_time()
outcome = tune(rig, GENERATIONS)
print(f"{time.process_time() - began:.0f} s of CPU; saved: {outcome.improved}; {outcome.tuning}")
for name, tuning in {"defaults": Tuning(), "tuned": outcome.tuning}.items():
    traces = [
        run_trial(
            following(rig.profile, tuning, calibrated=True),
            rig,
            wandering(seed, SECONDS, speeds=(8, 8)),
            SECONDS,
            seed,
        )
        for seed in range(7000, 7020)
    ]
    print(f"{name:8}  {score(traces)}; worst walk {max(t.errors.mean() for t in traces):.2f}°")
