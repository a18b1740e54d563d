"""A stream as its worker sees it."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

from druide.drawing.overlay import draw_result
from druide.media.frames import FrameConverter
from druide.media.pictures import Picture, decode_picture, encode_jpeg
from druide.pipeline.analysis import VideoAnalyzer
from druide.pipeline.view import as_analysed
from druide.streams.messages import Analysed, Feed, Interrupted, Open, Progress, Report
from druide.streams.rate import RateCap
from druide.streams.reconnection import keep_reading
from druide.streams.sources import SourceFrame
from druide.wire.options import StreamOptions
from druide.wire.results import FrameResult, Spelled
from druide.wire.streams import Source

GRACE = 0.05
"""A frame that has waited longer gives way to a newer one. Until then it is kept: a detector's
turn takes longer than one frame lasts, and the cheap frames after it soon catch up."""

log = logging.getLogger(__name__)


class Pending(NamedTuple):
    """A frame that waits for analysis. Most of its cost is put off, since it may be dropped."""

    load: Callable[[], Picture]
    time: float
    frame: int
    captured: float
    decode_seconds: float | None = None
    """None for a socket's picture, which `load` decodes."""


class Tenant:
    """The analyzer of one stream. It is given one frame at a time."""

    def __init__(self, command: Open) -> None:
        self.key = command.key
        self.wanted = self._applied = command.options, command.enrolments
        self._name = command.name
        self._first = command.progress
        self._analyzer: VideoAnalyzer | None = None
        self._newest: tuple[Picture, FrameResult, StreamOptions] | None = None

    def feed(self, command: Feed, arrived: float) -> Analysed:
        load = partial(decode_picture, command.picture)
        return self.analyse(Pending(load, command.time, command.frame, arrived), command.dropped)

    def analyse(self, pending: Pending, dropped: int) -> Analysed:
        started = time.monotonic()
        picture = pending.load()
        loaded = time.monotonic()
        analyzer = self._configured()
        result = analyzer.update(picture.image, pending.time, full_size=picture.full_size)
        analysed = time.monotonic()

        result.source, result.frame, result.dropped = self._name, pending.frame, dropped
        if pending.decode_seconds is not None:
            result.decoded_at = round(time.time() - (analysed - pending.captured), 4)
        text = result.model_dump_json()
        self._newest = picture, result, self._applied[0]
        stages = {
            "decode": (pending.decode_seconds or 0) + loaded - started,
            "wait": started - pending.captured,
            "analyse": analysed - loaded,
            "serialise": time.monotonic() - analysed,
        }
        progress = Progress(
            pending.frame + 1, dropped, analyzer.next_track, analyzer.next_seq, pending.time
        )
        size = result.width, result.height
        return Analysed(self.key, text, size, result.spelled, progress, pending.captured, stages)

    def finish(self) -> list[Spelled]:
        return self._analyzer.finish() if self._analyzer else []

    def snapshot(self, overlay: bool) -> bytes | None:
        if self._newest is None:
            return None
        picture, result, options = self._newest
        image = as_analysed(picture.image, options)
        return encode_jpeg(draw_result(image, result) if overlay else image)

    def close(self) -> None:
        self._newest = None

    def _configured(self) -> VideoAnalyzer:
        """Changes take effect here, between frames, whichever thread asked for them."""
        wanted = self.wanted
        if self._analyzer is None:
            self._analyzer = VideoAnalyzer(
                *wanted, first_track=self._first.next_track, first_seq=self._first.next_seq
            )
        elif wanted is not self._applied:
            self._analyzer.configure(*wanted)
        self._applied = wanted
        return self._analyzer


class PullingTenant(Tenant):
    """Reads its source on a thread of its own, and keeps only the newest frames for analysis."""

    def __init__(
        self, command: Open, source: Source, analysis: Executor, report: Callable[[Report], None]
    ) -> None:
        super().__init__(command)
        self._source = source
        self._analysis = analysis
        self._report = report
        self._converter = FrameConverter()
        self._cap = RateCap()
        self._next_frame = command.progress.next_frame
        self._analysed = self._next_frame - command.progress.dropped
        self._waiting: deque[Pending] = deque(maxlen=3)
        self._fault: str | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._pull, name=f"source-{self.key}", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        super().close()

    def _pull(self) -> None:
        def on_fault(reason: str) -> None:
            self._report(Interrupted(self.key, reason))

        opened, origin = time.monotonic(), None
        for item in keep_reading(self._source, self._closed, on_fault):
            now = time.monotonic()
            if origin is None:  # the clock of a stream that was on another worker runs on
                origin = self._first.time + now - opened
            self._offer(item, origin + item.time, now)

    def _offer(self, item: SourceFrame, moment: float, now: float) -> None:
        self._next_frame += item.skipped + 1
        if not self._cap.admits(moment, self.wanted[0].max_fps):
            return
        load = partial(self._converter.convert, item.frame, item.pixel_aspect)
        pending = Pending(load, moment, self._next_frame - 1, now, item.decode_seconds)
        with self._lock:
            # One place in the queue for each stream, so overloaded streams take turns.
            if not self._waiting:
                self._analysis.submit(self._take_turn)
            self._waiting.append(pending)

    def _take_turn(self) -> None:
        with self._lock:
            pending = self._waiting.popleft()
            while self._waiting and time.monotonic() - pending.captured > GRACE:
                pending = self._waiting.popleft()
            if self._closed.is_set():
                return
            if self._waiting:
                self._analysis.submit(self._take_turn)
        try:
            self._report(self.analyse(pending, dropped=pending.frame - self._analysed))
            self._analysed += 1
            self._fault = None
        except Exception as error:
            fault = f"A frame could not be analysed: {error}"
            if self._fault is None:  # once, not thirty times a second
                log.exception("Analysis failed on stream %s", self._name)
                self._report(Interrupted(self.key, fault))
            self._fault = fault
