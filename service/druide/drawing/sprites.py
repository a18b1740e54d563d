"""Painting flat shapes into sprites, and laying sprites over a picture at any size."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.drawing.text import Colour

Points = Sequence[tuple[float, float]] | Floats
_SUBPIXEL_BITS = 4


@dataclass(frozen=True, slots=True)
class Sprite:
    pixels: Image
    """RGBA, with the colours already multiplied by alpha."""
    corner: Floats
    """Where its top left corner is, in the figure's units."""
    density: float
    """Its pixels to one unit."""

    def lay(self, image: Image, origin: Floats, unit: float) -> None:
        """Paint over `image`, where the figure's origin is and its unit is `unit` pixels."""
        pixels, scale = self.pixels, unit / self.density
        while scale < 0.5 and min(pixels.shape[:2]) > 1:
            pixels, scale = cv2.resize(pixels, None, fx=0.5, fy=0.5), scale * 2
        corner = origin + self.corner * unit
        far = corner + np.array(pixels.shape[1::-1]) * scale
        left, top = np.maximum(corner, 0).astype(int)
        right, bottom = np.minimum(np.ceil(far), image.shape[1::-1]).astype(int)
        if right <= left or bottom <= top:
            return
        x, y = corner - (left, top) + (scale - 1) / 2
        matrix = np.array([[scale, 0, x], [0, scale, y]])
        placed = cv2.warpAffine(pixels, matrix, (right - left, bottom - top))
        clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(placed, 3)), cv2.COLOR_GRAY2RGB)
        region = image[top:bottom, left:right]
        behind = cv2.multiply(region, clear, scale=1 / 255)
        region[:] = cv2.add(behind, cv2.cvtColor(placed, cv2.COLOR_RGBA2RGB))


class Painter:
    """Builds a sprite that covers the box from `corner` to `far`."""

    def __init__(self, corner: Sequence[float], far: Sequence[float], density: float) -> None:
        self._corner, self._density = np.array(corner), density
        width, height = np.ceil((far - self._corner) * density).astype(int)
        self._pixels = np.zeros((height, width, 4), np.float32)

    def shape(self, outline: Points, soft: float = 0) -> Floats:
        """The coverage of a polygon, from 0 to 1, with its edge blurred over `soft` units."""
        mask = np.zeros(self._pixels.shape[:2], np.uint8)
        cv2.fillPoly(mask, [self._fixed(outline)], 255, cv2.LINE_AA, _SUBPIXEL_BITS)
        return self._softened(mask, soft)

    def line(self, path: Points, width: float, soft: float = 0) -> Floats:
        mask = np.zeros(self._pixels.shape[:2], np.uint8)
        thickness = max(1, round(width * self._density))
        cv2.polylines(mask, [self._fixed(path)], False, 255, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
        return self._softened(mask, soft)

    def paint(self, coverage: Floats, colour: Colour | Floats) -> None:
        x, y, width, height = cv2.boundingRect((coverage > 0.002).view(np.uint8))
        window = np.s_[y : y + height, x : x + width]
        paint = np.append(colour, 255).astype(np.float32)
        self._pixels[window] += coverage[window][..., None] * (paint - self._pixels[window])

    def sprite(self) -> Sprite:
        return Sprite(
            self._pixels.round().clip(0, 255).astype(np.uint8), self._corner, self._density
        )

    def _fixed(self, points: Points) -> Floats:
        pixels = (np.asarray(points) - self._corner) * self._density
        return np.asarray(pixels * 2**_SUBPIXEL_BITS).round().astype(np.int32)

    def _softened(self, mask: Image, soft: float) -> Floats:
        coverage = mask * np.float32(1 / 255)
        return cv2.GaussianBlur(coverage, (0, 0), max(0.6, soft * self._density))


def ellipse(x: float, y: float, half_width: float, half_height: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 40)
    return np.stack([x + half_width * np.cos(angles), y + half_height * np.sin(angles)], axis=1)


def curve(points: Points) -> Floats:
    """A smooth path from the first point to the last, by Chaikin's corner cutting."""
    path = np.asarray(points, float)
    for _ in range(3):
        near, far = 0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]
        path = np.vstack([path[:1], np.hstack([near, far]).reshape(-1, 2), path[-1:]])
    return path


def symmetric(right_half: Points) -> Floats:
    """A smooth outline from its right half, which runs from the top middle to the bottom middle."""
    half = np.asarray(right_half, float)
    return curve(np.vstack([half, half[-2::-1] * (-1, 1)]))
