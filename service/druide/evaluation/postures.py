"""Terrillon's experiments on hand postures (section 6, Table 12 and Figure 21)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from druide import boxes
from druide.arrays import Floats, Image
from druide.errors import DruideError
from druide.evaluation.held_frames import HeldFrame
from druide.hands.phase_filters import FilterBank, Match
from druide.hands.postures import read_posture
from druide.hands.silhouettes import pattern_of, without_forearm
from druide.pipeline.classic_colour import ColourStage, View
from druide.skin.blobs import Blob
from druide.skin.gaussian import equal_rate_threshold

EIGHT_KANA = list("きとなにぬはむお")
"""The paper's. を has the shape of お."""
WELL_SEGMENTED = 0.6
NO_MATCH = Match("", 0.0, True)


@dataclass(frozen=True)
class Blobs:
    """Some of one picture's blobs."""

    blobs: list[Blob]
    grey: Image

    def best(self, bank: FilterBank) -> Match:
        matches = (read_posture(blob, self.grey, bank).match for blob in self.blobs)
        return max(matches, key=lambda match: match.peak, default=NO_MATCH)


@dataclass(frozen=True)
class Trial:
    recording: str
    kana: str
    hand: Blobs
    """Those that lie on the hand. With none, the trial counts as wrong."""
    reference: Floats | None
    """The hand's pattern, if it is segmented well enough to make a filter of."""


def make_trial(held: HeldFrame) -> Trial:
    view = View.of(held.image)
    blobs = [b for b in ColourStage().blobs(view) if boxes.cover(view.box_of(b), held.box) > 0.5]
    hands = [hand for blob in blobs for hand in [blob, *without_forearm(blob)]]
    overlaps = [float(boxes.overlap(view.box_of(hand), held.box)) for hand in hands]
    # Of the blobs that fit the hand, the fullest has the fewest holes.
    fitting = [
        hand
        for hand, overlap in zip(hands, overlaps, strict=True)
        if overlap >= max(WELL_SEGMENTED, max(overlaps) - 0.15)
    ]
    reference = pattern_of(max(fitting, key=lambda b: b.area), view.grey) if fitting else None
    return Trial(str(held.recording), held.kana, Blobs(blobs, view.grey), reference)


def background_blobs(scenes: Iterable[Image]) -> list[Blobs]:
    """Each blob that passes for skin in pictures without people."""
    views = map(View.of, scenes)
    return [Blobs([blob], view.grey) for view in views for blob in ColourStage().blobs(view)]


def bank_of(trials: Sequence[Trial]) -> tuple[FilterBank, Floats]:
    """A filter for each trial that has a reference, and the recording of each filter."""
    usable = [(t.kana, t.reference, t.recording) for t in trials if t.reference is not None]
    if len({recording for *_, recording in usable}) < 2:
        raise DruideError("A hand was segmented in fewer than two recordings.")
    kana, patterns, recordings = zip(*usable, strict=True)
    return FilterBank.of(kana, patterns), np.array(recordings)


def read_trials(
    trials: Sequence[Trial], bank: FilterBank, sources: Floats, among: Sequence[str] = ()
) -> list[Match]:
    """Each against the filters of other recordings than its own; `sources` names each filter's."""
    allowed = np.isin(bank.kana, among) if among else np.ones(len(bank.kana), bool)
    banks = (bank.only(allowed & (sources != trial.recording)) for trial in trials)
    return [
        trial.hand.best(others) if len(others.kana) else NO_MATCH
        for trial, others in zip(trials, banks, strict=True)
    ]


def recognition(trials: Sequence[Trial], matches: Sequence[Match]) -> dict[str, object]:
    right = [trial.kana for trial, m in zip(trials, matches, strict=True) if m.kana == trial.kana]
    asked = [trial.kana for trial in trials]
    return {
        "inputs": len(asked),
        "rate": len(right) / max(1, len(asked)),
        "by_kana": {k: f"{right.count(k)}/{asked.count(k)}" for k in sorted(set(asked))},
    }


def discrimination(hands: Sequence[Match], backgrounds: Sequence[Match]) -> dict[str, float]:
    """CR_G and CR_B at the threshold where they meet."""
    hand_peaks, other_peaks = (np.array([m.peak for m in side]) for side in (hands, backgrounds))
    threshold = equal_rate_threshold(other_peaks, hand_peaks)
    return {
        "postures": len(hands),
        "background_blobs": len(backgrounds),
        "threshold": threshold,
        "CR_G": float(np.mean(hand_peaks > threshold)),
        "CR_B": float(np.mean(other_peaks <= threshold)),
    }
