"""Keyword arguments, for type checkers. The server gives their defaults and checks their values."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from .wire.cameras import Limits
from .wire.options import Engine, Extra


class PictureKeywords(TypedDict, total=False):
    engine: Engine
    mirrored: bool
    rotate: Literal[0, 90, 180, 270]
    extras: Sequence[Extra]
    """The API's `with`, which Python reserves."""
    signer: str | None
    stereo: str | None
    """The baseline in metres and the field of view in degrees: "0.12,70"."""


class LiveKeywords(PictureKeywords, total=False):
    spelling: bool


class SourceKeywords(LiveKeywords, total=False):
    max_fps: float | None
    username: str | None
    password: str | None
    transport: Literal["tcp", "udp"]
    verify_tls: bool


class CameraKeywords(TypedDict, total=False):
    address: int
    profile: str
    limits: Limits
    invert_pan: bool
    invert_tilt: bool
    swap_axes: bool


class MoveKeywords(TypedDict, total=False):
    pan: float
    tilt: float
    zoom: float
    relative: bool
    speed: float


class DriveKeywords(TypedDict, total=False):
    pan: float
    tilt: float
    zoom: float
    focus: float
    seconds: float


class FollowKeywords(TypedDict, total=False):
    track: int | None
    person: str | None
    framing: Literal["face", "signer"]
    zoom: bool
    aim: tuple[float, float]
    widen_after: float | None
    home_after: float | None
    home_preset: int | None
