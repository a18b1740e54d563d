"""The SVM module (Phase II, 3.2): a cheap first stage proposes windows, and a ν-SVM judges them.

A window is a square: its centre's x and y, its side, and its clockwise turn in radians.
"""

import math
from dataclasses import dataclass, fields
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from druide import boxes
from druide.arrays import Floats, Image
from druide.crops import Crop
from druide.faces import hog
from druide.networks import model_path

SPAN = 6
"""Cells along the side of the first stage's window."""
SCAN_SIDE = SPAN * hog.CELL
SCALE_STEP = 1.2

_FACE = np.array([0.86, 1.16])
_DROP = 0.07
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


@dataclass(frozen=True)
class FirstStage:
    """One hidden layer over coarse cells, slid across the picture."""

    hidden: Floats
    """(SPAN, SPAN × bins, units): the weights for each row of the window's cells."""
    bias: Floats
    output: Floats
    offset: Floats

    def scores(self, grey: Image) -> Floats:
        """Log odds for the window at each cell."""
        cells = hog.coarse_cells(grey)
        rows, columns = len(cells) - SPAN + 1, cells.shape[1] - SPAN + 1
        width = SPAN * hog.COARSE_BINS
        strips = sliding_window_view(cells.reshape(len(cells), -1), width, 1)[:, :: hog.COARSE_BINS]
        strips = strips.reshape(-1, width)
        units = np.tile(self.bias, (rows * columns, 1))
        for row, weights in enumerate(self.hidden):
            units += strips[row * columns : (row + rows) * columns] @ weights
        scores: Floats = np.maximum(units, 0, out=units) @ self.output + self.offset
        return scores.reshape(rows, columns)

    def propose(self, grey: Image, smallest: float, most: int, least: float) -> Floats:
        """Up to `most` windows with sides from `smallest` and scores over `least`, best first."""
        found = [np.empty((0, 5))]
        side, level, cell = smallest, grey, hog.CELL
        while side < 1.15 * min(grey.shape):
            step = side / SCAN_SIDE
            level = _shrink(level, (round(grey.shape[1] / step), round(grey.shape[0] / step)))
            # A cell of margin finds faces that the picture's edge cuts.
            scores = self.scores(
                cv2.copyMakeBorder(level, cell, cell, cell, cell, cv2.BORDER_REPLICATE)
            )
            y, x = np.nonzero((scores > least) & (scores >= cv2.dilate(scores, _CROSS)))
            centres = (np.column_stack([x, y]) - 1 + SPAN / 2) * hog.CELL * step
            found.append(np.column_stack([centres, np.full((len(x), 2), (side, 0)), scores[y, x]]))
            side *= SCALE_STEP
        windows = np.vstack(found)
        return windows[np.argsort(-windows[:, 4], kind="stable")[:most], :4]


def _shrink(grey: Image, size: tuple[int, int]) -> Image:
    far = grey.shape[1] > 1.6 * size[0]
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if far else cv2.INTER_LINEAR)


@dataclass(frozen=True)
class Svm:
    """A Gaussian kernel, on principal components scaled so that its γ is 1."""

    projection: Floats
    origin: Floats
    vectors: Floats
    weights: Floats
    intercept: Floats

    def margins(self, patches: Image) -> Floats:
        """Positive for faces."""
        margins: Floats = self.kernel(self.project(patches)) @ self.weights + self.intercept
        return margins

    def project(self, patches: Image) -> Floats:
        points: Floats = hog.describe(patches) @ self.projection - self.origin
        return points

    def kernel(self, points: Floats) -> Floats:
        """(points, vectors)."""
        exponents: Floats = 2 * points @ self._columns
        exponents -= self._lengths
        exponents -= np.square(points).sum(axis=1, keepdims=True)
        return np.exp(exponents, out=exponents)

    @cached_property
    def _columns(self) -> Floats:
        return np.ascontiguousarray(self.vectors.T)

    @cached_property
    def _lengths(self) -> Floats:
        lengths: Floats = np.square(self.vectors).sum(axis=1)
        return lengths


class Pyramid:
    """A grey picture and its halvings, so that a patch of any size is cut without aliasing."""

    def __init__(self, grey: Image) -> None:
        self._levels = [grey]

    def patches(self, windows: Floats) -> Image:
        size = (hog.PATCH, hog.PATCH)
        crops = (
            Crop((x, y), side / hog.PATCH, size, turn) for x, y, side, turn in windows.tolist()
        )
        return np.array([self.cut(crop) for crop in crops], np.uint8).reshape(-1, *size)

    def cut(self, crop: Crop) -> Image:
        depth = max(0, math.floor(math.log2(crop.step) + 0.3))
        while len(self._levels) <= depth and min(self._levels[-1].shape) > 1:
            self._levels.append(cv2.resize(self._levels[-1], None, None, 0.5, 0.5, cv2.INTER_AREA))
        depth = min(depth, len(self._levels) - 1)
        (x, y), scale = crop.centre, 0.5**depth
        halved = Crop((x * scale, y * scale), crop.step * scale, crop.size, crop.angle)
        return halved.take(self._levels[depth], border=cv2.BORDER_REPLICATE)


@cache
def default_models() -> tuple[FirstStage, Svm]:
    with np.load(model_path("classic_svm.npz")) as file:
        arrays = {name: file[name].astype(np.float32) for name in file}
    return (
        FirstStage(*(arrays[field.name] for field in fields(FirstStage))),
        Svm(*(arrays[field.name] for field in fields(Svm))),
    )


def box_of(windows: Floats) -> Floats:
    """The face boxes in windows, which frame a face as FairFace does."""
    sides = windows[..., 2:3]
    return boxes.around(windows[..., :2] - sides * (0, _DROP), sides * _FACE)


def window_of(box: Floats, degrees: float = 0.0) -> Floats:
    side = math.sqrt(boxes.area(box) / _FACE.prod())
    x, y = boxes.centre(box)
    return np.array([x, y + _DROP * side, side, math.radians(degrees)])
