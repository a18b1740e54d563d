"""Which way a head points, from the symmetry of its mesh. Nothing here is fitted to data."""

import math

import numpy as np

from druide.arrays import Floats
from druide.faces.mesh import CHIN, FOREHEAD, JAW, MOUTH_CORNERS, OUTER_EYE_CORNERS, TEMPLES
from druide.wire.results import Direction

_PAIRS = np.array([OUTER_EYE_CORNERS, MOUTH_CORNERS, TEMPLES, JAW])


def head_axes(mesh: Floats) -> Floats:
    """Rows: across the face toward the picture's right, down it, and back into the head."""
    across = (mesh[_PAIRS[:, 1]] - mesh[_PAIRS[:, 0]]).sum(axis=0)
    back = np.cross(across, mesh[CHIN] - mesh[FOREHEAD])
    axes = np.array([across, np.cross(back, across), back])
    return np.asarray(axes / np.linalg.norm(axes, axis=1, keepdims=True))


def yaw_and_pitch(forward: Floats) -> tuple[float, float]:
    """Degrees of a vector from the line to the camera: to the picture's right, and up."""
    x, y, z = forward.tolist()
    return math.degrees(math.atan2(x, -z)), math.degrees(math.atan2(-y, math.hypot(x, z)))


def head_direction(axes: Floats) -> Direction:
    """The head is taken to turn, then nod, then lean about the line through its nose."""
    across, down, back = axes
    yaw, pitch = yaw_and_pitch(-back)
    roll = math.degrees(math.atan2(across[1], down[1]))
    return Direction(yaw=round(yaw, 1), pitch=round(pitch, 1), roll=round(roll, 1))
