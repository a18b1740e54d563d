"""Zheng's Bigaussian model: segment, estimate the light from the skin found, compensate, repeat.

Chrominance is (Cb, Cr) in 0..255, as in JPEG. Equation numbers are the paper's.
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from druide.arrays import Floats, Image
from druide.skin.gaussian import Gaussian
from druide.skin.grid import TO_YCRCB, thumbnail

LEAST_SKIN = 0.005
"""Less than this share of the picture says nothing reliable about the light."""
OMEGA = 0.01
THRESHOLD_STEPS = 10
ESTIMATE_PIXELS = 10_000

_TO_YCBCR = TO_YCRCB[[0, 2, 1]]
NO_SHIFT = np.zeros(2)


def _chrominance(colours: Image) -> Floats:
    points: Floats = _TO_YCBCR[1:] @ colours.T + 128
    return points


def _luminance(colours: Image) -> float:
    return float(np.mean(colours @ _TO_YCBCR[0]))


class BigaussianModel(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    standard: Gaussian
    bright: Gaussian
    brighter_by: float = Field(description="Mean Y of bright skin, less that of standard skin")
    high_threshold: float = Field(gt=0, le=1, description="T_H: always skin above this likelihood")
    low_threshold: float = Field(gt=0, le=1, description="T_L: never skin below it")

    @classmethod
    def fit(cls, skin: Image, bright_skin: Image) -> Self:
        """The paper gives no T_H or T_L. Here they pass 60% and 90% of the standard samples."""
        points = _chrominance(skin)
        standard = Gaussian.fit(points, 1)
        high, low = np.exp(-0.5 * np.quantile(standard.distance(points), [0.6, 0.9]) ** 2)
        return cls(
            standard=standard,
            bright=Gaussian.fit(_chrominance(bright_skin), 1),
            brighter_by=_luminance(bright_skin) - _luminance(skin),
            high_threshold=high,
            low_threshold=low,
        )

    def light_is_off(self, known_skin: Floats) -> bool:
        """Eq. 9 and 10, for the mean chrominance P of the skin found.

        Eq. 9 goes without its sign conditions, which admit only washed-out skin and no green or
        violet light. Eq. 10 is read as skin beyond the bright model, away from the standard one.
        """
        to_standard = self.standard.mean - known_skin
        to_bright = self.bright.mean - known_skin
        beyond_bright = to_bright[0] < 0 < to_bright[1]
        return bool(
            np.abs(to_standard).sum() > self.standard.narrowest
            or (beyond_bright and np.abs(to_bright).max() > self.bright.narrowest)
        )

    def compensation(self, known_skin: Floats) -> Floats:
        """δ of Eq. 11, 12 and 14. Its length and direction are Eq. 15 and 16."""
        eta = 1 + np.abs(np.subtract(self.bright.mean, self.standard.mean)) * OMEGA
        delta: Floats = eta * (self.standard.mean - known_skin)
        return delta


@dataclass(frozen=True)
class Light:
    """What one picture says about segmenting it, or the next frame."""

    threshold: int
    """In 0..255, as the likelihood is."""
    shift: Floats
    """Added to Cb and Cr. Zero in normal light."""


def global_minimum(areas: Floats) -> int:
    """T_GM: the step at which the area grew least, given the areas from T_H down to T_L."""
    return int(np.argmin(np.diff(areas))) + 1


def first_local_minimum(areas: Floats) -> int:
    """T_LM: the first step at which the area's growth stops falling."""
    return int(np.argmax(np.diff(np.diff(areas), append=np.inf) >= 0)) + 1


@cache
def _likelihood_table(gaussian: Gaussian) -> Image:
    """Eq. 17 for every pair of bytes (Cb, Cr), read as one 16-bit number."""
    pairs = np.arange(65536, dtype=np.uint16).view(np.uint8).reshape(-1, 2)
    table: Image = np.round(255 * np.exp(-0.5 * gaussian.distance(pairs.T) ** 2)).astype(np.uint8)
    return table


def _ycbcr(image: Image, shift: Floats) -> Image:
    return cv2.transform(image, np.column_stack([_TO_YCBCR, [0, *(128 + shift)]]))


def likelihood(model: BigaussianModel, image: Image, shift: Floats = NO_SHIFT) -> Image:
    pairs = np.empty((*image.shape[:2], 2), np.uint8)
    cv2.mixChannels([_ycbcr(image, shift)], [pairs], [1, 0, 2, 1])
    return cv2.LUT(pairs.view(np.uint16)[..., 0], _likelihood_table(model.standard))


def needed_shift(model: BigaussianModel, image: Image, skin: Image) -> Floats:
    """Step 2: δ, or zero when the mask `skin` is too small to trust or its light is normal."""
    known_skin = _chrominance(np.array(cv2.mean(image, skin)[:3]))
    if cv2.countNonZero(skin) < LEAST_SKIN * skin.size or not model.light_is_off(known_skin):
        return NO_SHIFT
    return model.compensation(known_skin)


def estimate_light(model: BigaussianModel, image: Image) -> Light:
    """Steps 1 to 3 of the paper's procedure, on a sample of the picture's pixels."""
    small = thumbnail(image, ESTIMATE_PIXELS)
    steps = np.linspace(model.high_threshold, model.low_threshold, THRESHOLD_STEPS + 1)
    thresholds = np.ceil(255 * steps).astype(int)

    def areas(values: Image) -> Floats:
        return np.array([np.count_nonzero(values >= threshold) for threshold in thresholds])

    first = likelihood(model, small)
    threshold = int(thresholds[global_minimum(areas(first))])
    shift = needed_shift(model, small, (first >= threshold).view(np.uint8))
    if shift.any():
        threshold = int(thresholds[first_local_minimum(areas(likelihood(model, small, shift)))])
    return Light(threshold, shift)


def compensating_map(shift: Floats, luminance_gain: float = 1.0) -> Floats:
    """The (3, 4) affine map of RGB that adds `shift` to Cb and Cr, and multiplies Y."""
    back = np.linalg.inv(_TO_YCBCR)
    matrix = back @ np.diag([luminance_gain, 1, 1]) @ _TO_YCBCR
    return np.column_stack([matrix, back[:, 1:] @ shift])


def reconstruct(model: BigaussianModel, image: Image, mask: Image) -> Image:
    """Step 4: the skin as it would look in standard light, in the otherwise unchanged picture."""
    # Eq. 13 darkens whatever the light. It applies here only as far as the skin is washed out.
    washed_out = np.clip((max(cv2.mean(image, mask)) - 200) / 55, 0, 1)
    eta_y = 1 - np.clip(model.brighter_by * OMEGA, 0, 0.3) * washed_out
    adjusted = cv2.transform(image, compensating_map(needed_shift(model, image, mask), eta_y))
    return np.where(mask[..., None], adjusted, image)
