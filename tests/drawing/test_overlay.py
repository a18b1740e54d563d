import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from druide.drawing.overlay import draw_result
from druide.drawing.text import label
from druide.signs.kana import CHARACTERS
from druide.wire.results import Face, FrameResult, Person


def result_with(box, name="山田"):
    face = Face(track=1, box=box, score=1, seen=True, person=Person(name=name, score=1))
    return FrameResult(width=1280, height=960, faces=[face], hands=[])


def test_every_kana_has_a_glyph_of_its_own():
    glyphs = [*CHARACTERS, "山", "田", "\U0001f600"]
    assert len({label(glyph, 24).tobytes() for glyph in glyphs}) == len(glyphs)


def test_boxes_are_scaled_to_a_reduced_picture_and_the_input_is_left_alone():
    image = np.zeros((480, 640, 3), np.uint8)
    drawn = draw_result(image, result_with((400, 400, 200, 200)))
    rows, columns = np.nonzero(drawn.any(axis=2))
    assert np.allclose([columns.min(), columns.max(), rows.max()], [200, 300, 300], atol=2)
    assert not image.any()


@given(st.integers(1, 200), st.integers(1, 200), st.text(max_size=80), st.floats(0, 1280))
def test_any_text_fits_any_picture(width, height, text, x):
    image = np.zeros((height, width, 3), np.uint8)
    drawn = draw_result(image, result_with((x, 0, 1280 - x, 960), text), caption=text)
    assert drawn.shape == image.shape
    assert drawn.any()
