"""Colours as 16-bit cells, so that any colour model is one table look-up a pixel.

The grid is YCrCb zoomed in on skin: 32 levels of Y, 64 of Cr (2 units each) and 32 of Cb (3 units
each). Colours beyond it fall in its outermost cells.
"""

from functools import cache

import cv2
import numpy as np

from druide.arrays import Floats, Image

SHAPE = (32, 64, 32)
CELLS = 65536
TO_YCRCB = np.array([[0.299, 0.587, 0.114], [0.5, -0.4187, -0.0813], [-0.1687, -0.3313, 0.5]])
"""JPEG's, with Cr and Cb centred on 0."""

_ZOOM = np.array([1, 2, 8 / 3])[:, None] * TO_YCRCB
_OFFSET = np.array([0, 84, 164])
NEUTRAL = np.eye(3, 4)


def cells_of(image: Image, balance: Floats = NEUTRAL) -> Image:
    """(h, w) uint16: the cell of each pixel, after the (3, 4) affine map `balance` of its RGB."""
    matrix = _ZOOM @ balance
    matrix[:, 3] += _OFFSET
    zoomed = cv2.transform(image, matrix)
    # OpenCV's 5-6-5 packing is by far its quickest way to turn three channels into one index.
    return cv2.cvtColor(zoomed, cv2.COLOR_RGB2BGR565).view(np.uint16)[..., 0]


@cache
def cell_colours() -> Floats:
    """(CELLS, 3): the RGB colour in the middle of each cell."""
    centres = (np.indices(SHAPE).reshape(3, -1).T + 0.5) * (256 / np.array(SHAPE)) - 0.5
    colours: Floats = (centres - _OFFSET) @ np.linalg.inv(_ZOOM).T
    return colours.clip(0, 255)


@cache
def _blur_matrix(size: int, sigma: float) -> Floats:
    apart = np.subtract.outer(np.arange(size), np.arange(size))
    # The small constant keeps far tails out of denormal numbers, which are slow.
    weights = np.exp(-0.5 * (apart / sigma) ** 2) + 1e-7
    matrix: Floats = (weights / weights.sum(axis=0)).astype(np.float32)
    return matrix


def density(cells: Image, weights: Floats | None = None, blur: float = 1.0) -> Floats:
    """(CELLS,) float32: a smoothed histogram that sums to 1. `blur` is in cells."""
    counts = np.bincount(cells.ravel(), None if weights is None else weights.ravel(), CELLS)
    cube = counts.astype(np.float32).reshape(SHAPE)
    y, cr, cb = (_blur_matrix(size, blur) for size in SHAPE)
    smooth: Floats = (y @ (cr @ (cube @ cb.T)).reshape(len(y), -1)).ravel()
    return smooth / max(float(smooth.sum()), 1e-9)


def thumbnail(image: Image, pixels: int) -> Image:
    """About `pixels` pixels at most, picked and not averaged, so that no new colour appears."""
    height, width = image.shape[:2]
    scale = min(1.0, (pixels / (height * width)) ** 0.5)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    return cv2.resize(image, size, interpolation=cv2.INTER_NEAREST_EXACT)


def is_grey(image: Image) -> bool:
    """True for grey and infrared pictures, which compression leaves a few levels off neutral."""
    if image.ndim == 2:
        return True
    small = thumbnail(image, 5000)
    return cv2.norm(small, np.roll(small, 1, axis=2), cv2.NORM_INF) <= 6
