"""The part of a picture that results refer to."""

import cv2
import numpy as np

from druide.arrays import Image
from druide.tracking.stereo import views
from druide.wire.options import PictureOptions

_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


def as_analysed(image: Image, options: PictureOptions) -> Image:
    """Turned by `rotate`; of a stereo pair, the left view. Overlays are drawn on this."""
    if options.stereo:
        return np.ascontiguousarray(views(image)[0])
    return cv2.rotate(image, _TURNS[options.rotate]) if options.rotate else image


def analysed_size(size: tuple[int, int], options: PictureOptions) -> tuple[int, int]:
    width, height = size
    if options.stereo:
        return max(1, width // 2), height
    return (height, width) if options.rotate % 180 else size
