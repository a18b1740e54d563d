"""What an engine says about one picture."""

from typing import Literal

from pydantic import BaseModel, Field

Box = tuple[float, float, float, float]
Point = tuple[float, float]


class Keypoints(BaseModel):
    """Right and left are the person's own."""

    right_eye: Point
    left_eye: Point
    nose: Point
    mouth: Point
    right_ear: Point
    left_ear: Point


class Ellipse(BaseModel):
    centre: Point
    size: Point = Field(description="Full width and height, before turning")
    angle: float = Field(description="Degrees, clockwise in the picture")


class Direction(BaseModel):
    """Where the head points, in degrees. All three are 0 for an upright face toward the camera."""

    yaw: float = Field(description="Positive toward the picture's right")
    pitch: float = Field(description="Positive upward")
    roll: float = Field(description="Positive clockwise in the picture")


class Gaze(BaseModel):
    """Where the eyes point, in degrees from the camera, with the signs of `Direction`."""

    yaw: float
    pitch: float
    at_camera: bool


class Person(BaseModel):
    name: str
    score: float = Field(description="Likeness to the enrolled photos, up to 1")


class Face(BaseModel):
    track: int | None = Field(description="Null in a still")
    box: Box = Field(description="x, y, width, height in pixels; from the hairline to the chin")
    score: float
    seen: bool = Field(description="False while the face is tracked but turned away or hidden")
    keypoints: Keypoints | None = None
    ellipse: Ellipse | None = None
    direction: Direction | None = Field(None, description="On request")
    gaze: Gaze | None = Field(None, description="On request; null for closed or small eyes")
    person: Person | None = Field(None, description="On request; null for a stranger")
    distance: float | None = Field(None, description="Metres, on a stereo stream")


class Sign(BaseModel):
    """The shape that a hand holds now."""

    kana: str
    romaji: str
    score: float


class Hand(BaseModel):
    track: int | None = Field(description="Null in a still")
    face: int | None = Field(description="This person's face: its track, or in a still its index")
    side: Literal["left", "right"] = Field(description="The person's own side")
    box: Box
    score: float
    landmarks: list[tuple[float, float, float]] | None = Field(
        description="21 points in MediaPipe's order, in pixels; z is depth from the wrist"
    )
    sign: Sign | None


class Spelled(BaseModel):
    """A completed character. Each is sent once."""

    seq: int = Field(description="Counts characters within the stream, from 1")
    kana: str = Field(description="One composed hiragana, or ー")
    romaji: str
    starts_word: bool
    hand: int
    face: int | None
    start: float
    end: float
    score: float


class CameraMotion(BaseModel):
    """How the background moved since the previous result."""

    shift: Point = Field(description="Pixels, at the picture's centre")
    zoom: float = Field(description="Above 1 when the picture grew")


class SkinMask(BaseModel):
    width: int
    height: int
    runs: list[int] = Field(description="Row by row: lengths of other and skin pixels in turn")
    message: str | None = Field(None, description="Why the mask is empty: the picture is grey")


class FrameResult(BaseModel):
    type: Literal["frame"] = "frame"
    source: str | None = Field(None, description="The file's path or the stream's id")
    frame: int = 0
    time: float = Field(0.0, description="Seconds")
    width: int
    height: int
    dropped: int = Field(0, description="Pictures skipped so far")
    faces: list[Face]
    hands: list[Hand]
    spelled: list[Spelled] = []
    camera: CameraMotion | None = Field(None, description="Null in a still, or when unknown")
    decoded_at: float | None = Field(
        None, description="On a pulled stream: Unix time", exclude_if=lambda time: time is None
    )
    skin: SkinMask | None = Field(None, exclude_if=lambda mask: mask is None)
