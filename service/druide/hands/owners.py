"""Which face a hand belongs to."""

import math
from collections import Counter

import numpy as np

from druide import boxes
from druide.arrays import Floats

REACH = 4.5  # face heights from the chest
LOYALTY = 1.0  # face heights by which another person must be nearer, to take a hand over


def find_owners(
    hands: list[Floats], faces: dict[int, Floats], before: list[int | None]
) -> list[int | None]:
    """For each hand's box, the key of its face. `before` is the previous frame's answer."""
    claims = sorted(
        (cost - LOYALTY * (key == before[index]), index, key)
        for index, hand in enumerate(hands)
        for key, face in faces.items()
        if (cost := _strain(hand, face)) < REACH
    )
    owners: list[int | None] = [None] * len(hands)
    owned: Counter[int] = Counter()
    for _, index, key in claims:
        if owners[index] is None and owned[key] < 2:
            owners[index] = key
            owned[key] += 1
    return owners


def _strain(hand: Floats, face: Floats) -> float:
    """Distance from the chest in face heights, plus a charge for a hand of the wrong size."""
    height = max(face[3], 1.0)
    across, down = (boxes.centre(hand) - boxes.centre(face)) / height - np.array([0, 1.0])
    misfit = abs(math.log(max(hand[2:].max(), 1.0) / height))
    return math.hypot(across, 0.7 * down) + 3 * max(0.0, misfit - 0.5)
