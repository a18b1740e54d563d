from dataclasses import replace

import numpy as np
import pytest

from druide.faces.face import FaceBox
from druide.signs.choreography import Performance, hand_shapes, turned
from druide.signs.classifier import SignReader
from druide.signs.kana import CHARACTERS
from druide.signs.speller import Speller
from druide.signs.transcript import join_text
from druide.wire.results import CameraMotion
from tests.signs.hands import SIZE, holding, placed, spell, spelling, text_of, together

SHAPES = hand_shapes()
WORD = "がっこうのぱんや"


def test_the_whole_syllabary():
    words = ["ふぉ" if kana == "ぉ" else f"て{kana}" for kana in CHARACTERS]
    assert [text_of(spell(spelling(word, rate=15))) for word in words] == words


@pytest.mark.parametrize("word", ["もも", "おおきい", "ちぢむ", "すーぷ", "きをつける"])
def test_doubled_and_long_kana(word):
    assert text_of(spell(spelling(word))) == word


@pytest.mark.parametrize("pace", [0.4, 0.7, 1.5, 2.5])
def test_any_signing_speed(pace):
    assert text_of(spell(spelling(WORD, pace=pace))) == WORD


@pytest.mark.parametrize("rate", [10, 24, 60])
def test_any_frame_rate_even_or_not(rate):
    times = np.cumsum(np.random.default_rng(rate).uniform(0.4, 1.6, 16 * rate) / rate)
    assert text_of(spell(spelling(WORD, rate=rate))) == WORD
    assert text_of(spell(spelling(WORD, times=times))) == WORD


def test_a_left_hand_spells_the_same_dakuten_included():
    assert spell(spelling(WORD, left=True)) == spell(spelling(WORD))


@pytest.mark.parametrize("unit", [6, 300])
def test_any_distance(unit):
    assert text_of(spell(spelling(WORD, unit=unit))) == WORD


def test_one_frame_of_wrong_handedness_changes_nothing():
    for wrong in range(36, 100, 6):
        frames = spelling("かがく")
        frames[wrong][1][0].looks_right = False
        assert text_of(spell(frames)) == "かがく"


def test_characters_come_in_time_and_a_marked_one_never_comes_bare_first():
    speller, came = Speller(SignReader({})), []
    for time, hands in spelling(WORD):
        came += [(time, character) for character in speller.update(time, hands, None, SIZE)]
    assert speller.finish() == []
    for (time, character), sign in zip(came, Performance(WORD).signs, strict=True):
        assert character.kana == sign.kana
        assert sign.end < time <= sign.end + 0.6 + 1 / 30  # It comes with the next frame.
        assert (character.start, character.end) == pytest.approx((sign.start, sign.end), abs=0.3)


@pytest.mark.parametrize("kana", "かつはおあ")
@pytest.mark.parametrize("seconds", [3, 20])
def test_a_held_sign_with_jitter_and_a_dropped_frame_is_one_plain_letter(kana, seconds):
    frames = holding(SHAPES[kana], seconds)
    frames[40][1].clear()
    assert text_of(spell(frames)) == kana


def test_a_sign_that_is_never_let_go_still_comes_out():
    speller = Speller(SignReader({}))
    frames = holding(SHAPES["あ"], 4)
    assert (
        text_of(c for time, hands in frames for c in speller.update(time, hands, None, SIZE))
        == "あ"
    )


def test_a_hand_hanging_at_the_side_is_not_ne():
    faces = [FaceBox(np.array([280, 20, 60, 80]), 1.0, track=7)]
    assert text_of(spell(holding(SHAPES["ね"], 2, face=7), faces=faces)) == "ね"
    assert spell(holding(SHAPES["ね"], 10, face=7, at=(250, 400)), faces=faces) == []


def test_a_resting_hand_spells_nothing():
    assert spell(holding(turned(SHAPES["ほ"], (0, 0, -110)), 10)) == []


def test_waving_spells_nothing():
    times = np.arange(0, 4, 1 / 30)
    swings = np.sin(times * 2 * np.pi * 2)
    hands = [turned(SHAPES["て"], (0, 0, 20 * swing)) + np.array([swing, 0, 0]) for swing in swings]
    assert spell([(time, [placed(hand)]) for time, hand in zip(times, hands, strict=True)]) == []


