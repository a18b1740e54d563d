"""A periodic search need not see again what has not changed since it last looked."""

import math

import cv2
import numpy as np

from druide import boxes
from druide.arrays import Floats, Image
from druide.tracking.frame import Frame

CHANGED = 12  # grey levels
CONTEXT = 0.1  # of the picture's longer side, around what changed


class Watch:
    def __init__(self, whole_every: float = 2.0) -> None:
        """Even what is unchanged is searched now and then: a borderline find may then succeed."""
        self._whole_every = whole_every
        self.looked_at = self._whole_at = -math.inf
        self._seen: Image | None = None

    def look(self, frame: Frame, known: list[Floats]) -> Floats | None:
        """The box to search now. Changes within `known` boxes are their trackers' business."""
        before, self._seen, self.looked_at = self._seen, frame.grey, frame.time
        if before is None or frame.time - self._whole_at >= self._whole_every:
            self._whole_at = frame.time
            return np.array([0, 0, *frame.size])
        changed = frame.differs_from(before, CHANGED)
        for box in known:
            frame.blank_out(changed, box)
        # Thin lines are the edges of things that only swayed.
        changed = cv2.erode(changed, np.ones((2, 2), np.uint8))
        if not cv2.countNonZero(changed):
            return None
        box = np.array(cv2.boundingRect(changed)) * frame.step
        margin = CONTEXT * max(frame.size)
        return boxes.clip(box + margin * np.array([-1, -1, 2, 2]), frame.size)
