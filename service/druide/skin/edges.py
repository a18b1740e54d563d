"""Di Zenzo's colour gradient, which parts skin from things of the same colour (Terrillon 5.1.2)."""

from typing import Literal

import cv2
import numpy as np

from druide.arrays import Floats, Image

Operator = Literal["sobel", "prewitt"]

_DIFFERENCE = np.array([-1, 0, 1], np.float32)
_SMOOTHING = {"sobel": np.array([1, 2, 1], np.float32) / 4, "prewitt": np.ones(3, np.float32) / 3}


def colour_gradient(image: Image, operator: Operator = "sobel") -> Floats:
    """The greatest rate of change of the RGB vector: a grey step of n levels gives n."""
    channels = cv2.split(image)
    xx, yy, xy = np.zeros((3, *image.shape[:2]), np.float32)
    for channel in channels:
        dx = cv2.sepFilter2D(channel, cv2.CV_32F, _DIFFERENCE, _SMOOTHING[operator])
        dy = cv2.sepFilter2D(channel, cv2.CV_32F, _SMOOTHING[operator], _DIFFERENCE)
        for total, first, second in ((xx, dx, dx), (yy, dy, dy), (xy, dx, dy)):
            cv2.accumulateProduct(first, second, total)
    # The larger eigenvalue of the structure tensor [[xx, xy], [xy, yy]], twice over.
    doubled: Floats = xx + yy + cv2.magnitude(xx - yy, 2 * xy)
    return np.sqrt(doubled / np.float32(2 * len(channels)))


def gradient_within(mask: Image, image: Image, operator: Operator = "sobel") -> Floats:
    """The colour gradient inside the mask's bounding box, and 0 elsewhere, to save time."""
    x, y, width, height = cv2.boundingRect(mask)
    around = np.s_[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1]
    gradient = np.zeros(mask.shape, np.float32)
    gradient[around] = colour_gradient(image[around], operator)
    return gradient


def subtract_edges(mask: Image, gradient: Floats, threshold: float = 40) -> Image:
    """The mask without the pixels whose gradient exceeds `threshold`."""
    smooth: Image = mask * (gradient <= threshold)
    return smooth
