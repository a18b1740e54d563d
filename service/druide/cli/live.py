"""A live source for `druide run`. The newest frame wins, so that no delay builds up."""

import threading
import time
from collections import deque
from collections.abc import Generator

from druide.cli.batch import Batch
from druide.errors import DruideError
from druide.media.frames import FrameConverter
from druide.media.video import Frame
from druide.streams.reconnection import keep_reading
from druide.streams.sources import SourceFrame
from druide.wire.streams import Source

_SIGNAL_CHECK_SECONDS = 0.1


def live_frames(source: Source, batch: Batch, seconds: float) -> Generator[tuple[int, Frame]]:
    """Each frame with its index. Skipped frames are counted, so they leave gaps.

    An outage is waited out until `seconds` are over. A fault before the first frame is raised at
    once, since it is most likely a mistake in the command.
    """
    reader, converter = _Reader(source), FrameConverter()
    deadline: float | None = None
    fault: str | None = None
    reader.start()
    try:
        while not batch.interrupted:
            match reader.take():
                case (index, item):
                    deadline = deadline or time.monotonic() + seconds
                    if fault:
                        batch.say("The picture is back.")
                    fault = None
                    yield index, Frame(*converter.convert(item.frame, item.pixel_aspect), item.time)
                case str(reason) if reason != fault:
                    if deadline is None:
                        raise DruideError(reason)
                    batch.say(f"{reason} Trying again.")
                    fault = reason
            if fault and deadline and time.monotonic() > deadline:
                raise DruideError(f"The picture did not come back within --seconds {seconds:g}.")
    finally:
        reader.stop.set()
        reader.join()


class _Reader(threading.Thread):
    def __init__(self, source: Source) -> None:
        super().__init__(daemon=True)
        self.stop = threading.Event()
        self._source = source
        self._changed = threading.Condition()
        self._newest: deque[tuple[int, SourceFrame] | str] = deque(maxlen=1)

    def run(self) -> None:
        index = -1
        for item in keep_reading(self._source, self.stop, self._offer):
            index += item.skipped + 1
            self._offer((index, item))

    def _offer(self, news: tuple[int, SourceFrame] | str) -> None:
        with self._changed:
            self._newest.append(news)
            self._changed.notify()

    def take(self) -> tuple[int, SourceFrame] | str | None:
        """A frame with its index, the reason for a fault, or None if neither comes soon."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest, _SIGNAL_CHECK_SECONDS)
            return self._newest.pop() if self._newest else None
