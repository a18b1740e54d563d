"""From an engine's scene to the wire: full-size pixels, the person's own sides, short numbers."""

from typing import Any

import numpy as np

from druide import boxes
from druide.arrays import Floats
from druide.faces.face import FaceBox
from druide.pipeline.engine import Scene, SeenHand
from druide.wire.results import CameraMotion, Ellipse, Face, FrameResult, Hand, Keypoints

KEYPOINTS = ["right_eye", "left_eye", "nose", "mouth", "right_ear", "left_ear"]
MIRRORED_KEYPOINTS = ["left_eye", "right_eye", "nose", "mouth", "left_ear", "right_ear"]


class Report:
    def __init__(self, size: tuple[int, int], full_size: tuple[int, int], mirrored: bool) -> None:
        self._full_size = full_size
        self._scale = np.divide(full_size, size)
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
        centre, size = self._points(np.array([boxes.centre(face.box), face.box[2:]]))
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
            landmarks = (hand.landmarks * self._scale[[0, 1, 0]]).round(1).tolist()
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
        return (points * self._scale).round(digits).tolist()

    def _box(self, box: Floats) -> Any:
        # Halves are exact in binary, so that x + width never passes the edge by a rounding error.
        start, size = box.reshape(2, 2) * self._scale
        low, high = (2 * np.array([start, start + size])).round() / 2
        return boxes.clip(np.concatenate([low, high - low]), self._full_size).tolist()
