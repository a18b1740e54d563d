"""A shaded hand from its 21 landmarks: spheres swept along the bones into a height map."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from druide.arrays import Floats
from druide.drawing.figure import Look
from druide.drawing.sprites import Sprite
from druide.signs.skeleton import WRIST, hand_unit, palm_axes, unit_vectors

_DENSITY = 60
"""Pixels to one hand unit."""
_FINGER_RADII = [
    (0.3, 0.235, 0.195, 0.165),
    (0.215, 0.185, 0.165, 0.145),
    (0.215, 0.19, 0.168, 0.148),
    (0.205, 0.18, 0.16, 0.14),
    (0.2, 0.16, 0.145, 0.128),
]
_WRIST_RADIUS = 0.3
# The landmark model understates depth: as fitted, curled fingers would sink into the palm.
_DEEPER = np.array([1, 1, 1.5])
_EMPTY = -1000.0
_LIGHT = unit_vectors(np.array([-0.3, -0.45, 0.85], np.float32))
_NAIL = np.array([1.09, 1.17, 1.3], np.float32)


class _Limb(NamedTuple):
    start: Floats
    end: Floats
    start_radius: float
    end_radius: float


def draw_hand(hand: Floats, cuff: Floats, look: Look) -> Sprite:
    """A right hand (21, 3) and its forearm up to the point `cuff`, all in hand units."""
    size = float(hand_unit(hand))
    hand, cuff = hand * _DEEPER, cuff * _DEEPER
    ends = np.vstack([hand, cuff])[:, :2]
    corner, far = ends.min(axis=0) - 0.65 * size, ends.max(axis=0) + 0.65 * size
    relief = _Relief(corner, far, size)
    for limb in _palm(hand, cuff):
        relief.add(limb)
    relief.melt()
    for limb in _fingers(hand):
        relief.add(limb)
    bare = relief.heights.copy()
    for limb in _nails(hand, size):
        relief.add(limb)
    return Sprite(_shaded(bare, relief.heights > bare, look), corner, _DENSITY)


def _fingers(hand: Floats) -> Iterator[_Limb]:
    for joints, radii in zip(hand[1:].reshape(5, 4, 3), _FINGER_RADII, strict=True):
        for ends, widths in zip(pairwise(joints), pairwise(radii), strict=True):
            yield _Limb(*ends, *widths)


def _palm(hand: Floats, cuff: Floats) -> Iterator[_Limb]:
    across = hand[5] - hand[17]
    for share in np.linspace(0, 1, 7):
        base = hand[WRIST] + across * 0.3 * (0.5 - share)
        knuckle = (hand[5 + 4 * math.floor(3 * share)] + hand[5 + 4 * math.ceil(3 * share)]) / 2
        yield _Limb(base, knuckle, _WRIST_RADIUS, 0.215)
    for side in (-0.14, 0.14, 0):
        yield _Limb(hand[WRIST] + across * side, cuff + across * side, _WRIST_RADIUS, 0.34)
    # The balls of the thumb and of the little finger, and the web beside the thumb.
    yield _Limb(hand[WRIST], hand[1], _WRIST_RADIUS, 0.3)
    yield _Limb(hand[WRIST] * 0.7 + hand[17] * 0.3 - across * 0.13, hand[17], 0.29, 0.2)
    for share in (0.25, 0.6):
        yield _Limb(hand[2], hand[5] + (hand[WRIST] - hand[5]) * share, 0.17, 0.19)


def _nails(hand: Floats, size: float) -> Iterator[_Limb]:
    """Thinner limbs that just break the surface. They tell the hand's back from its palm."""
    _, across, out = palm_axes(hand)
    for finger, radii in enumerate(_FINGER_RADII):
        joint, tip = hand[4 * finger + 3 : 4 * finger + 5]
        hinge = across if finger else unit_vectors(across + 1.5 * out)
        back = unit_vectors(np.cross(tip - joint, hinge)) * radii[3] * 0.48 * size
        yield _Limb(tip + 0.3 * (joint - tip) + back * 1.1, tip + back, *[radii[3] * 0.66] * 2)


