"""The conversions of Terrillon's Tables 1 to 5.

Each takes R, G and B as the rows of a (3, n) array in 0..1, and returns the space's components
as rows, in the order of its name. As in the tables, gamma is not removed on the way to XYZ.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from druide.arrays import Floats

Conversion = Callable[[Floats], Floats]

LUMA = (0.299, 0.587, 0.114)
DARKEST = 1 / 255
"""Channels are raised to this where a table would divide by zero."""


def linear(*rows: tuple[float, float, float]) -> Conversion:
    matrix = np.array(rows)
    return lambda rgb: matrix @ rgb


def luma_and_differences(red: float, green: float, blue: float) -> Conversion:
    """Y, Cb, Cr for the given weights of luminance."""
    cb, cr = 2 * (1 - blue), 2 * (1 - red)
    return linear((red, green, blue), (-red / cb, -green / cb, 0.5), (0.5, -green / cr, -blue / cr))


ohta = linear((1 / 3, 1 / 3, 1 / 3), (1, 0, -1), (-1 / 2, 1, -1 / 2))
wesolkowski = linear((1, -1, 0), (0, 1, -1), (-1, 0, 1))
ycbcr_c = luma_and_differences(0.2989, 0.5866, 0.1145)
ycbcr_d65 = luma_and_differences(0.2126, 0.7152, 0.0722)
yes = linear((0.253, 0.684, 0.063), (0.5, -0.5, 0), (0.25, 0.25, -0.5))
yiq = linear(LUMA, (0.596, -0.275, -0.321), (0.212, -0.523, 0.311))
yuv = linear(LUMA, (-0.147, -0.289, 0.436), (0.615, -0.515, -0.100))


def _divide(top: Floats, bottom: Floats, otherwise: float) -> Floats:
    """top / bottom, and the table's stated value where bottom is 0."""
    quotient: Floats = np.divide(top, bottom, out=np.full(top.shape, otherwise), where=bottom != 0)
    return quotient


def normalized(rows: Floats) -> Floats:
    return _divide(rows, rows.sum(axis=0), 1 / 3)


def tsl(rgb: Floats) -> Floats:
    # Rounding makes the tests against zero exact for grey, where thirds do not cancel.
    r, g = np.round(normalized(rgb)[:2] - 1 / 3, 12)
    turn = np.arctan(_divide(r, g, 0.0)) / (2 * np.pi)
    tint = np.select([g > 0, g < 0, r > 0], [turn + 1 / 4, turn + 3 / 4, 1 / 2], 0.0)
    return np.stack([tint, np.sqrt(9 / 5 * (r**2 + g**2)), np.dot(LUMA, rgb)])


def dsh(rgb: Floats) -> Floats:
    r, g, b = rgb
    chroma = np.sqrt((r - g) ** 2 + (r - b) * (g - b))
    turn = np.arccos(np.clip(_divide(r - (g + b) / 2, chroma, 1.0), -1, 1)) / (2 * np.pi)
    hue = np.where(chroma > 0, 0.5 + np.where(g > b, turn, -turn), 0.0)
    mean = rgb.mean(axis=0)
    return np.stack([mean, 1 - _divide(rgb.min(axis=0), mean, 1.0), hue])


def _hexcone_hue(rgb: Floats, high: Floats, spread: Floats) -> Floats:
    r, g, b = rgb
    sixths = np.select([r == high, g == high], [g - b, 2 * spread + b - r], 4 * spread + r - g)
    return _divide(sixths, 6 * spread, 0.0) % 1


def hsv(rgb: Floats) -> Floats:
    high, spread = rgb.max(axis=0), np.ptp(rgb, axis=0)
    return np.stack([_hexcone_hue(rgb, high, spread), _divide(spread, high, 0.0), high])


