"""One axis's speed, from its error and the subject's speed. It rests whenever it can."""

import math
from typing import NamedTuple

from druide.ptz.motion import stopping_speed
from druide.ptz.profile import code_speed, speed_code
from druide.wire.cameras import Tuning

LEAST_BAND = 0.8
"""Degrees. A standing person sways this much, however long the lens."""
FORESIGHT, SWAY_SPEED = 0.7, 1.5
"""Someone who moves faster than a sway, and will leave the dead band that soon, has left it."""
SETTLE_TIME = 1.3
ONWARD_BAND, BACK_BAND = 0.1, 0.45
"""Degrees. For a moment after a move these replace the dead band, so that it ends on centre."""
SHORT_MOVE, SLACK_TIME = 3.0, 30.0
"""Moves of under so many dead bands, to and fro, are fidgeting: the band widens for a time."""
CAUTION = 1.5
"""Until the delay is known, errors are closed slowly: haste would be mistaken for their motion."""
CREEP = 0.5
"""Below this share of the slowest speed, standing still is nearer to what is wanted."""
STICKINESS = 0.13
"""Keeping a speed that is this near spares the line, and the viewer, a flutter of changes."""


class Axis(NamedTuple):
    speed: float = 0.0
    """The speed in force: one that the camera really has."""
    eased: float = 0.0
    travelled: float = 0.0
    """Signed degrees since it last turned round."""
    slack: float = 0.0
    settled_at: float = -math.inf
    finishing: bool = False
    """This move only finishes off the one before."""


class Demand(NamedTuple):
    error: float
    """Degrees to go."""
    pace: float
    """The subject's speed."""
    view: float
    """The picture's width in degrees."""
    noise: float
    """Degrees of error that the box's jitter could account for."""
    doubt: float
    """Seconds by which the picture's delay may be misjudged."""
    top_speeds: tuple[float, float] = (math.inf, math.inf)
    """In the negative and the positive direction."""


def steer(
    axis: Axis, demand: Demand, speeds: list[float], tuning: Tuning, now: float, seconds: float
) -> Axis:
    error, band = demand.error, max(tuning.dead_band * demand.view, LEAST_BAND)
    gain = tuning.gain / (1 + CAUTION * tuning.gain * demand.doubt)
    closing = min(gain * abs(error), stopping_speed(abs(error), tuning.ease / 2))
    wanted = demand.pace + math.copysign(closing, error)
    way = math.copysign(1, wanted)
    needed = _has_left(demand, way, band + axis.slack)
    under_way = axis.speed * way > 0 and abs(wanted) > CREEP * speeds[0]
    last_bit = (ONWARD_BAND if axis.travelled * way > 0 else BACK_BAND) + axis.slack
    finishing = now < axis.settled_at and error * way > last_bit + demand.noise
    if not (needed or under_way or finishing):
        wanted = 0.0

    change = tuning.ease * seconds
    eased = min(max(wanted, axis.eased - change), axis.eased + change)
    top = demand.top_speeds[eased > 0]
    eased = math.copysign(min(abs(eased), top), eased)
    near_enough = abs(eased - axis.speed) < STICKINESS * abs(eased) and abs(axis.speed) <= top
    speed = axis.speed if near_enough else code_speed(speeds, speed_code(speeds, eased, top))

    travelled, slack = _take_stock(axis, speed * seconds, band)
    finishing = not needed and (axis.finishing if under_way or not wanted else True)
    settled_at = now + SETTLE_TIME if speed and not finishing else axis.settled_at
    slack *= math.exp(-seconds / SLACK_TIME)
    return Axis(speed, eased if speed else 0.0, travelled, slack, settled_at, finishing)


def _has_left(demand: Demand, way: float, band: float) -> bool:
    pace = demand.pace * way
    doubt = SWAY_SPEED + 2 * demand.noise / FORESIGHT
    ahead = pace if pace < 0 else max(pace - doubt, 0)
    return demand.error * way + ahead * FORESIGHT > band + demand.noise


def _take_stock(axis: Axis, degrees: float, band: float) -> tuple[float, float]:
    """The distance travelled and the slack, after a further step."""
    short = abs(axis.travelled) < SHORT_MOVE * band
    if degrees * axis.travelled < 0:
        return degrees, min(axis.slack + short * abs(axis.travelled), 2 * band)
    return axis.travelled + degrees, axis.slack * short
