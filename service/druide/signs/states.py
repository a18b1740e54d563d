"""What the sequence network tells apart at each tick of its clock.

A character passes through one or two states: its base sign is made, and then, if it has a mark or
a stroke, the hand moves. Characters are separated by the gap state.
"""

import numpy as np

from druide.signs.kana import BASES, CHARACTERS, MOVING

TICKS_PER_SECOND = 15
LOOK_AHEAD = 4
"""The network reports on the tick this many before the one that it was just given."""
HISTORY = 8
"""The network measures motion against this many earlier ticks."""
MEMORY_TICKS, MEMORY_WIDTH = 48, 96
"""What the network carries from tick to tick: the recent inputs of each of its layers."""

MOVED = [
    kana for kana, sign in CHARACTERS.items() if (sign.mark or kana in MOVING) and kana != "ぉ"
]
KANA_OF_STATE = [*BASES, *MOVED]
GAP = len(KANA_OF_STATE)
BASE_OF_STATE = np.array([BASES.index(CHARACTERS[kana].base) for kana in KANA_OF_STATE])


def states_of(kana: str) -> list[int]:
    kana = kana.replace("ぉ", "を")
    made = BASES.index(CHARACTERS[kana].base)
    return [made, len(BASES) + MOVED.index(kana)] if kana in MOVED else [made]
