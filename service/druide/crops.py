"""Windows on a picture, resampled to a fixed size. Their cost does not grow with the picture."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from druide.arrays import Floats, Image


@dataclass(frozen=True)
class Crop:
    """Coordinates count from a pixel's corner, as boxes do, in the crop and in the picture."""

    centre: tuple[float, float]
    step: float
    """Picture pixels to one of the crop's."""
    size: tuple[int, int]
    angle: float = 0.0
    """Radians by which the window is turned clockwise."""

    @classmethod
    def square(cls, centre: Floats, side: float, pixels: int, angle: float = 0.0) -> Self:
        return cls((float(centre[0]), float(centre[1])), side / pixels, (pixels, pixels), angle)

    @classmethod
    def covering(cls, box: Floats, step: float, multiple: int = 32) -> Self:
        """The smallest crop that holds `box` and whose sides a strided network accepts."""
        x, y, width, height = box.tolist()
        columns, rows = (
            multiple * max(1, math.ceil(side / step / multiple - 1e-3)) for side in (width, height)
        )
        return cls((x + width / 2, y + height / 2), step, (columns, rows))

    def take(
        self, image: Image, *, smooth: bool = False, border: int = cv2.BORDER_CONSTANT
    ) -> Image:
        """`smooth` averages four samples a pixel where one would alias."""
        fine = 2 if smooth and self.step > 1.5 else 1
        (cos, _, x), (sin, _, y) = self._matrix.tolist()
        cos, sin = cos / fine, sin / fine
        # OpenCV counts from the centres of pixels.
        matrix = np.array(
            [[cos, -sin, x + (cos - sin - 1) / 2], [sin, cos, y + (sin + cos - 1) / 2]]
        )
        size = (self.size[0] * fine, self.size[1] * fine)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        pixels = cv2.warpAffine(image, matrix, size, flags=flags, borderMode=border)
        return cv2.resize(pixels, self.size, interpolation=cv2.INTER_AREA) if fine > 1 else pixels

    def to_picture(self, points: Floats) -> Floats:
        matrix = self._matrix
        outside: Floats = points @ matrix[:, :2].T + matrix[:, 2]
        return outside

    def from_picture(self, points: Floats) -> Floats:
        matrix = self._matrix
        inside: Floats = (points - matrix[:, 2]) @ matrix[:, :2] / self.step**2
        return inside

    @cached_property
    def _matrix(self) -> Floats:
        cos, sin = self.step * math.cos(self.angle), self.step * math.sin(self.angle)
        x, y = self.size[0] / 2, self.size[1] / 2
        return np.array(
            [
                [cos, -sin, self.centre[0] - cos * x + sin * y],
                [sin, cos, self.centre[1] - sin * x - cos * y],
            ]
        )
