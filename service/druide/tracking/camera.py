"""The camera's own pan, tilt and zoom, from features of the background."""

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.tracking.features import flow
from druide.tracking.frame import STILL, Frame

FEATURES = 40
FEWEST = 6
RENEW_AFTER = 0.3  # seconds
NOISE = 0.04  # thumbnail pixels: less motion than this is none


class CameraTracker:
    def __init__(self) -> None:
        self._grey: Image | None = None
        self._points = np.empty((0, 2))
        self._renewed = -np.inf
        self._motion: Floats = STILL

    def update(self, frame: Frame, foreground: list[Floats]) -> Floats | None:
        """The similarity that takes the previous frame to this one; None if it cannot be told."""
        motion = self._measure(frame.grey)
        self._grey = frame.grey
        self._motion = STILL if motion is None else motion
        if frame.time - self._renewed > RENEW_AFTER or len(self._points) < FEWEST * 2:
            self._renew(frame, foreground)
        if motion is None or motion is STILL:
            return motion
        return motion * np.array([1, 1, frame.step])

    def _measure(self, grey: Image) -> Floats | None:
        before = self._points
        if self._grey is None or len(before) < FEWEST:
            return None
        guess = before @ self._motion[:, :2].T + self._motion[:, 2]
        found = flow(self._grey, grey, before, guess, window=9, levels=3)
        kept = found.mismatch < 30
        before, self._points = before[kept], found.points[kept]
        if len(before) < FEWEST:
            return None
        # A person can fill most of the picture, but if a good part of it rests, so does the camera.
        if (np.abs(self._points - before).max(axis=1) < NOISE).mean() > 0.35:
            return STILL
        motion, agree = cv2.estimateAffinePartial2D(
            before, self._points, ransacReprojThreshold=0.4, maxIters=100, refineIters=3
        )
        return (
            motion if motion is not None and agree.sum() >= max(FEWEST, 0.3 * len(kept)) else None
        )

    def _renew(self, frame: Frame, foreground: list[Floats]) -> None:
        mask = np.full_like(frame.grey, 255)
        for box in foreground:
            frame.blank_out(mask, box)
        corners = cv2.goodFeaturesToTrack(frame.grey, FEATURES, 0.004, 12, mask=mask)
        self._points = np.empty((0, 2)) if corners is None else corners.reshape(-1, 2) + 0.5
        self._renewed = frame.time
