"""Large WebP, AVIF and HEIC pictures, reduced by FFmpeg before they become RGB.

Their own libraries hold the full size three or four times over, which takes gigabytes.
"""

import io
import math
import struct
from collections.abc import Iterator, Sequence
from typing import Any

import av
import numpy as np

from druide.arrays import Image
from druide.media.heif import Layout, read_layout
from druide.media.upright import MAX_PIXELS, Size, too_many_pixels
from druide.media.webp import first_frame

_MOST_CODED_PIXELS = MAX_PIXELS * 11 // 10  # with the padding of rows and tiles


def reduce_webp(data: bytes, step: int) -> Image:
    """RGBA, `step` times smaller. Of an animation, the first frame."""
    still = first_frame(data)
    frame = _decoded("webp", av.Packet(still.file))
    image = _canvas(still.canvas or (frame.width, frame.height), step)
    _paste(image, frame, still.corner, step)
    return image


def reduce_avif(data: bytes, step: int) -> Image:
    """RGBA, `step` times smaller. It lies as stored: Pillow gives its turn as an EXIF tag."""
    return _join_planes(data, read_layout(data), step)


def reduce_heic(data: bytes, step: int) -> Image:
    """RGBA, `step` times smaller, cropped and upright as libheif would give it."""
    layout = read_layout(data)
    image = _join_planes(data, layout, step)
    for kind, body in layout.properties:
        if kind == b"clap":
            image = _cropped(image, body, step)
        elif kind == b"irot":
            image = np.rot90(image, body[0] & 3)
        elif kind == b"imir":
            image = np.flip(image, body[0] & 1)
    return image


def _cropped(image: Image, aperture: memoryview, step: int) -> Image:
    """It holds four fractions: a width, a height, and how far they lie from the centre."""
    fractions = struct.iter_unpack(">iI", aperture)
    width, height, across, down = (above / below / step for above, below in fractions)
    left = max(0, round((image.shape[1] - width) / 2 + across))
    top = max(0, round((image.shape[0] - height) / 2 + down))
    if not (kept := image[top : top + math.ceil(height), left : left + math.ceil(width)]).size:
        raise ValueError("the crop lies outside the picture")
    return kept


def _join_planes(data: bytes, layout: Layout, step: int) -> Image:
    if math.prod(layout.size) > _MOST_CODED_PIXELS:
        raise too_many_pixels()
    image = _join_tiles(data, layout.colour, layout.size, step)
    if layout.alpha:
        image[..., 3] = _join_tiles(data, layout.alpha, layout.size, step)[..., 0]
    return image


def _join_tiles(data: bytes, tiles: Sequence[int], size: Size, step: int) -> Image:
    """Tiles are of one size and go row by row. The last of each may overhang the picture."""
    image = _canvas(size, step)
    for item, frame in _frames(data, tiles):
        columns = math.ceil(size[0] / frame.width)
        if columns * math.ceil(size[1] / frame.height) != len(tiles):
            raise ValueError("the tiles do not cover the picture")
        for place in (place for place, tile in enumerate(tiles) if tile == item):
            row, column = divmod(place, columns)
            _paste(image, frame, (column * frame.width, row * frame.height), step)
    return image


def _canvas(size: Size, step: int) -> Image:
    return np.zeros((math.ceil(size[1] / step), math.ceil(size[0] / step), 4), np.uint8)


def _paste(image: Image, frame: av.VideoFrame, corner: tuple[int, int], step: int) -> None:
    """`corner` is in pixels of the full size. What overhangs `image` is left out."""
    x, y = corner
    left, top, right, bottom = (
        math.ceil(edge / step) for edge in (x, y, x + frame.width, y + frame.height)
    )
    if (cell := image[top:bottom, left:right]).size:
        scaled = frame.reformat(right - left, bottom - top, "rgba", interpolation="AREA", threads=1)
        cell[:] = scaled.to_ndarray()[: cell.shape[0], : cell.shape[1]]


def _frames(data: bytes, items: Sequence[int]) -> Iterator[tuple[int, av.VideoFrame]]:
    unread = set(items)
    # With a decoder allowed, FFmpeg would decode the picture once more, only to learn its size.
    with av.open(io.BytesIO(data), "r", "mp4", {"codec_whitelist": "none"}) as container:
        for packet in container.demux():
            stream = packet.stream
            if packet.size and stream.id in unread and (codec := stream.codec_context):
                unread.remove(stream.id)
                yield stream.id, _decoded(codec.name, packet, codec.extradata)
    if unread:
        raise ValueError("a part of the picture is missing")


def _decoded(codec: str, packet: "av.Packet[Any]", extradata: bytes | None = None) -> av.VideoFrame:
    """By a decoder of its own, whose buffers go with it."""
    decoder = av.CodecContext.create(codec, "r")
    assert isinstance(decoder, av.VideoCodecContext)
    decoder.extradata, decoder.thread_count = extradata, 1
    decoder.options = {"max_pixels": str(_MOST_CODED_PIXELS), "err_detect": "explode"}
    (frame,) = decoder.decode(packet) + decoder.decode(None)
    return frame
