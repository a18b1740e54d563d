"""Fourier-Mellin moments of a blob, invariant to its place, size and turn (Terrillon 5.1.3)."""

from functools import cache
from math import factorial

import numpy as np

from druide.arrays import Floats, Image

ORDERS = 5
"""Radial orders 0 to 4."""
HARMONICS = 6
"""Angular orders 0 to 5."""
DISC = 2.0
"""The radius of the orthogonal moments' disc, in RMS radii. It holds any compact blob."""


def _polar(mask: Image) -> tuple[Floats, Floats, float]:
    """Each pixel's radius and e^(−ivθ) about the centroid, and a pixel's area; in RMS radii."""
    y, x = np.nonzero(mask)
    places = (x - x.mean() + 1j * (y - y.mean())).astype(np.complex64)
    radii = np.abs(places)
    # A pixel's own spread keeps the unit above zero.
    unit = float(np.sqrt(np.mean(radii**2) + 1 / 6))
    turns = np.vander(places.conj() / np.maximum(radii, 1e-6), HARMONICS, increasing=True)
    return radii / unit, turns, unit**-2


def li_moments(mask: Image) -> Floats:
    """(ORDERS, HARMONICS): |Σ r^u e^(−ivθ)|. A turn changes only the phase, which is dropped."""
    radii, turns, pixel = _polar(mask)
    moments: Floats = np.abs(np.vander(radii, ORDERS, increasing=True).T @ turns) * pixel
    return moments


@cache
def radial_polynomials() -> Floats:
    """Sheng and Shen's Q_n, a row of coefficients each, with ∫ Q_n Q_k r dr = δ / 2(n + 1)."""
    coefficients = np.zeros((ORDERS, ORDERS))
    for n, s in zip(*np.tril_indices(ORDERS), strict=True):
        below = factorial(n - s) * factorial(s) * factorial(s + 1)
        coefficients[n, s] = (-1) ** (n + s) * factorial(n + s + 1) / below
    return coefficients


def orthogonal_moments(mask: Image) -> Floats:
    """(ORDERS, HARMONICS): as Li's, with r^u replaced by polynomials orthogonal on a disc."""
    radii, turns, pixel = _polar(mask)
    inside = radii <= DISC
    powers = np.vander(radii[inside] / DISC, ORDERS, increasing=True)
    sums = radial_polynomials() @ (powers.T @ turns[inside])
    moments: Floats = np.abs(sums) * np.arange(1, ORDERS + 1)[:, None] * pixel / (np.pi * DISC**2)
    return moments
