"""Spelled words: character error rate, and the kinds of error."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from pydantic import BaseModel, field_validator

from druide.errors import DruideError
from druide.evaluation.kana import NOTHING
from druide.evaluation.labels import read_labels
from druide.media.video import Frame
from druide.pipeline.analysis import VideoAnalyzer
from druide.signs.kana import CHARACTERS, split_words
from druide.wire.options import StreamOptions
from druide.wire.results import Spelled


class LabelledVideo(BaseModel):
    file: str
    text: str

    @field_validator("text")
    @classmethod
    def _as_hiragana(cls, text: str) -> str:
        try:
            return "".join(split_words(text))
        except DruideError as error:
            raise ValueError(str(error).rstrip(".")) from None


def labelled_videos(table: Path) -> list[tuple[Path, str]]:
    return [(table.parent / row.file, row.text) for row in read_labels(table, LabelledVideo)]


class Viewing:
    """Videos played one after another into one stream, perhaps flipped or with frames left out."""

    def __init__(self, options: StreamOptions, *, flip: bool = False, every: int = 1) -> None:
        self._analyzer = VideoAnalyzer(options)
        self._flip, self._every = flip, every
        self._spelled: list[Spelled] = []
        self.seconds = 0.0

    def play(self, frames: Iterable[Frame], rate: float) -> None:
        start = self.seconds
        for index, frame in enumerate(frames):
            if index % self._every == 0:
                image = frame.image[:, ::-1] if self._flip else frame.image
                result = self._analyzer.update(image, start + frame.time, full_size=frame.full_size)
                self._spelled += result.spelled
            self.seconds = start + frame.time + 1 / rate

    def text(self) -> str:
        return "".join(character.kana for character in self._spelled + self._analyzer.finish())


def pair_up(truth: str, read: str) -> Iterator[tuple[str, str]]:
    """The characters of the two texts, side by side with the fewest edits, from the last."""
    steps = np.arange(len(read) + 1)
    costs = [steps]
    for row, kana in enumerate(truth, 1):
        differs = np.array([kana != other for other in read], int)
        best = np.append(row, np.minimum(costs[-1][:-1] + differs, costs[-1][1:] + 1))
        costs.append(np.minimum.accumulate(best - steps) + steps)
    i, j = len(truth), len(read)
    while i or j:
        if i and j and costs[i][j] == costs[i - 1][j - 1] + (truth[i - 1] != read[j - 1]):
            i, j = i - 1, j - 1
            yield truth[i], read[j]
        elif i and costs[i][j] == costs[i - 1][j] + 1:
            i -= 1
            yield truth[i], NOTHING
        else:
            j -= 1
            yield NOTHING, read[j]


def _kind(truth: str, read: str) -> str:
    if NOTHING in (truth, read):
        return "extra" if truth == NOTHING else "missed"
    return "wrong_mark" if CHARACTERS[truth].base == CHARACTERS[read].base else "wrong_sign"


@dataclass
class WordScore:
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    seconds: float = 0.0

    def add(self, truth: str, read: str, seconds: float) -> None:
        self.pairs.update(pair_up(truth, read))
        self.seconds += seconds

    def figures(self) -> dict[str, object]:
        kinds = dict.fromkeys(["wrong_sign", "wrong_mark", "missed", "extra"], 0)
        for (truth, read), count in self.pairs.items():
            if truth != read:
                kinds[_kind(truth, read)] += count
        characters, errors = self.pairs.total() - kinds["extra"], sum(kinds.values())
        return {
            "characters": characters,
            "errors": errors,
            "error_rate": errors / characters if characters else None,
            **kinds,
            "minutes": self.seconds / 60,
            "extra_a_minute": 60 * kinds["extra"] / self.seconds if self.seconds else None,
        }
