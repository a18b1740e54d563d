"""Where the subject is in the room, from where it is in a picture of unknown age.

The subject's bearing is its offset in the picture, divided by the picture's true scale, plus
where the head pointed when the picture was taken. With a wrong delay or scale the head's own
motion leaks into the subject's, and the camera hunts. So every pair of delay and scale is tried
at once, and weighed by how smoothly it has the subject move.

That is cheap because a Kalman filter is linear: one filter, run on the offset and on the head's
position at each delay, gives any pair's estimate as a sum of two columns. The motion model is
Singer's (acceleration that dies away). Angles are complex: pan + tilt·j, in degrees.
"""

import math
from typing import NamedTuple

import numpy as np

from druide.arrays import Floats
from druide.ptz.following.odometry import Odometry
from druide.wire.cameras import Tuning

DELAY_STEPS = np.arange(-0.3, 0.61, 0.02)
SCALES = np.geomspace(0.6, 1 / 0.6, 11)[:, None]
MEMORY = 30.0
"""Seconds for which evidence on the delay and scale counts."""
FIRST_JITTER, LEAST_JITTER = 0.01, 0.001
"""Of a face's box, in picture widths."""
JITTER_TIME = 0.5
JUMP_SPEED, JUMP_VIEWS = 30.0, 0.2
"""Degrees a second, and picture widths. A greater miss is a slip of the tracker, not a walk."""
SURPRISE_TIME = 0.17
SURPRISE_BOOST = 10.0
LEAST_NOISE = 0.05
"""Degrees. However long the lens, the head's own position is known no better."""
TIMING_NOISE = 0.005
"""Seconds by which a picture's age varies."""


class Timing(NamedTuple):
    """What we believe of the picture's delay and scale. It outlives any one subject."""

    delays: Floats
    prior: Floats
    evidence: Floats
    """Log-likelihoods, a row for each scale and a column for each delay, like `prior`."""
    mixture: Floats
    """The weights that sum the filter's columns to the best estimate."""

    delay: float
    doubt: float
    """The delay's standard deviation."""


class Subject(NamedTuple):
    time: float
    columns: Floats
    """Rows of position, speed and acceleration. Column 0 is the offset, the rest the head."""
    covariance: Floats
    jitter: float = FIRST_JITTER
    miss: complex = 0j
    surprise: complex = 0j
    """The misses, smoothed: noise cancels, and a change of pace does not."""
    doubted: bool = False


class Forecast(NamedTuple):
    last_seen: complex
    position: complex
    speed: complex


def first_timing(delay: float, *, measured: bool) -> Timing:
    delays = delay + DELAY_STEPS
    delays = delays[delays > 0]
    delay_spread, scale_spread = (0.04, 0.05) if measured else (0.15, 0.15)
    prior = -(((delays - delay) / delay_spread) ** 2 + (np.log(SCALES) / scale_spread) ** 2) / 2
    return _weighed(delays, prior, np.zeros_like(prior))


def first_sight(offset: complex, time: float, timing: Timing, odometry: Odometry) -> Subject:
    columns = np.zeros((3, len(timing.delays) + 1), complex)
    columns[0] = _signals(offset, time, timing, odometry)
    return Subject(time, columns, np.diag([0.1, 10.0, 10.0]))


def update(
    subject: Subject,
    timing: Timing,
    offset: complex,
    time: float,
    odometry: Odometry,
    view: float,
    tuning: Tuning,
) -> tuple[Subject, Timing]:
    """Take in a sighting. `view` is the picture's width in degrees."""
    seconds = time - subject.time
    if seconds < 0.005:
        return subject, timing
    motion = _transition(seconds, tuning.momentum)
    columns = motion @ subject.columns
    misses = _signals(offset, time, timing, odometry) - columns[0]
    miss = complex(misses @ timing.mixture)
    sizes = np.abs(misses[0] + SCALES * misses[1:])
    noise = math.hypot(subject.jitter * view, LEAST_NOISE, TIMING_NOISE * abs(odometry.speed))
    stride = JUMP_SPEED * seconds / (2 if subject.doubted else 1)
    if sizes.min() > min(stride, JUMP_VIEWS * view) + 5 * noise:
        if not subject.doubted:
            return subject._replace(doubted=True), timing
        columns[0, 0] += miss / timing.mixture[0]
        return subject._replace(time=time, columns=columns, doubted=False), timing

    surprise = subject.surprise + (miss - subject.surprise) * _share(seconds, SURPRISE_TIME)
    jerk = tuning.agility**2 * (1 + SURPRISE_BOOST * (abs(surprise) / noise) ** 2)
    covariance = motion @ subject.covariance @ motion.T
    covariance[2, 2] += jerk * seconds * 0.1
    spread = covariance[0, 0] + noise**2
    gains = covariance[:, :1] / spread
    subject = Subject(
        time,
        columns + gains * misses,
        covariance - gains * covariance[0],
        _learn_jitter(subject.jitter, abs(miss - subject.miss) / view, seconds),
        miss,
        surprise,
    )
    fit = -np.log1p(sizes**2 / (4 * spread))
    evidence = timing.evidence * (1 - _share(seconds, MEMORY)) + fit
    return subject, _weighed(timing.delays, timing.prior, evidence)


def predict(subject: Subject, timing: Timing, now: float, tuning: Tuning) -> Forecast:
    """The subject's position and speed when a drive sent now takes effect."""
    ahead = (now - subject.time + timing.delay) * tuning.lead
    present = subject.columns @ timing.mixture
    position, speed, _ = _transition(ahead, tuning.momentum) @ present
    return Forecast(complex(present[0]), complex(position), complex(speed))


def _signals(offset: complex, time: float, timing: Timing, odometry: Odometry) -> Floats:
    return np.concatenate(((offset,), odometry.at(time - timing.delays)))


def _transition(seconds: float, momentum: float) -> Floats:
    left = math.exp(-seconds / momentum)
    gained = momentum * (1 - left)
    return np.array(
        ((1.0, seconds, momentum * (seconds - gained)), (0.0, 1.0, gained), (0.0, 0.0, left))
    )


def _weighed(delays: Floats, prior: Floats, evidence: Floats) -> Timing:
    belief = prior + evidence
    weights = np.exp(belief - belief.max())
    mixture = np.concatenate((weights.sum(1) @ (1 / SCALES), weights.sum(0)))
    mixture /= mixture[1:].sum()
    delay = float(mixture[1:] @ delays)
    doubt = math.sqrt(mixture[1:] @ (delays - delay) ** 2)
    return Timing(delays, prior, evidence, mixture, delay, doubt)


def _learn_jitter(jitter: float, change: float, seconds: float) -> float:
    """A miss changes from one frame to the next by twice the jitter, over the two axes."""
    seen = min(change / 2, 3 * jitter)
    variance = jitter**2 + (seen**2 - jitter**2) * _share(seconds, JITTER_TIME)
    return max(math.sqrt(variance), LEAST_JITTER)


def _share(seconds: float, time_constant: float) -> float:
    return 1 - math.exp(-seconds / time_constant)
