"""The camera's own pan, tilt and zoom, from features of the background."""

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.tracking.features import flow, middle
from druide.tracking.frame import STILL, Frame

FEATURES = 32
FEWEST = 6
RENEW_AFTER = 0.3  # seconds
LONGEST_REST = 1.0
UNCHANGED = 1  # grey levels around a feature
RESTING = 0.25  # the share of unchanged features that shows a camera at rest without any flow
MATCHED = 10  # grey levels of mismatch
RIDGE = np.diag([0, 0, 1e-3, 1e-3, 0.03, 0.03])  # for when the features are bunched together
NOISE = 0.06  # thumbnail pixels: less motion than this is none


class CameraTracker:
    def __init__(self) -> None:
        self._grey: Image | None = None
        self._points: Floats = np.empty((0, 2))
        self._renewed = -np.inf
        self._motion: Floats = STILL

    def update(
        self, frame: Frame, foreground: list[Floats], *, bodies_known: bool = True
    ) -> Floats | None:
        """The similarity that takes the previous frame to this one; None if it cannot be told.

        Unless `foreground` holds people's bodies, the last motion may have been only their sway.
        """
        may_rest = self._motion is STILL or not bodies_known
        if may_rest and frame.time - self._renewed < LONGEST_REST and self._rests(frame.grey):
            return STILL  # The old picture stays, so that a slow pan adds up until it shows.
        motion = self._measure(frame.grey)
        self._grey = frame.grey
        self._motion = STILL if motion is None else motion
        if frame.time - self._renewed > RENEW_AFTER or len(self._points) < FEWEST * 2:
            self._renew(frame, foreground)
        if motion is None or motion is STILL:
            return motion
        return np.column_stack([motion[:, :2], motion[:, 2] * frame.step])

    def _rests(self, grey: Image) -> bool:
        """Enough features look as they did. This is far cheaper than measuring their flow."""
        if self._grey is None or len(self._points) < FEWEST:
            return False
        change = cv2.blur(cv2.absdiff(grey, self._grey), (5, 5))
        x, y = self._points.astype(np.intp).T
        around = change.take(y * grey.shape[1] + x, mode="clip")
        return bool(np.count_nonzero(around <= UNCHANGED) >= max(FEWEST, RESTING * len(around)))

    def _measure(self, grey: Image) -> Floats | None:
        points = self._points
        if self._grey is None or len(points) < FEWEST:
            return None
        guess = points @ self._motion[:, :2].T + self._motion[:, 2]
        found = flow(self._grey, grey, points, guess, window=9, levels=2)
        if (found.mismatch < MATCHED).mean() < 0.6:
            # A jump beyond the pyramid's reach, as when frames were dropped during a pan.
            jump, _ = cv2.phaseCorrelate(self._grey.astype(np.float32), grey.astype(np.float32))
            found = flow(self._grey, grey, points, points + jump, window=9, levels=1)
        kept = found.mismatch < 2 * MATCHED
        self._points = found.points[kept]
        return _fit(points[kept], self._points, np.array(grey.shape[::-1]) / 2)

    def _renew(self, frame: Frame, foreground: list[Floats]) -> None:
        mask = np.full_like(frame.grey, 255)
        for box in foreground:
            frame.blank_out(mask, box)
        corners = cv2.goodFeaturesToTrack(frame.grey, FEATURES, 0.004, 12, mask=mask)
        self._points = np.empty((0, 2)) if corners is None else corners.reshape(-1, 2) + 0.5
        self._renewed = frame.time


def _fit(before: Floats, after: Floats, centre: Floats) -> Floats | None:
    if len(before) < FEWEST:
        return None
    moves = after - before
    lengths = np.hypot(*moves.T)
    # A person can fill most of the picture, but if a good part of it rests, so does the camera.
    if (lengths < NOISE).mean() > 0.35:
        return STILL
    tolerance = 0.3 + 0.12 * float(middle(lengths))
    _, inliers = cv2.estimateAffinePartial2D(
        before, after, ransacReprojThreshold=tolerance, maxIters=100, refineIters=0
    )
    agree = inliers.ravel() > 0
    if agree.sum() < max(FEWEST, 0.4 * len(agree)):
        return None

    # A turning camera sweeps the picture's edges faster than its centre: the last two terms.
    x, y = ((before[agree] - centre) / centre.max()).T
    one, zero = np.ones_like(x), np.zeros_like(x)
    terms = np.hstack([[one, zero, x, -y, x * x, x * y], [zero, one, y, x, x * y, y * y]])
    solution = np.linalg.solve(terms @ terms.T + RIDGE, terms @ moves[agree].T.ravel())
    zoom, roll = solution[2:4] / centre.max()
    linear = np.array([[1 + zoom, -roll], [roll, 1 + zoom]])
    return np.column_stack([linear, centre + solution[:2] - linear @ centre])
