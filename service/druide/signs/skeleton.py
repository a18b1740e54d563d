"""Geometry of the 21 landmarks. Every function takes one hand (21, 3) or a stack of them."""

import numpy as np

from druide.arrays import Floats

WRIST = 0
PALM = [0, 5, 9, 13, 17]
TIPS = [4, 8, 12, 16, 20]
PARENTS = [0, 0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 13, 14, 15, 0, 17, 18, 19]
MIRROR = np.array([-1, 1, 1], np.float32)

# Chosen so that an open hand has an RMS radius of about one unit, and a length of about 3.3.
_BONES_IN_UNITS = 14.0


def bones(hands: Floats) -> Floats:
    """(..., 5, 4, 3): for each finger from the thumb, its bones from the wrist outward."""
    return (hands - hands[..., PARENTS, :])[..., 1:, :].reshape(*hands.shape[:-2], 5, 4, 3)


def from_bones(vectors: Floats) -> Floats:
    """The inverse of `bones`, with the palm's centre at the origin."""
    joints = vectors.cumsum(axis=-2).reshape(*vectors.shape[:-3], 20, 3)
    return centred(np.concatenate([np.zeros_like(joints[..., :1, :]), joints], axis=-2))


def palm_centre(hands: Floats) -> Floats:
    return np.asarray(hands[..., PALM, :].mean(axis=-2))


def centred(hands: Floats) -> Floats:
    return hands - palm_centre(hands)[..., None, :]


def hand_unit(hands: Floats) -> Floats:
    """A size that does not change with the hand's shape, since bones keep their lengths."""
    return np.asarray(np.linalg.norm(bones(hands), axis=-1).sum(axis=(-2, -1)) / _BONES_IN_UNITS)


def normalised(hands: Floats) -> Floats:
    """Centred on the palm, in hand units. Orientation is kept: it tells many kana apart."""
    return np.asarray(centred(hands) / hand_unit(hands)[..., None, None])


def unit_vectors(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def palm_axes(hands: Floats) -> Floats:
    """(..., 3, 3). Its rows point along the palm, across it, and out of it."""
    along = unit_vectors(hands[..., 9, :] - hands[..., WRIST, :])
    out = unit_vectors(np.cross(along, hands[..., 5, :] - hands[..., 17, :]))
    return np.stack([along, np.cross(out, along), out], axis=-2)


def rotations(turns: Floats) -> Floats:
    """Matrices for rotation vectors (..., 3) in radians, to be applied as `points @ matrix`."""
    angle = np.linalg.norm(turns, axis=-1)[..., None, None]
    cross = np.cross(unit_vectors(turns)[..., None, :], np.eye(3, dtype=turns.dtype))
    return np.asarray(
        np.eye(3, dtype=turns.dtype) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    )
