import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from druide.signs.clock import Clock
from druide.signs.decoder import Decoder
from druide.signs.kana import CHARACTERS
from druide.signs.states import GAP, states_of
from models.signs.alignment import align, spans

CERTAIN = np.eye(GAP + 1, dtype=np.float32)


def decode(chances):
    decoder = Decoder()
    return [found for row in [*chances, *CERTAIN[[GAP] * 12]] if (found := decoder.step(row))]


def states_for(text, held=5, gap=4):
    return [state for kana in text for state in [*np.repeat(states_of(kana), held), *[GAP] * gap]]


@given(st.text([kana for kana in CHARACTERS if kana != "ぉ"], max_size=8), st.integers(4, 14))
def test_clear_evidence_is_read_and_aligned_exactly(text, held):
    states = np.array([GAP, *states_for(text, held)])
    found = decode(CERTAIN[states])
    assert "".join(one.kana for one in found) == text
    assert [slice(one.start, one.end) for one in found] == spans(states)
    assert not text or align(CERTAIN[states], text).tolist() == states.tolist()


@given(st.integers(0, 2**32 - 1))
def test_on_any_evidence_characters_never_overlap(seed):
    rng = np.random.default_rng(seed)
    chances = rng.dirichlet([0.01] * (GAP + 1), 30).repeat(rng.geometric(0.1, 30), axis=0)
    found = decode(chances)
    edges = [edge for one in found for edge in (one.start, one.end)]
    assert edges == sorted(edges)
    assert all(0 <= one.score <= 1 for one in found)


def test_one_doubtful_tick_neither_adds_nor_splits_a_character():
    states = states_for("か", held=12)
    chances = CERTAIN[states]
    chances[6] += 0.9 * (CERTAIN[GAP] - chances[6])
    chances[-2] = CERTAIN[states_of("さ")[0]]
    assert [found.kana for found in decode(chances)] == ["か"]


def test_the_pause_before_a_stroke_is_no_letter():
    states = states_of("ひ") * 10 + states_of("ん")[1:] * 6
    assert [found.kana for found in decode(CERTAIN[states])] == ["ん"]


@pytest.mark.parametrize(("chance", "expected"), [(0.5, "お"), (0.9, "を")])
def test_a_doubtful_sway_does_not_make_a_particle_of_a_vowel(chance, expected):
    held, pulled = CERTAIN[states_of("を")]
    chances = [held] * 8 + [chance * pulled + (1 - chance) * held] * 4
    assert [found.kana for found in decode(chances)] == [expected]


def doubtful(kana, chance, ticks):
    return [chance * CERTAIN[states_of(kana)[0]] + (1 - chance) * CERTAIN[GAP]] * ticks


def test_a_doubtful_first_character_is_borne_out_by_a_second():
    first = [*doubtful("た", 0.7, 6), *CERTAIN[[GAP] * 4]]
    assert decode(first) == []
    assert [found.kana for found in decode([*first, *CERTAIN[states_for("ち")]])] == ["た", "ち"]


@pytest.mark.parametrize(("dropped", "expected"), [(False, "しょ"), (True, "しよ")])
def test_a_glide_leans_small_only_within_a_word(dropped, expected):
    decoder, (full, small) = Decoder(), states_of("ょ")
    found = [decoder.step(row) for row in CERTAIN[states_for("し", gap=8)]]
    if dropped:
        decoder.end_word()
    either = [0.7 * CERTAIN[full] + 0.3 * CERTAIN[small]] * 6
    found += [decoder.step(row) for row in [*CERTAIN[[full] * 4], *either, *CERTAIN[[GAP] * 12]]]
    assert "".join(one.kana for one in found if one) == expected


def test_the_clock_bridges_a_short_loss_but_not_a_long_one():
    clock = Clock(10.0)
    assert list(clock.seen(10.0, np.array(0.0))) == [0]
    assert list(clock.missing(10.1)) == []
    assert list(clock.seen(10.2, np.array(3.0))) == pytest.approx([1, 2, 3])
    assert list(clock.missing(10.5)) == [None] * 4
    assert list(clock.seen(10.6, np.array(9.0))) == [None, 9]
