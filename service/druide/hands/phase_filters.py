"""Hand postures by phase-only correlation (Terrillon 5.2.1, Eq. 5).

Two hands that make one kana agree only in their coarse shape, and patterns are centred. So the
filters pass only low frequencies, and the peak is sought only near the origin.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import cv2
import numpy as np

from druide.arrays import Floats
from druide.hands.silhouettes import SIDE, drawn_pattern
from druide.networks import model_path

BAND = 8
"""Cycles across the pattern."""
SHIFTS = (-2, 0, 2)
TURNS = (0, -12, 12)
"""Degrees. The filter is not invariant to rotation, so the pattern is tried at each."""
SHORTLIST = 24

# Half of the spectrum says all about a real pattern, and its mean says nothing.
_V, _U = np.array(
    [
        (v, u)
        for v in range(-BAND, BAND + 1)
        for u in range(BAND + 1)
        if u * u + v * v <= BAND**2 and (u > 0 or v > 0)
    ]
).T
_SHIFTED = np.array(
    [np.exp(2j * np.pi * (_U * x + _V * y) / SIDE) for x in SHIFTS for y in SHIFTS], np.complex64
)
_TURNED = [cv2.getRotationMatrix2D(((SIDE - 1) / 2,) * 2, degrees, 1) for degrees in TURNS]


def spectrum(pattern: Floats) -> Floats:
    """The Fourier transform within the band, as complex64."""
    whole = cv2.dft(pattern, flags=cv2.DFT_COMPLEX_OUTPUT)
    band: Floats = whole.view(np.complex64)[_V, _U, 0]
    return band


def phase_only(transform: Floats) -> Floats:
    """F / |F|. Its conjugate is the filter of Eq. 5."""
    phasors: Floats = np.exp(1j * np.angle(transform))
    return phasors


def _correlate(spectra: Floats, phasors: Floats) -> Floats:
    """At the origin, as a share of what the pattern's own filter would give."""
    # One product a spectrum: for so few, BLAS would spend longer on packing the bank.
    sums: Floats = (phasors.view(np.float32) @ spectra.view(np.float32)[..., None])[..., 0]
    sums /= np.abs(spectra).sum(axis=1, keepdims=True) + 1e-9
    return sums


class Match(NamedTuple):
    kana: str
    peak: float
    looks_right: bool


@dataclass(frozen=True)
class FilterBank:
    kana: Floats
    """(n,) strings; a kana may have many filters."""
    phasors: Floats
    """(n, frequencies), of right hands."""
    threshold: float
    """A blob whose best peak is lower is background."""

    @classmethod
    def of(cls, kana: Sequence[str], patterns: Sequence[Floats], threshold: float = 0) -> Self:
        return cls(np.array(kana), phase_only(np.array(list(map(spectrum, patterns)))), threshold)

    def only(self, chosen: Floats) -> "FilterBank":
        return FilterBank(self.kana[chosen], self.phasors[chosen], self.threshold)

    def with_signer(self, samples: Mapping[str, Floats], weight: float = 1.0) -> "FilterBank":
        """Adds filters drawn from each sample's landmarks, with a bare wrist and without."""
        drawn = [
            (kana, drawn_pattern(hand, bare_wrist))
            for kana, hands in samples.items()
            for hand in hands
            for bare_wrist in (False, True)
        ]
        if not drawn:
            return self
        own = self.of([kana for kana, _ in drawn], [pattern for _, pattern in drawn])
        phasors = np.vstack([self.phasors, weight * own.phasors])
        return FilterBank(np.concatenate([self.kana, own.kana]), phasors, self.threshold)

    def match(self, pattern: Floats, *, hopeless: float = -1) -> Match:
        """The highest peak, for the pattern as a right hand and as a left one.

        Only the filters that fit best as the pattern lies are tried at every shift and turn, and
        none if the best of them is under `hopeless`.
        """
        sides = pattern, cv2.flip(pattern, 1)
        rough = _correlate(np.array([spectrum(side) for side in sides]), self.phasors)
        side, best = divmod(int(rough.argmax()), len(self.kana))
        match = Match(str(self.kana[best]), float(rough.max()), side == 0)
        for side, peaks in enumerate(rough):
            if peaks.max() >= max(hopeless, rough.max() - 0.06):
                shortlist = np.argpartition(-peaks, min(SHORTLIST, len(peaks) - 1))[:SHORTLIST]
                peaks = _correlate(_views(sides[side]), self.phasors[shortlist]).max(axis=0)
                if peaks.max() > match.peak:
                    kana = str(self.kana[shortlist[peaks.argmax()]])
                    match = Match(kana, float(peaks.max()), side == 0)
        return match


def _views(pattern: Floats) -> Floats:
    turned = np.array([spectrum(cv2.warpAffine(pattern, turn, (SIDE, SIDE))) for turn in _TURNED])
    views: Floats = (turned[:, None] * _SHIFTED).reshape(-1, len(_U))
    return views


@cache
def default_bank() -> FilterBank:
    with np.load(model_path("classic_postures.npz")) as arrays:
        phasors = np.exp(arrays["phases"] * np.complex64(2j * np.pi / 256))
        return FilterBank(arrays["kana"], phasors, float(arrays["threshold"]))
