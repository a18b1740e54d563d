import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from druide.drawing.figure import Look, head
from druide.evaluation.stereo import region_errors, stereo_figures
from druide.media.pictures import encode_jpeg
from druide.pipeline.analysis import VideoAnalyzer, analyze_picture
from druide.tracking.stereo import disparity
from druide.wire.options import StreamOptions

WIDTH, HEIGHT, BASELINE = 480, 240, 0.12
FOCAL_PIXELS = WIDTH / 2
STEREO = StreamOptions(stereo=f"{BASELINE},90", spelling=False)
NOISE = np.random.default_rng(0).integers(60, 200, (HEIGHT, WIDTH, 3), np.uint8)
WALL = cv2.GaussianBlur(NOISE, (0, 0), 1.2)


def pair(*heads):
    """Twins, given as (x, metres) from the furthest on. They are drawn equally large."""
    views = WALL.copy(), WALL.copy()
    for x, metres in heads:
        for view, shift in zip(views, (0, FOCAL_PIXELS * BASELINE / metres), strict=True):
            head(Look()).lay(view, np.array([x - shift, 130]), 70)
    return np.hstack(views)


@pytest.mark.parametrize("metres", [0.6, 1.5, 4])
def test_a_face_gets_its_distance(metres):
    result = analyze_picture(pair((240, metres)), STEREO)
    (face,) = result.faces
    assert (result.width, result.height) == (WIDTH, HEIGHT)
    assert face.distance == pytest.approx(metres, rel=0.05)


def test_distance_holds_through_the_api_and_at_reduced_size(server):
    large = encode_jpeg(cv2.resize(pair((240, 1.5)), None, fx=4, fy=4))
    result = server.http.post(f"/v1/analyze?stereo={BASELINE},90", content=large).json()
    assert result["width"] == 4 * WIDTH
    assert result["faces"][0]["distance"] == pytest.approx(1.5, rel=0.05)


def test_no_match_gives_no_distance():
    left, right = np.hsplit(pair((240, 1.5)), 2)
    for views in ([left, WALL], [left, left], [right, left]):
        assert analyze_picture(np.hstack(views), STEREO).faces[0].distance is None


@given(st.floats(0.5, 60), st.integers(24, 200), st.floats(0.5, 1.3))
def test_a_shift_is_found_to_a_fraction_of_a_pixel(shift, side, exposure):
    right = cv2.warpAffine(WALL, np.array([[1, 0, -shift], [0, 1, 0]]), (WIDTH, HEIGHT))
    box = np.array([150, 20, side, side])
    found = disparity(WALL, cv2.convertScaleAbs(right, alpha=exposure), box, 80)
    assert found.shift == pytest.approx(shift, abs=0.5)


@given(
    st.lists(st.floats(-600, 600), min_size=2, max_size=2), st.integers(1, 700), st.integers(1, 700)
)
def test_any_box_is_safe(corner, width, height):
    found = disparity(WALL, WALL, np.array([*corner, width, height]), 50)
    assert found is None or abs(found.shift) < 1


@pytest.mark.parametrize(
    "wrong", [{"stereo": "0.12"}, {"stereo": "120,70"}, {"stereo": "0.1,70", "rotate": 90}]
)
def test_wrong_options_are_refused(wrong):
    with pytest.raises(ValidationError):
        StreamOptions(**wrong)


def tracks_from_left_to_right(options, speed, pause):
    """Before and after twins at different distances pass each other behind a pillar."""
    analyzer, orders, approach = VideoAnalyzer(options), [], 150 / speed
    for time in np.arange(0, 2 * approach + pause, 0.1):
        gap = speed * (max(0, approach - time) - max(0, time - approach - pause))
        image = pair((240 + gap, 2.4), (240 - gap, 1.2))
        for left in (190, WIDTH + 150):
            image[:, left : left + 100] = WALL[:, :100] // 2
        faces = analyzer.update(image if options.stereo else image[:, :WIDTH], time).faces
        orders.append([face.track for face in sorted(faces, key=lambda f: f.box) if face.seen])
    return orders[3], orders[-1]


@pytest.mark.parametrize(("speed", "pause"), [(110, 0), (150, 0.7)])
def test_distance_keeps_the_ids_that_a_crossing_would_swap(speed, pause):
    before, after = tracks_from_left_to_right(StreamOptions(spelling=False), speed, pause)
    assert (len(before), after) == (2, before)
    before, after = tracks_from_left_to_right(STEREO, speed, pause)
    assert (len(before), after) == (2, before[::-1])


def test_middlebury(data):
    scenes = (data / "vision" / "stereo").iterdir()
    assert stereo_figures([e for scene in scenes for e in region_errors(scene)])["median_error"] < 1
