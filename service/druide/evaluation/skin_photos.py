"""Photos with skin masks: a folder that holds images/NAME.jpg and masks/NAME.png."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

import cv2
import numpy as np
from pydantic import BaseModel

from druide.arrays import Image
from druide.errors import DruideError
from druide.evaluation.labels import read_labels
from druide.media.inputs import is_picture, list_inputs
from druide.media.pictures import Picture, read_picture
from druide.skin.grid import is_grey
from druide.skin.samples import Sample, pick
from druide.skin.segmenter import NoColourError

_NAMES_SHOWN = 10


@dataclass(frozen=True)
class Photo:
    path: Path
    mask_path: Path | None
    """None for a scene that holds no skin."""
    group: str = ""
    camera: str = ""

    def read(self) -> tuple[Image, Image]:
        """The picture, and a mask that is true on skin."""
        picture = _read(self.path)
        if self.mask_path is None:
            return picture.image, np.zeros(picture.image.shape[:2], bool)
        if is_grey(picture.image):
            raise DruideError(f"{self.path}: {NoColourError()}")
        mask = _read(self.mask_path)
        if mask.full_size != picture.full_size:
            sizes = ["×".join(map(str, one.full_size)) for one in (mask, picture)]
            raise DruideError(f"{self.mask_path} is {sizes[0]}, but {self.path} is {sizes[1]}.")
        # Tools save skin as 255, as 1 or in a colour; JPEG adds faint noise to the black.
        levels = np.maximum.reduce(cv2.split(mask.image))
        return picture.image, levels > levels.max() // 2


def _read(path: Path) -> Picture:
    try:
        return read_picture(path)
    except DruideError as error:
        raise DruideError(f"{path}: {error}") from None


def _pictures(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise DruideError(f"{folder} is not a folder.")
    try:
        return [found.path for found in list_inputs(folder) if is_picture(found.path)]
    except DruideError as error:
        raise DruideError(f"{folder}: {error}") from None


def _name_some(names: Sequence[object]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(map(str, names[:_NAMES_SHOWN])) + more


def find_photos(folders: Iterable[Path]) -> list[Photo]:
    """Of every images/ folder at or under these, with the masks/ folder beside it."""
    photos = []
    for folder in folders:
        found = sorted(path for path in folder.glob("**/images") if path.is_dir())
        if not found:
            raise DruideError(f"{folder} must be a folder that holds images/ and masks/.")
        for images in found:
            photos += _pair_with_masks(images, images.with_name("masks"))
    if not photos:
        raise DruideError("There are no pictures in images/.")
    return photos


def _pair_with_masks(images: Path, masks: Path) -> list[Photo]:
    by_stem = {path.relative_to(masks).with_suffix(""): path for path in _pictures(masks)}
    photos = [
        Photo(path, by_stem.get(path.relative_to(images).with_suffix("")))
        for path in _pictures(images)
    ]
    if lacking := [photo.path.name for photo in photos if photo.mask_path is None]:
        raise DruideError(f"{masks} has no mask for {_name_some(lacking)}.")
    return photos


def find_scenes(folder: Path) -> list[Photo]:
    return [Photo(path, None) for path in _pictures(folder)]


class Label(BaseModel):
    file: str
    group: str = ""
    camera: str = ""


def _parts(path: str) -> tuple[str, ...]:
    """Parted at either kind of slash. macOS stores accents apart from their letters."""
    return PureWindowsPath(normalize("NFC", path)).parts


def label_photos(photos: Sequence[Photo], path: Path) -> list[Photo]:
    """A row's `file` is a photo's name, with as many of its folders as tell it from the rest."""
    rows: dict[tuple[str, ...], Label] = {}
    for row in read_labels(path, Label):
        if rows.setdefault(_parts(row.file), row) != row:
            raise DruideError(f"{path} labels {row.file} twice, differently.")
    if not any(row.group or row.camera for row in rows.values()):
        raise DruideError(f"{path} names no group or camera. Its columns are file,group,camera.")
    labelled, lacking = [], []
    for photo in photos:
        parts = _parts(str(photo.path.absolute()))
        endings = (parts[start:] for start in range(len(parts)))
        if label := next((rows[ending] for ending in endings if ending in rows), None):
            labelled.append(replace(photo, group=label.group, camera=label.camera))
        else:
            lacking.append(photo.path.name)
    if lacking:
        raise DruideError(f"{path} has no row for {_name_some(lacking)}.")
    return labelled


def take_samples(photos: Iterable[Photo], skin_each: int, other_each: int) -> list[Sample]:
    """Up to these many pixels of each photo, the same on every run."""
    rng = np.random.default_rng(0)
    samples = []
    for photo in photos:
        image, mask = photo.read()
        colours = image.reshape(-1, 3)
        skin = colours[pick(np.flatnonzero(mask), skin_each, rng)]
        other = colours[pick(np.flatnonzero(~mask), other_each, rng)]
        samples.append(Sample(skin, other, photo.group, photo.camera))
    if not any(len(sample.skin) for sample in samples):
        raise DruideError("The masks mark no skin. Paint skin white on black.")
    if not any(len(sample.other) for sample in samples):
        raise DruideError("The masks mark everything as skin. Add scenes with --backgrounds.")
    return samples
