"""Histograms of oriented gradients, which the SVM module reads in place of raw pixels."""

import cv2
import numpy as np

from druide.arrays import Floats, Image

CELL = 4
COARSE_BINS = 10
PATCH = 32
"""The side of the patches that the SVM judges."""

_FINE_BINS = 18
_ROOT = np.sqrt(np.arange(256, dtype=np.float32) + 4)
"""A square root gives faces in shadow their share of contrast."""


def _histograms(values: Floats, cell: int, bins: int) -> Floats:
    """(rows, columns, bins): the gradient's length, summed by cell and by direction."""
    rows, columns = values.shape[0] // cell, values.shape[1] // cell
    values = values[: rows * cell, : columns * cell]
    dx, dy = (cv2.Sobel(values, cv2.CV_32F, x, 1 - x, ksize=1) for x in (1, 0))
    length, angle = cv2.cartToPolar(dx, dy)
    # Half a bin on, so that level and upright edges do not flicker between two bins.
    index = (angle * np.float32(bins / (2 * np.pi)) + np.float32(0.49)).astype(np.int32)
    index *= index < bins
    index += np.arange(columns * cell, dtype=np.int32) // cell * bins
    index += np.arange(rows * cell, dtype=np.int32)[:, None] // cell * (columns * bins)
    sums = np.bincount(index.ravel(), length.ravel(), rows * columns * bins)
    return sums.astype(np.float32).reshape(rows, columns, bins)


def coarse_cells(grey: Image) -> Floats:
    """(rows, columns, COARSE_BINS) for a whole picture, each cell against its neighbours."""
    cells = _histograms(cv2.LUT(grey, _ROOT), CELL, COARSE_BINS)
    contrast = cv2.blur(cells @ np.ones(COARSE_BINS, np.float32), (3, 3)) + 3
    cells /= contrast[..., None]
    return np.sqrt(cells, out=cells)


def _tent(outputs: int, inputs: int, reach: float) -> Floats:
    """Resamples an axis with triangular weights that reach over this many outputs."""
    apart = np.arange(outputs)[:, None] + 0.5 - (np.arange(inputs) + 0.5) * outputs / inputs
    weights: Floats = np.maximum(1 - np.abs(apart) / reach, 0).astype(np.float32)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def _directions() -> Floats:
    """18 directions → 9 broad ones, and 9 narrow ones that ignore which side is brighter."""
    same = np.eye(_FINE_BINS, dtype=np.float32)
    smooth = same + (np.roll(same, 1, axis=0) + np.roll(same, -1, axis=0)) / 2
    return np.hstack(
        [smooth[:, ::2], (smooth[:, :9] + smooth[:, 9:] + same[:, :9] + same[:, 9:]) / 3]
    )


_POOL, _NEIGHBOURS, _DIRECTIONS = _tent(8, 16, 1), _tent(8, 8, 2), _directions()
_HALVE, _SURROUND = _tent(16, 32, 0.75), _tent(16, 16, 3)


def describe(patches: Image) -> Floats:
    """(n, PATCH, PATCH) → (n, 1408): gradients in 8×8 cells, and local contrast in 16×16."""
    count = len(patches)
    values = cv2.LUT(patches.reshape(-1, PATCH), _ROOT).reshape(patches.shape)
    # A margin of one fine cell keeps each patch's gradients apart from the next one's.
    spaced = np.pad(values, ((0, 0), (2, 2), (0, 0)), "reflect").reshape(-1, PATCH)
    fine = _histograms(spaced, 2, _FINE_BINS).reshape(count, 18, -1)[:, 1:-1]
    cells = _POOL @ (_POOL @ fine).reshape(count, 8, 16, _FINE_BINS)
    contrast = _NEIGHBOURS @ cells.sum(axis=3) @ _NEIGHBOURS.T + 0.5
    gradients = np.sqrt(cells.reshape(-1, _FINE_BINS) @ _DIRECTIONS / contrast.reshape(-1, 1))

    small = _HALVE @ values @ _HALVE.T
    detail = small - _SURROUND @ small @ _SURROUND.T
    detail /= np.sqrt(_SURROUND @ detail**2 @ _SURROUND.T + 0.02)
    return np.hstack([gradients.reshape(count, -1), 0.15 * detail.reshape(count, -1)])
