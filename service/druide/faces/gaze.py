"""Where the eyes point: the iris model places each iris on an eyeball of average size."""

import math

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.crops import Crop
from druide.faces.direction import head_axes, yaw_and_pitch
from druide.faces.mesh import INNER_EYE_CORNERS, OUTER_EYE_CORNERS
from druide.networks import network
from druide.wire.results import Gaze

_PIXELS = 64
_MARGIN = 2.3
_OUTER, _INNER, _LOWER_LID, _UPPER_LID = 0, 8, 4, 12

_NARROWEST_PIXELS = 12
_OPEN = 0.17
"""The gap between the lids, in eye widths, below which an eye counts as closed."""
_AT_CAMERA_DEGREES = 15
_GAIN = 1.5
"""The model draws the iris toward the middle: turns of known size came out at about 0.6."""

# An adult's measures, in millimetres.
_BETWEEN_OUTER_CORNERS = 90
_IRIS_FROM_PIVOT = 10.5
_PIVOT = np.array([0, -1.5, 6])
"""The eyeball's centre from the middle of the eye's corners, along the head's axes."""


def find_gaze(image: Image, mesh: Floats) -> Gaze | None:
    """None if an eye is closed, or too small to place its iris."""
    outer, inner = mesh[OUTER_EYE_CORNERS], mesh[INNER_EYE_CORNERS]
    if np.linalg.norm((outer - inner)[:, :2], axis=1).min() < _NARROWEST_PIXELS:
        return None
    offsets = []
    for side in (0, 1):
        offset = _iris_offset(image, outer[side, :2], inner[side, :2], flipped=bool(side))
        if offset is None:
            return None
        offsets.append(offset)
    # Each iris rests a little off the middle of its corners, but the two eyes cancel that.
    millimetres = np.mean(offsets, axis=0) * _BETWEEN_OUTER_CORNERS / math.dist(*outer)
    x, y = _GAIN * (millimetres - (_PIVOT @ head_axes(mesh))[:2]) / _IRIS_FROM_PIVOT
    yaw, pitch = yaw_and_pitch(np.array([x, y, -math.sqrt(max(1 - x * x - y * y, 0))]))
    at_camera = math.hypot(yaw, pitch) < _AT_CAMERA_DEGREES
    return Gaze(yaw=round(yaw, 1), pitch=round(pitch, 1), at_camera=at_camera)


def _iris_offset(image: Image, outer: Floats, inner: Floats, *, flipped: bool) -> Floats | None:
    """Pixels from the middle of the eye's corners. The model knows only one eye's shape."""
    across, down = outer - inner if flipped else inner - outer
    side = _MARGIN * math.hypot(across, down)
    crop = Crop.square((outer + inner) / 2, side, _PIXELS, math.atan2(down, across))
    pixels = crop.take(image, smooth=True, border=cv2.BORDER_REPLICATE)
    outputs = network("iris")(cv2.flip(pixels, 1) if flipped else pixels)
    lids, iris = (points.reshape(-1, 3)[:, :2] for points in outputs)
    if lids[_LOWER_LID, 1] - lids[_UPPER_LID, 1] < _OPEN * math.dist(lids[_OUTER], lids[_INNER]):
        return None
    points = np.array([iris[0], (lids[_OUTER] + lids[_INNER]) / 2])
    if flipped:
        points[:, 0] = _PIXELS - points[:, 0]
    centre, middle = crop.to_picture(points)
    return np.asarray(centre - middle)
