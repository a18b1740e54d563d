"""Face tracks in a video against labels."""

from collections import Counter, defaultdict
from pathlib import Path

from pydantic import NonNegativeInt

from druide import boxes
from druide.arrays import Floats
from druide.evaluation.faces import LabelledBox
from druide.evaluation.labels import read_labels

# Tracking sets draw their boxes in their own ways, so this only asks that it is the same face.
OVERLAP = 0.3


class TrackLabel(LabelledBox):
    frame: NonNegativeInt
    id: str


def labelled_frames(folder: Path) -> dict[int, dict[str, Floats]]:
    frames: dict[int, dict[str, Floats]] = defaultdict(dict)
    for label in read_labels(folder / "boxes.csv", TrackLabel):
        frames[label.frame][label.id] = label.box
    return dict(frames)


class TrackScore:
    """As in CLEAR MOT, a person keeps the track that they had for as long as it still fits."""

    def __init__(self) -> None:
        self._latest: dict[str, int] = {}
        self._frames: dict[str, Counter[int]] = defaultdict(Counter)
        self._labels = self._switches = self._strays = 0

    def add(self, tracks: dict[int, Floats], people: dict[str, Floats]) -> None:
        pairs = sorted(
            (self._latest.get(person) != track, -overlap, person, track)
            for person, label in people.items()
            for track, box in tracks.items()
            if (overlap := float(boxes.overlap(box, label))) >= OVERLAP
        )
        matched: dict[str, int] = {}
        for _, _, person, track in pairs:
            if person not in matched and track not in matched.values():
                matched[person] = track
                self._switches += self._latest.get(person, track) != track
                self._frames[person][track] += 1
        self._latest |= matched
        self._labels += len(people)
        self._strays += len(tracks) - len(matched)

    def figures(self) -> dict[str, float]:
        labels = max(1, self._labels)
        return {
            "boxes": self._labels,
            "covered": sum(frames.total() for frames in self._frames.values()) / labels,
            "held_by_one_id": sum(max(frames.values()) for frames in self._frames.values())
            / labels,
            "id_switches": self._switches,
            "unlabelled_boxes": self._strays,
        }
