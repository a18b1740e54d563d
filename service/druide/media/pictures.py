"""Still pictures. The format is judged by content, and the limits are checked before decoding."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import pi_heif
import PIL.Image
from PIL.ExifTags import Base as Tag

from druide.arrays import Image
from druide.errors import DruideError, TooLargeError, UnsupportedFormatError
from druide.media.files import explain_os_errors
from druide.media.upright import (
    MAX_PIXELS,
    WORKING_SIDE,
    Picture,
    Size,
    fitted,
    too_many_pixels,
    upright,
)

__all__ = [
    "MAX_BYTES",
    "MAX_PIXELS",
    "WRITABLE_SUFFIXES",
    "Picture",
    "count_pixels",
    "decode_picture",
    "encode_jpeg",
    "encode_png",
    "holds_picture",
    "read_picture",
    "write_picture",
]

MAX_BYTES = 64 * 2**20
WRITABLE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "BMP", "TIFF", "GIF")
_BACKDROP = (255, 255, 255)
_STRIP_ROWS = 128
# What Pillow's decoders and libheif raise on damaged data.
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)
_JPEG_REDUCTIONS = {
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
    1: 0,
}

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow warns from 89 megapixels, below our own limit.
warnings.filterwarnings("ignore", category=PIL.Image.DecompressionBombWarning)


def decode_picture(data: bytes, *, longest: int | None = WORKING_SIDE) -> Picture:
    """The upright picture, with no side over `longest`. Of an animation, the first frame."""
    with _opened(data) as stored:
        step = max(1, max(stored.size) // longest) if longest else 1
        if stored.format in ("JPEG", "MPO") and stored.mode != "CMYK":
            image = _decode_jpeg(data, step)
        elif stored.format == "WEBP" and stored.mode == "RGB":
            image = _decode_webp(data, fitted(stored.size, longest))
        else:
            image = _decode_in_strips(stored, step)
        # Only now are these settled: TIFF and HEIC turn themselves upright as they load.
        size, orientation = stored.size, _orientation(stored)
    if (working_size := fitted(size, longest)) != image.shape[1::-1]:
        # Most of the reduction is done, so bilinear sampling skips no pixel.
        image = cv2.resize(image, working_size, interpolation=cv2.INTER_LINEAR)
    return upright(image, size, orientation)


def read_picture(path: Path, *, longest: int | None = WORKING_SIDE) -> Picture:
    with explain_os_errors("read the file"), path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    return decode_picture(data, longest=longest)


def count_pixels(data: bytes) -> int:
    """From the header alone, to tell what decoding would cost."""
    with _opened(data) as stored:
        return stored.width * stored.height


def holds_picture(path: Path) -> bool:
    """Whether the file starts as one of our picture formats does."""
    try:
        with path.open("rb") as file, _read_header(file):
            return True
    except TooLargeError:
        return True
    except _DAMAGE:
        return False


@contextmanager
def _opened(data: bytes) -> Iterator[PIL.Image.Image]:
    """Check the limits, and explain whatever goes wrong while the caller decodes."""
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"The picture is over {MAX_BYTES >> 20} MB. Save it as a JPEG.")
    if not data:
        raise DruideError("The picture is empty (0 bytes).")
    try:
        with _read_header(io.BytesIO(data)) as stored:
            yield stored
    except PIL.UnidentifiedImageError:
        raise UnsupportedFormatError(
            "This is not a JPEG, PNG, WebP, HEIC, AVIF, BMP, TIFF or GIF picture, "
            "or its header is damaged."
        ) from None
    except _DAMAGE:
        raise DruideError("The picture is damaged or cut off. Save or send it again.") from None


def _read_header(file: BinaryIO) -> PIL.Image.Image:
    try:
        stored = PIL.Image.open(file, formats=_FORMATS)
    except PIL.Image.DecompressionBombError:
        raise too_many_pixels() from None
    if stored.width * stored.height > MAX_PIXELS:
        raise too_many_pixels()
    return stored


def _orientation(stored: PIL.Image.Image) -> int:
    try:
        return int(stored.getexif().get(Tag.Orientation, 1))
    except _DAMAGE:
        return 1  # Broken metadata is no reason to refuse sound pixels.


def _decode_jpeg(data: bytes, step: int) -> Image:
    """OpenCV decodes straight into the array, and skips the detail that `step` would discard."""
    reduction = next(factor for factor in _JPEG_REDUCTIONS if factor <= step)
    return _decode_with_opencv(data, _JPEG_REDUCTIONS[reduction])


def _decode_webp(data: bytes, size: Size) -> Image:
    """Pillow would take over twice the memory."""
    return cv2.resize(_decode_with_opencv(data), size, interpolation=cv2.INTER_AREA)


def _decode_with_opencv(data: bytes, reduction: int = 0) -> Image:
    flags = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION | reduction
    image = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if image is None:
        raise ValueError("undecodable picture")
    return image


def _decode_in_strips(stored: PIL.Image.Image, step: int) -> Image:
    """Convert and reduce a few rows at a time, so that a huge picture is never held twice."""
    stored.load()
    white = _white_level(stored)
    rows = _STRIP_ROWS * step
    strips = (
        stored.crop((0, top, stored.width, min(top + rows, stored.height)))
        for top in range(0, stored.height, rows)
    )
    return np.vstack([np.asarray(_as_rgb(strip, white).reduce(step)) for strip in strips])


def _white_level(stored: PIL.Image.Image) -> int | None:
    """The value of white in deep grey pictures, which Pillow would clip instead of scaling."""
    if stored.mode.startswith("I;16"):
        return 65535
    if stored.mode not in ("I", "F"):
        return None
    # 32-bit TIFF states no range, so take the narrowest usual one that holds the picture.
    peak = np.max(stored.getextrema())
    return next((white for white in (1, 255, 65535) if peak <= white), 2**31 - 1)


def _as_rgb(strip: PIL.Image.Image, white: int | None) -> PIL.Image.Image:
    if white:
        levels = np.nan_to_num(np.asarray(strip, np.float32)) * (255 / white)
        strip = PIL.Image.fromarray(levels.round().clip(0, 255).astype(np.uint8))
    if not strip.has_transparency_data:
        return strip.convert("RGB")
    strip = strip.convert("RGBA")
    backdrop = PIL.Image.new("RGB", strip.size, _BACKDROP)
    backdrop.paste(strip, mask=strip)
    return backdrop


def encode_jpeg(image: Image, quality: int = 85) -> bytes:
    return _encode(image, ".jpg", cv2.IMWRITE_JPEG_QUALITY, quality)


def encode_png(image: Image) -> bytes:
    return _encode(image, ".png")


def write_picture(path: Path, image: Image) -> None:
    """In the format that the suffix names."""
    if path.suffix.lower() not in WRITABLE_SUFFIXES:
        raise DruideError(f"Cannot write {path}: end its name in {', '.join(WRITABLE_SUFFIXES)}.")
    with explain_os_errors(f"write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_encode(image, path.suffix))


def _encode(image: Image, suffix: str, *parameters: int) -> bytes:
    if image.ndim == 3:
        image = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    encoded, data = cv2.imencode(suffix, image, parameters)
    if not encoded:
        raise DruideError(f"A picture of this size cannot be saved as {suffix}.")
    return data.tobytes()
