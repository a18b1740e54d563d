"""Kernel mean shift on colour (Comaniciu, Ramesh and Meer), with scale and lean from moments.

Each pixel weighs by how much likelier its colour is on the head than around it (as in Collins's
variant), so that a background of a similar colour does not draw the kernel away.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from druide import boxes
from druide.arrays import Floats, Image, Indices
from druide.crops import Crop

PIXELS = 40
MARGIN = 2.5  # the patch's side, in face heights
LEVELS = (6, 12, 12)  # of Y, Cr and Cb; lightness keeps it working on grey video
BINS = math.prod(LEVELS)
ROUNDS = 4

_Y, _X = np.mgrid[:PIXELS, :PIXELS] + 0.5
_RADII = np.array([0.42, 0.55]) * PIXELS / MARGIN
_RADIUS_SQUARED = ((_X - PIXELS / 2) / _RADII[0]) ** 2 + ((_Y - PIXELS / 2) / _RADII[1]) ** 2
# The head's kernel reaches into the hair, which is all that shows once the face has turned away.
_HEAD = np.maximum(1.4 - _RADIUS_SQUARED, 0).ravel()
_AROUND = (_RADIUS_SQUARED > 2.2).ravel().astype(np.float64)
_CLOTHES = ((_Y > 0.82 * PIXELS) & (np.abs(_X - PIXELS / 2) < 0.3 * PIXELS)).ravel() * 1.0
_BIN_OF = np.stack(
    [
        np.arange(256) * LEVELS[0] // 256,
        ((np.arange(256) - 98) // 7).clip(0, LEVELS[1] - 1),
        ((np.arange(256) - 82) // 7).clip(0, LEVELS[2] - 1),
    ],
    axis=-1,
).astype(np.uint8)[None]
_STRIDES = np.array([LEVELS[1] * LEVELS[2], LEVELS[2], 1])


class Mode(NamedTuple):
    box: Floats
    angle: float
    support: float
    """Near 1 on the head's colours, a third on unknown ones, and near 0 on its surroundings'."""


class Colours:
    """Histograms of a head, of what surrounds it, and of the clothes below it."""

    def __init__(self, image: Image, box: Floats) -> None:
        bins = _bins(image, _crop(box)).ravel()
        self._head, self._around, self._clothes = (
            np.bincount(bins, kernel, BINS) / kernel.sum() for kernel in (_HEAD, _AROUND, _CLOTHES)
        )

    def blend(self, newer: "Colours", rate: float) -> None:
        self._head += rate * (newer._head - self._head)
        self._around += rate * (newer._around - self._around)
        self._clothes += rate * (newer._clothes - self._clothes)

    def likeness(self, other: "Colours") -> float:
        """Bhattacharyya's coefficient, 0 to 1, over head and clothes."""
        head = np.sqrt(self._head * other._head).sum()
        return float(0.6 * head + 0.4 * np.sqrt(self._clothes * other._clothes).sum())

    def seek(self, image: Image, box: Floats) -> Mode:
        """The nearest place that has the head's colours."""
        crop = _crop(box)
        elsewhere = np.maximum(self._around, 0.5 * self._clothes)
        odds = (self._head + 1e-4) / (self._head + elsewhere + 3e-4)
        weights = odds[_bins(image, crop)].astype(np.float32)
        x = y = PIXELS / 2
        for _ in range(ROUNDS):
            # Epanechnikov's kernel makes each step the plain centroid within its ellipse.
            window = ((_X - x) / _RADII[0]) ** 2 + ((_Y - y) / _RADII[1]) ** 2 < 1.3
            moments = cv2.moments(weights**2 * window)
            x, y = moments["m10"] / moments["m00"] + 0.5, moments["m01"] / moments["m00"] + 0.5
        spread = math.sqrt((moments["mu20"] + moments["mu02"]) / moments["m00"])
        scale = spread / math.sqrt((_RADII**2).sum() / 4)
        lean = 0.5 * math.atan2(-2 * moments["mu11"], moments["mu02"] - moments["mu20"])
        found = boxes.around(crop.to_picture(np.array([x, y])), box[2:] * scale)
        return Mode(found, math.degrees(lean), float(weights[window].mean()))


def _crop(box: Floats) -> Crop:
    return Crop.square(boxes.centre(box), MARGIN * box[3], PIXELS)


def _bins(image: Image, crop: Crop) -> Indices:
    patch = cv2.cvtColor(crop.take(image, border=cv2.BORDER_REPLICATE), cv2.COLOR_RGB2YCrCb)
    bins: Indices = cv2.LUT(patch, _BIN_OF) @ _STRIDES
    return bins
