"""Evolutionary tuning of the follower, on a simulated copy of one camera."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import cma
import numpy as np

from druide.ptz.simulator.trial import Controller, Rig, Trace, following, run_trial
from druide.ptz.simulator.walks import wandering
from druide.wire.cameras import Span, Tuning

SECONDS = 20.0
POPULATION = 10
TRAINING_WALKS, CHECKING_WALKS = 4, 12
REVERSAL_COST = 0.02
"""Degrees of mean error that are worth one reversal a minute."""
ROUGHNESS_COST = 0.006
"""The same, for 1°/s² of mean change in the commanded speed."""

SEARCHED: dict[str, Span] = {
    "gain": (1, 10),
    "agility": (5, 500),
    "momentum": (0.05, 1.5),
    "lead": (0.4, 1.3),
    "ease": (30, 400),
}
"""The dead band is left alone: how much a camera may fidget is a matter of taste."""

Parameters = dict[str, float]


class Score(NamedTuple):
    error: float
    """Mean degrees off centre."""
    reversals: float
    """A minute."""
    roughness: float

    def __str__(self) -> str:
        return (
            f"{self.error:.2f}° off centre, {self.reversals:.1f} reversals a minute, "
            f"{self.roughness:.0f}°/s² of speed changes"
        )

    @property
    def cost(self) -> float:
        return self.error + REVERSAL_COST * self.reversals + ROUGHNESS_COST * self.roughness


class Outcome(NamedTuple):
    """Both sets of traces are from walks that the search never saw."""

    tuning: Tuning
    before: list[Trace]
    after: list[Trace]

    @property
    def improved(self) -> bool:
        before, after = score(self.before), score(self.after)
        return after.cost < before.cost and after.error <= before.error


def score(traces: Sequence[Trace]) -> Score:
    rows = [(t.errors.mean(), t.reversals * 60 / t.times[-1], t.roughness) for t in traces]
    return Score(*map(float, np.mean(rows, axis=0)))


def run_walks(make: Callable[[], Controller], rig: Rig, seeds: Iterable[int]) -> list[Trace]:
    return [run_trial(make(), rig, wandering(seed, SECONDS), SECONDS, seed) for seed in seeds]


def search(
    cost: Callable[[Parameters], float],
    start: Parameters,
    spans: dict[str, Span],
    generations: int,
    seed: int = 1,
    on_trial: Callable[[], object] = lambda: None,
) -> Parameters:
    """CMA-ES, with each parameter's span mapped logarithmically to 0..1."""
    low, high = np.log(list(spans.values())).T

    def parameters(point: Sequence[float]) -> Parameters:
        values = np.exp(low + np.asarray(point) * (high - low))
        return {name: float(f"{value:.3g}") for name, value in zip(spans, values, strict=True)}

    first = np.clip((np.log([start[name] for name in spans]) - low) / (high - low), 0.01, 0.99)
    options = {"bounds": [0, 1], "popsize": POPULATION, "seed": seed, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy(first, 0.2, options)
    for _ in range(generations):
        points, costs = strategy.ask(), []
        for point in points:
            costs.append(cost(parameters(point)))
            on_trial()
        strategy.tell(points, costs)
    return parameters(strategy.result.xbest)


def tune(
    rig: Rig,
    generations: int,
    seed: int = 1,
    on_trial: Callable[[], object] = lambda: None,
) -> Outcome:
    """Search on some walks, then compare with the defaults on others."""

    def walk(tuning: Tuning, seeds: range) -> list[Trace]:
        return run_walks(lambda: following(rig.profile, tuning, calibrated=True), rig, seeds)

    training = range(100 * seed, 100 * seed + TRAINING_WALKS)
    checking = range(training.stop, training.stop + CHECKING_WALKS)
    usual_error = score(walk(Tuning(), training)).error

    def cost(tried: Parameters) -> float:
        """Smoothness is welcome, but not at the price of a greater error than the defaults'."""
        got = score(walk(Tuning(**tried), training))
        return got.cost + 2 * max(got.error - 0.95 * usual_error, 0)

    best = search(cost, dict(Tuning()), SEARCHED, generations, seed, on_trial)
    return Outcome(Tuning(**best), walk(Tuning(), checking), walk(Tuning(**best), checking))
