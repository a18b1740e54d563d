"""Still pictures. The format is judged by content, and the limits are checked before decoding."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import av
import cv2
import numpy as np
import pi_heif
import PIL.Image
from PIL.ExifTags import Base as Tag

from druide.arrays import Image
from druide.errors import DruideError, TooLargeError, UnsupportedFormatError
from druide.media.files import explain_os_errors, write_file
from druide.media.heif import check_item_types
from druide.media.reduced import reduce_avif, reduce_heic, reduce_webp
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
_STRIP_ROWS = 32
_HEADER_BYTES = 2**18
# What the decoders raise on damaged data.
_DAMAGE = (
    *(OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, LookupError),
    *(ZeroDivisionError, struct.error, av.FFmpegError),
)
_REDUCERS = {"WEBP": reduce_webp, "AVIF": reduce_avif, "HEIF": reduce_heic}
# Up to a phone's largest photos, HEIC is left to libheif, which knows more of its forms.
_LIBHEIF_PIXELS = 52_000_000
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
    with _decoding(data):
        image, size, orientation = _decode(data, longest)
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
    with _decoding(data), _read_header(io.BytesIO(data)) as stored:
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
def _decoding(data: bytes) -> Iterator[None]:
    """Check the length, and explain whatever goes wrong while the caller decodes."""
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"The picture is over {MAX_BYTES >> 20} MB. Save it as a JPEG.")
    if not data:
        raise DruideError("The picture is empty (0 bytes).")
    try:
        yield
    except PIL.UnidentifiedImageError:
        raise UnsupportedFormatError(
            "This is not a JPEG, PNG, WebP, HEIC, AVIF, BMP, TIFF or GIF picture, "
            "or its header is damaged."
        ) from None
    except _DAMAGE:
        raise DruideError("The picture is damaged or cut off. Save or send it again.") from None


def _read_header(file: BinaryIO) -> PIL.Image.Image:
    check_item_types(file.read(_HEADER_BYTES))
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


def _decode(data: bytes, longest: int | None) -> tuple[Image, Size, int]:
    """Roughly reduced, by the way that takes the least memory; its full size and orientation."""
    stored = _read_header(io.BytesIO(data))
    kind, size = stored.format, stored.size
    step = max(1, max(size) // longest) if longest else 1
    if kind in ("JPEG", "MPO"):
        return _decode_jpeg(data, step), size, _orientation(stored)
    if kind in _REDUCERS and step > 1 and _needs_reducer(stored):
        orientation, channels = _orientation(stored), len(stored.getbands())
        del stored  # it holds a copy of the file
        rgba = _REDUCERS[kind](data, step)
        image = PIL.Image.fromarray(rgba if channels == 4 else rgba[..., :3])
        return np.array(_as_rgb(image, None)), size, orientation
    # Only afterwards are these settled: TIFF and HEIC turn themselves upright as they load.
    return _decode_in_strips(stored, step), stored.size, _orientation(stored)


def _needs_reducer(stored: PIL.Image.Image) -> bool:
    return stored.format != "HEIF" or stored.width * stored.height > _LIBHEIF_PIXELS


def _decode_jpeg(data: bytes, step: int) -> Image:
    """OpenCV decodes straight into the array, and skips the detail that `step` would discard."""
    reduction = next(flag for factor, flag in _JPEG_REDUCTIONS.items() if factor <= step)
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
    write_file(path, _encode(image, path.suffix))


def _encode(image: Image, suffix: str, *parameters: int) -> bytes:
    if image.ndim == 3:
        image = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    encoded, data = cv2.imencode(suffix, image, parameters)
    if not encoded:
        raise DruideError(f"A picture of this size cannot be saved as {suffix}.")
    return data.tobytes()
