"""A pinhole on a pan-tilt head. Axes: x to the right, y down, z ahead."""

import math

import numpy as np

from druide.arrays import Floats


def rotation(bearing: complex) -> Floats:
    """From the axes of something that faces pan + tilt·j degrees, to the room's."""
    pan, tilt = math.radians(bearing.real), math.radians(bearing.imag)
    sin_pan, cos_pan, sin_tilt, cos_tilt = (
        math.sin(pan),
        math.cos(pan),
        math.sin(tilt),
        math.cos(tilt),
    )
    return np.array(
        (
            (cos_pan, sin_pan * sin_tilt, sin_pan * cos_tilt),
            (0.0, cos_tilt, -sin_tilt),
            (-sin_pan, cos_pan * sin_tilt, cos_pan * cos_tilt),
        )
    )


def lens(focal: float, width: float, height: float) -> Floats:
    return np.array(((focal, 0, width / 2), (0, focal, height / 2), (0, 0, 1)))


def project(bearing: complex, facing: complex, camera: Floats) -> complex | None:
    """The pixel, as x + y·j, where a `lens` shows a bearing; None if it is behind."""
    x, y, depth = camera @ (rotation(bearing)[:, 2] @ rotation(facing))
    return complex(x, y) / float(depth) if depth > 0 else None
