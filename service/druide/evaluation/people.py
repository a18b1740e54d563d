"""Recognition, with each quarter of the people taking a turn as the strangers."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from druide.arrays import Floats, Image
from druide.errors import DruideError
from druide.faces.eigenfaces import face_space, nearest
from druide.faces.gallery import Gallery
from druide.pipeline.traits import portrait_mesh

Album = Sequence[Floats | None]
"""One person's signatures. None stands for a photo that was refused."""

FOLDS = 4


def signature_or_none(image: Image) -> Floats | None:
    try:
        return face_space().signature(image, portrait_mesh(image))
    except DruideError:
        return None


def people_figures(albums: Mapping[str, Album], enrol: int) -> dict[str, object]:
    """The first `enrol` photos of each person are enrolled. A refused photo counts as unnamed."""
    if len(albums) < FOLDS or min(map(len, albums.values())) <= enrol:
        raise DruideError(f"It needs {FOLDS} folders or more, each with over {enrol} photos.")
    folds = [_open_set(albums, out.tolist(), enrol) for out in np.array_split(list(albums), FOLDS)]
    total = sum(folds, Counter[str]())
    everyone = _gallery(albums, enrol)
    closed = [
        probe is not None and bool(everyone.names) and nearest(probe, everyone).name == name
        for name, album in albums.items()
        for probe in album[enrol:]
    ]
    return {
        "people": len(albums),
        "refused_photos": sum(photo is None for album in albums.values() for photo in album),
        "named": total["named"] / total["enrolled"],
        "misnamed": total["misnamed"] / total["enrolled"],
        "strangers_named": total["strangers_named"] / total["strangers"],
        "worst_fold_named": min(fold["named"] / fold["enrolled"] for fold in folds),
        "worst_fold_strangers": max(fold["strangers_named"] / fold["strangers"] for fold in folds),
        "closed_set": sum(closed) / len(closed),
    }


def _gallery(albums: Mapping[str, Album], enrol: int) -> Gallery:
    usable = {name: [s for s in album[:enrol] if s is not None] for name, album in albums.items()}
    return Gallery.of({name: np.sum(photos, axis=0) for name, photos in usable.items() if photos})


def _open_set(albums: Mapping[str, Album], strangers: Sequence[str], enrol: int) -> Counter[str]:
    enrolled = {name: album for name, album in albums.items() if name not in strangers}
    gallery, counts = _gallery(enrolled, enrol), Counter[str]()
    for name, album in albums.items():
        for probe in album[enrol:] if name in enrolled else album:
            person = None if probe is None else face_space().identify(probe, gallery)
            if name in enrolled:
                counts["enrolled"] += 1
                counts["named" if person and person.name == name else "misnamed"] += bool(person)
            else:
                counts["strangers"] += 1
                counts["strangers_named"] += bool(person)
    return counts
