"""Turns the state probabilities of each tick into characters: a Viterbi search that runs live."""

import math
from dataclasses import dataclass

import numpy as np

from druide.arrays import Floats
from druide.signs.evidence import evidence
from druide.signs.kana import BASES, MOVING
from druide.signs.states import BASE_OF_STATE, GAP, KANA_OF_STATE, TICKS_PER_SECOND, states_of

# Costs are in nats, against evidence that adds up over the ticks of a sign.
CHARACTER_COST = 4.0
WORD_COST = 16.0
"""The first character after a rest must do more than one within a word to be believed."""
RESTED_TICKS = 2 * TICKS_PER_SECOND
ENTRANCE_COST = 5.0
"""A hand that rises into the picture in the shape of は is likelier arriving than making ぱ."""
USUAL_HOLD_TICKS = 12
QUICKEST, SLOWEST = 0.6, 2.0
"""Bounds on a signer's holds against the usual one."""
NO_GAP_COST = 4.0
"""Times -log of the clearest gap before it: a shape that drifts into another is one sign."""
REPEAT_COST = 5.0
MARK_COST = 1.0
SHORTEST_HOLD = 2
SHORTEST_MOVE = 3
# Japanese puts ゃ, ゅ and ょ only after these, where they are commoner than at full size.
BEFORE_GLIDE = "きぎしじちぢにひびぴみり"
GLIDE_ODDS, STRAY_GLIDE_ODDS = 4.0, 0.5
RARE = "ぁぃぅぇゔ"
# を is a particle, so it is seldom spelled, while an お that sways a little looks like it.
RARE_MARK_COSTS = dict.fromkeys(RARE, 6.0) | {"を": 3.0}
REPEAT_TICKS = 12
LONGEST_HOLD_TICKS = 3 * TICKS_PER_SECOND
# A finished sign is given out once the search leads by this much over the sign still going on,
# indexed by the ticks since it ended.
LEAD_NEEDED = (np.inf, np.inf, 9.0, 7.0, 4.0, 3.0, 2.0, 1.0, 0.0)

REST = GAP + 1
"""The gap between words. It is kept apart from that within one, so that a doubtful first character
can still be borne out by the second."""

_MADE = len(BASES)
_ENDS_AFTER = np.array(
    [
        SHORTEST_MOVE if state >= _MADE else np.inf if kana in MOVING else SHORTEST_HOLD
        for state, kana in enumerate(KANA_OF_STATE)
    ]
)
_MOVE_COST = np.array([RARE_MARK_COSTS.get(kana, MARK_COST) for kana in KANA_OF_STATE])
_RISING = [states_of(kana)[-1] for kana in "ぱぴぷぺぽ"]
_GLIDE_STATES = [states_of(kana)[-1] for kana in "ゃゅょ"]


@dataclass(slots=True, eq=False)
class Found:
    state: int
    start: int
    end: int
    """The tick after its last."""
    score: float
    previous: "Found | None"

    @property
    def kana(self) -> str:
        return KANA_OF_STATE[self.state]


