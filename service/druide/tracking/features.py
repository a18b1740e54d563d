"""Lucas-Kanade feature tracking, on small patches around what is tracked."""

from typing import NamedTuple

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.crops import Crop

STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)


class Flow(NamedTuple):
    points: Floats
    mismatch: Floats
    """Mean difference in grey level around each point; 255 where it was lost."""


def flow(
    before: Image, after: Image, points: Floats, guess: Floats, window: int, levels: int
) -> Flow:
    start, end = (np.array(array - 0.5, np.float32) for array in (points, guess))
    moved, found, mismatch = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        start,
        end,
        winSize=(window, window),
        maxLevel=levels,
        criteria=STOP,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    return Flow(moved + 0.5, np.where(found.ravel(), mismatch.ravel(), 255))


def middle(values: Floats) -> Floats:
    """The upper median along the first axis, at a tenth of `np.median`'s cost on short arrays."""
    median: Floats = np.sort(values, axis=0)[len(values) // 2]
    return median


class Patch:
    """How some points looked in one frame, so that they can be found in later ones."""

    def __init__(self, image: Image, crop: Crop, points: Floats) -> None:
        self._crop = crop
        self._pixels = _grey(image, crop)
        self._points = crop.from_picture(points)
        self._offset = np.array(crop.centre) - points.mean(axis=0)
        self._contrast = cv2.meanStdDev(self._pixels)[1].item() + 8

    def find(self, image: Image, guess: Floats, window: int) -> Flow:
        """The points in `image`, sought near `guess`. Mismatch is relative to the contrast."""
        x, y = guess.mean(axis=0) + self._offset
        crop = Crop((x, y), self._crop.step, self._crop.size)
        after = _grey(image, crop)
        found = flow(self._pixels, after, self._points, crop.from_picture(guess), window, levels=2)
        return Flow(crop.to_picture(found.points), found.mismatch / self._contrast)


def _grey(image: Image, crop: Crop) -> Image:
    return cv2.cvtColor(crop.take(image, border=cv2.BORDER_REPLICATE), cv2.COLOR_RGB2GRAY)
