"""Where skin is likely to be, given the faces and hands found in a picture."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from druide.arrays import Floats, Image

_PALM = [0, 1, 5, 9, 13, 17]
_FINGERS = [[1, 2, 3], [5, 6, 7], [9, 10, 11], [13, 14, 15], [17, 18, 19]]

MAP_SIDE = 80
ELSEWHERE = 0.02
_AROUND_A_FACE = (
    # Centre below the face's, half-width and half-height, all in face sizes; the chance of skin.
    (3.0, 2.2, 4.0, 0.12),
    (1.3, 1.2, 1.0, 0.2),
    (-0.2, 0.75, 0.75, 0.1),
    (0.6, 0.38, 0.45, 0.55),
    (0.0, 0.5, 0.5, 0.8),
)
"""Body, shoulders, hair, neck and face; each is drawn over those before it."""


@dataclass(frozen=True)
class People:
    """Known skin, in pixels of the picture."""

    faces: Floats = field(default_factory=lambda: np.empty((0, 4)))
    """(n, 4) boxes as x, y, width, height, from the hairline to the chin."""
    hands: Floats = field(default_factory=lambda: np.empty((0, 21, 2)))
    """(n, 21, 2) landmarks."""

    def __bool__(self) -> bool:
        return bool(len(self.faces) or len(self.hands))

    def scaled(self, factor: float) -> "People":
        return People(self.faces * factor, self.hands * factor)


NOBODY = People()


def _oval(
    canvas: Image, box: Floats, below: float, half_width: float, half_height: float, value: float
) -> None:
    x, y, width, height = box.tolist()
    centre = x + width / 2 - 0.5, y + height * (0.5 + below) - 0.5
    cv2.ellipse(canvas, (centre, (2 * half_width * width, 2 * half_height * height), 0), value, -1)


def _palm_length(hand: Floats) -> float:
    return float(np.linalg.norm(hand[9] - hand[0]))


def seeds(people: People, shape: tuple[int, ...]) -> Image:
    """Pixels that are nearly all skin, numbered by their face or hand from 1; 0 elsewhere."""
    owners = np.zeros(shape[:2], np.int32)
    for number, box in enumerate(people.faces, 1):
        _oval(owners, box, 0.02, 0.33, 0.36, number)
    for number, hand in enumerate(people.hands, len(people.faces) + 1):
        points = hand.round().astype(np.int32)
        cv2.fillConvexPoly(owners, cv2.convexHull(points[_PALM]), number)
        thickness = max(round(_palm_length(hand) / 14), 1)
        cv2.polylines(owners, list(points[_FINGERS]), False, number, thickness)
    return owners


def place_log_odds(people: People, shape: tuple[int, ...]) -> Floats:
    """Of skin, before colour is looked at: a small map, to be stretched over the picture."""
    scale = MAP_SIDE / (shape[0] * shape[1]) ** 0.5
    people = people.scaled(scale)
    chance = np.full([max(round(side * scale), 1) for side in shape[:2]], ELSEWHERE, np.float32)
    for hand in people.hands:
        wrist = hand[0].round().astype(int).tolist()
        cv2.circle(chance, wrist, round(4 * _palm_length(hand)), 0.12, -1)
    for oval in _AROUND_A_FACE:
        for box in people.faces:
            _oval(chance, box, *oval)
    for hand in people.hands:
        outline = cv2.convexHull(hand.round().astype(np.int32))
        cv2.polylines(chance, [outline], True, 0.5, max(round(_palm_length(hand) / 3), 1))
        cv2.fillConvexPoly(chance, outline, 0.6)
    log_odds: Floats = np.log(chance / (1 - chance))
    return cv2.GaussianBlur(log_odds, (0, 0), MAP_SIDE / 50)
