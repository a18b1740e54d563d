"""Finding and verifying faces with the ν-SVM. Colour, where there is any, adds to its margin."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from druide import boxes
from druide.arrays import Floats, Image
from druide.crops import Crop
from druide.faces.face import FaceBox
from druide.faces.svm import SCAN_SIDE, Pyramid, box_of, default_models
from druide.skin.grid import cells_of, is_grey, thumbnail
from druide.skin.model import default_model
from druide.skin.prior import LEVELS_PER_NAT

BORDERLINE = 0.75
"""The evidence that gives a score of one half."""
SKIN_WEIGHT = 0.15
SIZE_WEIGHT = 0.15
"""A picture has far more small windows than large ones, and so more small false alarms."""
HOPELESS = -0.3
LEAN = 0.55  # radians

_STEPS = np.array(
    [
        (0, 0, 0, 0),
        *[(way * 0.06, 0, 0, 0) for way in (1, -1)],
        *[(0, way * 0.06, 0, 0) for way in (1, -1)],
        *[(0, 0, way * 0.1, 0) for way in (1, -1)],
        *[(0, 0, 0, way * 0.3) for way in (1, -1)],
    ]
)


class SvmView:
    """One picture, as the SVM module sees it."""

    def __init__(self, image: Image) -> None:
        self._grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
        self._pyramid = Pyramid(self._grey)
        self._first, self._svm = default_models()
        self._skin_sums = None if is_grey(image) else _skin_sums(image)

    def search(
        self, smallest: float, windows: int, most: int, taken: Sequence[FaceBox] = ()
    ) -> Floats:
        """Up to `most` promising windows apart from each other, out of the first stage's best."""
        proposed = self._first.propose(self._grey, smallest, windows * (1 + len(taken)), -3.5)
        for face in taken:
            proposed = proposed[boxes.cover(box_of(proposed), face.box) < 0.55]
        return self.promising(proposed[:windows], most)

    def search_leaning(self, smallest: float, windows: int, most: int) -> Floats:
        """As `search`, for heads that lean too far to either side for the first stage."""
        size = np.array(self._grey.shape[::-1])
        proposed = []
        for angle in (LEAN, -LEAN):
            crop = Crop.square(
                size / 2, size.max(), round(size.max() * SCAN_SIDE / smallest), angle
            )
            turned = self._pyramid.cut(crop)
            found = self._first.propose(turned, SCAN_SIDE, windows, -2)
            found[:, :2], found[:, 3] = crop.to_picture(found[:, :2]), angle
            found[:, 2] *= crop.step
            proposed.append(found[((found[:, :2] > 0) & (found[:, :2] < size)).all(axis=1)])
        return self.promising(np.vstack(proposed), most)

    def promising(self, windows: Floats, most: int) -> Floats:
        if not len(windows):
            return windows
        evidence, found = self._margins(windows) + self._hints(windows), box_of(windows)
        left = np.argsort(-evidence)[: np.count_nonzero(evidence > HOPELESS)]
        chosen: list[int] = []
        while len(left) and len(chosen) < most:
            chosen.append(left[0])
            left = left[boxes.overlap(found[left[0]], found[left]) < 0.4]
        return windows[chosen]

    def verify(self, windows: Floats, climbs: int, *, both_ways: bool = False) -> list[FaceBox]:
        """Moves, scales and turns each window toward a greater margin, and scores it there.

        `both_ways` also scores its mirror image, which steadies the margin.
        """
        if not len(windows):
            return []
        for _ in range(climbs):
            units = np.column_stack([windows[:, [2, 2, 2]], np.ones(len(windows))])
            tried = windows[:, None] + _STEPS * units[:, None]
            margins = self._margins(tried.reshape(-1, 4)).reshape(len(windows), -1)
            windows = tried[np.arange(len(windows)), margins.argmax(axis=1)]
        if both_ways:
            mirrored = self._pyramid.patches(tried.reshape(-1, 4))[..., ::-1].copy()
            margins = (margins + self._svm.margins(mirrored).reshape(margins.shape)) / 2
        # A face scores well all around its best window; a false alarm is a narrow peak.
        evidence = (margins.max(axis=1) + margins.mean(axis=1)) / 2 + self._hints(windows)
        scores = 1 / (1 + np.exp(3 * (BORDERLINE - evidence)))
        weights = np.exp(4 * margins)[..., None]
        settled = (tried * weights).sum(axis=1) / weights.sum(axis=1)
        return [
            FaceBox(box_of(window), float(score), angle=math.degrees(window[3]))
            for window, score in zip(settled, scores, strict=True)
        ]

    def _margins(self, windows: Floats) -> Floats:
        return self._svm.margins(self._pyramid.patches(windows))

    def _hints(self, windows: Floats) -> Floats:
        hints: Floats = SIZE_WEIGHT * np.log(windows[:, 2] * 10 / max(self._grey.shape))
        if (sums := self._skin_sums) is None:
            return hints
        height, width = sums.shape[0] - 1, sums.shape[1] - 1
        inner = boxes.grow(box_of(windows), 0.65) * width / self._grey.shape[1]
        x, y, across, down = boxes.clip(inner, (width, height)).astype(int).T
        total = sums[y + down, x + across] - sums[y, x + across] - sums[y + down, x] + sums[y, x]
        hints += SKIN_WEIGHT * total / np.maximum(across * down, 1)
        return hints


def _skin_sums(image: Image) -> Floats:
    """The integral picture of the prior's log odds, limited so that colour is never a veto."""
    levels = cv2.LUT(cells_of(thumbnail(image, 20_000)), default_model().prior.levels)
    log_odds: Floats = (levels.astype(np.float32) - 128).clip(-56, 32) / LEVELS_PER_NAT
    return cv2.integral(log_odds)
