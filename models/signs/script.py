"""Builds a made-up take key by key, and films it with the faults of a real tracker."""

import numpy as np

from druide.signs.choreography import Key, animate
from druide.signs.clock import BRIDGED_SECONDS
from druide.signs.skeleton import centred, palm_centre
from druide.signs.states import GAP, TICKS_PER_SECOND
from models.signs.takes import Take, resampled

_IN_STEP = np.ones(7)
_ALONG_FINGER = np.array([[0.05], [0.2], [0.3], [0.4]], np.float32)


def log_uniform(rng, low, high):
    return low * (high / low) ** rng.random()


def random_beat(rng):
    """Seconds a kana. Quick words are short, so they come oftener to get their share of ticks."""
    return 1 / rng.uniform(1 / 2.5, 1 / 0.37)


class Script:
    def __init__(self, rng, hand, place):
        self._rng = rng
        self._keys = [Key(0.0, hand, np.asarray(place, float))]
        self._haste = []
        self._moves = []
        self._hidden = []

    @property
    def last(self):
        return self._keys[-1]

    def move(self, seconds, hand=None, place=None, scale=None, state=GAP, haste=_IN_STEP):
        """Eases to a new key. What is not given stays as it is."""
        last = self.last
        self._keys.append(
            Key(
                last.time + seconds,
                last.hand if hand is None else hand,
                last.place if place is None else np.asarray(place, float),
                last.scale if scale is None else scale,
            )
        )
        self._haste.append(haste)
        self._moves.append(state)

    def replay(self, take, seconds, hands, places):
        """Goes through a recorded sign, with its losses of the hand."""
        step = seconds / len(take)
        for hand, place, present, state in zip(
            hands, places, take.present, take.states, strict=True
        ):
            self.move(step, hand, place, 1, state)
            if not present:
                self.hide(step)

    def hide(self, seconds):
        """The hand was not found for the last `seconds`."""
        self._hidden.append((self.last.time - seconds, self.last.time))

    def _states(self, times):
        """An eased move is slow at its ends, so there the hand still shows the sign beside it."""
        ends = np.array([key.time for key in self._keys])
        moves = np.array([GAP, *self._moves, GAP])
        at = np.searchsorted(ends, times).clip(1, len(ends) - 1)
        progress = (times - ends[at - 1]) / (ends[at] - ends[at - 1])
        beside = np.where(
            progress < 0.15, moves[at - 1], np.where(progress > 0.85, moves[at + 1], GAP)
        )
        return np.where(moves[at] == GAP, beside, moves[at])

    def film(self, stock):
        rng = self._rng
        times = np.arange(rng.random(), self.last.time * TICKS_PER_SECOND) / TICKS_PER_SECOND
        hands = animate(self._keys, times, np.array(self._haste)).astype(np.float32)
        present = np.ones(len(times), bool)
        for start, end in self._hidden:
            present[(times > start) & (times <= end)] = False
        take = Take(hands, present, self._states(times))
        _frame(take, stock.loose_hand(), rng)
        return tracked(take, rng)


def _frame(take, guess, rng):
    """At the picture's edge the model first guesses at the fingers, and then loses the hand."""
    centre = palm_centre(take.hands)
    left, top, bottom = rng.uniform((2, 1.8, 2.2), (9, 8, 6))
    x, y, _ = centre.T
    inside = np.minimum(x + left, np.minimum(y + top, bottom - y))
    take.present &= inside > 0
    guessed = ((1 - inside).clip(0, 1) * rng.random())[:, None, None]
    take.hands += (guess + centre[:, None] - take.hands) * guessed


def _wander(rng, ticks, period, *shape):
    """Smooth noise of about unit size."""
    knots = rng.standard_normal((int(ticks / period) + 2, *shape), np.float32)
    return resampled(knots, np.arange(ticks) / period)


def tracked(take, rng):
    """Adds sway, jitter that grows with speed, and losses of the hand."""
    ticks, hands, present = len(take), take.hands.copy(), take.present.copy()
    hands *= np.exp(_wander(rng, ticks, 8, 1, 1) * log_uniform(rng, 0.002, 0.018))
    hands += _wander(rng, ticks, 9, 1, 3) * rng.uniform(0, 0.12)
    hands += _wander(rng, ticks, 5, 21, 3) * rng.uniform(0, 0.03)
    speed = np.abs(np.diff(hands[..., :2], axis=0, prepend=hands[:1, :, :2])).mean(axis=(1, 2))
    jitter = log_uniform(rng, 0.003, 0.045) + rng.uniform(0, 0.2) * speed.clip(max=0.6)
    glitches = rng.random(ticks) < rng.choice([0, 0.01, 0.04])
    jitter = np.where(glitches, rng.uniform(0.05, 0.25), jitter).astype(np.float32)
    hands += rng.standard_normal(hands.shape, np.float32) * jitter[:, None, None]
    hands += (
        centred(hands) * rng.standard_normal((ticks, 1, 1), np.float32) * jitter[:, None, None] / 2
    )

    # Between two readings, optical flow can carry single fingers astray.
    astray = rng.random((ticks, 5, 1, 1)) < rng.choice([0, 0.2, 0.6]) * speed[:, None, None, None]
    slip = rng.standard_normal((ticks, 5, 1, 3), np.float32) * _ALONG_FINGER * astray
    hands[:, 1:] += slip.reshape(ticks, 20, 3)

    fragility = rng.choice([0, 0.03, 0.1, 0.25])
    for tick in np.flatnonzero(rng.random(ticks) < fragility * (speed + 0.02)):
        present[tick : tick + rng.integers(1, 7)] = False
    return _as_clocked(Take(hands, present, take.states), rng)


def _as_clocked(take, rng):
    """What `Clock` makes of it: short losses are bridged, and slow cameras are interpolated."""
    frames = np.arange(len(take))
    if rng.random() < 0.25:
        frames = np.unique(np.arange(0, len(take), rng.uniform(1, 2)).astype(int))
    seen = frames[take.present[frames]]
    if len(seen) < 2:
        return take[:0]
    ticks = np.arange(seen[0], seen[-1] + 1)
    positions = np.interp(ticks, seen, np.arange(len(seen)))
    spacing = np.diff(seen, append=seen[-1])[positions.astype(int)]
    present = (positions % 1 == 0) | (spacing <= BRIDGED_SECONDS * TICKS_PER_SECOND)
    return Take(resampled(take.hands[seen], positions), present, take.states[ticks])
