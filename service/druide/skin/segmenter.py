"""The three methods behind one call."""

from typing import NamedTuple

import cv2
import numpy as np

from druide.arrays import Image
from druide.errors import DruideError
from druide.skin import bigaussian
from druide.skin.adaptive import AdaptiveSegmenter
from druide.skin.gaussian import GaussianSegmenter
from druide.skin.grid import is_grey
from druide.skin.model import SkinModel, default_model
from druide.skin.regions import NOBODY, People
from druide.wire.skin import SkinMethod


class NoColourError(DruideError):
    def __str__(self) -> str:
        return "The picture is grey, so there is no colour to segment skin by."


class Segmentation(NamedTuple):
    mask: Image
    """0 or 255."""
    likelihood: Image
    """Higher is more like skin."""


class SkinSegmenter:
    """Segments one picture, or the frames of one video in order."""

    def __init__(self, method: SkinMethod = "adaptive", model: SkinModel | None = None) -> None:
        self.model = model or default_model()
        self._light: bigaussian.Light | None = None
        self._adaptive = AdaptiveSegmenter(self.model) if method == "adaptive" else None
        self._gaussian = GaussianSegmenter(self.model.gaussian) if method == "gaussian" else None

    def segment(self, image: Image, people: People = NOBODY, time: float = 0.0) -> Segmentation:
        """Only `adaptive` uses `people` and `time`. Raises NoColourError for a grey picture."""
        if is_grey(image):
            raise NoColourError
        if self._adaptive:
            likelihood, threshold = self._adaptive.likelihood(image, people, time), 128
        elif self._gaussian:
            likelihood, threshold = self._gaussian.likelihood(image), 128
        else:
            likelihood, threshold = self._fed_forward(image)
        mask = cv2.threshold(likelihood, threshold - 1, 255, cv2.THRESH_BINARY)[1]
        return Segmentation(mask, likelihood)

    def _fed_forward(self, image: Image) -> tuple[Image, int]:
        """As Zheng has it for video, each frame is compensated for the light of the last."""
        estimate = bigaussian.estimate_light(self.model.bigaussian, image)
        light, self._light = self._light or estimate, estimate
        return bigaussian.likelihood(self.model.bigaussian, image, light.shift), light.threshold


def run_lengths(mask: Image) -> list[int]:
    """Row by row, the lengths of other and skin pixels in turn. The first may be 0."""
    changes = np.flatnonzero(np.diff(mask.ravel() > 0, prepend=False))
    runs: list[int] = np.diff(changes, prepend=0, append=mask.size).tolist()
    return runs
