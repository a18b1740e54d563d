import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from druide.faces.moments import li_moments, orthogonal_moments, radial_polynomials

both = pytest.mark.parametrize("moments", [li_moments, orthogonal_moments])
radii = st.lists(st.floats(0.5, 1), min_size=5, max_size=9)


def polygon(radii, scale=60.0, turn=0.0, centre=(200, 200)):
    angles = turn + np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    corners = np.column_stack([np.cos(angles), np.sin(angles)]) * np.array(radii)[:, None]
    return cv2.fillPoly(np.zeros((400, 400), np.uint8), [np.int32(corners * scale + centre)], 255)


def apart(first, second):
    return np.linalg.norm(first - second) / np.linalg.norm(first)


@both
@given(radii, st.integers(-100, 100), st.integers(-100, 100))
def test_a_shift_changes_nothing(moments, radii, right, down):
    mask = polygon(radii)
    assert apart(moments(mask), moments(np.roll(mask, (down, right), (0, 1)))) < 0.01


@both
@given(radii, st.floats(50, 150), st.floats(0, 2 * np.pi))
def test_scale_and_rotation_change_no_more_than_pixels_do(moments, radii, scale, turn):
    assert apart(moments(polygon(radii, 100)), moments(polygon(radii, scale, turn))) < 0.06


@both
def test_another_shape_has_other_moments(moments):
    assert apart(moments(polygon([1] * 8)), moments(polygon([1, 0.5] * 4))) > 0.2


def test_the_moments_of_a_disc_are_the_known_integrals():
    disc = cv2.circle(np.zeros((300, 300), np.uint8), (150, 150), 120, 255, -1)
    orders = np.arange(5)
    # Its radius is √2 RMS radii, and ∫ r^u dA = 2π R^(u+2) / (u + 2).
    expected = 2 * np.pi * np.sqrt(2) ** (orders + 2) / (orders + 2)
    np.testing.assert_allclose(li_moments(disc)[:, 0], expected, rtol=0.01)
    assert li_moments(disc)[:, 1:].max() < 0.02


def test_sheng_and_shens_polynomials_are_orthogonal():
    r = (np.arange(10_000) + 0.5) / 10_000
    values = radial_polynomials() @ np.vander(r, 5, increasing=True).T
    products = values * r @ values.T / len(r)
    np.testing.assert_allclose(products, np.diag(0.5 / np.arange(1, 6)), atol=1e-4)
