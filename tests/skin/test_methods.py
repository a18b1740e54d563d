import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from druide.skin import bigaussian
from druide.skin.blobs import find_blobs
from druide.skin.edges import colour_gradient, subtract_edges
from druide.skin.gaussian import Gaussian, equal_rate_threshold
from druide.skin.grid import cell_colours, cells_of
from druide.skin.model import default_model
from druide.skin.regions import People
from druide.skin.samples import CASTS, relight
from druide.skin.segmenter import NoColourError, SkinSegmenter, run_lengths
from tests.skin.scenes import DARK, FACE, LIGHT, MIDDLE, overlap, portrait

METHODS = ["adaptive", "bigaussian", "gaussian"]
BLUE_LIGHT = (0.92, 1.0, 1.27)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("tone", [LIGHT, MIDDLE, DARK])
def test_every_method_finds_light_to_dark_skin_with_no_face_given(method, tone):
    image, truth = portrait(tone)
    mask = SkinSegmenter(method).segment(image).mask
    assert set(np.unique(mask)) == {0, 255}
    assert overlap(mask, truth) > 0.8


@pytest.mark.parametrize("gains", CASTS)
@pytest.mark.parametrize("tone", [MIDDLE, DARK])
def test_adaptive_finds_the_hand_from_the_face_in_any_light(tone, gains):
    image, truth = portrait(tone)
    assert overlap(SkinSegmenter().segment(relight(image, gains), FACE).mask, truth) > 0.9


def test_adaptive_learns_that_a_skin_coloured_wall_is_background():
    image, truth = portrait(LIGHT, wall=(190, 145, 100))
    assert overlap(SkinSegmenter("gaussian").segment(image).mask, truth) < 0.2
    assert overlap(SkinSegmenter().segment(image, FACE).mask, truth) > 0.9


def test_adaptive_learns_from_a_hand_alone():
    image, truth = portrait((110, 150, 110))
    around = np.linspace(0, 2 * np.pi, 21)
    hand = np.column_stack([np.cos(around), np.sin(around)]) * 24 + (90, 180)
    mask = SkinSegmenter().segment(image, People(hands=hand[None])).mask
    assert overlap(mask[130:], truth[130:]) > 0.85


def test_video_follows_a_change_of_light_and_survives_one_wrong_box():
    image, truth = portrait()
    segmenter = SkinSegmenter()
    for step in range(60):
        lit = relight(image, (1 - step / 200, 1, 1 + step / 200))
        assert overlap(segmenter.segment(lit, FACE, step / 4).mask, truth) > 0.85
    segmenter.segment(lit, People(faces=np.array([[240.0, 20, 70, 90]])), 15.1)
    assert overlap(segmenter.segment(lit, time=15.2).mask, truth) > 0.85


@given(
    arrays(np.uint8, st.tuples(st.integers(1, 40), st.integers(1, 40), st.just(3))),
    st.tuples(*[st.floats(-50, 50)] * 2, *[st.floats(0, 100)] * 2),
    st.sampled_from(METHODS),
)
def test_any_picture_and_box_give_a_mask_or_the_grey_message(image, box, method):
    try:
        mask = SkinSegmenter(method).segment(image, People(faces=np.array([box]))).mask
    except NoColourError:
        assert np.ptp(image, axis=2).max() <= 6
    else:
        assert mask.shape == image.shape[:2]


@given(arrays(np.uint8, (1, 8, 3), elements=st.integers(0, 40)))
def test_a_cell_stands_for_a_colour_near_its_pixels(offsets):
    pixels = offsets + np.array([150, 110, 80], np.uint8)
    assert np.abs(cell_colours()[cells_of(pixels)] - pixels).max() < 8


def test_the_threshold_is_where_the_rates_meet():
    assert equal_rate_threshold(np.arange(100.0), np.arange(60.0, 160)) == pytest.approx(79, abs=1)
    assert equal_rate_threshold(np.array([1.0, 2]), np.array([6.0, 9])) == 4


def test_zhengs_two_thresholds():
    areas = np.cumsum([50, 9, 6, 4, 7, 2, 30])
    assert bigaussian.first_local_minimum(areas) == 3
    assert bigaussian.global_minimum(areas) == 5


def test_compensation_follows_equations_9_to_14():
    spread = ((25, 0), (0, 16))
    model = bigaussian.BigaussianModel(
        standard=Gaussian(mean=(110, 150), covariance=spread),
        bright=Gaussian(mean=(120, 145), covariance=spread),
        brighter_by=60,
        high_threshold=0.5,
        low_threshold=0.1,
    )
    assert not model.light_is_off(np.array([112, 149]))
    assert model.light_is_off(np.array([113, 148]))
    np.testing.assert_allclose(model.compensation(np.array([116, 146])), (-6.6, 4.2))


def test_too_little_skin_is_not_compensated():
    image = relight(portrait()[0], BLUE_LIGHT)
    model = default_model().bigaussian
    assert bigaussian.estimate_light(model, image).shift.any()
    far = cv2.copyMakeBorder(image, 600, 600, 600, 600, cv2.BORDER_CONSTANT, value=(0, 0, 255))
    assert not bigaussian.estimate_light(model, far).shift.any()


def test_bigaussian_feeds_the_light_forward_to_the_next_frame():
    image, truth = portrait()
    bluish, segmenter = relight(image, BLUE_LIGHT), SkinSegmenter("bigaussian")
    _, first, second = (segmenter.segment(f).likelihood for f in (image, bluish, bluish))
    assert cv2.mean(second, truth)[0] > 230 > 200 > cv2.mean(first, truth)[0]


def test_reconstruction_restores_the_skin_and_leaves_the_rest():
    image, truth = portrait()
    bluish = relight(image, BLUE_LIGHT)
    rebuilt = bigaussian.reconstruct(default_model().bigaussian, bluish, truth)
    _, cr, cb, _ = cv2.mean(cv2.cvtColor(rebuilt, cv2.COLOR_RGB2YCrCb), truth)
    assert (cb, cr) == pytest.approx(default_model().bigaussian.standard.mean, abs=2)
    assert (rebuilt[truth == 0] == bluish[truth == 0]).all()


@pytest.mark.parametrize("operator", ["sobel", "prewitt"])
def test_the_colour_gradient_sees_an_edge_that_grey_does_not(operator):
    image = np.full((20, 20, 3), (200, 100, 100), np.uint8)
    image[:, 10:] = (100, 151, 100)
    assert np.ptp(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)) == 0
    gradient = colour_gradient(image, operator)
    assert gradient[10, 10] == pytest.approx(np.hypot(100, 51) / 3**0.5, rel=1e-3)
    np.testing.assert_allclose(colour_gradient(image.swapaxes(0, 1), operator), gradient.T)
    mask = subtract_edges(np.full((20, 20), 255, np.uint8), gradient)
    assert [blob.box for blob in find_blobs(mask)] == [(0, 0, 9, 20), (11, 0, 9, 20)]


@given(arrays(bool, (5, 7)))
def test_run_lengths_decode_to_the_mask(mask):
    runs = run_lengths(mask)
    assert (np.repeat(np.arange(len(runs)) % 2, runs) == mask.ravel()).all()
