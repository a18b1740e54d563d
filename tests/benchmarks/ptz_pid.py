"""The follower against a tuned PID, on walks that neither was tuned on. Neither is told the delay.

python -m tests.benchmarks.ptz_pid fixed [PLOT.png]   # 200 ms
python -m tests.benchmarks.ptz_pid mixed              # 50 to 500 ms, with one set of gains
python -m tests.benchmarks.ptz_pid step               # the cost of one step of the follower
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from druide.ptz import plots
from druide.ptz.profile import load_profile
from druide.ptz.simulator.trial import Rig, following, run_trial
from druide.ptz.simulator.walks import wandering
from druide.ptz.tuning import SECONDS, score, search
from druide.wire.cameras import Tuning
from tests.benchmarks import pid

PROFILE = load_profile()
TRAINING, UNSEEN = range(12), range(5000, 5060)
GENERATIONS = 30
ZOOMS = (1, 2, 3)
DELAYS = {"fixed": (0.2,), "mixed": (0.05, 0.2, 0.35, 0.5)}


def walk(delays, gains, seed):
    """With a PID's gains, or with None for the follower."""
    rig = Rig(PROFILE.altered(delay=delays[seed % len(delays)]), ZOOMS[seed % len(ZOOMS)])
    control = pid.pid(rig, gains) if gains else following(PROFILE, Tuning())
    return run_trial(control, rig, wandering(seed, SECONDS), SECONDS, seed)


def compare(delays, plot=None):
    with ProcessPoolExecutor() as pool:

        def walks(gains, seeds):
            return list(pool.map(partial(walk, delays, gains), seeds))

        gains = search(lambda g: score(walks(g, TRAINING)).cost, pid.START, pid.SPANS, GENERATIONS)
        print(f"PID gains: {gains}")
        traces = {"PID": walks(gains, UNSEEN), "druide": walks(None, UNSEEN)}
    theirs, ours = map(score, traces.values())
    print(f"PID:    {theirs}\ndruide: {ours}\nratio:  {ours.error / theirs.error:.2f}")
    if plot:
        plots.compare(traces, Path(plot))


def time_steps():
    control, spent = following(PROFILE, Tuning()), []

    def timed(*arguments):
        began = time.thread_time()
        speeds = control(*arguments)
        spent.append(time.thread_time() - began)
        return speeds

    run_trial(timed, Rig(PROFILE), wandering(0, 120), 120)
    median, worst = np.percentile(spent, [50, 99]) * 1e3
    print(f"A step: median {median:.2f} ms of CPU, 99th percentile {worst:.2f} ms")


if __name__ == "__main__":
    if sys.argv[1] == "step":
        time_steps()
    else:
        compare(DELAYS[sys.argv[1]], *sys.argv[2:])
