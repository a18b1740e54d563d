"""Streams, their messages, and the errors of the API."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, SecretStr, StringConstraints, model_validator

from .options import StreamOptions
from .results import Spelled

ID_PATTERN = r"^\w[\w.-]*$"
Name = Annotated[str, StringConstraints(pattern=ID_PATTERN, max_length=64)]
"""An id that is safe in a path, a header and a metric. Letters of any script are allowed."""

Origin = Literal["api", "config", "demo", "socket"]
State = Literal["connecting", "live", "retrying", "closed"]


class Source(BaseModel):
    """Where video comes from."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    url: str = Field(min_length=1, max_length=2048, description="rtsp(s)://, or http(s):// MJPEG")
    username: str | None = Field(None, max_length=256)
    password: SecretStr | None = Field(None, max_length=256, description="As typed, not encoded")
    transport: Literal["tcp", "udp"] = Field("tcp", description="For RTSP")
    verify_tls: bool = Field(True, description="False accepts any certificate, self-signed too")


class StreamSpec(StreamOptions, Source):
    id: Name


class StreamChanges(StreamOptions, Source):
    """Fields that are left out stay as they are."""

    url: str = Field("", min_length=1, max_length=2048)


class LiveOptions(StreamOptions):
    id: Name | None = Field(None, description="Makes the socket a stream that others can watch")
    drop: bool = Field(True, description="False answers every picture, in order")


class LiveControl(BaseModel):
    """A text message to a live socket: a stamp for the next picture, or the end."""

    type: Literal["time", "end"] = "time"
    time: float | None = Field(None, ge=-1e12, le=1e12, description="Seconds")

    @model_validator(mode="after")
    def _say_something(self) -> Self:
        if self.type == "time" and self.time is None:
            raise ValueError("`time` is missing")
        return self


class StreamInfo(StreamOptions):
    model_config = ConfigDict(extra="ignore")

    id: str
    origin: Origin = Field(description="Only `api` ones are stored")
    url: str | None = Field(description="Without its secrets; null for a live socket")
    username: str | None = None
    transport: Literal["tcp", "udp"] | None = None
    verify_tls: bool | None = None
    state: State
    error: str | None = Field(description="Why it is retrying")
    worker: str | None = Field(description="The worker that it runs on")
    width: int | None
    height: int | None
    fps: float = Field(description="Results a second, lately")
    source_fps: float = Field(description="Frames a second from the source, lately")
    frames: int = Field(description="Results so far")
    dropped: int
    reconnects: int
    frame_age: float | None = Field(description="Seconds from the newest frame to its result")
    subscribers: int
    has_key: bool = Field(description="A caption key exists")


class StateMessage(BaseModel):
    """Sent when a subscriber joins, and on every change. `closed` is the last message."""

    type: Literal["state"] = "state"
    source: str
    state: State
    error: str | None = None
    run: str = Field(description="Changes when the stream starts afresh and `seq` begins again")


class Character(Spelled):
    followed: bool = Field(False, description="Spelled by the person whom a camera followed")


class TextMessage(BaseModel):
    """Characters outside a frame's result: a replay, or all that a text-only subscriber gets."""

    type: Literal["spelled"] = "spelled"
    spelled: list[Character]


class SkippedMessage(BaseModel):
    """The subscriber read too slowly. `after=` replays characters that it lost."""

    type: Literal["skipped"] = "skipped"
    frames: int
    characters: int


class EndMessage(BaseModel):
    type: Literal["end"] = "end"
    spelled: list[Spelled] = []


class ErrorMessage(BaseModel):
    type: Literal["error"] = "error"
    status: int = Field(description="As in HTTP")
    detail: str
    frame: int | None = Field(None, description="The picture that it answers, if any")


class Transcript(BaseModel):
    text: str
    spelled: list[Character]


class CaptionKey(BaseModel):
    key: str = Field(description="Shown once. It replaces the stream's previous key")
    url: str = Field(description="The captions page, for a browser source")


class Session(BaseModel):
    token_required: bool
    stream: str | None = Field(None, description="The stream that a caption key reads")


class Problem(BaseModel):
    """RFC 9457."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
