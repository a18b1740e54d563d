"""The inside of a worker: commands come in, reports go out. It knows nothing of their transport."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from typing import Any

import cv2

from druide.errors import DruideError
from druide.media.pictures import count_pixels
from druide.memory import release_memory
from druide.pipeline.analysis import warm_up
from druide.streams import messages
from druide.streams.messages import Command, Report
from druide.streams.tenants import PullingTenant, Tenant

LARGE_PIXELS = 26_000_000
"""Decoding more than this takes hundreds of megabytes."""
FRAME_PIXELS = 9_000_000
"""Decoding more than a 4K frame on the analysis thread would hold the other streams up."""
HEARTBEAT_INTERVAL = 0.5

log = logging.getLogger(__name__)


class Host:
    """Streams share one analysis thread; uploads and previews cannot make them wait for it."""

    def __init__(self, report: Callable[[Report], None]) -> None:
        """`report` is called from several threads."""
        self._report = report
        self._tenants: dict[int, Tenant] = {}
        self._analysis = ThreadPoolExecutor(1, "analysis")
        self._uploads = ThreadPoolExecutor(1, "uploads")
        self._previews = ThreadPoolExecutor(1, "previews")
        cv2.setNumThreads(1)
        threading.Thread(target=self._beat, name="heartbeat", daemon=True).start()

    def handle(self, number: int | None, command: Command) -> None:
        """Returns at once."""
        later = partial(self._later, number)
        match command:
            case messages.Open(key=key, source=None):
                self._tenants[key] = Tenant(command)
            case messages.Open(key=key, source=source) if source:
                self._tenants[key] = PullingTenant(command, source, self._analysis, self._report)
            case messages.Configure(key, options, enrolments):
                self._tenants[key].wanted = options, enrolments
            case messages.Close(key):
                self._tenants.pop(key).close()
            case messages.Feed(key=key, picture=picture):
                thread = self._uploads if _exceeds(picture, FRAME_PIXELS) else self._analysis
                later(thread, partial(self._tenants[key].feed, command, time.monotonic()))
            case messages.Finish(key):
                later(self._analysis, self._tenants[key].finish)
            case messages.Snapshot(key, overlay):
                later(self._previews, partial(self._tenants[key].snapshot, overlay))
            case messages.Job():
                later(self._uploads, partial(_run_job, command))
                self._uploads.submit(release_memory)

    def _later(self, number: int | None, thread: Executor, work: Callable[[], Any]) -> None:
        assert number is not None
        thread.submit(self._answer, number, work)

    def _answer(self, number: int, work: Callable[[], Any]) -> None:
        try:
            self._report(messages.Reply(number, work()))
        except DruideError as error:
            self._report(messages.Reply(number, None, error))
        except Exception as error:
            log.exception("A worker's task failed")
            self._report(messages.Reply(number, None, RuntimeError(repr(error))))

    def _beat(self) -> None:
        try:
            self._analysis.submit(warm_up).result()
        except Exception as error:  # noqa: BLE001  (onnxruntime's errors share no base)
            self._report(messages.Failed(str(error)))
            return
        while True:
            self._report(messages.Heartbeat(time.monotonic()))
            time.sleep(HEARTBEAT_INTERVAL)
            self._analysis.submit(int).result()  # returns only if that thread still moves


def _run_job(job: messages.Job) -> Any:
    if not job.has_room and _exceeds(job.picture, LARGE_PIXELS):
        return messages.NeedsRoom()
    return job.function(job.picture, *job.arguments)


def _exceeds(picture: bytes, pixels: int) -> bool:
    try:
        return count_pixels(picture) > pixels
    except DruideError:
        return False  # decoding will say what is wrong with it
