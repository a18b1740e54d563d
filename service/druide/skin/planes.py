"""The 41 chrominance planes of Terrillon's 25 colour spaces, and the bins of their histograms."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from druide.arrays import Floats, Image, Indices
from druide.errors import DruideError
from druide.skin import spaces
from druide.skin.spaces import Conversion


@dataclass(frozen=True)
class Plane:
    name: str
    space: str
    convert: Conversion
    axes: tuple[int, int]
    """The two components of the space that make the plane."""
    origin: tuple[float, float] = (0, 0)
    bins: int = 100
    """Along each axis."""
    step: float = 0.01
    bounded: bool = True
    """False where the gamut is infinite, so that the histogram covers only a part of it."""

    def project(self, colours: Image) -> Floats:
        """(n, 3) colours in 0..255 → (2, n) coordinates."""
        return self.convert(np.ascontiguousarray(colours.T) / 255)[list(self.axes)]

    def bin(self, colours: Image) -> Indices:
        """Each colour's flat bin. Those beyond the histogram fall in its outermost bins."""
        steps = (self.project(colours) - np.array(self.origin)[:, None]) / self.step
        # Ratios of small integers lie exactly on the edges of bins: rounding must not decide.
        x, y = np.clip(steps + 1e-9, 0, self.bins - 1).astype(np.intp)
        flat: Indices = y * self.bins + x
        return flat

    def histogram(self, bins: Indices, weights: Floats | None = None) -> Floats:
        """(y, x), summing to 1."""
        counts = np.bincount(bins, weights, minlength=self.bins**2)
        shares: Floats = counts.reshape(self.bins, self.bins) / counts.sum()
        return shares


def _pairs(
    names: str,
    space: str,
    convert: Conversion,
    origin: float = 0,
    bins: int = 100,
    bounded: bool = True,
) -> list[Plane]:
    """The three planes of a space that has no luminance axis."""
    name = names.split()
    return [
        Plane(f"{name[x]}-{name[y]}", space, convert, (x, y), (origin,) * 2, bins, bounded=bounded)
        for x, y in ((0, 1), (1, 2), (0, 2))
    ]


def _cie_planes(light: spaces.Illuminant) -> list[Plane]:
    return [
        Plane(f"xy-{light.name}", "CIE-xyz", light.xyz, (0, 1)),
        Plane(f"Luv-{light.name}", "CIE-L*u*v*", light.luv, (1, 2), (-145, -185), 370, 1),
        Plane(f"Lab-{light.name}", "CIE-L*a*b*", light.lab, (1, 2), (-185, -185), 370, 1),
        Plane(f"Fuv-{light.name}", "F-uv", light.farnsworth, (0, 1)),
    ]


_TABLE = [
    Plane("I2-I3", "I1I2I3", spaces.ohta, (1, 2), (-1, -1), 200),
    *_pairs("h1 h2 h3", "h1h2h3", spaces.wesolkowski, -1, 200),
    Plane("Cb1-Cr1", "YCb1Cr1", spaces.ycbcr_c, (1, 2), (-0.5, -0.5)),
    Plane("Cb2-Cr2", "YCb2Cr2", spaces.ycbcr_d65, (1, 2), (-0.5, -0.5)),
    Plane("E-S", "YES", spaces.yes, (1, 2), (-0.5, -0.5)),
    Plane("I-Q", "YIQ", spaces.yiq, (1, 2), (-0.6, -0.6), 120),
    Plane("U-V", "YUV", spaces.yuv, (1, 2), (-0.625, -0.625), 125),
    Plane("r-g", "rgb", spaces.normalized, (0, 1)),
    Plane("T-S", "TSL", spaces.tsl, (0, 1)),
    Plane("DSH", "CIE-DSH", spaces.dsh, (2, 1)),
    Plane("HSV", "HSV", spaces.hsv, (0, 1)),
    Plane("HSL", "HSL", spaces.hsl, (0, 1)),
    *_cie_planes(spaces.ILLUMINANT_C),
    *_cie_planes(spaces.ILLUMINANT_D65),
    *_pairs("C1 C2 C3", "C1C2C3", spaces.c1c2c3),
    *_pairs("l1 l2 l3", "l1l2l3", spaces.l1l2l3),
    *_pairs("lp1 lp2 lp3", "l′1l′2l′3", spaces.l1l2l3_squared),
    Plane("ln-chroma", "ln-chroma", spaces.log_opponent, (0, 1), (-1, -1), 300, bounded=False),
    Plane("ap-bp", "a′-b′", spaces.kawato, (0, 1)),
    *_pairs("mr mg mb", "mod-rgb", spaces.mod_rgb),
    Plane("P1-P2", "P1P2", spaces.p1p2, (0, 1), (-0.75, -0.5), 150),
    *_pairs("R1 R2 R3", "R1R2R3", spaces.ratios, 0, 200, bounded=False),
    Plane("Yuv", "Yuv", spaces.yuv_over_luma, (1, 2), (-0.5, -0.9), 440),
]
PLANES = {plane.name: plane for plane in _TABLE}
"""By a name that needs no quoting in a shell: `p` stands for a prime."""


def find_plane(name: str) -> Plane:
    if name not in PLANES:
        raise DruideError(f"There is no plane {name!r}. Choose from: {', '.join(PLANES)}.")
    return PLANES[name]


@cache
def _gamut_colours() -> Image:
    """The RGB cube's surface, which casts the same shadow on a plane as the solid does.

    HSL calls all of it fully saturated, so the slice at half lightness is added.
    """
    first, second = np.mgrid[:256, :256].reshape(2, -1)
    faces = [np.stack([first, second, np.full_like(first, side)], axis=1) for side in (0, 255)]
    faces.append(faces[0] + (255 - faces[0].max(axis=1, keepdims=True)) // 2)
    return np.vstack([np.roll(face, turn, axis=1) for face in faces for turn in range(3)])


def gamut_bins(plane: Plane) -> int:
    """How many bins the RGB cube fills."""
    return int(np.count_nonzero(plane.histogram(plane.bin(_gamut_colours()))))
