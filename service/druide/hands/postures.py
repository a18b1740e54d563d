"""Which skin blobs are hand postures, and of which kana."""

from typing import NamedTuple

from druide.arrays import Image
from druide.hands.phase_filters import FilterBank, Match
from druide.hands.silhouettes import pattern_of, without_forearm
from druide.skin.blobs import Blob

NEAR_MISS = 0.15
"""Shifts and turns seldom raise a peak by more than this."""


class Posture(NamedTuple):
    hand: Blob
    match: Match


def read_posture(blob: Blob, grey: Image, bank: FilterBank) -> Posture:
    """The best reading of a blob, whole or cut at a wrist. Its peak may be under the threshold."""
    readings = [
        Posture(hand, bank.match(pattern_of(hand, grey), hopeless=bank.threshold - NEAR_MISS))
        for hand in [blob, *without_forearm(blob)]
    ]
    return max(readings, key=lambda reading: reading.match.peak)
