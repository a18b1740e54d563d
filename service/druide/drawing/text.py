"""Labels in Latin letters, kana and common kanji. OpenCV's own fonts have no Japanese."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from druide.arrays import Image

Colour = tuple[int, int, int]

WHITE = (255, 255, 255)
INK = (20, 22, 28)
_FONT = Path(__file__).with_name("kana.otf")


@lru_cache(maxsize=16)
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONT, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=64)
def label(text: str, size: int, colour: Colour = WHITE, ground: Colour = INK) -> Image:
    """`text` on a plain ground, in letters `size` pixels high. The array is read-only."""
    font, margin = _font(size), size // 4
    width, height = round(font.getlength(text)) + 2 * margin, size + 2 * margin
    picture = Pillow.new("RGB", (width, height), ground)
    ImageDraw.Draw(picture).text((margin, margin + 0.88 * size), text, colour, font, anchor="ls")
    return np.asarray(picture)


def stamp(image: Image, patch: Image, x: float, y: float) -> None:
    """Copy `patch` with its bottom left corner at (x, y), moved as needed to stay in view."""
    patch = patch[: image.shape[0], : image.shape[1]]
    height, width = patch.shape[:2]
    left = min(max(round(x), 0), image.shape[1] - width)
    top = min(max(round(y) - height, 0), image.shape[0] - height)
    image[top : top + height, left : left + width] = patch
