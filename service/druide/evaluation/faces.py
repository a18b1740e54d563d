"""Face boxes in stills against labels."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from druide import boxes
from druide.arrays import Floats
from druide.errors import DruideError
from druide.evaluation.labels import read_labels

Half = Literal["odd", "even"]


class LabelledBox(BaseModel):
    x: FiniteFloat
    y: FiniteFloat
    w: FiniteFloat = Field(ge=0)
    h: FiniteFloat = Field(ge=0)

    @property
    def box(self) -> Floats:
        return np.array([self.x, self.y, self.w, self.h])


class FaceLabel(LabelledBox):
    file: str
    ignore: bool = False


@dataclass
class FaceScore:
    overlap: float
    smallest: float = 0.0
    """Faces under this height are neither hits, misses nor false alarms."""
    hits: int = 0
    misses: int = 0
    false_alarms: int = 0

    def add(self, found: list[Floats], labels: list[FaceLabel]) -> None:
        """One picture, its boxes best first. Each label is found at most once."""
        wanted = [label.box for label in labels if self._counts(label)]
        ignored = [label.box for label in labels if not self._counts(label)]
        for box in found:
            if (match := best_match(box, wanted, self.overlap)) is not None:
                del wanted[match]
                self.hits += 1
            elif best_match(box, ignored, self.overlap) is None:
                self.false_alarms += 1
        self.misses += len(wanted)

    def figures(self) -> dict[str, float]:
        return {
            "faces": self.hits + self.misses,
            "false_alarms": self.false_alarms,
            "recall": self.hits / max(1, self.hits + self.misses),
            "precision": self.hits / max(1, self.hits + self.false_alarms),
            "f1": 2 * self.hits / max(1, 2 * self.hits + self.misses + self.false_alarms),
        }

    def _counts(self, label: FaceLabel) -> bool:
        return not label.ignore and label.h >= self.smallest


def best_match(box: Floats, others: list[Floats], least_overlap: float) -> int | None:
    overlaps = [float(boxes.overlap(box, other)) for other in others]
    return int(np.argmax(overlaps)) if overlaps and max(overlaps) >= least_overlap else None


def labelled_photos(folder: Path, half: Half | None) -> dict[Path, list[FaceLabel]]:
    """The photos that `folder`/boxes.csv names. A half goes by the last number in a file's name."""
    photos = defaultdict(list)
    for label in read_labels(folder / "boxes.csv", FaceLabel):
        if half is None or _half_of(label.file) == half:
            photos[folder / "images" / label.file].append(label)
    if not photos:
        raise DruideError(f"No photo in {folder} has an {half} number.")
    return photos


def _half_of(name: str) -> Half:
    numbers = re.findall(r"\d+", Path(name).stem)
    if not numbers:
        raise DruideError(f"{name} has no number in its name, so it is in neither half.")
    return "odd" if int(numbers[-1]) % 2 else "even"
