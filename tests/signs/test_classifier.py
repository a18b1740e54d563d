import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from druide.errors import DruideError
from druide.signs.choreography import hand_shapes, turned
from druide.signs.classifier import SignReader
from druide.signs.kana import STILL
from druide.signs.samples import sample_of, teachable_kana
from druide.signs.skeleton import MIRROR
from druide.wire.results import Hand
from tests.signs.hands import holding, placed, spell, text_of

SHAPES = hand_shapes()


def read(landmarks, samples=None, **place):
    sign = SignReader(samples or {}).read(placed(landmarks, **place))
    return sign and sign.kana


def with_fingers(kana, donor, *fingers):
    hand = SHAPES[kana].copy()
    for finger in fingers:
        joints = slice(4 * finger + 1, 4 * finger + 5)
        hand[joints] = SHAPES[donor][joints] + hand[joints][0] - SHAPES[donor][joints][0]
    return hand


@pytest.mark.parametrize("left", [False, True])
def test_every_still_kana_is_read_from_either_hand(left):
    assert "".join(read(SHAPES[kana], left=left) for kana in STILL) == STILL


@given(st.sampled_from(STILL), st.floats(3, 500), st.floats(0, 4000))
def test_size_and_place_do_not_matter(kana, unit, x):
    assert read(SHAPES[kana], unit=unit, at=(x, 100)) == kana


def test_orientation_tells_kana_apart():
    assert read(turned(SHAPES["に"], (0, 0, 90))) == "な"


def test_a_shape_that_is_no_kana_is_refused():
    assert read(with_fingers("て", "さ", 0, 3)) is None


def test_samples_teach_a_signers_own_way_and_leave_other_kana_alone():
    own = turned(SHAPES["い"], (0, 0, 100))
    samples = {"い": np.array([turned(own, (0, 0, degrees)) for degrees in (-6, 3, 7)])}
    assert read(own) != "い"
    assert read(own, samples) == read(own, samples, left=True) == "い"
    assert "".join(read(SHAPES[kana], samples) for kana in STILL) == STILL


def test_samples_help_spelling_too():
    own = with_fingers("け", "て", 0)
    assert text_of(spell(holding(own, 1))) == "て"
    assert text_of(spell(holding(own, 1), samples={"け": own[None]})) == "け"


def test_samples_teach_the_speller_a_shape_that_was_no_kana():
    own = with_fingers("て", "さ", 0, 3)
    assert text_of(spell(holding(own, 1))) == ""
    assert text_of(spell(holding(own, 1), samples={"き": own[None]})) == "き"


def wire_hand(landmarks, side, top):
    return Hand(
        track=None,
        face=None,
        side=side,
        box=(0, top, 50, 50),
        score=1,
        landmarks=(landmarks * 30 + 200).tolist(),
        sign=None,
    )


def test_a_sample_is_the_raised_hand_made_a_right_hand():
    hands = [wire_hand(SHAPES["ね"], "right", 400), wire_hand(SHAPES["か"] * MIRROR, "left", 100)]
    assert sample_of(hands) == pytest.approx(SHAPES["か"], abs=0.02)
    with pytest.raises(DruideError, match="No hand"):
        sample_of([])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("が", "Teach か"),
        ("の", "movement"),
        ("あい", "one kana"),
        ("", "one kana"),
        ("a", "no finger"),
    ],
)
def test_only_still_kana_can_be_taught(text, message):
    assert teachable_kana(" カ ") == "か"
    with pytest.raises(DruideError, match=message):
        teachable_kana(text)