class _Relief:
    """For each pixel, the height of the nearest surface toward the viewer, in pixels."""

    def __init__(self, corner: Floats, far: Floats, size: float) -> None:
        width, height = np.ceil((far - corner) * _DENSITY).astype(int)
        self.heights = np.full((height, width), _EMPTY, np.float32)
        self._origin = np.append(corner, 0)
        self._size = size * _DENSITY
        self._range = np.arange(max(width, height), dtype=np.float32)

    def add(self, limb: _Limb) -> None:
        x0, y0, z0 = ((limb.start - self._origin) * _DENSITY).tolist()
        x1, y1, z1 = ((limb.end - self._origin) * _DENSITY).tolist()
        r0, r1 = limb.start_radius * self._size, limb.end_radius * self._size
        rows = slice(max(0, int(min(y0 - r0, y1 - r1))), int(max(y0 + r0, y1 + r1)) + 1)
        columns = slice(max(0, int(min(x0 - r0, x1 - r1))), int(max(x0 + r0, x1 + r1)) + 1)
        window = self.heights[rows, columns]
        x = self._range[columns][None, : window.shape[1]] - x0
        y = self._range[rows][: window.shape[0], None] - y0
        length, angle = max(math.hypot(x1 - x0, y1 - y0), 0.01), math.atan2(y1 - y0, x1 - x0)
        along = x * math.cos(angle) + y * math.sin(angle)
        aside = np.square(y * math.cos(angle) - x * math.sin(angle))
        # On a limb that leans toward the viewer, the highest sphere is not the closest one.
        lean = (z0 - z1) / math.hypot(length, z1 - z0)
        reach = np.sqrt(np.maximum(min(r0, r1) ** 2 - aside, 0))
        share = ((along + lean * reach) / length).clip(0, 1)
        bulge = np.square(r0 + (r1 - r0) * share) - aside - np.square(along - length * share)
        surface = np.sqrt(np.abs(bulge)) - z0 - (z1 - z0) * share
        np.maximum(window, surface, out=window, where=bulge > 0)

    def melt(self) -> None:
        """Run the limbs so far together into one body."""
        inside = self.heights > _EMPTY
        np.copyto(self.heights, _smoothed(self.heights, inside, 11), where=inside)


def _smoothed(heights: Floats, inside: Floats, side: int) -> Floats:
    """The background takes no part, or every outline would look like a cliff."""
    weights = inside.astype(np.float32)
    total, weight = (cv2.blur(plane, (side, side)) for plane in (heights * weights, weights))
    return np.asarray(total / (weight + 1e-4))


def _shaded(heights: Floats, nails: Floats, look: Look) -> Floats:
    inside = heights > _EMPTY
    surface = _smoothed(heights, inside, 3)
    dx, dy = (cv2.Sobel(surface, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    facing = (_LIGHT[2] - dx * _LIGHT[0] - dy * _LIGHT[1]) / np.sqrt(1 + dx * dx + dy * dy)
    # Hollows get less light. That parts the fingers and sets them off from the palm.
    hollow = ((_smoothed(heights, inside, 15) - heights - 0.6) / 16).clip(0, 0.33)
    light = (0.6 + 0.45 * facing.clip(0, 1)) * (1 - hollow)
    tones = look.shade(np.linspace(0, 1.275, 256)[:, None]).clip(0, 255).astype(np.uint8)
    levels = cv2.cvtColor(cv2.convertScaleAbs(light, alpha=200), cv2.COLOR_GRAY2RGB)
    colours = cv2.LUT(levels, tones[None])
    colours[nails] = (colours[nails] * _NAIL).clip(0, 255)
    pixels = cv2.cvtColor(colours, cv2.COLOR_RGB2RGBA)
    return cv2.GaussianBlur(cv2.copyTo(pixels, inside.view(np.uint8)), (3, 3), 0.6)
