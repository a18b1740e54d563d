"""Which files a command is to read, and keeping its outputs away from them."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from druide.errors import DruideError
from druide.media.pictures import WRITABLE_SUFFIXES, holds_picture

_PICTURE_SUFFIXES = {*WRITABLE_SUFFIXES, ".heic", ".heif", ".avif", ".gif"}
_MOTION_JPEG_SUFFIXES = {".mjpg", ".mjpeg"}
_VIDEO_SUFFIXES = _MOTION_JPEG_SUFFIXES | {
    *(".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".wmv", ".flv", ".ogv", ".mxf"),
    *(".mpg", ".mpeg", ".ts", ".mts", ".m2ts", ".y4m", ".h264", ".h265", ".hevc"),
}


class Input(NamedTuple):
    path: Path
    name: str
    """The path as it was given, or for a file in a folder, its path under that folder."""


def list_inputs(given: str | Path) -> list[Input]:
    """A file itself, or the pictures and videos under a folder, with 2.jpg before 10.jpg.

    A folder that cannot be listed is returned as an input, so that reading it says why.
    """
    root = Path(given)
    if not os.path.isdir(root):  # noqa: PTH112  (Path.is_dir raises on a closed parent)
        return [Input(root, str(given))]
    paths: list[Path] = []
    closed: list[OSError] = []
    for folder, children, names in os.walk(root, onerror=closed.append):
        children[:] = [name for name in children if not name.startswith(".")]
        paths += filter(_is_media, (Path(folder, name) for name in names))
    paths += (Path(error.filename) for error in closed)
    if not paths:
        raise DruideError("The folder holds no pictures or videos.")
    inputs = [Input(path, path.relative_to(root).as_posix()) for path in paths]
    return sorted(inputs, key=lambda found: (_natural_order(found.name), found.name))


def is_picture(path: Path) -> bool:
    """By content. The suffix only decides whose error a file that is neither will get."""
    suffix = path.suffix.lower()
    if suffix in _MOTION_JPEG_SUFFIXES:
        return False
    return holds_picture(path) or suffix in _PICTURE_SUFFIXES


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse outputs that would overwrite an input, under any of its names, or one another."""
    read = {_identity(path) for path in inputs}
    written = set()
    for output in outputs:
        identity = _identity(output)
        if identity in read:
            raise DruideError(f"{output} is an input. Choose another name for the output.")
        if identity in written:
            raise DruideError(f"Two outputs would both be {output}. Run the inputs separately.")
        written.add(identity)


def _identity(path: Path) -> object:
    """Equal for two names of one file, be they links or spellings that differ in case."""
    real = Path(os.path.realpath(path))
    try:
        status = real.stat()
    except OSError:
        return real
    return status.st_dev, status.st_ino


def _is_media(path: Path) -> bool:
    if path.name.startswith("."):  # macOS leaves ._photo.jpg beside each photo it copies.
        return False
    if path.suffix.lower() in _PICTURE_SUFFIXES | _VIDEO_SUFFIXES:
        return not path.is_fifo()
    return path.is_file() and holds_picture(path)


def _natural_order(name: str) -> list[str | int]:
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
