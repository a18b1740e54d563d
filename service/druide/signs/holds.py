"""Held postures to characters, for the classic engine. It reads no movements, and so no marks."""

import math

from druide import boxes
from druide.arrays import Floats
from druide.wire.results import Sign, Spelled

HOLD_SECONDS = 0.25
LET_GO_SECONDS = 0.7
"""A kana must be gone this long before it counts again, or before a still hand makes another."""
WORD_GAP_SECONDS = 1.5
STILL_OVERLAP = 0.78


class HoldSpeller:
    """One hand. Each character is sent as soon as its posture has been held."""

    def __init__(self, track: int) -> None:
        self._track = track
        self._hold: tuple[Sign, Floats, float] | None = None
        self._sent: tuple[str, Floats] | None = None
        self._sent_seen_at = -math.inf
        self.signed_at = -math.inf
        self._starts_word = True

    def update(
        self, time: float, sign: Sign | None, box: Floats, face: int | None
    ) -> list[Spelled]:
        if sign is None:
            self._hold = None
            return []
        if time - self.signed_at > WORD_GAP_SECONDS:
            self._starts_word, self._hold = True, None
        self.signed_at = time
        if time - self._sent_seen_at > LET_GO_SECONDS:
            self._sent = None
        if self._sent and sign.kana == self._sent[0]:
            self._sent_seen_at, self._hold = time, None
            return []
        if not self._hold or sign.kana != self._hold[0].kana or not _still(box, self._hold[1]):
            self._hold = sign, box, time
        start = self._hold[2]
        # Two readings of one unmoved hand are the filters wavering, not two characters.
        if time - start < HOLD_SECONDS or (self._sent and _still(box, self._sent[1])):
            return []
        starts_word, self._starts_word = self._starts_word, False
        self._sent, self._sent_seen_at = (sign.kana, box), time
        return [
            Spelled(
                seq=0,
                starts_word=starts_word,
                hand=self._track,
                face=face,
                start=round(start, 3),
                end=round(time, 3),
                **sign.model_dump(),
            )
        ]


def _still(box: Floats, before: Floats) -> bool:
    return bool(boxes.overlap(box, before) > STILL_OVERLAP)
