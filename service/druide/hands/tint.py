"""The palm detector learnt on colour, and finds far more in a grey picture once it is tinted."""

import cv2
import numpy as np

from druide.arrays import Image

SKIN_GAINS = np.diag([1.15, 0.95, 0.85])
GREY_WITHIN = 3  # levels between channels, which a video's rounding can leave


def warmed(pixels: Image) -> Image:
    """A grey crop in the colour of skin; any other as it is."""
    sample = pixels[4::12, 4::12]
    if cv2.norm(sample[..., 0], sample[..., 2], cv2.NORM_INF) > GREY_WITHIN:
        return pixels
    return cv2.transform(pixels, SKIN_GAINS)