@pytest.mark.parametrize("word", ["ふね", "へや", "はな", "ぷろ", "ぺん", "ぱん"])
def test_rising_into_the_picture_is_no_handakuten(word):
    assert text_of(spell(spelling(word, rate=15))) == word


def test_dropping_the_hand_breaks_the_word():
    spelled = spell(spelling("やま かわ"))
    assert [character.starts_word for character in spelled] == [True, False, True, False]


@pytest.mark.parametrize("first", "んひうと")
@pytest.mark.parametrize("second", "になは")
def test_the_way_between_two_signs_is_no_stroke(first, second):
    word = f"こ{first}{second}"
    assert text_of(spell(spelling(word, rate=15))) == word


@pytest.mark.parametrize("word", ["はし", "たこ", "わに"])
@pytest.mark.parametrize("at", [(50, 240), (450, 240), (250, 400)])
def test_the_way_from_one_word_to_the_next_is_no_stroke(word, at):
    first = holding(SHAPES["て"], 1) + [(1 + frame / 30, []) for frame in range(24)]
    second = [(1.8 + time - 0.7, hands) for time, hands in spelling(word, at=at) if time > 0.7]
    assert join_text(spell(first + second)) == f"て {word}"


@pytest.mark.parametrize(("shift", "zoom"), [((-6, 0), 1), ((0, -6), 1), ((0, 0), 0.985)])
def test_the_cameras_own_motion_is_no_mark(shift, zoom):
    def read(told):
        speller, spelled, moves = Speller(SignReader({})), [], 0
        for time, (hand,) in holding(
            SHAPES["は" if zoom == 1 else "つ"], 1.6, jitter=0, at=(320, 240)
        ):
            moving = 0.6 < time < 1.1
            moves += moving
            middle = np.array([320, 240, 0])
            seen = (hand.landmarks - middle) * zoom**moves + middle + np.array([*shift, 0]) * moves
            camera = CameraMotion(shift=shift, zoom=zoom) if moving and told else None
            spelled += speller.update(time, [replace(hand, landmarks=seen)], camera, SIZE)
        return text_of(spelled + speller.finish())

    assert read(told=False) in ("ば", "ぱ", "っ")
    assert read(told=True) == CHARACTERS[read(told=False)].base


@pytest.mark.parametrize("faces", [(None, None), (7, 8)])
def test_two_signers_get_separate_text(faces):
    one = spelling("さくら", track=1, face=faces[0], at=(130, 240))
    other = spelling("うみべ", track=2, face=faces[1], at=(500, 240))
    spelled = spell(together(one, other))
    assert sorted(join_text(spelled).split()) == ["うみべ", "さくら"]
    assert {(c.hand, c.face) for c in spelled if c.kana in "さくら"} == {(1, faces[0])}


@pytest.mark.parametrize("face", [None, 7])
@pytest.mark.parametrize("shape", "くさて")
def test_an_idle_second_hand_neither_spells_nor_interrupts(face, shape):
    idle = holding(SHAPES[shape], 20, track=2, face=face, at=(480, 330), left=True)
    assert join_text(spell(together(spelling(WORD, face=face), idle))) == WORD


def test_a_new_track_id_in_mid_sign_keeps_the_word():
    frames, sign = spelling("かがみ"), Performance("かがみ").signs[1]
    for time, hands in frames:
        for hand in hands:
            hand.track += time > (sign.start + sign.end) / 2
    assert join_text(spell(frames)) == "かがみ"


@pytest.mark.parametrize("overlap", [False, True])
def test_a_stroke_that_comes_back_as_the_other_hand_keeps_its_character(overlap):
    frames, sign = spelling("くさり"), Performance("くさり").signs[2]
    later = [hands for time, hands in frames if time > (sign.start + sign.end) / 2 and hands]
    old = replace(later[0][0])
    for (hand,) in later:
        hand.track = 2
    later[0][0].looks_right = False
    if overlap:
        later[0].append(old)
    assert join_text(spell(frames)) == "くさり"


def test_a_long_pause_between_frames_costs_no_time_and_loses_nothing():
    later = [(time + 1e9, hands) for time, hands in holding(SHAPES["い"], 1)]
    assert join_text(spell(holding(SHAPES["あ"], 1) + later)) == "あ い"


def test_a_hand_shrunk_to_a_point_spells_nothing():
    assert spell(holding(np.zeros((21, 3)), 2, jitter=0)) == []
