"""Distance from a rectified side-by-side pair, matched only where a face is."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from druide import boxes
from druide.arrays import Floats, Image
from druide.faces.face import FaceBox
from druide.wire.options import Stereo

_CELLS = 4
"""A region is matched as this many cells each way, and the median wins. So a finger across
the face, or background in a corner of its box, does not decide."""
_CELL_PIXELS = 16
"""Larger cells are reduced to this, so that the cost does not grow with the face."""
_INNER = 0.8
_LEAST_MATCH = 0.6
_LEAST_CONTRAST = 1.0
_LEAST_DISPARITY = 0.3
_RELIEF = 0.15
"""The parts of one face differ in disparity by no more than this share."""
_WHOLE_FACE = 0.65
"""With less agreement something is in front, and the median might be its distance."""
_SMALLEST_FACE_METRES = 0.06


class Disparity(NamedTuple):
    shift: float
    agreement: float
    """The share of the matched cells that lie at about this depth."""


def views(pair: Image) -> tuple[Image, Image]:
    half = max(1, pair.shape[1] // 2)
    return pair[:, :half], pair[:, -half:]


class StereoPair:
    def __init__(self, image: Image, rig: Stereo) -> None:
        self._left, self._right = views(image)
        self._baseline = rig.baseline
        self._focal_pixels = self._left.shape[1] / 2 / math.tan(math.radians(rig.fov) / 2)

    def measure(self, faces: Iterable[FaceBox]) -> None:
        """Give each face of the left view its distance along the optical axis, if it is matched."""
        for face in faces:
            face.distance = self._distance(face.box)

    def _distance(self, face: Floats) -> float | None:
        # Whatever its distance, a face shifts by as many face widths as fit in the baseline.
        widest = max(face[2] * self._baseline / _SMALLEST_FACE_METRES, self._left.shape[1] / 4)
        match = disparity(self._left, self._right, boxes.grow(face, _INNER), widest)
        if match is None or match.shift < _LEAST_DISPARITY or match.agreement < _WHOLE_FACE:
            return None
        return float(self._focal_pixels * self._baseline / match.shift)


def disparity(left: Image, right: Image, box: Floats, widest: float) -> Disparity | None:
    """How many pixels further left, up to `widest`, the content of `box` is in the right view."""
    x, y, width, height = boxes.clip(box, left.shape[1::-1]).round().astype(int).tolist()
    if min(width, height) < 2 * _CELLS:
        return None
    step = max(1, width // (_CELLS * _CELL_PIXELS))
    reach = min(x, math.ceil(widest)) // step
    patch = _reduced(left[y : y + height, x : x + width], step)
    # The strip runs a little past zero disparity, so that a peak there has two neighbours.
    strip = _reduced(right[y : y + height, x - reach * step : x + width + step], step)
    rows, columns = (np.linspace(0, side, _CELLS + 1).astype(int) for side in patch.shape)
    offsets = [
        _match(patch[top:bottom, start:end], strip[top:bottom, start : end + reach + 1])
        for top, bottom in pairwise(rows)
        for start, end in pairwise(columns)
    ]
    shifts = np.array([reach - offset for offset in offsets if offset is not None])
    if len(shifts) < _CELLS:
        return None
    middle = np.median(shifts)
    agreeing = np.abs(shifts - middle) <= max(1, _RELIEF * middle)
    if agreeing.sum() < _CELLS:
        return None
    return Disparity(step * float(middle), float(agreeing.mean()))


def _reduced(region: Image, step: int) -> Image:
    rows, columns = (max(1, side // step) for side in region.shape[:2])
    grey = cv2.cvtColor(region[: rows * step, : columns * step], cv2.COLOR_RGB2GRAY)
    return cv2.resize(grey, (columns, rows), interpolation=cv2.INTER_AREA)


def _match(cell: Image, strip: Image) -> float | None:
    """Where `cell` lies along `strip`. Normalised correlation ignores the cameras' exposures."""
    if not cell.size or cell.std() < _LEAST_CONTRAST:
        return None
    scores = cv2.matchTemplate(strip, cell, cv2.TM_CCOEFF_NORMED)[0]
    best = int(scores.argmax())
    if scores[best] < _LEAST_MATCH or not 0 < best < len(scores) - 1:
        return None
    before, peak, after = scores[best - 1 : best + 2].tolist()
    return best + float((after - before) / (2 * (2 * peak - before - after) + 1e-9))
