"""Which skin blobs are hand postures, and of which kana."""

from typing import NamedTuple

from druide.arrays import Image
from druide.hands.phase_filters import FilterBank, Match
from druide.hands.silhouettes import pattern_of, without_forearm
from druide.skin.blobs import Blob

NEAR_MISS = 0.12
"""Shifts and turns seldom raise a peak by more than this."""


class Posture(NamedTuple):
    hand: Blob
    match: Match


def read_posture(blob: Blob, grey: Image, bank: FilterBank) -> Posture:
    """The best reading of a blob, whole or cut at a wrist. Its peak may be under the threshold."""
    best = Posture(blob, bank.match(pattern_of(blob, grey), hopeless=bank.threshold - NEAR_MISS))
    for hand in without_forearm(blob):
        to_beat = max(bank.threshold, best.match.peak)
        match = bank.match(pattern_of(hand, grey), hopeless=to_beat - NEAR_MISS)
        if match.peak > best.match.peak:
            best = Posture(hand, match)
    return best
