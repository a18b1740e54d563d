"""What is kept when a signer shows how they make a kana."""

from collections.abc import Sequence

import numpy as np

from druide.arrays import Floats
from druide.errors import DruideError
from druide.signs.kana import CHARACTERS, STILL, split_words
from druide.signs.skeleton import MIRROR, normalised
from druide.wire.results import Hand


def teachable_kana(text: str) -> str:
    """The still kana that `text` names, in hiragana."""
    kana = "".join(split_words(text))
    if len(kana) != 1:
        raise DruideError(f"Name one kana, such as あ, not {text!r}.")
    base = CHARACTERS[kana].base
    if base not in STILL:
        raise DruideError(f"{kana} is a movement, which one picture cannot teach.")
    if base != kana:
        raise DruideError(f"{kana} is {base} with a movement. Teach {base}: it serves for both.")
    return kana


def sample_of(hands: Sequence[Hand]) -> Floats:
    """The raised hand of a picture as (21, 3) landmarks: a right hand, with no size or place.

    The hands must have been read with `mirrored` off, so that `side` is how each one looks.
    """
    seen = [hand for hand in hands if hand.landmarks]
    if not seen:
        raise DruideError("No hand was found. Show the whole hand, in good light.")
    raised = min(seen, key=lambda hand: hand.box[1] + hand.box[3] / 2)
    landmarks = np.array(raised.landmarks, np.float32)
    return normalised(landmarks if raised.side == "right" else landmarks * MIRROR)
