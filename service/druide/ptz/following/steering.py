"""One axis's speed, from its error and the subject's speed."""

import math
from typing import NamedTuple

from druide.ptz.motion import stopping_speed
from druide.ptz.profile import code_speed, speed_code
from druide.wire.cameras import Tuning

SETTLE_TIME = 1.5
"""For this long after a move, it may be finished off without the full dead band."""
FORESIGHT = 0.2
"""A subject who will leave the dead band within this many seconds has left it."""
SETTLE_FORESIGHT = 0.1
STICKINESS = 0.2
ONWARD = 0.1
BACK = 0.6
SETTLE_NOISE = 0.7
LEAST_BAND = 0.8
"""Degrees. A standing person sways this much, however long the lens."""
CREEP = 0.5
"""The share of the slowest speed below which standing still is nearer to what is wanted."""


class Axis(NamedTuple):
    speed: float = 0.0
    """The speed in force: one that the camera really has."""
    eased: float = 0.0
    direction: float = 0.0
    """Of the last movement."""
    moved_at: float = -math.inf


class Demand(NamedTuple):
    error: float
    """Degrees to go."""
    pace: float
    """The subject's speed."""
    view: float
    """The picture's width in degrees."""
    noise: float
    """Degrees of error that the box's jitter could account for."""
    top_speeds: tuple[float, float]
    """In the negative and the positive direction."""


def steer(
    axis: Axis, demand: Demand, speeds: list[float], tuning: Tuning, now: float, seconds: float
) -> Axis:
    error = demand.error
    closing = min(tuning.gain * abs(error), stopping_speed(abs(error), tuning.ease / 2))
    wanted = demand.pace + math.copysign(closing, error)
    if not _may_move(axis, wanted, demand, speeds[0], tuning, now):
        wanted = 0.0
    change = tuning.ease * seconds
    eased = min(max(wanted, axis.eased - change), axis.eased + change)
    top = demand.top_speeds[eased > 0]
    eased = math.copysign(min(abs(eased), top), eased)
    # Keeping a speed that is nearly right spares the line, and the viewer, a flutter of changes.
    near_enough = abs(eased - axis.speed) < STICKINESS * abs(eased) and abs(axis.speed) <= top
    speed = axis.speed if near_enough else code_speed(speeds, speed_code(speeds, eased, top))
    if not speed:
        return axis._replace(speed=0.0, eased=0.0)
    return Axis(speed, eased, math.copysign(1, speed), now)


def _may_move(
    axis: Axis, wanted: float, demand: Demand, slowest: float, tuning: Tuning, now: float
) -> bool:
    settling = now < axis.moved_at + SETTLE_TIME
    fast_enough = abs(wanted) > CREEP * slowest
    if axis.speed * wanted > 0 and fast_enough:
        return True
    onward = settling and axis.direction * wanted > 0
    band = max(tuning.dead_band * demand.view, LEAST_BAND)
    if settling:
        band = ONWARD if onward else BACK
    coming = (
        demand.error + demand.pace * (SETTLE_FORESIGHT if settling else FORESIGHT)
    ) * math.copysign(1, wanted)
    return coming > band + demand.noise * (SETTLE_NOISE if settling else 1)
