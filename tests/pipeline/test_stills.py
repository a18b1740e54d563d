import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from druide import boxes
from druide.errors import DruideError
from druide.media.pictures import decode_picture, read_picture
from druide.pipeline.analysis import analyze_picture
from druide.wire.options import PictureOptions
from tests.drawn import holding
from tests.footage import cutouts, frames_of, grey


@pytest.fixture(scope="module")
def signer():
    return decode_picture(holding("て")).image


@pytest.fixture(scope="module")
def right_hand(data):
    """A real right hand, holding あ."""
    return frames_of(data / "jsl/meyu/words/001.mp4")[30][0]


def test_a_face_and_its_hand(signer):
    result = analyze_picture(signer)
    ((face,), (hand,)) = result.faces, result.hands
    assert (face.track, hand.track, hand.face, hand.side) == (None, None, 0, "right")
    assert face.keypoints.right_eye[0] < face.keypoints.nose[0] < face.keypoints.left_eye[0]


def test_a_fist_is_no_face():
    assert len(analyze_picture(decode_picture(holding("さ", (640, 480))).image).faces) == 1


def test_each_hand_goes_to_its_own_face(signer):
    result = analyze_picture(np.hstack([signer, signer]))
    assert len(result.hands) == len(result.faces) == 2
    for hand in result.hands:
        assert (hand.box[0] < signer.shape[1]) == (result.faces[hand.face].box[0] < signer.shape[1])


@pytest.mark.parametrize(
    ("flipped", "mirrored", "side"),
    [(False, False, "right"), (True, True, "right"), (True, False, "left")],
)
def test_side_is_the_persons_own(right_hand, flipped, mirrored, side):
    picture = right_hand[:, ::-1] if flipped else right_hand
    (hand,) = analyze_picture(picture, PictureOptions(mirrored=mirrored)).hands
    assert (hand.side, hand.sign.kana) == (side, "あ")


@pytest.mark.parametrize(("right", "below"), [(213, 0), (0, 160), (0, 658)])
def test_the_aspect_ratio_changes_nothing(right_hand, right, below):
    (plain,) = analyze_picture(right_hand).hands
    (padded,) = analyze_picture(np.pad(right_hand, [(0, below), (0, right), (0, 0)])).hands
    assert padded.sign.kana == plain.sign.kana
    assert np.abs(np.subtract(padded.landmarks, plain.landmarks))[:, :2].mean() < 8


def test_a_turned_and_reduced_picture_is_reported_upright_at_full_size(signer):
    (plain,) = analyze_picture(signer).faces
    result = analyze_picture(np.rot90(signer), PictureOptions(rotate=90), full_size=(1080, 1440))
    assert (result.width, result.height) == (1440, 1080)
    np.testing.assert_allclose(result.faces[0].box, np.multiply(plain.box, 3), atol=1.5)


def test_colour_is_no_veto(right_hand, data):
    assert len(analyze_picture(grey(right_hand)[..., 0]).hands) == 1
    portraits = sorted((data / "vision/skin/sfa/images").iterdir())[::20]
    assert all(len(analyze_picture(read_picture(path).image).faces) == 1 for path in portraits)


def test_a_face_that_fills_the_picture(data):
    portraits = sorted((data / "vision/identities/orl").rglob("*.p*"))[::40]
    assert [len(analyze_picture(read_picture(path).image).faces) for path in portraits] == [1] * 10


def test_small_faces_in_a_large_photo(data):
    photo, truth = np.full((1080, 1920, 3), 120, np.uint8), []
    for index, person in enumerate(cutouts(data, 12, np.random.default_rng(1))):
        photo, box = person.paste(photo, (130 + 150 * index, 500), 60 if index < 3 else 34)
        truth.append(box)
    found = np.array([face.box for face in analyze_picture(photo).faces])
    assert sum(boxes.overlap(box, found).max() > 0.4 for box in truth) >= 9


@settings(max_examples=12)
@given(st.integers(0, 230), st.integers(0, 120), st.integers(1, 480), st.integers(1, 360))
def test_boxes_lie_inside_any_picture(signer, left, top, width, height):
    result = analyze_picture(signer[top : top + height, left : left + width])
    for x, y, w, h in [item.box for item in result.faces + result.hands]:
        assert 0 <= x <= x + w <= result.width
        assert 0 <= y <= y + h <= result.height


@pytest.mark.parametrize(
    "array",
    [np.zeros((8, 8, 3)), np.zeros((8, 8, 4), np.uint8), np.zeros((0, 8, 3), np.uint8)],
)
def test_an_array_that_is_no_picture_is_refused(array):
    with pytest.raises(DruideError, match="uint8"):
        analyze_picture(array)
