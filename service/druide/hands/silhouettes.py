"""A skin blob as the 64×64 pattern that the phase-only filters read, with its forearm cut off."""

import math

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.crops import Crop
from druide.skin.blobs import Blob, find_blobs

SIDE = 64
REACH = 4.6
"""The pattern's side in RMS radii, which a stray pixel changes far less than a bounding box."""
SHADING = 0.4
"""The weight of the grey levels inside the outline. They tell one fist from another."""

# In radii of the largest disc in the palm.
_SHORTEST_ARM = 0.8
_WRIST_WIDTH = (0.4, 0.9)
_PALM_WITHIN = 5.2
_WRIST_BEYOND_PALM = (1.0, 1.9)


def pattern_of(blob: Blob, grey: Image) -> Floats:
    x, y, width, height = blob.box
    levels = grey[y : y + height, x : x + width]
    mean, spread = (float(value[0, 0]) for value in cv2.meanStdDev(levels, mask=blob.mask))
    shade = ((np.arange(256, dtype=np.float32) - mean) / (spread + 8)).clip(-2, 2)
    values = cv2.LUT(levels, 1 + SHADING * shade) * (blob.mask > 0)
    centre, radius, _ = blob.ellipse()
    return Crop.square(centre, REACH * radius, SIDE).take(values, smooth=True)


def without_forearm(blob: Blob) -> list[Blob]:
    """The hand, for each end of the blob that has a palm with a wrist and an arm behind it.

    Shape alone cannot tell an elbow from a fist, so the filters choose.
    """
    padded = cv2.copyMakeBorder(blob.mask, 3, 3, 3, 3, cv2.BORDER_CONSTANT)
    solid = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))  # No creases.
    depth = cv2.distanceTransform(solid, cv2.DIST_L2, 3)[3:-3, 3:-3]
    *_, angle = blob.ellipse()
    y, x = np.nonzero(blob.mask)
    depths, hands = depth[y, x], []
    for along in (way * (x * math.cos(angle) + y * math.sin(angle)) for way in (1, -1)):
        steps = (along - along.min()).astype(np.intp)
        if wrist := _wrist(steps, depths):
            kept = np.zeros_like(blob.mask)
            kept[y, x] = 255 * (steps < wrist)
            hands += [hand.moved(blob.x, blob.y) for hand in find_blobs(kept, most=1)]
    return hands


def _wrist(steps: Floats, depths: Floats) -> int | None:
    """Where the blob has narrowed past the palm, in steps from the fingertips."""
    radii = np.zeros(steps.max() + 1, np.float32)
    np.maximum.at(radii, steps, depths)
    # The arm widens toward the elbow, so the palm is the widest place near the tip, not overall.
    near_tip = np.arange(len(radii)) <= _PALM_WITHIN * radii
    palm = int(np.argmax(radii * near_tip))
    first, last = (palm + round(far * radii[palm]) for far in _WRIST_BEYOND_PALM)
    stub = math.ceil(_SHORTEST_ARM * radii[palm])
    # The blob's own end narrows too, but is no wrist.
    if not len(span := radii[first : min(last, len(radii) - stub)]):
        return None
    wrist = first + int(np.argmax(span <= span.min() + 0.5))
    return wrist if _WRIST_WIDTH[0] < radii[wrist] / radii[palm] < _WRIST_WIDTH[1] else None


_PALM = [0, 1, 2, 5, 9, 13, 17]
_FINGERS = np.arange(1, 21).reshape(5, 4)


def drawn_pattern(landmarks: Floats, bare_wrist: bool) -> Floats:
    """The pattern of a hand that is known only by its 21 landmarks."""
    points = landmarks[:, :2] - landmarks[:, :2].mean(axis=0)
    points = points * 28 / np.sqrt(np.square(points).sum(axis=1).mean()) + 112
    palm_length = np.linalg.norm(points[[5, 9, 17]] - points[0], axis=1).max()
    thickness = round(max(0.2 * palm_length, 10))
    pixels = points.round().astype(np.int32)
    grey = np.zeros((224, 224), np.uint8)
    outline = cv2.convexHull(pixels[_PALM])
    cv2.fillConvexPoly(grey, outline, 200)
    cv2.polylines(grey, [outline], True, 200, round(1.4 * thickness))
    if bare_wrist:
        # The forearm lies between the hand's own axis and straight down.
        axis = (points[0] - points[9]) / palm_length + (0, 0.5)
        sleeve = points[0] + 0.4 * palm_length * axis / (np.linalg.norm(axis) + 1e-6)
        cv2.line(grey, pixels[0].tolist(), sleeve.astype(int).tolist(), 185, round(2.6 * thickness))
    for finger in pixels[_FINGERS[::-1]]:
        cv2.polylines(grey, [finger[1:]], False, 150, thickness + 1)
        cv2.polylines(grey, [finger], False, 200, thickness - 2)
    return pattern_of(find_blobs(grey, most=1)[0], grey)
