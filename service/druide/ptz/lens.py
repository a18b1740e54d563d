"""A lens's focal length, from two pictures and the angle turned between them."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.media.pictures import decode_picture

LONGEST_SIDE = 640
FEWEST_MATCHES = 12
LEAST_SLIDE = 8
"""Pixels. What moves less is a caption, a logo, or another camera's picture."""
FOCAL_LENGTHS = np.geomspace(200, 40_000, 2000)


class Turn(NamedTuple):
    slide: complex
    """The way that the scene went, as x + y·j, of length 1."""
    views: tuple[float, float]
    """Degrees across the picture's width and its height."""


def measure_turn(before: bytes, after: bytes, degrees: float) -> Turn | None:
    """From two JPEGs. None unless enough of the scene is in both, and has moved as one."""
    first, second = (decode_picture(jpeg, longest=LONGEST_SIDE).image for jpeg in (before, after))
    start, end = _matches(first, second)
    if len(start) < FEWEST_MATCHES:
        return None
    height, width = first.shape[:2]
    slide = complex(*np.median(end - start, axis=0))
    slide /= abs(slide)
    start, end = (
        (points - (width / 2, height / 2)) @ (slide.real, slide.imag) for points in (start, end)
    )
    # Toward the picture's edges, a degree is more pixels than at its centre.
    focal = FOCAL_LENGTHS[:, None]
    turned = np.degrees(np.arctan(end / focal) - np.arctan(start / focal))
    best = FOCAL_LENGTHS[np.abs(turned - abs(degrees)).mean(axis=1).argmin()]
    across, down = (2 * math.degrees(math.atan(side / 2 / best)) for side in (width, height))
    return Turn(slide * math.copysign(1, degrees), (across, down))


def _matches(first: Image, second: Image) -> tuple[Floats, Floats]:
    """Where the same features are in each, for those that agree on one motion."""
    sift = cv2.SIFT.create(1000, contrastThreshold=0.01)
    (these, these_looks), (those, those_looks) = (
        sift.detectAndCompute(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), None)
        for image in (first, second)
    )
    nothing = np.empty((0, 2)), np.empty((0, 2))
    if min(len(these), len(those)) < FEWEST_MATCHES:
        return nothing
    pairs = [
        (these[best.queryIdx].pt, those[best.trainIdx].pt)
        for best, next_best in cv2.BFMatcher().knnMatch(these_looks, those_looks, 2)
        if best.distance < 0.7 * next_best.distance
    ]
    pairs = [pair for pair in pairs if math.dist(*pair) > LEAST_SLIDE]
    if len(pairs) < FEWEST_MATCHES:
        return nothing
    start, end = np.array(pairs).swapaxes(0, 1)
    agree = cv2.findHomography(start, end, cv2.RANSAC, 2.0)[1].ravel() > 0
    return start[agree], end[agree]
