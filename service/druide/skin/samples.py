"""Labelled colours, as calibration and the study take them from photos, and changes of light."""

from dataclasses import dataclass

import cv2
import numpy as np

from druide.arrays import Image

Gains = tuple[float, float, float]

COLOUR_CASTS: list[Gains] = [(0.88, 1.0, 1.15), (1.1, 0.95, 0.75), (0.9, 1.1, 0.9)]
EXPOSURES: list[Gains] = [(1.4, 1.4, 1.4), (0.45, 0.45, 0.45)]
CASTS = COLOUR_CASTS + EXPOSURES
"""Poor light, as gains on R, G and B: blue, orange, green, too bright, too dark."""


@dataclass(frozen=True)
class Sample:
    """Colours from one photo, each (n, 3) uint8."""

    skin: Image
    other: Image
    group: str = ""
    camera: str = ""


def relight(colours: Image, gains: Gains) -> Image:
    """A picture, or a list of colours, under another light. Channels clip as a camera's do."""
    return cv2.transform(colours.reshape(-1, 1, 3), np.diag(gains)).reshape(colours.shape)


def pick(colours: Image, most: int, rng: np.random.Generator) -> Image:
    """Up to `most` of the colours, in random order."""
    return colours[rng.choice(len(colours), min(most, len(colours)), replace=False)]
