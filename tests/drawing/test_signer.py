"""The drawn signer goes through the real pipeline like any video."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from druide import boxes
from druide.drawing.figure import Look
from druide.drawing.signer import DrawnSigner
from druide.pipeline.analysis import VideoAnalyzer, analyze_picture
from druide.ptz.simulator import demo
from druide.signs.kana import CHARACTERS, STILL
from druide.signs.transcript import join_text
from druide.wire.options import StreamOptions


def spelled(signer, *, mirrored=False, rate=15):
    analyzer, characters = VideoAnalyzer(StreamOptions(mirrored=mirrored)), []
    for time in np.arange(0, signer.performance.duration, 1 / rate):
        characters += analyzer.update(
            signer.picture(time)[:, :: -1 if mirrored else 1], time
        ).spelled
    return join_text(characters + analyzer.finish())


def test_nearly_every_still_kana_is_read_back():
    signer = DrawnSigner(STILL)
    misread = [
        sign.kana
        for sign in signer.performance.signs
        if [
            hand.sign and hand.sign.kana
            for hand in analyze_picture(signer.picture(sign.start)).hands
        ]
        != [sign.kana]
    ]
    assert len(misread) <= 2, misread


@pytest.mark.parametrize(
    ("text", "look", "mirrored"),
    [
        ("あいうえお", Look(), False),
        (demo.TEXT, Look(), False),
        ("かぎ いす", Look(skin=(120, 80, 58)), True),
    ],
)
def test_words_are_read_back(text, look, mirrored):
    assert spelled(DrawnSigner(text, look), mirrored=mirrored) == text


@pytest.mark.parametrize("height", [40, 300])
def test_the_face_is_where_it_was_put(height):
    scene = np.full((480, 640, 3), 150, np.uint8)
    DrawnSigner().draw(scene, 0, (400, 220), height)
    result = analyze_picture(scene)
    (face,) = result.faces
    expected = boxes.around(np.array([400, 220]), np.array([0.77, 1]) * height)
    assert boxes.overlap(np.array(face.box), expected) > 0.7
    assert result.hands == []


@given(
    st.text(list(CHARACTERS), max_size=3),
    st.floats(0, 100),
    st.tuples(st.floats(-500, 500), st.floats(-500, 500)),
    st.floats(1, 2000),
)
def test_drawing_depends_on_the_time_alone(text, time, face, height):
    fresh, used = np.zeros((2, 60, 80, 3), np.uint8)
    DrawnSigner(text).draw(fresh, time, face, height)
    signer = DrawnSigner(text)
    signer.draw(used.copy(), time + 0.3, face, height)
    signer.draw(used, time, face, height)
    assert np.abs(fresh.astype(int) - used).mean() < 0.1
