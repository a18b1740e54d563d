"""The frame in which each still kana of a labelled video is held.

The videos come with their text and their landmarks, but no timings. The kana classifier supplies
those, so they are model-labelled.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from druide import boxes
from druide.arrays import Floats, Image
from druide.errors import DruideError
from druide.evaluation.recordings import Recording, read_recordings
from druide.media.video import VideoReader
from druide.signs.classifier import SignReader
from druide.signs.kana import CHARACTERS, STILL, split_words
from druide.signs.skeleton import hand_unit

FRAMES_APART = 5
STILLNESS = 15
"""Log likelihood that a frame loses for each hand unit that it moved."""


@dataclass(frozen=True)
class HeldFrame:
    recording: Path
    kana: str
    """The shape: を counts as お, and が as か."""
    image: Image
    landmarks: Floats
    """(21, 2), in pixels."""

    @property
    def box(self) -> Floats:
        return boxes.grow(boxes.bounding(self.landmarks), 1.15)


def _timings(recording: Recording, reader: SignReader) -> list[tuple[str, int]]:
    """Each still shape of the text, in order, with the row where it is clearest and stillest."""
    bases = [CHARACTERS[kana].base for kana in "".join(split_words(recording.label))]
    shapes = [base for base in bases if base in STILL]
    rows = np.flatnonzero(~np.isnan(recording.hands[:, 0, 0]))
    if not shapes or len(rows) <= FRAMES_APART * len(shapes):
        return []
    hands = recording.hands[rows] * (1, 1, 0)
    speed = np.abs(np.gradient(hands, rows, axis=0)).mean(axis=(1, 2)) / hand_unit(hands)
    chances = np.array([reader.chances(hand[:, :2].astype(np.float32)) for hand in hands])
    fit = np.log(chances + 1e-3) - STILLNESS * speed[:, None]

    totals: list[Floats] = []
    before = np.zeros(len(rows))
    for shape in shapes:
        totals.append(before + np.convolve(fit[:, STILL.index(shape)], np.ones(3), "same"))
        best_so_far = np.maximum.accumulate(totals[-1])[:-FRAMES_APART]
        before = np.concatenate([np.full(FRAMES_APART, -np.inf), best_so_far])
    chosen, end = [], len(rows)
    for total in reversed(totals):
        chosen.append(int(np.argmax(total[:end])))
        end = chosen[-1] - FRAMES_APART + 1
    return list(zip(shapes, rows[chosen[::-1]].tolist(), strict=True))


def held_frames(path: Path) -> Iterator[HeldFrame]:
    """`path` is a file of landmarks, in picture heights, whose `name`s are videos beside it."""
    recordings, reader = read_recordings(path), SignReader({})
    with np.load(path) as arrays:
        if "name" not in arrays or any(np.isnan(one.times).any() for one in recordings):
            raise DruideError(f"{path} must give each video's `name`, and each frame's time `t`.")
        videos = [path.parent / name for name in arrays["name"]]
    for video, recording in zip(videos, recordings, strict=True):
        try:
            yield from _read_frames(video, recording, _timings(recording, reader))
        except DruideError as error:
            raise DruideError(f"{video}: {error}") from None


def _read_frames(
    path: Path, recording: Recording, timings: list[tuple[str, int]]
) -> Iterator[HeldFrame]:
    with VideoReader(path) as video:
        frames = iter(video)
        for kana, row in timings:
            due = recording.times[row] - 0.5 / video.rate
            if frame := next((frame for frame in frames if frame.time >= due), None):
                landmarks = recording.hands[row, :, :2] * len(frame.image)
                yield HeldFrame(path, kana, frame.image, landmarks)
