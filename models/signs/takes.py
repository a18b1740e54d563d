"""A take is one hand on the network's clock, with the state that it is in at each tick."""

from dataclasses import dataclass

import numpy as np

from druide.signs.clock import Clock
from druide.signs.skeleton import hand_unit
from druide.signs.states import GAP, HISTORY, LOOK_AHEAD

UNTIMED_FRAME_RATE = 20


@dataclass
class Take:
    hands: np.ndarray
    """(ticks, 21, 3) in hand units."""
    present: np.ndarray
    states: np.ndarray

    def __len__(self):
        return len(self.present)

    def __getitem__(self, ticks):
        return Take(self.hands[ticks], self.present[ticks], self.states[ticks])


def take_of(recording):
    """The recording from its first sight of the hand, as the speller would be given it."""
    frames = len(recording.hands)
    untimed = np.isnan(recording.times[0])
    times = np.arange(frames) / UNTIMED_FRAME_RATE if untimed else recording.times.astype(float)
    seen = ~np.isnan(recording.hands[:, 0, 0])
    hands = recording.hands / np.median(hand_unit(recording.hands[seen]))
    clock, ticks = Clock(times[seen.argmax()]), []
    for frame in range(seen.argmax(), frames):
        ticks += (
            clock.seen(times[frame], hands[frame]) if seen[frame] else clock.missing(times[frame])
        )
    present = np.array([tick is not None for tick in ticks])
    hands = np.array([tick for tick in ticks if tick is not None], np.float32)
    return Take(
        resampled(
            hands, np.interp(np.arange(len(ticks)), np.flatnonzero(present), np.arange(len(hands)))
        ),
        present,
        np.full(len(ticks), GAP),
    )


def resampled(hands, positions):
    """The hands at fractional indices."""
    before = positions.astype(int)
    after = (before + 1).clip(max=len(hands) - 1)
    share = (positions - before).astype(np.float32)[:, None, None]
    return hands[before] + (hands[after] - hands[before]) * share


def network_view(take, tail):
    """Points, presence and targets of a take, from before the hand appears to `tail` ticks after.

    While the hand is absent its points stay where they were, and targets come LOOK_AHEAD late.
    """
    present = np.concatenate([np.zeros(HISTORY, bool), take.present, np.zeros(tail, bool)])
    latest = np.where(present, np.arange(len(present)) - HISTORY, take.present.argmax())
    states = np.full(len(present), GAP)
    states[HISTORY + LOOK_AHEAD :][: len(take)] = take.states
    points = take.hands[np.maximum.accumulate(latest), :, :2]
    return points.astype(np.float32), present.astype(np.float32), states
