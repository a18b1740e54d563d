"""All that passes between the front process and a worker. Everything here can be pickled."""

from collections.abc import Callable
from typing import Any, NamedTuple

from druide.pipeline.enrolments import Enrolments
from druide.wire.options import StreamOptions
from druide.wire.results import Spelled
from druide.wire.streams import Source


class Progress(NamedTuple):
    """Where a stream has got to, so that another worker can carry on without reusing a number."""

    next_frame: int = 0
    dropped: int = 0
    next_track: int = 1
    next_seq: int = 1
    time: float = 0.0


class Open(NamedTuple):
    key: int
    """Stands for the stream in later messages. Unlike its name, it is never used again."""
    name: str | None
    source: Source | None
    """None when pictures come by `Feed`."""
    options: StreamOptions
    enrolments: Enrolments
    progress: Progress


class Configure(NamedTuple):
    key: int
    options: StreamOptions
    enrolments: Enrolments


class Close(NamedTuple):
    key: int


class Feed(NamedTuple):
    """Answered with `Analysed`."""

    key: int
    picture: bytes
    time: float
    frame: int
    dropped: int


class Finish(NamedTuple):
    """Answered with the characters that were still pending."""

    key: int


class Snapshot(NamedTuple):
    """Answered with the newest picture as a JPEG, or None."""

    key: int
    overlay: bool


class Job(NamedTuple):
    """Answered with `function(picture, *arguments)`, or `NeedsRoom`."""

    function: Callable[..., Any]
    picture: bytes
    arguments: tuple[Any, ...]
    has_room: bool


Command = Open | Configure | Close | Feed | Finish | Snapshot | Job
Request = tuple[int | None, Command]
"""A command, with the number that its `Reply` is to carry if it wants one."""


class NeedsRoom:
    """The job's picture is so large that it must be the only such one being decoded."""


class Analysed(NamedTuple):
    key: int
    result: str
    """As JSON: made once, here, so that the front only relays it."""
    size: tuple[int, int]
    spelled: list[Spelled]
    progress: Progress
    captured: float
    """When the frame was decoded, on the worker's monotonic clock."""
    stages: dict[str, float]
    """Seconds."""


class Interrupted(NamedTuple):
    """A source failed, and will be tried again."""

    key: int
    reason: str


class Reply(NamedTuple):
    number: int
    value: Any
    error: Exception | None = None


class Heartbeat(NamedTuple):
    """The worker is ready, and its analysis is not stuck."""

    clock: float


class Failed(NamedTuple):
    """The worker cannot start."""

    reason: str


Report = Analysed | Interrupted | Reply | Heartbeat | Failed
