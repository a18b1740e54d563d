"""Faces by BlazeFace: a wide search proposes, and close looks at a steady scale decide."""

import math
from dataclasses import replace

import numpy as np

from druide import boxes
from druide.anchors import AnchorDetector, Detection
from druide.arrays import Floats, Image
from druide.crops import Crop
from druide.faces.face import FaceBox

FULL_RANGE = AnchorDetector("face_full", ((4, 1),))
SHORT_RANGE = AnchorDetector("face_short", ((8, 2), (16, 6)))
# The picture's longer side, as the network sees it in each pass.
CLOSE_UP_SIDE = 56  # for a face that fills the picture, and is given a border
SEARCH_SIDES = (192, 352, 640)
CROWD_SIDE = 1280
CROWD_FACE = 1 / 20  # of the longer side: beside a face this small, there may be smaller ones
CANDIDATE = 0.15
THRESHOLD = 0.525
CONVINCING = 0.8
LOOK_PIXELS = 96
LOOK_MARGINS = (4.3, 3.2)  # the side of each close look, in face sizes
UPRIGHT = 20  # degrees of lean that the network does not mind
SEARCH_WEIGHT = 0.3  # against a close look's 1
SECOND_OPINION = 0.33  # the short-range model's share of the score: it makes other mistakes


def find_faces(image: Image) -> list[FaceBox]:
    """Every face in a still, best first."""
    longest = max(image.shape[:2])
    sides = [CLOSE_UP_SIDE, *SEARCH_SIDES]
    candidates = [face for side in sides for face in propose(image, side, CANDIDATE)]
    faces = confirm(image, candidates)
    if longest > SEARCH_SIDES[-1] and any(face.box[3] < CROWD_FACE * longest for face in faces):
        small = propose(image, min(CROWD_SIDE, longest), 2 * CANDIDATE)
        faces += confirm(image, apart_from(faces, small))
    return faces


def propose(
    image: Image, side: int, threshold: float, region: Floats | None = None
) -> list[FaceBox]:
    """Candidates from one pass over the picture or a region, at the scale of `side`."""
    height, width = image.shape[:2]
    region = np.array([0, 0, width, height]) if region is None else region
    crop = Crop.covering(region, max(width, height) / side)
    if side < LOOK_PIXELS:
        crop = Crop(crop.centre, crop.step, (LOOK_PIXELS, LOOK_PIXELS))
    return [_as_face(found) for found in FULL_RANGE.detect(image, crop, threshold)]


def confirm(image: Image, candidates: list[FaceBox]) -> list[FaceBox]:
    confirmed = (_confirm(image, candidate) for candidate in distinct(candidates))
    return distinct([face for face in confirmed if face])


def look_around(
    image: Image, face: FaceBox, threshold: float, margin: float = LOOK_MARGINS[0]
) -> list[FaceBox]:
    """The faces of about this size near `face`. The look leans as it does."""
    crop = _window(face, margin, LOOK_PIXELS)
    return [_as_face(found) for found in FULL_RANGE.detect(image, crop, threshold)]


def distinct(faces: list[FaceBox]) -> list[FaceBox]:
    """One box for each face, best first."""
    kept: list[FaceBox] = []
    for face in sorted(faces, key=lambda face: -face.score):
        kept += apart_from(kept, [face])
    return kept


def apart_from(known: list[FaceBox], faces: list[FaceBox]) -> list[FaceBox]:
    if not known:
        return faces
    taken = np.array([face.box for face in known])
    return [face for face in faces if boxes.cover(face.box, taken).max() < 0.55]


def apart_from_hands(hands: list[Floats], faces: list[FaceBox]) -> list[FaceBox]:
    """A fist can pass for a face, though not for a convincing one."""
    return [
        face
        for face in faces
        if face.score > CONVINCING
        or all(boxes.intersection(face.box, hand) < 0.7 * boxes.area(face.box) for hand in hands)
    ]


def _confirm(image: Image, candidate: FaceBox) -> FaceBox | None:
    views = [candidate]
    for margin in LOOK_MARGINS:
        view = _same_face(candidate, look_around(image, candidate, 0.2, margin))
        if view is None:
            return None
        views.append(view)
    votes = np.array([view.score for view in views])
    votes[0] *= SEARCH_WEIGHT
    box = np.average([view.box for view in views], axis=0, weights=votes**2)
    face = replace(views[votes.argmax()], box=box)

    second = SHORT_RANGE.detect(image, _window(face, 3, 128), 0.1)
    opinion = _same_face(face, [_as_face(found) for found in second])
    face.score = (1 - SECOND_OPINION) * float(votes.sum()) / (SEARCH_WEIGHT + len(LOOK_MARGINS))
    face.score += SECOND_OPINION * opinion.score if opinion else 0
    return face if face.score >= THRESHOLD else None


def _same_face(face: FaceBox, others: list[FaceBox]) -> FaceBox | None:
    return next((other for other in others if boxes.overlap(other.box, face.box) > 0.25), None)


def _window(face: FaceBox, margin: float, pixels: int) -> Crop:
    lean = math.radians(face.angle) if abs(face.angle) > UPRIGHT else 0.0
    side = margin * math.sqrt(boxes.area(face.box))
    return Crop.square(boxes.centre(face.box), side, pixels, lean)


def _as_face(found: Detection) -> FaceBox:
    """The model's square starts at the brow, and in a profile it sits too far forward."""
    side = found.box[2]
    turn = found.points[4:, 0].mean() - found.points[2, 0]  # from the nose to the ears
    middle = boxes.centre(found.box) + np.array([0.12 * turn, -0.06 * side])
    size = np.array([0.87 * side, 1.18 * (side + 0.1 * abs(turn))])
    across, down = found.points[1] - found.points[0]
    # The eyes of a profile nearly coincide, and say nothing of its lean.
    lean = math.degrees(math.atan2(down, max(across, 0.25 * side)))
    return FaceBox(boxes.around(middle, size), found.score, found.points, lean)
