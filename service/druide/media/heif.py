"""How the items of a HEIC or AVIF file make up its picture (ISO/IEC 23008-12).

FFmpeg reads each item as a stream, but PyAV does not tell how they belong together.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from druide.media.upright import Size

Box = tuple[bytes, memoryview]


class Layout(NamedTuple):
    size: Size
    """As stored: before any crop or turn among the properties."""
    colour: list[int]
    """The ids of the tiles, row by row."""
    alpha: list[int]
    """Likewise. Empty in an opaque picture."""
    properties: list[Box]


def read_layout(data: bytes) -> Layout:
    meta = _meta(data)
    primary, properties = int.from_bytes(meta[b"pitm"][4:]), _properties(meta[b"iprp"])
    tiles, alpha = {}, []
    for kind, source, targets in _references(meta.get(b"iref", memoryview(bytes(4)))):
        if kind == b"dimg":
            tiles[source] = targets
        elif kind == b"auxl" and primary in targets and _is_alpha(properties[source]):
            alpha = [source]
    size = struct.unpack_from(">II", dict(properties[primary])[b"ispe"], 4)
    alpha = tiles.get(alpha[0], alpha) if alpha else []
    return Layout(size, tiles.get(primary, [primary]), alpha, properties[primary])


def check_item_types(head: bytes) -> None:
    """pi-heif 1.4 crashes its process on a type that is not UTF-8. Other formats pass."""
    if head[4:8] == b"ftyp" and (items := _meta(head).get(b"iinf")):
        for _, entry in _boxes(items[8 if items[0] else 6 :]):
            bytes(entry[10 if entry[0] == 3 else 8 :]).decode()


def _meta(data: bytes) -> dict[bytes, memoryview]:
    boxes = (body for kind, body in _boxes(memoryview(data)) if kind == b"meta")
    return dict(_boxes(next(boxes, memoryview(b""))[4:]))


def _is_alpha(properties: list[Box]) -> bool:
    role = bytes(dict(properties).get(b"auxC", b""))
    return b"auxiliary:alpha" in role or b"auxid:1\0" in role


def _references(box: memoryview) -> Iterator[tuple[bytes, int, list[int]]]:
    item = "I" if box[0] else "H"  # by the box's version
    for kind, body in _boxes(box[4:]):
        source, count = struct.unpack_from(f">{item}H", body)
        yield kind, source, list(struct.unpack_from(f">{item}H{count}{item}", body)[2:])


def _properties(box: memoryview) -> dict[int, list[Box]]:
    """Those of each item, in the order in which they apply."""
    parts = dict(_boxes(box))
    listed, links = list(_boxes(parts[b"ipco"])), parts[b"ipma"]
    head = struct.Struct(">IB" if links[0] else ">HB")
    index, mask = ("H", 0x7FFF) if links[3] & 1 else ("B", 0x7F)
    found, at = {}, 8
    while at < len(links):
        item, count = head.unpack_from(links, at)
        body = struct.Struct(f">{count}{index}")
        numbers = (number & mask for number in body.unpack_from(links, at + head.size))
        found[item] = [listed[number - 1] for number in numbers if number]
        at += head.size + body.size
    return found


def _boxes(data: memoryview) -> Iterator[Box]:
    while len(data) >= 8:
        (size, kind), start = struct.unpack_from(">I4s", data), 8
        if size == 1:
            (size,), start = struct.unpack_from(">Q", data, 8), 16
        size = size or len(data)
        yield kind, data[start:size]
        data = data[max(size, start) :]
