"""What every reader hands over: an upright RGB picture, reduced to a size worth analysing."""

from typing import NamedTuple

import cv2

from druide.arrays import Image
from druide.errors import TooLargeError

Size = tuple[int, int]
"""Width and height."""

WORKING_SIDE = 1920
MAX_PIXELS = 128_000_000

# For each EXIF orientation: whether to swap the axes, then OpenCV's flip code.
_TURNS = {
    2: (False, 1),
    3: (False, -1),
    4: (False, 0),
    5: (True, None),
    6: (True, 1),
    7: (True, -1),
    8: (True, 0),
}


class Picture(NamedTuple):
    image: Image
    full_size: Size
    """Of the upright picture before it was reduced: the size that results refer to."""


def upright(image: Image, stored_size: Size, orientation: int) -> Picture:
    """Undo an EXIF orientation. Cameras write values outside 1 to 8 too; those mean no turn."""
    swap, flip = _TURNS.get(orientation, (False, None))
    if swap:
        image, stored_size = cv2.transpose(image), stored_size[::-1]
    if flip is not None:
        image = cv2.flip(image, flip)
    return Picture(image, stored_size)


def fitted(size: Size, longest: int | None) -> Size:
    """`size`, scaled down if its longer side exceeds `longest`."""
    if longest is None or max(size) <= longest:
        return size
    scale = longest / max(size)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def too_many_pixels() -> TooLargeError:
    return TooLargeError(
        f"The picture has more than {MAX_PIXELS // 10**6} megapixels. Scale it down first."
    )
