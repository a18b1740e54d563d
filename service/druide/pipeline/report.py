"""From an engine's scene to the wire: full-size pixels, the person's own sides, short numbers."""

from typing import Any

import numpy as np

from druide.arrays import Floats
from druide.faces.face import FaceBox
from druide.pipeline.engine import Scene, SeenHand
from druide.wire.results import Box, CameraMotion, Ellipse, Face, FrameResult, Hand, Keypoints

KEYPOINTS = ["right_eye", "left_eye", "nose", "mouth", "right_ear", "left_ear"]
MIRRORED_KEYPOINTS = ["left_eye", "right_eye", "nose", "mouth", "left_ear", "right_ear"]


class Report:
    def __init__(self, size: tuple[int, int], full_size: tuple[int, int], mirrored: bool) -> None:
        self._full_size = full_size
        self._across, self._down = full_size[0] / size[0], full_size[1] / size[1]
        self._scale = np.array([self._across, self._down, self._across])
        self._mirrored = mirrored

    def result(self, scene: Scene, camera: CameraMotion | None = None) -> FrameResult:
        if camera and (any(camera.shift) or camera.zoom != 1):
            shift = self._points(np.array(camera.shift), digits=2)
            camera = CameraMotion(shift=shift, zoom=round(camera.zoom, 5))
        return FrameResult(
            width=self._full_size[0],
            height=self._full_size[1],
            faces=[self._face(face) for face in scene.faces],
            hands=[self._hand(hand) for hand in scene.hands],
            camera=camera,
        )

    def _face(self, face: FaceBox) -> Face:
        keypoints = None
        if face.keypoints is not None:
            names = MIRRORED_KEYPOINTS if self._mirrored else KEYPOINTS
            keypoints = Keypoints(**dict(zip(names, self._points(face.keypoints), strict=True)))
        x, y, width, height = face.box.tolist()
        centre, size = self._points(np.array([[x + width / 2, y + height / 2], [width, height]]))
        return Face(
            track=face.track,
            box=self._box(face.box),
            score=round(face.score, 3),
            seen=face.seen,
            keypoints=keypoints,
            ellipse=Ellipse(centre=centre, size=size, angle=round(face.angle, 1)),
            distance=face.distance and round(face.distance, 3),
        )

    def _hand(self, hand: SeenHand) -> Hand:
        landmarks = None
        if hand.landmarks is not None:
            landmarks = (hand.landmarks * self._scale).round(1).tolist()
        return Hand(
            track=hand.track,
            face=hand.face,
            side="right" if hand.looks_right != self._mirrored else "left",
            box=self._box(hand.box),
            score=round(hand.score, 3),
            landmarks=landmarks,
            sign=hand.sign,
        )

    def _points(self, points: Floats, digits: int = 1) -> Any:
        return (points * self._scale[:2]).round(digits).tolist()

    def _box(self, box: Floats) -> Box:
        x, y, width, height = box.tolist()
        x, width = _within(x * self._across, width * self._across, self._full_size[0])
        y, height = _within(y * self._down, height * self._down, self._full_size[1])
        return x, y, width, height


def _within(start: float, length: float, limit: int) -> tuple[float, float]:
    # Halves are exact in binary, so that their sum never passes the edge by a rounding error.
    low, high = (min(max(round(2 * edge) / 2, 0), limit) for edge in (start, start + length))
    return low, high - low
