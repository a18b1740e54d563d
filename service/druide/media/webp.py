"""The first frame of an animated WebP as a file of its own, since FFmpeg decodes only stills."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from druide.media.upright import Size

_CHUNK = struct.Struct("<4sI")
_FILE_HEADER_BYTES = 12
_ANIMATED, _HAS_ALPHA = 0x02, 0x10


class Still(NamedTuple):
    file: bytes
    corner: tuple[int, int] = (0, 0)
    canvas: Size | None = None
    """An animation's frame may cover only a part of it."""


def first_frame(data: bytes) -> Still:
    """A still is its own first frame."""
    chunks = _chunks(memoryview(data)[_FILE_HEADER_BYTES:])
    kind, features = next(chunks)
    if kind != b"VP8X" or not features[0] & _ANIMATED:
        return Still(data)
    width, height = (1 + side for side in _pair(features[4:10]))
    for kind, frame in chunks:
        if kind == b"ANMF":
            x, y = (2 * half for half in _pair(frame[:6]))
            header = _chunk(b"VP8X", struct.pack("<I", _HAS_ALPHA), frame[6:12])
            return Still(_chunk(b"RIFF", b"WEBP", header, frame[16:]), (x, y), (width, height))
    raise ValueError("the animation has no frame")


def _chunks(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    while data:
        kind, size = _CHUNK.unpack_from(data)
        data = data[_CHUNK.size :]
        yield kind, data[:size]
        data = data[size + size % 2 :]


def _chunk(kind: bytes, *parts: bytes | memoryview) -> bytes:
    return b"".join([_CHUNK.pack(kind, sum(map(len, parts))), *parts])


def _pair(fields: memoryview) -> tuple[int, int]:
    return int.from_bytes(fields[:3], "little"), int.from_bytes(fields[3:], "little")
