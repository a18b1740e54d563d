"""How the network's probabilities count for each state: the priors of the search."""

import numpy as np

from druide.arrays import Floats
from druide.signs.kana import BASES, CHARACTERS, MOVING
from druide.signs.states import BASE_OF_STATE, GAP, MOVED, states_of

FLOOR = 0.004
"""No single tick can rule a state out."""
GAP_WEIGHT = 0.5
"""The gap is far the commonest state, which the network's probabilities count in its favour."""
# The landmark model uncrosses ら, loses a finger of か, つ and そ, and guesses a thumb for い.
# It seldom errs the other way. And many a passing movement looks like ー.
WEIGHTS = {"ら": 1.5, "か": 2.0, "つ": 2.0, "そ": 1.4, "い": 2.0, "ー": 0.7}

# The pauses before and after a stroke look like other signs, and a marked kana like its base.
STARTS_LIKE = {"の": "ひそんー", "ん": "ひそのー", "ー": "ひそのん", "り": "うらか", "も": ""}
ENDS_LIKE = {"の": "そ", "ん": "ひそ", "ー": "そ", "り": "にな", "も": "", "ぱ": "はぬろお"}
START_SHARE = 0.45
END_SHARE = 0.4
# Some signers push each sign down, and a fist or a pointing hand then moves as ー does.
PUSHED, PUSHED_SHARE = "さそ", 0.3
# A stroke that the network expects may never come.
UNSTARTED_SHARE = 0.3


def _sharing() -> Floats:
    shares = np.eye(GAP + 1, dtype=np.float32)
    for stroke in MOVING:
        for kana in STARTS_LIKE[stroke]:
            shares[BASES.index(stroke), BASES.index(kana)] = UNSTARTED_SHARE
    for stroke in MOVING:
        shares[[BASES.index(kana) for kana in STARTS_LIKE[stroke]], BASES.index(stroke)] = (
            START_SHARE
        )
    for kana in MOVED:
        alike = ENDS_LIKE.get(kana, CHARACTERS[kana].base)
        shares[[BASES.index(base) for base in alike], states_of(kana)[-1]] = END_SHARE
    shares[states_of("ー")[-1], [BASES.index(kana) for kana in PUSHED]] = PUSHED_SHARE
    shares[:, :GAP] *= [WEIGHTS.get(BASES[base], 1) for base in BASE_OF_STATE]
    shares[GAP, GAP] = GAP_WEIGHT
    return shares


_SHARING = _sharing()


def evidence(probabilities: Floats) -> Floats:
    """The logarithm of how well each state explains a tick."""
    return np.asarray(np.log(probabilities @ _SHARING + FLOOR))
