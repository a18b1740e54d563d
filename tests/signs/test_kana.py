import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from druide.errors import DruideError
from druide.signs.choreography import Performance, hand_shapes
from druide.signs.kana import BASES, CHARACTERS, STILL, in_context, split_words
from druide.signs.skeleton import hand_unit, palm_centre


def test_the_table_is_the_whole_syllabary():
    assert len(STILL) == 41
    assert set(CHARACTERS) == {chr(code) for code in range(0x3041, 0x3095)} - set("ゎゐゑ") | {"ー"}
    assert {sign.base for sign in CHARACTERS.values()} == set(BASES) == set(hand_shapes())


@pytest.mark.parametrize(
    ("kana", "romaji", "base", "mark"),
    [
        ("が", "ga", "か", "dakuten"),
        ("ぽ", "po", "ほ", "handakuten"),
        ("っ", "xtsu", "つ", "small"),
        ("を", "wo", "お", "small"),
        ("ん", "n", "ん", None),
    ],
)
def test_a_character_is_a_base_and_a_mark(kana, romaji, base, mark):
    sign = CHARACTERS[kana]
    assert (sign.romaji, sign.base, sign.mark) == (romaji, base, mark)


def test_wo_is_small_o_only_in_loanwords():
    assert [in_context("を", before) for before in ("ふ", "き", None)] == ["ぉ", "を", "を"]


def test_text_may_be_katakana_half_width_or_decomposed():
    assert split_words(" パン\u3000ｶﾞｰ か\u3099\n") == ["ぱん", "がー", "が"]
    with pytest.raises(DruideError, match="'山' has no fingerspelled sign"):
        split_words("ふじ山")


@pytest.mark.parametrize(
    ("kana", "direction", "scale"), [("が", (-1, 0), 1), ("ぱ", (0, -1), 1), ("ゃ", (0, 0), 0.74)]
)
def test_marks_move_outward_up_or_back(kana, direction, scale):
    performance = Performance(kana)
    first, last = performance.hands(np.array(performance.signs[0][1:]))
    assert np.sign(palm_centre(last - first)[:2].round(3)).tolist() == list(direction)
    assert hand_unit(last) / hand_unit(first) == pytest.approx(scale, abs=0.01)


@given(st.text([*CHARACTERS, " "], max_size=6))
def test_a_performance_is_continuous_and_keeps_the_hand_whole(text):
    performance = Performance(text)
    hands = performance.hands(np.arange(0, performance.duration, 0.02))
    assert [sign.kana for sign in performance.signs] == list(text.replace(" ", ""))
    assert 0.75 < hand_unit(hands).min() <= hand_unit(hands).max() < 1.15
    raised = palm_centre(hands)[1:, 1] < 7
    assert np.abs(np.diff(hands, axis=0))[raised].max(initial=0) < 1.2
