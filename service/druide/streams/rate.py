"""The cap on a stream's frame rate."""

import math


class RateCap:
    def __init__(self) -> None:
        self._due = -math.inf

    def admits(self, time: float, max_fps: float | None) -> bool:
        """Keeps to a grid, with some slack, so that the mean rate is the cap in spite of jitter."""
        if max_fps is None:
            return True
        interval = 1 / max_fps
        if abs(time - self._due) > 1.5 * interval:
            self._due = time  # the first frame, a gap, or a clock that was set back
        if time < self._due - interval / 4:
            return False
        self._due += interval
        return True
