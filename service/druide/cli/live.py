"""A live source for `druide run`. The newest frame wins, so that no delay builds up."""

import threading
from collections.abc import Generator

from druide.errors import DruideError
from druide.media.frames import FrameConverter
from druide.media.video import Frame
from druide.streams.sources import SourceFrame, read_source
from druide.wire.streams import Source


def live_frames(source: Source) -> Generator[tuple[int, Frame]]:
    """Each frame with its index. Skipped frames are counted, so they leave gaps."""
    reader, converter = _Reader(source), FrameConverter()
    reader.start()
    try:
        while True:
            index, item = reader.take()
            yield index, Frame(*converter.convert(item.frame, item.pixel_aspect), item.time)
    finally:
        reader.stop.set()
        reader.join()


class _Reader(threading.Thread):
    def __init__(self, source: Source) -> None:
        super().__init__(daemon=True)
        self.stop = threading.Event()
        self._source = source
        self._changed = threading.Condition()
        self._newest: tuple[int, SourceFrame] | None = None
        self._fault: DruideError | None = None

    def run(self) -> None:
        index, fault = -1, DruideError("The stream could not be read.")
        try:
            for item in read_source(self._source, self.stop):
                index += item.skipped + 1
                with self._changed:
                    self._newest = index, item
                    self._changed.notify()
        except DruideError as error:
            fault = error
        finally:
            with self._changed:
                self._fault = fault
                self._changed.notify()

    def take(self) -> tuple[int, SourceFrame]:
        """The wait is bounded by `read_source`, which gives up on a silent camera."""
        with self._changed:
            while self._newest is None:
                if self._fault:
                    raise self._fault
                self._changed.wait()
            newest, self._newest = self._newest, None
        return newest
