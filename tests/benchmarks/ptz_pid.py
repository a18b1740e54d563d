"""The follower against a tuned PID, on walks that neither was tuned on; and the cost of a step.

python -m tests.benchmarks.ptz_pid [PLOT.png]
"""

import sys
import time
from pathlib import Path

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
CONDITIONS = {"200 ms": (0.2,), "50 to 500 ms": (0.05, 0.2, 0.35, 0.5)}


def walk_all(make, delays, seeds):
    """Neither controller is told the delay."""
    traces = []
    for seed in seeds:
        rig = Rig(PROFILE.altered(delay=delays[seed % len(delays)]), ZOOMS[seed % len(ZOOMS)])
        traces.append(run_trial(make(rig), rig, wandering(seed, SECONDS), SECONDS, seed))
    return traces


def compare(delays):
    def with_gains(gains, seeds):
        return walk_all(lambda rig: pid.pid(rig, gains), delays, seeds)

    def cost(gains):
        return score(with_gains(gains, TRAINING)).cost

    gains = search(cost, pid.START, pid.SPANS, GENERATIONS)
    print(f"  PID gains: {gains}")
    ours = walk_all(lambda _: following(PROFILE, Tuning()), delays, UNSEEN)
    return {"PID": with_gains(gains, UNSEEN), "druide": ours}


def step_cost():
    control, spent = following(PROFILE, Tuning()), []

    def timed(*arguments):
        began = time.thread_time()
        speeds = control(*arguments)
        spent.append(time.thread_time() - began)
        return speeds

    run_trial(timed, Rig(PROFILE), wandering(0, 120), 120)
    spent.sort()
    return spent[len(spent) // 2], spent[len(spent) * 99 // 100]


def main(plot=None):
    median, worst = step_cost()
    print(f"A step: median {median * 1e3:.2f} ms of CPU, 99th percentile {worst * 1e3:.2f} ms")
    for name, delays in CONDITIONS.items():
        print(f"Delay of {name}")
        traces = compare(delays)
        theirs, ours = map(score, traces.values())
        print(f"  PID:    {theirs}\n  druide: {ours}\n  ratio:  {ours.error / theirs.error:.2f}")
        if plot and len(delays) == 1:
            plots.compare(traces, Path(plot))


if __name__ == "__main__":
    main(*sys.argv[1:])
