"""The 21 landmarks of a hand, from a crop placed by its palm or by its earlier landmarks."""

import math

import cv2
import numpy as np

from druide import boxes
from druide.anchors import Detection
from druide.arrays import Floats, Image
from druide.crops import Crop
from druide.hands.pose import HandPose
from druide.networks import network

EXACT, QUICK = "hand_landmarks", "hand_landmarks_int8"
PIXELS = 224
WRIST = 0
KNUCKLES = [5, 9, 9, 13]  # averaged for the hand's axis, the middle finger's twice
# Finger tips stray too far to frame the hand by.
STEADY = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]


def crop_from_palm(palm: Detection) -> Crop:
    up = _direction(palm.points[0], palm.points[2])
    side = float(palm.box[2:].max())
    return _upright_crop(boxes.centre(palm.box) + 0.5 * side * up, 2.6 * side, up)


def crop_from_landmarks(landmarks: Floats) -> Crop:
    up = _direction(landmarks[WRIST, :2], landmarks[KNUCKLES, :2].mean(axis=0))
    axes = np.array([[-up[1], up[0]], up])
    box = boxes.bounding(landmarks[STEADY, :2] @ axes.T)
    middle = boxes.centre(box) @ axes + 0.1 * box[3] * up
    return _upright_crop(middle, 2.0 * max(float(box[2:].max()), 4.0), up)


def read_hand(
    image: Image, crop: Crop, model: str = EXACT, *, left: bool = False
) -> tuple[HandPose, float]:
    """The hand in `crop`, scored by whether there is one, and the chance that it looks right.

    One that is known to look `left` is shown mirrored: the network errs differently on the two
    sides, and the kana models learnt its errors on right hands.
    """
    pixels = crop.take(image)
    points, presence, looks_right, _ = network(model)(cv2.flip(pixels, 1) if left else pixels)
    landmarks, chance = points.reshape(21, 3).astype(np.float64), looks_right.item()
    if left:
        landmarks[:, 0], chance = PIXELS - landmarks[:, 0], 1 - chance
    landmarks[:, :2] = crop.to_picture(landmarks[:, :2])
    landmarks[:, 2] *= crop.step
    return HandPose(landmarks, presence.item(), chance > 0.5), chance


def distinct(hands: list[HandPose]) -> list[HandPose]:
    """Each hand once. Of two readings of one hand, the earlier in the list stays."""
    kept: list[HandPose] = []
    for hand in hands:
        repeated = any(_same_hand(hand.landmarks, other.landmarks) for other in kept)
        if not repeated and not any(_part_of(hand.landmarks, other.landmarks) for other in hands):
            kept.append(hand)
    return kept


def span(landmarks: Floats) -> float:
    return float(np.ptp(landmarks[:, :2], axis=0).max())


def _same_hand(a: Floats, b: Floats) -> bool:
    """Compares joint by joint, since the boxes of two hands that touch can coincide."""
    apart = np.linalg.norm(a[:, :2] - b[:, :2], axis=1).mean()
    return bool(apart < 0.3 * max(span(a), span(b)))


def _part_of(small: Floats, large: Floats) -> bool:
    """Two bent fingers can pass for a whole hand of half the size."""
    if small is large or _bone_length(small) > 0.65 * _bone_length(large):
        return False
    return bool(boxes.cover(boxes.bounding(small), boxes.grow(boxes.bounding(large), 1.15)) > 0.6)


def _bone_length(landmarks: Floats) -> float:
    fingers = landmarks[1:].reshape(5, 4, 3)
    palm = np.linalg.norm(fingers[:, 0] - landmarks[WRIST], axis=1).sum()
    return float(palm + np.linalg.norm(np.diff(fingers, axis=1), axis=2).sum())


def _direction(start: Floats, end: Floats) -> Floats:
    angle = math.atan2(end[1] - start[1], end[0] - start[0])
    return np.array([math.cos(angle), math.sin(angle)])


def _upright_crop(middle: Floats, side: float, up: Floats) -> Crop:
    return Crop.square(middle, side, PIXELS, math.atan2(up[0], -up[1]))
