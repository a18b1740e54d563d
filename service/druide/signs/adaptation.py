"""Leans a reading toward the kana whose enrolled samples the hand resembles."""

from collections.abc import Mapping

import numpy as np

from druide.arrays import Floats
from druide.signs.kana import STILL

# Distances are RMS over the landmarks, in RMS hand radii.
REACH = 0.2
"""A sample this far from the hand weighs as much as the network's whole opinion."""
SHARPNESS = 6.0
OPEN_MIND = 0.02
"""The least that a sample's kana is credited with, when the network would rule it out."""


def _outlines(hands: Floats) -> Floats:
    centred = hands[..., :2] - hands[..., :2].mean(axis=-2, keepdims=True)
    flat = centred.reshape(*hands.shape[:-2], 42)
    return np.asarray(flat / (np.linalg.norm(flat, axis=-1, keepdims=True) + 1e-9))


class Adaptation:
    def __init__(self, samples: Mapping[str, Floats]) -> None:
        self._outlines = _outlines(np.concatenate(list(samples.values())))
        self._kana = [STILL.index(kana) for kana in samples]
        self._firsts = np.cumsum([0, *map(len, samples.values())])[:-1]

    def apply(self, chances: Floats, points: Floats) -> Floats:
        """`chances` of each of STILL and of none, for a right hand's `points`, made the signer's."""
        likeness = np.maximum.reduceat(self._outlines @ _outlines(points), self._firsts)
        distance = np.sqrt(np.maximum(2 - 2 * likeness, 1e-4))
        adapted = chances.copy()
        adapted[self._kana] += (REACH / distance) ** SHARPNESS * (chances[self._kana] + OPEN_MIND)
        return np.asarray(adapted / adapted.sum())
