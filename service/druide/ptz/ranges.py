"""Refusing what a camera cannot do, with the range that it can."""

from druide.errors import DruideError
from druide.ptz.head import Head, reach
from druide.ptz.profile import Profile
from druide.wire.cameras import Drive, Limits, Mounting, Move, Ranges, Span

LONGEST_DRIVE = 60.0
ROUNDING = 0.05
"""A relative move starts from a position that was rounded to the camera's steps."""

Position = tuple[float, float, float]
"""Pan, tilt and zoom."""


def ranges_of(head: Head, documented: Profile) -> Ranges:
    """Calibration measures the low speeds; it must not make a documented top speed an error."""
    pan, tilt, zoom = head.spans()
    return Ranges(
        pan=pan,
        tilt=tilt,
        zoom=zoom,
        pan_speed=documented.pan_speeds[-1],
        tilt_speed=documented.tilt_speeds[-1],
        presets=documented.presets,
    )


def destination(move: Move, here: Position) -> list[float]:
    wanted = zip((move.pan, move.tilt, move.zoom), here, strict=True)
    return [at if value is None else value + at * move.relative for value, at in wanted]


def check_move(move: Move, here: Position, ranges: Ranges) -> None:
    for name, value in zip(Limits.model_fields, destination(move, here), strict=True):
        if getattr(move, name) is not None:
            label, slack = (f"the resulting {name}", ROUNDING) if move.relative else (name, 0)
            check_span(label, value, getattr(ranges, name), slack)
    if move.speed is not None:
        check_span("speed", move.speed, (0, ranges.pan_speed))


def check_drive(drive: Drive, ranges: Ranges) -> None:
    tops = {"pan": ranges.pan_speed, "tilt": ranges.tilt_speed, "zoom": 1, "focus": 1}
    for name, top in tops.items():
        check_span(name, getattr(drive, name), (-top, top))
    check_span("seconds", drive.seconds, (0, LONGEST_DRIVE))


def check_preset(number: int | None, profile: Profile) -> None:
    if number is not None:
        check_span("the preset's number", number, (0, profile.presets - 1))


def check_limits(limits: Limits, profile: Profile, mounting: Mounting) -> None:
    for (name, span), farthest in zip(limits, reach(profile, mounting), strict=True):
        for end in span or ():
            check_span(f"a {name} limit", end, farthest)


def check_span(name: str, value: float, span: Span, slack: float = 0.0) -> None:
    if not span[0] - slack <= value <= span[1] + slack:
        raise DruideError(f"{name} must be from {span[0]:g} to {span[1]:g}, not {value:.8g}")
