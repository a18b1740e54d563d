import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from druide.hands.phase_filters import FilterBank, phase_only
from druide.hands.postures import read_posture
from druide.hands.silhouettes import pattern_of, without_forearm
from druide.signs.holds import HoldSpeller
from druide.skin.blobs import find_blobs
from druide.wire.results import Sign

FINGERS = {"う": [1, 2], "ひ": [1], "て": [0, 1, 2, 3, 4], "さ": [], "れ": [0, 1], "い": [4]}


def hand(fingers, arm=0, scale=1.0, degrees=0.0):
    """A palm with some fingers spread, on a forearm of this length."""
    mask = cv2.circle(np.zeros((400, 400), np.uint8), (200, 150), 22, 255, -1)
    for finger in fingers:
        angle = np.radians([-80, -28, -4, 20, 48][finger])
        tip = np.array([200 + 62 * np.sin(angle), 150 - 62 * np.cos(angle)])
        cv2.line(mask, (200, 150), tip.astype(int).tolist(), 255, 9)
    if arm:
        corners = [(187, 165), (213, 165), (224, 165 + arm), (176, 165 + arm)]
        cv2.fillConvexPoly(mask, np.array(corners), 255)
    matrix = cv2.getRotationMatrix2D((200, 150), degrees, scale)
    mask = cv2.warpAffine(mask, matrix, (400, 400), flags=cv2.INTER_NEAREST)
    return find_blobs(mask)[0], mask


BANK = FilterBank.of(list(FINGERS), [pattern_of(*hand(one)) for one in FINGERS.values()])


@given(st.sets(st.integers(0, 4)), st.integers(-9, 9), st.integers(-9, 9))
def test_the_phase_only_peak_is_far_sharper_than_the_matched_filters(fingers, right, down):
    pattern = pattern_of(*hand(fingers))
    reference, seen = np.fft.fft2(pattern), np.fft.fft2(np.roll(pattern, (down, right), (0, 1)))

    def half_peak_area(transfer):
        intensity = np.abs(np.fft.ifft2(seen * transfer.conj())) ** 2
        assert np.unravel_index(intensity.argmax(), (64, 64)) == (down % 64, right % 64)
        return np.count_nonzero(intensity > intensity.max() / 2)

    assert 20 * half_peak_area(phase_only(reference)) < half_peak_area(reference)


@given(st.sampled_from(list(FINGERS)), st.floats(0.7, 1.6), st.floats(-8, 8))
def test_a_posture_is_read_at_any_size_and_a_small_tilt(kana, scale, degrees):
    match = BANK.match(pattern_of(*hand(FINGERS[kana], scale=scale, degrees=degrees)))
    assert match.kana == kana or {match.kana, kana} == {"ひ", "い"}  # They differ only by a turn.
    assert 0.85 < match.peak <= 1.001


def test_a_left_hand_is_told_from_a_right_one():
    pattern = pattern_of(*hand(FINGERS["れ"]))
    assert BANK.match(pattern)[::2] == ("れ", True)
    assert BANK.match(pattern[:, ::-1].copy())[::2] == ("れ", False)


@pytest.mark.parametrize("kana", ["う", "て", "れ"])
def test_a_bare_forearm_is_cut_off_at_the_wrist(kana):
    blob, grey = hand(FINGERS[kana], arm=140)
    posture = read_posture(blob, grey, BANK)
    assert posture.match.kana == kana
    assert posture.match.peak > BANK.match(pattern_of(blob, grey)).peak + 0.1
    assert posture.hand.y + posture.hand.box[3] == pytest.approx(174, abs=10)


def test_a_hand_without_a_forearm_is_left_whole():
    assert without_forearm(hand(FINGERS["て"])[0]) == []


def spell(readings):
    """Ten readings a second. A dot is no posture, and | moves the hand."""
    speller, box, spelled = HoldSpeller(1), np.array([0.0, 0, 50, 50]), []
    for step, kana in enumerate(readings):
        box = box + np.array([20, 0, 0, 0]) * (kana == "|")
        sign = None if kana in ".|" else Sign(kana=kana, romaji="", score=0.9)
        spelled += speller.update(step / 10, sign, box, None)
    return "".join(" " * one.starts_word + one.kana for one in spelled)


@pytest.mark.parametrize(
    ("readings", "text"),
    [
        ("あ" * 40, " あ"),
        ("あああああ|かき|いいいいい", " あい"),
        ("あああああ..あああああ", " あ"),
        ("あああああ.........あああああ", " ああ"),
        ("あああああささささあああ", " あ"),
        ("あああああ" + "." * 20 + "いいいいい", " あ い"),
        ("ああ|ああ|ああ|ああ", ""),
    ],
)
def test_only_held_postures_are_spelled_and_each_once(readings, text):
    assert spell(readings) == text
