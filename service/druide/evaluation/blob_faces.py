"""Terrillon's experiment on telling faces from hands (Eq. 6 to 10, Table 11)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from druide import boxes
from druide.arrays import Floats, Image
from druide.faces.blob_faces import Moments, default_classifier, shape_of, variant_name
from druide.media.inputs import is_picture
from druide.media.pictures import read_picture
from druide.media.video import VideoReader
from druide.pipeline.analysis import analyze_picture
from druide.pipeline.classic_colour import ColourStage, View
from druide.skin.blobs import Blob

Kind = Literal["face", "hand", "other"]

SECONDS_APART = 1.0
FRAMES_A_VIDEO = 3


@dataclass(frozen=True)
class Labelled:
    image: Image
    faces: list[Floats]
    hands: list[Floats]


def model_labelled(path: Path) -> Iterator[Labelled]:
    """A picture, or a few frames of a video, with the boxes that `fused` finds."""
    for image in [read_picture(path).image] if is_picture(path) else _some_frames(path):
        result = analyze_picture(image)
        faces = [np.array(face.box) for face in result.faces]
        yield Labelled(image, faces, [np.array(hand.box) for hand in result.hands])


def _some_frames(path: Path) -> Iterator[Image]:
    with VideoReader(path) as video:
        frames = iter(video)
        for due in (np.arange(FRAMES_A_VIDEO) + 0.8) * SECONDS_APART:
            if frame := next((frame for frame in frames if frame.time >= due), None):
                yield frame.image


def sorted_blobs(picture: Labelled, gradient: bool) -> Iterator[tuple[Kind, Blob | None]]:
    """The blob of each face and hand, or None if it has none; then the blobs of other things.

    Skin colour is learnt from the faces first, as the engine does once the SVM has found one.
    """
    view, stage = View.of(picture.image), ColourStage()
    stage.learn(view, picture.faces)
    blobs = stage.blobs(view, gradient=gradient)
    found = np.reshape([view.box_of(blob) for blob in blobs], (-1, 4))
    parts: dict[Kind, list[Floats]] = {"face": picture.faces, "hand": picture.hands}
    for kind, labels in parts.items():
        for box in labels:
            overlaps = boxes.overlap(found, box) * (boxes.cover(found, box) > 0.5)
            yield kind, blobs[overlaps.argmax()] if overlaps.any() else None
    for blob, box in zip(blobs, found, strict=True):
        if all(boxes.cover(box, label) < 0.3 for label in picture.faces + picture.hands):
            yield "other", blob


def discrimination(pictures: Iterable[Labelled]) -> Iterator[dict[str, object]]:
    """A row for each kind of moments, with and without the colour gradient.

    A face or hand that gave no blob counts as wrong.
    """
    found: dict[bool, list[tuple[Kind, Blob | None]]] = {True: [], False: []}
    for picture in pictures:
        for gradient, blobs in found.items():
            blobs += sorted_blobs(picture, gradient)
    for gradient, blobs in found.items():
        for moments in get_args(Moments):
            faces, hands = (
                [_is_right(blob, kind, moments, gradient) for kind, blob in blobs if kind == wanted]
                for wanted in ("face", "hand")
            )
            yield {
                "variant": variant_name(moments, gradient),
                "faces": len(faces),
                "hands": len(hands),
                "CD_F": sum(faces) / max(1, len(faces)),
                "CD_H": sum(hands) / max(1, len(hands)),
                "D": sum(faces + hands) / max(1, len(faces + hands)),
            }


def _is_right(blob: Blob | None, kind: Kind, moments: Moments, gradient: bool) -> bool:
    if blob is None:
        return False
    chance = default_classifier(moments, gradient).chance_of_face(shape_of(blob, moments))
    return (chance > 0.5) == (kind == "face")
