"""What an engine must do, and what it answers with."""

from dataclasses import dataclass, field
from typing import Protocol

from druide.arrays import Floats, Image
from druide.faces.face import FaceBox
from druide.pipeline.enrolments import Enrolments
from druide.tracking.frame import Frame
from druide.tracking.ids import TrackIds
from druide.wire.results import CameraMotion, Sign, Spelled


@dataclass(slots=True)
class SeenHand:
    box: Floats
    score: float
    looks_right: bool
    sign: Sign | None
    landmarks: Floats | None = None
    track: int | None = None
    face: int | None = None


@dataclass(slots=True)
class Scene:
    """In the pixels of the picture that the engine was given."""

    faces: list[FaceBox] = field(default_factory=list)
    hands: list[SeenHand] = field(default_factory=list)


class Engine(Protocol):
    def __init__(self, enrolments: Enrolments, ids: TrackIds) -> None: ...

    def enrol(self, enrolments: Enrolments) -> None:
        """Takes new enrolments, and keeps its tracks."""

    def look(self, image: Image) -> Scene:
        """A still."""

    def follow(self, frame: Frame) -> Scene:
        """The next frame of a video."""

    def spell(self, frame: Frame, scene: Scene, camera: CameraMotion | None) -> list[Spelled]:
        """The characters that the hands just followed have completed. The caller sets `seq`."""

    def finish(self) -> list[Spelled]:
        """The characters still pending. Spelling then starts afresh."""
