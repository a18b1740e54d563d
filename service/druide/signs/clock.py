"""Puts sightings of a hand, which come at any rate, on the network's steady clock."""

from collections.abc import Iterator

from druide.arrays import Floats
from druide.signs.states import TICKS_PER_SECOND

BRIDGED_SECONDS = 0.21
"""A hand that is lost for no longer than this is taken to have moved straight on."""
SLOWEST_FRAME_SECONDS = 0.7


class Clock:
    """Each method yields the points at the ticks that have come due, or None for no hand."""

    def __init__(self, start: float) -> None:
        self.start = start
        self.seen_at = start
        self._ticks = 0
        self._points: Floats | None = None
        self._lost = False

    def time_of(self, tick: int) -> float:
        return self.start + tick / TICKS_PER_SECOND

    def seen(self, time: float, points: Floats) -> Iterator[Floats | None]:
        span = time - self.seen_at
        bridged = span <= (BRIDGED_SECONDS if self._lost else SLOWEST_FRAME_SECONDS)
        for early in self._due(time):
            if self._points is not None and bridged and span > 0:
                yield points + (self._points - points) * (early / span)
            else:
                yield points if early < 0.5 / TICKS_PER_SECOND else None
        self.seen_at, self._points, self._lost = time, points, False

    def missing(self, time: float) -> Iterator[None]:
        self._lost = True
        if time - self.seen_at > BRIDGED_SECONDS:
            yield from (None for _ in self._due(time))

    def _due(self, time: float) -> Iterator[float]:
        """How long before `time` each due tick fell. A millisecond allows for rounded stamps."""
        while (early := time - self.time_of(self._ticks)) > -0.001:
            self._ticks += 1
            yield max(early, 0.0)
