"""Leans a reading toward the kana whose enrolled samples the hand resembles."""

from collections.abc import Mapping

import numpy as np

from druide.arrays import Floats
from druide.signs.kana import STILL

# Distances are RMS over the landmarks, in RMS hand radii.
SWAYS_WITHIN = 0.55
"""A sample this near doubles the odds that the network gives its kana."""
DECIDES_WITHIN = 0.17
"""A sample this near counts for its kana whatever the network thinks."""


def _outlines(hands: Floats) -> Floats:
    centred = hands[..., :2] - hands[..., :2].mean(axis=-2, keepdims=True)
    flat = centred.reshape(*hands.shape[:-2], 42)
    return np.asarray(flat / (np.linalg.norm(flat, axis=-1, keepdims=True) + 1e-9))


class Adaptation:
    def __init__(self, samples: Mapping[str, Floats]) -> None:
        self._outlines = _outlines(np.concatenate(list(samples.values())))
        self._kana = np.array([STILL.index(kana) for kana in samples])
        self._firsts = np.cumsum([0, *map(len, samples.values())])[:-1]

    def apply(self, chances: Floats, points: Floats) -> Floats:
        """The signer's own version of `chances`, those of STILL for a right hand's `points`."""
        likeness = np.maximum.reduceat(self._outlines @ _outlines(points), self._firsts)
        distance = np.sqrt(np.maximum(2 - 2 * likeness, 1e-4))
        own = chances[self._kana] * (1 + (SWAYS_WITHIN / distance) ** 3)
        own += (DECIDES_WITHIN / distance) ** 6
        # Between enrolled kana, nearness can say more: each has had the same chance to be near.
        nearest = own / distance**3
        adapted = chances.copy()
        adapted[self._kana] = nearest * (own.sum() / nearest.sum())
        return np.asarray(adapted / adapted.sum())
