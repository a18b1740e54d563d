"""The 468 landmarks of a face, from Google's face-landmark model."""

import math

import cv2
import numpy as np

from druide import boxes
from druide.arrays import Floats, Image
from druide.crops import Crop
from druide.faces.face import FaceBox
from druide.networks import network

# Landmark numbers. Of each pair, the one on the picture's left comes first.
FOREHEAD, CHIN = 10, 152
OUTER_EYE_CORNERS = [33, 263]
INNER_EYE_CORNERS = [133, 362]
MOUTH_CORNERS = [61, 291]
TEMPLES = [127, 356]
JAW = [172, 397]

_PIXELS = 192
_MARGIN = 1.5
_FACE_BOX_MARGIN = 1.3
_PRESENT = 0.0  # a logit


def find_mesh(image: Image, face: FaceBox) -> Floats | None:
    """(468, 3) in pixels, z growing with depth; None if the model sees no face there.

    The model is at its best in a crop cut around its own answer, so it looks twice.
    """
    side = _FACE_BOX_MARGIN * float(face.box[3])
    centre = boxes.centre(face.box) + np.array([0, 0.05 * face.box[3]])
    rough, _ = _infer(image, Crop.square(centre, side, _PIXELS, math.radians(face.angle)))
    return follow_mesh(image, rough)


def follow_mesh(image: Image, expected: Floats) -> Floats | None:
    """The mesh of the face that lies about where the mesh `expected` does."""
    start, end = expected[OUTER_EYE_CORNERS]
    angle = math.atan2(end[1] - start[1], end[0] - start[0])
    box = boxes.bounding(expected)
    side = _MARGIN * max(float(box[2:].max()), 1)
    mesh, presence = _infer(image, Crop.square(boxes.centre(box), side, _PIXELS, angle))
    return mesh if presence > _PRESENT else None


def _infer(image: Image, crop: Crop) -> tuple[Floats, float]:
    pixels = crop.take(image, smooth=True, border=cv2.BORDER_REPLICATE)
    points, presence = network("face_landmarks")(pixels)
    points = points.reshape(-1, 3)
    mesh = np.column_stack([crop.to_picture(points[:, :2]), points[:, 2] * crop.step])
    return mesh, presence.item()
