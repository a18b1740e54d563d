import colorsys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage import color

from druide.skin import spaces
from druide.skin.planes import PLANES, gamut_bins
from tests.skin.paper import TABLE_6

RGB = np.random.default_rng(0).integers(0, 256, (2000, 3)) / 255
D65, C = spaces.ILLUMINANT_D65, spaces.ILLUMINANT_C


def test_the_table_has_the_papers_spaces_and_planes():
    assert len(PLANES) == 41
    assert len({plane.space for plane in PLANES.values()}) == 25


@pytest.mark.parametrize(
    ("ours", "theirs", "tolerance"),
    [
        (spaces.hsv, color.rgb2hsv, 1e-9),
        (spaces.yiq, color.rgb2yiq, 1e-3),
        (spaces.yuv, color.rgb2yuv, 1e-3),
        (spaces.ycbcr_c, color.rgb2ypbpr, 1e-3),
    ],
)
def test_conversions_agree_with_scikit_image(ours, theirs, tolerance):
    np.testing.assert_allclose(ours(RGB.T).T, theirs(RGB), atol=tolerance)


def test_hsl_agrees_with_the_standard_library():
    expected = np.array([colorsys.rgb_to_hls(*rgb) for rgb in RGB])[:, [0, 2, 1]]
    np.testing.assert_allclose(spaces.hsl(RGB.T).T, expected, atol=1e-9)


@pytest.mark.parametrize("light", [C, D65], ids=lambda light: light.name)
def test_uniform_spaces_agree_with_scikit_image_from_xyz_on(light):
    # The paper rounds the white point, so both sides are given scikit-image's.
    white = color.xyz_tristimulus_values(illuminant=light.name, observer="2")
    np.testing.assert_allclose(light.white[:, 0], white, atol=2e-3)
    exact = spaces.Illuminant(light.name, light.to_xyz, white[:, None])
    xyz = light.to_xyz(RGB.T).T
    np.testing.assert_allclose(exact.lab(RGB.T).T, color.xyz2lab(xyz, light.name), atol=1e-3)
    np.testing.assert_allclose(exact.luv(RGB.T).T, color.xyz2luv(xyz, light.name), atol=1e-3)


@pytest.mark.parametrize("light", [C, D65], ids=lambda light: light.name)
def test_white_maps_to_the_illuminant(light):
    np.testing.assert_allclose(light.to_xyz(np.ones((3, 1))), light.white, atol=1e-3)


@pytest.mark.parametrize(("name", "area"), TABLE_6.items())
def test_gamut_areas_agree_with_table_6(name, area):
    assert gamut_bins(PLANES[name]) == pytest.approx(area, rel=0.04)


@pytest.mark.parametrize(
    ("name", "black", "grey"),
    [
        ("r-g", (1 / 3, 1 / 3), (1 / 3, 1 / 3)),
        ("T-S", (0, 0), (0, 0)),
        ("DSH", (0, 0), (0, 0)),
        ("HSV", (0, 0), (0, 0)),
        ("HSL", (0, 0), (0, 0)),
        ("xy-C", (1 / 3, 1 / 3), (0.310, 0.316)),
        ("Luv-C", (0, 0), (0, 0)),
        ("C1-C2", (0, 0), (0.5, 0.5)),
        ("l1-l2", (1 / 3, 1 / 3), (1 / 3, 1 / 3)),
        ("lp1-lp2", (1 / 3, 1 / 3), (1 / 3, 1 / 3)),
        ("mr-mg", (3**-0.5, 3**-0.5), (3**-0.5, 3**-0.5)),
        ("P1-P2", (0, 0), (0, 0)),
        ("R1-R2", (0, 0), (1, 1)),
    ],
)
def test_achromatic_pixels_take_the_stated_values(name, black, grey):
    points = PLANES[name].project(np.array([[0] * 3, [77] * 3, [255] * 3], np.uint8))
    np.testing.assert_allclose(points.T, [black, grey, grey], atol=1e-3)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("I2-I3", (0.6, -0.1)),
        ("h1-h3", (0.4, -0.6)),
        ("Cb2-Cr2", (-0.14583, 0.20921)),
        ("E-S", (0.2, 0.2)),
        ("T-S", (0.53142, 0.32576)),
        ("DSH", (0.55307, 0.57143)),
        ("Fuv-D65", (0.2460, 0.3389)),
        ("C1-C3", (0.70483, 0.15596)),
        ("l1-l3", (1 / 3, 1 / 6)),
        ("lp2-lp3", (9 / 14, 1 / 14)),
        ("ln-chroma", (np.log(2), np.log(8))),
        ("ap-bp", (5 / 7, 3**0.5 / 7)),
        ("P1-P2", (-2 / 7 / 2**0.5, -4 / 7 / 6**0.5)),
        ("R2-R3", (0.25, 0.5)),
        ("Yuv", (-0.29388, 0.53543)),
    ],
)
def test_one_colour_worked_from_the_tables(name, expected):
    point = PLANES[name].project(np.array([[204, 102, 51]], np.uint8))[:, 0]
    np.testing.assert_allclose(point, expected, atol=5e-4)


@given(st.tuples(*[st.sampled_from([0, 1, 254, 255]) | st.integers(0, 255)] * 3))
def test_every_colour_is_finite_and_within_a_bounded_histogram(colour):
    for plane in PLANES.values():
        steps = (plane.project(np.array([colour], np.uint8))[:, 0] - plane.origin) / plane.step
        assert np.isfinite(steps).all(), plane.name
        if plane.bounded:
            assert (steps > -1e-6).all() and (steps < plane.bins + 1e-6).all(), plane.name
