"""Geometry of boxes, which are [x, y, width, height] along an array's last axis."""

import numpy as np

from druide.arrays import Floats


def centre(boxes: Floats) -> Floats:
    return boxes[..., :2] + boxes[..., 2:] / 2


def around(middle: Floats, size: Floats) -> Floats:
    return np.concatenate([middle - size / 2, size], axis=-1)


def grow(boxes: Floats, factor: float) -> Floats:
    return around(centre(boxes), boxes[..., 2:] * factor)


def bounding(points: Floats) -> Floats:
    low = points[:, :2].min(axis=0)
    return np.concatenate([low, points[:, :2].max(axis=0) - low])


def clip(boxes: Floats, size: tuple[int, int]) -> Floats:
    low = boxes[..., :2].clip(0, size)
    return np.concatenate([low, (boxes[..., :2] + boxes[..., 2:]).clip(0, size) - low], axis=-1)


def area(boxes: Floats) -> Floats:
    areas: Floats = boxes[..., 2] * boxes[..., 3]
    return areas


def intersection(a: Floats, b: Floats) -> Floats:
    """The area in common. Like `overlap` and `cover`, it broadcasts."""
    far = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:])
    sides = np.maximum(far - np.maximum(a[..., :2], b[..., :2]), 0)
    shared: Floats = sides[..., 0] * sides[..., 1]
    return shared


def overlap(a: Floats, b: Floats) -> Floats:
    """Intersection over union."""
    shared = intersection(a, b)
    share: Floats = shared / (area(a) + area(b) - shared + 1e-9)
    return share


def cover(a: Floats, b: Floats) -> Floats:
    """The share of the smaller box that lies in the other."""
    share: Floats = intersection(a, b) / (np.minimum(area(a), area(b)) + 1e-9)
    return share


def share_inside(box: Floats, size: tuple[int, int]) -> float:
    return float(area(clip(box, size)) / (area(box) + 1e-9))