class Decoder:
    """For each state, it keeps the best reading that is in that state now."""

    def __init__(self) -> None:
        self._tick = 0
        self._scores = np.append(np.full(REST, -np.inf), 0)
        self._starts = np.zeros(GAP, np.intp)
        self._may_end_at = np.zeros(GAP)
        self._clearest_gap = 1.0
        self._support = np.zeros(GAP)
        self._before = np.full(REST + 1, None)
        self._given: Found | None = None
        self._dropped_at = 0

    def end_word(self) -> None:
        """The hand has dropped: what it spelled says nothing of what it will spell."""
        self._dropped_at = self._tick

    def step(self, probabilities: Floats) -> Found | None:
        self._advance()
        self._clearest_gap = max(self._clearest_gap, float(probabilities[GAP]))
        weighted = probabilities.copy()
        for state in _GLIDE_STATES:
            last = self._in_word(self._before[state])
            glides = last and last.kana in BEFORE_GLIDE
            weighted[state] *= GLIDE_ODDS if glides else STRAY_GLIDE_ODDS
        logs = evidence(weighted)
        self._scores[:REST] += logs
        self._scores[REST] += logs[GAP]
        self._support += np.exp(logs[:GAP])
        self._tick += 1
        best = int(self._scores.argmax())
        self._scores -= self._scores[best]
        return self._settled(best)

    def _advance(self) -> None:
        scores = self._scores
        last, start = self._best_start()
        ending = np.where(self._may_end_at <= self._tick, scores[:GAP], -np.inf)
        ended = int(ending.argmax())
        closing = self._close(ended) if ending[ended] > scores[GAP] else None

        arriving = scores[BASE_OF_STATE] - _MOVE_COST
        arriving[:_MADE] = start
        if not self._in_word(self._given):
            for state in _RISING:
                if not self._in_word(self._before[BASE_OF_STATE[state]]):
                    arriving[state] -= ENTRANCE_COST
        if last and last.state < _MADE and self._tick - last.end < REPEAT_TICKS:
            arriving[last.state] -= REPEAT_COST
        taken = (arriving > scores[:GAP]).nonzero()[0]
        made, moved = taken[taken < _MADE], taken[taken >= _MADE]
        bases = BASE_OF_STATE[moved]
        if closing:
            scores[GAP], self._before[GAP] = scores[ended], closing
            self._clearest_gap = 1e-6
        scores[taken] = arriving[taken]
        self._may_end_at[taken] = self._tick + _ENDS_AFTER[taken]
        for column in self._starts, self._support, self._before:
            column[moved] = column[bases]
        self._starts[made], self._support[made], self._before[made] = self._tick, 0, last

    def _in_word(self, found: Found | None) -> Found | None:
        return found if found and found.start >= self._dropped_at else None

    def _best_start(self) -> tuple[Found | None, float]:
        """The character that a new one would best follow, and the score that it would start at."""
        scores, last = self._scores, self._before[GAP]
        if last and (self._tick - last.end >= RESTED_TICKS or not self._in_word(last)):
            if scores[GAP] > scores[REST]:
                scores[REST], self._before[REST] = scores[GAP], last
            scores[GAP] = -np.inf
        going_on = scores[GAP] - self._character_cost(last) if last else -np.inf
        afresh = scores[REST] - WORD_COST
        return (last, going_on) if going_on > afresh else (self._before[REST], afresh)

    def _character_cost(self, last: Found) -> float:
        """A slow signer's passing shapes last as long as a quick one's signs, so pace sets it."""
        pace = min(max((last.end - last.start) / USUAL_HOLD_TICKS, QUICKEST), SLOWEST)
        return CHARACTER_COST * pace - NO_GAP_COST * math.log(self._clearest_gap)

    def _close(self, state: int) -> Found:
        start = int(self._starts[state])
        score = min(float(self._support[state]) / max(self._tick - start, 1), 1.0)
        return Found(state, start, self._tick, score, self._before[state])

    def _oldest_waiting(self, found: Found | None) -> Found | None:
        oldest = None
        while found and found is not self._given:
            oldest, found = found, found.previous
        return oldest

    def _settled(self, best: int) -> Found | None:
        if found := self._oldest_waiting(self._before[best]):
            rival = self._scores[:GAP].max(where=self._starts < found.end, initial=-np.inf)
            if -rival <= LEAD_NEEDED[min(self._tick - found.end, len(LEAD_NEEDED) - 1)]:
                return None
            agree = [self._oldest_waiting(before) is found for before in self._before]
            self._scores[~np.array(agree)] = -np.inf
            already_given = self._given is not None and found.start < self._given.end
            found.previous, self._given = None, found
            return None if already_given else found
        if best < GAP and self._may_end_at[best] <= self._tick and self._held_too_long(best):
            # No mark comes this late, and the signer is waiting to see the character.
            self._given = self._before[best] = found = self._close(best)
            found.previous = None
            self._scores[np.arange(REST + 1) != best] = -np.inf
            return found
        return None

    def _held_too_long(self, state: int) -> bool:
        start = self._starts[state]
        is_new = self._given is None or start >= self._given.end
        return bool(is_new and self._tick - start >= LONGEST_HOLD_TICKS)
