"""PTZ cameras. Angles are degrees, positive to the right and up; zoom is magnification."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from .signers import PersonName
from .streams import Name


def _in_order(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] >= span[1]:
        raise ValueError("give the lower end first, and the two ends apart")
    return span


Span = Annotated[tuple[float, float], AfterValidator(_in_order)]
Fraction = Annotated[float, Field(ge=0.1, le=0.9)]
Byte = Annotated[int, Field(ge=0, le=255)]
Action = Literal["reset", "focus_once", "focus_infinity", "white_balance_once"]
FollowState = Literal["following", "lost", "suspended"]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)


class Limits(_Strict):
    """Where the camera may point. An omitted axis has its whole range."""

    pan: Span | None = None
    tilt: Span | None = None
    zoom: Span | None = None


class Ranges(_Strict):
    pan: Span
    tilt: Span
    zoom: Span
    pan_speed: float = Field(description="Top speed, degrees a second")
    tilt_speed: float
    presets: int


class Mounting(_Strict):
    invert_pan: bool = Field(False, description="The head's right is the picture's left")
    invert_tilt: bool = Field(False, description="The head's up is the picture's down")
    swap_axes: bool = Field(False, description="On its side: panning moves the picture vertically")


class Follow(_Strict):
    stream: str = Field(description="The stream that shows this camera's picture")
    track: int | None = Field(None, description="A face's track; by default the main face")
    person: PersonName | None = Field(
        None, description="An enrolled person; all others are ignored"
    )
    framing: Literal["face", "signer"] = "face"
    zoom: bool = Field(False, description="Zoom to keep the person's size")
    aim: tuple[Fraction, Fraction] = Field(
        (0.5, 0.5), description="Where to keep the person, from the picture's top left"
    )
    widen_after: float | None = Field(3.0, gt=0, description="Seconds lost; null for never")
    home_after: float | None = Field(10.0, gt=0, description="Seconds lost; null for never")
    home_preset: int | None = Field(None, ge=0, description="Recall this instead of going home")

    @model_validator(mode="after")
    def _one_target(self) -> Self:
        if self.track is not None and self.person is not None:
            raise ValueError("give `track` or `person`, not both")
        return self


class FollowStatus(Follow):
    state: FollowState
    target: int | None = Field(description="The track that is being followed now")


class Tuning(_Strict):
    """The follower's temperament. `druide tune` searches for the best one."""

    gain: float = Field(6.0, ge=0.5, le=12, description="Degrees a second, for each degree off")
    agility: float = Field(28.0, ge=1, le=1000, description="Expected jerk of the subject, °/s³")
    momentum: float = Field(0.2, ge=0.05, le=2, description="Seconds that a speed-up goes on")
    lead: float = Field(0.93, ge=0, le=1.5, description="The share of the delay to predict across")
    ease: float = Field(150.0, ge=20, le=1000, description="Greatest acceleration, °/s²")
    dead_band: float = Field(0.03, ge=0.005, le=0.3, description="At rest, in picture widths")


class Calibration(Mounting):
    """What `calibrate` measured. It overrides the profile, and the mounting that was given."""

    fields_of_view: list[tuple[int, float]] = Field(
        description="The camera's zoom position, and the horizontal degrees seen there"
    )
    pan_speeds: list[float] = Field(description="Degrees a second, for each speed code from 1")
    tilt_speeds: list[float]
    acceleration: float = Field(description="Degrees a second squared")
    delay: float = Field(description="Seconds from a movement to the result that shows it")
    fps: float


class CameraSpec(Mounting):
    id: Name
    url: str = Field(
        max_length=500,
        description="serial:///dev/ttyUSB0, visca://host:52381, tcp://host:5678, udp://host:1259",
    )
    address: int = Field(1, ge=1, le=7, description="Its place in the daisy chain")
    profile: str = Field("evi-d100", examples=["evi-d100", "evi-d70", "generic-ip"])
    limits: Limits = Limits()
    follow: Follow | None = Field(None, description="Start following at once")


class CameraStatus(Mounting):
    id: str
    url: str
    address: int
    profile: str
    read_only: bool = Field(description="Defined by the config file")
    online: bool = Field(description="The camera has answered in the last few seconds")
    error: str | None = Field(description="Why it is not online")
    pan: float | None = Field(description="Null until the camera has answered")
    tilt: float | None
    zoom: float | None
    field_of_view: float | None = Field(description="Horizontal degrees, at this zoom")
    ranges: Ranges = Field(description="What requests may ask for, within the limits")
    limits: Limits
    follow: FollowStatus | None
    calibrating: bool
    calibration: Calibration | None
    tuning: Tuning


class Move(_Strict):
    """An omitted axis stays where it is."""

    pan: float | None = None
    tilt: float | None = None
    zoom: float | None = None
    relative: bool = Field(False, description="Add each value to the present one")
    speed: float | None = Field(None, gt=0, description="Degrees a second; by default the fastest")


class Drive(_Strict):
    pan: float = Field(0.0, description="Degrees a second")
    tilt: float = Field(0.0, description="Degrees a second")
    zoom: float = Field(0.0, description="-1 (out, fastest) to 1 (in, fastest)")
    focus: float = Field(0.0, description="-1 (nearer) to 1 (farther), in manual focus")
    seconds: float = Field(0.5, description="The drive ends by itself after this long; up to 60")


class CameraSettings(_Strict):
    """In a request, null leaves a setting alone. In an answer, the camera would not tell."""

    power: bool | None = None
    autofocus: bool | None = None
    focus: int | None = Field(None, description="In the camera's own units; larger is nearer")
    digital_zoom: bool | None = None
    white_balance: Literal["auto", "indoor", "outdoor", "once", "tracing", "manual"] | None = None
    red_gain: Byte | None = None
    blue_gain: Byte | None = None
    exposure: Literal["auto", "manual", "shutter", "iris", "gain", "bright"] | None = None
    shutter: Byte | None = None
    iris: Byte | None = None
    gain: Byte | None = None
    bright: Byte | None = None
    compensate: bool | None = None
    compensation: int | None = Field(None, ge=0, le=14, description="7 is neutral")
    backlight: bool | None = None
    mirror: bool | None = None
    flip: bool | None = None
    remote: bool | None = Field(None, description="Obey the infrared remote control")


class CameraInfo(_Strict):
    """What the camera says of itself. Null where it would not tell."""

    vendor: str | None = Field(description="Hexadecimal; 0001 is Sony")
    model: str | None
    rom: str | None
    sockets: int | None
    top_speed_codes: tuple[int, int] | None = Field(description="Pan and tilt")
    last_preset: int | None
    video_system: Literal["NTSC", "PAL"] | None
    at_ends: list[Literal["left", "right", "top", "bottom"]] | None
    motion: Literal["idle", "moving", "done", "failed"] | None
    head: Literal["not initialised", "initialising", "ready", "failed"] | None
