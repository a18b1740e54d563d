"""Paths for a simulated subject. Bearings are complex: pan + tilt·j, in degrees."""

from collections.abc import Callable

import numpy as np

from druide.arrays import Floats

Walk = Callable[[float], complex]

RATE = 100
STAGE = 40.0
"""Degrees to either side."""


def standing(bearing: complex = 0j) -> Walk:
    return lambda _: bearing


def stepping(at: float, to: complex) -> Walk:
    return lambda time: to if time >= at else 0j


def pacing(walking_time: float, standing_time: float, reach: float = 12.0) -> Walk:
    """Crosses from left to right, stands there, crosses back, and stands again."""

    def bearing(time: float) -> complex:
        crossings, along = divmod(time, standing_time + walking_time)
        progress = float(_ease(np.array(along / walking_time)))
        return complex(reach * (2 * progress - 1) * (-1) ** crossings)

    return bearing


def wandering(seed: int, seconds: float, speeds: tuple[float, float] = (3.0, 14.0)) -> Walk:
    """A presenter: stands, walks, changes pace and turns back, and sways a little throughout."""
    random = np.random.default_rng(seed)
    times = np.arange(0, seconds + 1, 1 / RATE)
    pace = np.zeros_like(times)
    start, present, pan = random.uniform(0.5, 1.5), 0.0, 0.0
    while start < seconds:
        duration = random.uniform(1.5, 4.0)
        wanted = random.uniform(*speeds) * random.choice([-1, 1])
        if abs(pan + wanted * duration) > STAGE:
            wanted = -wanted
        if present and random.random() < 0.5:
            wanted = 0.0
        pace += (wanted - present) * _ease((times - start) / random.uniform(0.5, 1.2))
        start, present, pan = start + duration, wanted, pan + wanted * duration
    sway = sum(_wave(random, times, 0.15, (0.15, 0.5)) for _ in range(2))
    bob = _wave(random, times, 0.015, (1.6, 2.0)) * np.abs(pace)
    bearings = np.cumsum(pace) / RATE + sway + 1j * (_wave(random, times, 0.3, (0.05, 0.2)) + bob)
    return lambda time: complex(np.interp(time, times, bearings))


def _ease(progress: Floats) -> Floats:
    eased: Floats = (1 - np.cos(np.pi * np.clip(progress, 0, 1))) / 2
    return eased


def _wave(
    random: np.random.Generator, times: Floats, size: float, hertz: tuple[float, float]
) -> Floats:
    wave: Floats = size * np.sin(2 * np.pi * (random.uniform(*hertz) * times + random.random()))
    return wave