def hsl(rgb: Floats) -> Floats:
    high, spread = rgb.max(axis=0), np.ptp(rgb, axis=0)
    lightness = high - spread / 2
    saturation = _divide(spread, 1 - np.abs(2 * lightness - 1), 0.0)
    return np.stack([_hexcone_hue(rgb, high, spread), saturation, lightness])


def _uniform_chromaticity(xyz: Floats) -> Floats:
    """u′ and v′. Black takes those of equal energy, as x = y = z = ⅓ in Table 2."""
    x, y, _ = normalized(xyz)
    scale = 12 * y - 2 * x + 3
    return np.stack([4 * x / scale, 9 * y / scale])


@dataclass(frozen=True)
class Illuminant:
    """The CIE spaces, each of which the paper takes under two illuminants."""

    name: str
    to_xyz: Conversion
    white: Floats
    """(3, 1)"""

    def xyz(self, rgb: Floats) -> Floats:
        return normalized(self.to_xyz(rgb))

    def lab(self, rgb: Floats) -> Floats:
        t = self.to_xyz(rgb) / self.white
        fx, fy, fz = np.where(t > 0.008856, np.cbrt(t), 7.787 * t + 16 / 116)
        return np.stack([116 * fy - 16, 500 * (fx - fy), 200 * (fy - fz)])

    def luv(self, rgb: Floats) -> Floats:
        xyz = self.to_xyz(rgb)
        y = xyz[1] / self.white[1]
        lightness = np.where(y > 0.008856, 116 * np.cbrt(y) - 16, 903.3 * y)
        away = _uniform_chromaticity(xyz) - _uniform_chromaticity(self.white)
        return np.vstack([lightness, 13 * lightness * away])

    def farnsworth(self, rgb: Floats) -> Floats:
        u, v = _uniform_chromaticity(self.to_xyz(rgb))
        return np.stack([u, v * 6 / 9])


ILLUMINANT_C = Illuminant(
    "C",
    linear((0.607, 0.174, 0.201), LUMA, (0.000, 0.066, 1.117)),
    np.array([[0.982], [1.0], [1.183]]),
)
ILLUMINANT_D65 = Illuminant(
    "D65",
    linear(
        (0.430574, 0.341550, 0.178325),
        (0.222015, 0.706655, 0.071330),
        (0.020183, 0.129553, 0.939180),
    ),
    np.array([[0.950], [1.0], [1.089]]),
)


def c1c2c3(rgb: Floats) -> Floats:
    others = np.maximum(rgb[[1, 0, 0]], rgb[[2, 2, 1]])
    return 2 / np.pi * np.arctan2(rgb, others)


def l1l2l3(rgb: Floats) -> Floats:
    return normalized(np.abs(rgb[[0, 0, 1]] - rgb[[1, 2, 2]]))


def l1l2l3_squared(rgb: Floats) -> Floats:
    return normalized((rgb[[0, 0, 1]] - rgb[[1, 2, 2]]) ** 2)


def log_opponent(rgb: Floats) -> Floats:
    r, g, b = np.log(np.maximum(rgb, DARKEST))
    return np.stack([r - g, r + g - 2 * b])


def kawato(rgb: Floats) -> Floats:
    r, g, _ = normalized(rgb)
    return np.stack([r + g / 2, np.sqrt(3) / 2 * g])


def mod_rgb(rgb: Floats) -> Floats:
    return _divide(rgb, np.linalg.norm(rgb, axis=0), np.sqrt(3) / 3)


def p1p2(rgb: Floats) -> Floats:
    r, g, b = normalized(rgb)
    return np.stack([(g - r) / np.sqrt(2), (2 * b - r - g) / np.sqrt(6)])


def ratios(rgb: Floats) -> Floats:
    raised = np.maximum(rgb, DARKEST)
    return np.where(rgb.any(axis=0), raised[[1, 2, 2]] / raised[[0, 0, 1]], 0.0)


def yuv_over_luma(rgb: Floats) -> Floats:
    y, u, v = yuv(np.maximum(rgb, DARKEST))
    return np.stack([y, u / y, v / y])
