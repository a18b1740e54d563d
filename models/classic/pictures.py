"""The pictures that the classic engine is fitted on. Their face boxes are model-labelled."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from druide.arrays import Floats, Image
from druide.faces import detector
from druide.media.pictures import read_picture
from druide.media.video import VideoReader
from tests.needs import DATA

LONGEST = 640


@dataclass(frozen=True)
class Labelled:
    image: Image
    faces: list[Floats]


def _pictures(folder: str) -> Iterator[Image]:
    for path in sorted((DATA / "vision" / folder).rglob("*.jpg")):
        yield read_picture(path, longest=LONGEST).image


def backgrounds() -> list[Image]:
    return list(_pictures("backgrounds"))


def web_photos() -> list[Labelled]:
    return [
        Labelled(image, [face.box for face in detector.find_faces(image)])
        for image in _pictures("skin/pratheepan/images")
    ]


def portraits(folder: str) -> list[Labelled]:
    """One large face each, so that one coarse search is enough."""
    found = ((i, detector.confirm(i, detector.propose(i, 128, 0.3))) for i in _pictures(folder))
    return [Labelled(image, [faces[0].box]) for image, faces in found if faces]


def torsos() -> list[Image]:
    """Hands, necks and clothes. These videos show no whole face."""

    def frame(path: Path) -> Image:
        with VideoReader(path) as video:
            return next(islice(video, 45, None)).image

    return [frame(path) for path in sorted((DATA / "jsl/ricketao/words").glob("*.mp4"))[::2]]
