"""A result, drawn over its picture."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from druide.arrays import Image
from druide.drawing.text import INK, WHITE, Colour, label, stamp
from druide.signs.skeleton import PARENTS
from druide.wire.results import Box, Direction, Face, FrameResult, Gaze, Hand

_FACE = (86, 214, 150)
_UNSEEN = (170, 175, 185)
_HAND = (255, 190, 70)
_GAZE = (110, 200, 255)
_BONES = [*enumerate(PARENTS), (5, 9), (9, 13), (13, 17)]
_CAPTION_SHARE = 0.9


def draw_result(image: Image, result: FrameResult, caption: str = "") -> Image:
    """A copy of `image` with boxes, skeletons and kana. It may be a reduced copy of the frame."""
    canvas = _Canvas(image.copy(), image.shape[1] / result.width)
    for face in result.faces:
        _draw_face(canvas, face)
    for hand in result.hands:
        _draw_hand(canvas, hand)
    if caption:
        canvas.caption(caption)
    return canvas.image


class _Canvas:
    """Takes the result's coordinates, and keeps lines and letters in proportion to the picture."""

    def __init__(self, image: Image, scale: float) -> None:
        self.image = image
        self._scale = scale
        self._letters = max(10, round(math.sqrt(image.shape[0] * image.shape[1]) / 36))
        self._line = max(1, round(self._letters / 9))

    def _pixel(self, point: Sequence[float]) -> tuple[int, int]:
        return int(point[0] * self._scale), int(point[1] * self._scale)

    def box(self, box: Box, colour: Colour, text: str, emphasis: float = 1) -> None:
        x, y, width, height = box
        corner = self._pixel((x, y))
        cv2.rectangle(self.image, corner, self._pixel((x + width, y + height)), colour, self._line)
        if text:
            stamp(self.image, label(text, round(self._letters * emphasis), INK, colour), *corner)

    def line(self, start: Sequence[float], end: Sequence[float], colour: Colour) -> None:
        cv2.line(self.image, self._pixel(start), self._pixel(end), colour, self._line, cv2.LINE_AA)

    def dot(self, point: Sequence[float], colour: Colour) -> None:
        cv2.circle(self.image, self._pixel(point), self._line, colour, cv2.FILLED, cv2.LINE_AA)

    def caption(self, text: str) -> None:
        """At the bottom. Of a long text, the end is shown."""
        height, width = self.image.shape[:2]
        size = 2 * self._letters
        room = max(2, int(width * _CAPTION_SHARE / size))
        patch = label(text if len(text) <= room else "…" + text[1 - room :], size)
        stamp(self.image, patch, (width - patch.shape[1]) / 2, height - size / 2)


def _draw_face(canvas: _Canvas, face: Face) -> None:
    notes = [
        face.person and face.person.name,
        face.track and f"#{face.track}",
        face.distance and f"{face.distance:.1f} m",
    ]
    text = " ".join(note for note in notes if isinstance(note, str))
    canvas.box(face.box, _FACE if face.seen else _UNSEEN, text)
    if not (face.keypoints and face.seen):
        return
    if face.direction:
        _draw_ray(canvas, face.keypoints.nose, face.direction, face.box[2], _FACE)
    if face.gaze:
        for eye in (face.keypoints.right_eye, face.keypoints.left_eye):
            _draw_ray(canvas, eye, face.gaze, 0 if face.gaze.at_camera else face.box[2], _GAZE)


def _draw_ray(
    canvas: _Canvas, start: Sequence[float], angles: Direction | Gaze, length: float, colour: Colour
) -> None:
    end = (start + length * np.sin(np.radians([angles.yaw, -angles.pitch]))).tolist()
    canvas.line(start, end, colour)
    canvas.dot(end, colour)


def _draw_hand(canvas: _Canvas, hand: Hand) -> None:
    if points := hand.landmarks:
        for start, end in _BONES:
            canvas.line(points[start], points[end], _HAND)
        for point in points:
            canvas.dot(point, WHITE)
    if hand.sign:
        canvas.box(hand.box, _HAND, f"{hand.sign.kana} {hand.sign.romaji}", emphasis=1.6)
    else:
        canvas.box(hand.box, _HAND, hand.side)
