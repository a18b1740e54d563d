"""What one hand spells: its sightings go through the clock, the network and the decoder."""

import math
from collections import deque
from collections.abc import Iterable

import numpy as np

from druide.arrays import Floats
from druide.hands.pose import HandPose
from druide.networks import network
from druide.signs.classifier import NO_KANA, SignReader
from druide.signs.clock import Clock
from druide.signs.decoder import LEAD_NEEDED, RESTED_TICKS, Decoder, Found
from druide.signs.kana import CHARACTERS, STILL, in_context
from druide.signs.skeleton import MIRROR
from druide.signs.states import (
    BASE_OF_STATE,
    GAP,
    HISTORY,
    LOOK_AHEAD,
    MEMORY_TICKS,
    MEMORY_WIDTH,
    TICKS_PER_SECOND,
)
from druide.wire.results import Spelled

LOWEST_SCORE = 0.3
DROPPED_TICKS = 8
"""A hand that is gone for this long between two signs has ended a word, as a rest does."""
FLUSH_TICKS = LOOK_AHEAD + len(LEAD_NEEDED) + 2
LIVELINESS_TICKS = 2 * TICKS_PER_SECOND
CLASSIFIER_WEIGHT = 0.4
SURELY_GAP = 0.9

_STILL_STATES = np.flatnonzero(len(STILL) > BASE_OF_STATE)
_STILL_BASES = BASE_OF_STATE[_STILL_STATES]
_PRESENCE = {present: np.full((1, 1), present, np.float32) for present in (False, True)}


class Reading:
    def __init__(self, time: float, hand: HandPose) -> None:
        self.hand = hand
        self.clock = Clock(time)
        self.liveliness = 0.0
        """How far the hand has lately moved or bent in half a second, in its own radii."""
        self._network = network("kana_speller")
        self._memory = np.zeros((1, MEMORY_TICKS, MEMORY_WIDTH), np.float32)
        self._window = np.empty((1, 0, 21, 2), np.float32)
        self._decoder = Decoder()
        self._recent: deque[Floats | None] = deque([None] * LOOK_AHEAD, maxlen=LOOK_AHEAD + 1)
        self._ticks = 0
        self._absent_for = 0
        self._dropped_at: deque[int] = deque(maxlen=4)
        self._word_track = hand.track
        self._last: Found | None = None

    def see(self, time: float, hand: HandPose, points: Floats, reader: SignReader) -> list[Spelled]:
        """`points` are those of `hand`, with the camera's own motion taken out."""
        self.hand = hand
        return self._run(self.clock.seen(time, points), reader)

    def miss(self, time: float, reader: SignReader) -> list[Spelled]:
        return self._run(self.clock.missing(time), reader)

    def finish(self, reader: SignReader) -> list[Spelled]:
        return self._run([None] * (FLUSH_TICKS - self._absent_for), reader)

    def _run(self, ticks: Iterable[Floats | None], reader: SignReader) -> list[Spelled]:
        spelled = []
        for points in ticks:
            chances = self._tick(points)
            if self._ticks <= LOOK_AHEAD:
                continue
            if self._recent[0] is not None and (reader.adaptation or chances[GAP] < SURELY_GAP):
                self._weigh_shape(chances, self._recent[0], reader)
            found = self._decoder.step(chances)
            if found and found.score >= LOWEST_SCORE:
                spelled.append(self._spelled(found))
        return spelled

    def _tick(self, points: Floats | None) -> Floats:
        """The chance of each state, LOOK_AHEAD ticks ago."""
        self._ticks += 1
        arriving = self._ticks == 1 or self._absent_for >= DROPPED_TICKS
        self._absent_for = self._absent_for + 1 if points is None else 0
        if self._absent_for == DROPPED_TICKS:
            self._dropped_at.append(self._ticks)
            self._decoder.end_word()
        latest = self._window[:, -1:] if points is None else points[None, None].astype(np.float32)
        if arriving:  # or the way from where the last word ended would pass for a stroke
            self._window = latest.repeat(HISTORY + 1, axis=1)
        self._window = np.concatenate([self._window[:, 1:], latest], axis=1)
        # The whole window is mirrored by the latest opinion, so that a change of it is no jump.
        window = self._window if self.hand.looks_right else self._window * MIRROR[:2]
        self._recent.append(None if points is None else window[0, -1])
        chances, self._memory = self._network(window, _PRESENCE[points is not None], self._memory)
        moved, spread = window[0, -1] - window[0, 0], window[0, -1] - window[0, -1, 9]
        stir = math.sqrt(np.vdot(moved, moved) / (np.vdot(spread, spread) + 1e-9))
        self.liveliness += (stir - self.liveliness) / LIVELINESS_TICKS
        return chances

    def _weigh_shape(self, chances: Floats, points: Floats, reader: SignReader) -> None:
        """Shares out the chance of a still shape anew, by the classifier and enrolled samples."""
        shapes = reader.chances(points)
        before = np.bincount(_STILL_BASES, chances[_STILL_STATES]) + 1e-9
        after = before * (shapes[:NO_KANA] / before) ** CLASSIFIER_WEIGHT
        after /= after.sum()
        if reader.adaptation:
            after = reader.adaptation.apply(after, points)
        chances[_STILL_STATES] *= (after * before.sum() / before)[_STILL_BASES]
        if reader.adaptation and shapes[NO_KANA] > 0.5:
            # A signer's own shape may be no kana to either network, and so pass for a gap.
            own = reader.adaptation.apply(shapes, points)
            claimed = chances[GAP] * (1 - own[NO_KANA] / shapes[NO_KANA])
            chances[own[:NO_KANA].argmax()] += claimed
            chances[GAP] -= claimed

    def _spelled(self, found: Found) -> Spelled:
        last, self._last = self._last, found
        continues = (
            last is not None
            and found.start - last.end < RESTED_TICKS
            and not any(last.end < tick <= found.start for tick in self._dropped_at)
        )
        if not continues:
            self._word_track = self.hand.track  # A word keeps one id, though its track may change.
        kana = in_context(found.kana, last.kana if last and continues else None)
        return Spelled(
            seq=0,
            kana=kana,
            romaji=CHARACTERS[kana].romaji,
            starts_word=not continues,
            hand=self._word_track or 0,
            face=self.hand.face,
            start=round(self.clock.time_of(found.start), 3),
            end=round(self.clock.time_of(found.end - 1), 3),
            score=round(found.score, 3),
        )
