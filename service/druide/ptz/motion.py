"""How a motor moves, and how fast it may near a limit. One axis, in degrees and seconds."""

import math

from druide.wire.cameras import Span

REACTION_TIME = 0.2
"""The longest that it takes us to notice a limit and get a Stop to the camera."""


def clamp(value: float, span: Span) -> float:
    return min(max(value, span[0]), span[1])


def glide(
    position: float, speed: float, wanted: float, acceleration: float, seconds: float
) -> tuple[float, float]:
    """Position and speed after `seconds` of steady acceleration toward the `wanted` speed."""
    ramp = min(seconds, abs(wanted - speed) / acceleration)
    reached = (
        wanted if ramp < seconds else speed + math.copysign(acceleration * ramp, wanted - speed)
    )
    return position + (speed + reached) / 2 * ramp + wanted * (seconds - ramp), reached


def stopping_speed(room: float, acceleration: float, reaction: float = 0.0) -> float:
    """The greatest speed from which a motor still halts within `room`."""
    return acceleration * (math.sqrt(reaction**2 + 2 * max(room, 0) / acceleration) - reaction)


def top_speed(direction: float, position: float, span: Span, acceleration: float) -> float:
    room = span[1] - position if direction > 0 else position - span[0]
    # Braking in steps is slower than the motor could, and its acceleration is an estimate.
    return stopping_speed(room, acceleration / 2, REACTION_TIME)
