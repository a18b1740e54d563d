"""A worker as the front process sees it, and the little that it takes to provide one."""

import asyncio
import itertools
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, NamedTuple, Protocol

from druide.errors import UnavailableError
from druide.streams import messages
from druide.streams.messages import Command, Report, Request

HOST = "druide.streams.host:Host"
"""What runs inside a worker. The front only names it, to keep its libraries out."""
START_TIMEOUT = 60.0
CALL_TIMEOUT = 120.0
WATCH_STEP = 0.25

log = logging.getLogger(__name__)


class Place(NamedTuple):
    """Room for one worker: a core of a machine."""

    node: str
    number: int
    local: bool = True
    """On the front's machine, so that it sees the same files, devices and loopback."""

    def __str__(self) -> str:
        return f"{self.node[:8]}/{self.number}"


class Backend(Protocol):
    def connected(self) -> AbstractAsyncContextManager[None]:
        """The other methods are called within this."""

    def places(self) -> list[Place]:
        """Where workers can run just now."""

    async def run(
        self, place: Place, requests: asyncio.Queue[Request], deliver: Callable[[Report], None]
    ) -> None:
        """Start a `Host` there and carry its messages. Return if it dies; end it if cancelled."""


class Guest(Protocol):
    """What a worker needs of a stream."""

    def on_result(self, analysed: messages.Analysed, captured: float) -> None: ...
    def on_interrupted(self, reason: str) -> None: ...
    def on_worker_lost(self) -> None: ...


class WorkerLostError(UnavailableError):
    pass


class Worker:
    """It takes commands from the moment it is made; they wait until it has started."""

    def __init__(
        self,
        backend: Backend,
        place: Place,
        *,
        delay: float,
        timeout: float,
        on_lost: Callable[["Worker"], None],
    ) -> None:
        self.place = place
        self.guests: dict[int, Guest] = {}
        self.jobs = 0
        self.ready = False
        self.settled = asyncio.Event()
        """Set once it is ready, or lost."""
        self.fate = "it ended unexpectedly"
        self._timeout = timeout
        self._on_lost = on_lost
        self._requests: asyncio.Queue[Request] = asyncio.Queue()
        self._replies: dict[int, asyncio.Future[Any]] = {}
        self._numbers = itertools.count()
        self._clock_offsets: deque[float] = deque(maxlen=20)
        self._silence = -delay
        self._watchdog = asyncio.create_task(self._watch())
        self.task = asyncio.create_task(self._run(backend, delay))
        self.task.add_done_callback(self._mourn)

    def tell(self, command: Command) -> None:
        self._requests.put_nowait((None, command))

    async def ask(self, command: Command) -> Any:
        number = next(self._numbers)
        self._replies[number] = reply = asyncio.get_running_loop().create_future()
        self._requests.put_nowait((number, command))
        try:
            async with asyncio.timeout(CALL_TIMEOUT):
                return await reply
        except TimeoutError:
            self.end(f"a task took over {CALL_TIMEOUT:g} s")
            raise UnavailableError("The worker did not answer, and is being replaced.") from None
        finally:
            del self._replies[number]

    def end(self, fate: str) -> None:
        if not self.task.cancelling():
            self.fate = fate
            self.task.cancel()

    async def _run(self, backend: Backend, delay: float) -> None:
        await asyncio.sleep(delay)
        try:
            await backend.run(self.place, self._requests, self._deliver)
        except OSError as error:
            self.fate = str(error)

    async def _watch(self) -> None:
        """Counts its own steps, not the clock: a machine that was paused is no hung worker."""
        while self._silence < (limit := self._timeout if self.ready else START_TIMEOUT):
            await asyncio.sleep(WATCH_STEP)
            self._silence += WATCH_STEP
        self.end(f"it {'hung for' if self.ready else 'did not start within'} {limit:g} s")

    def _deliver(self, report: Report) -> None:
        match report:
            case messages.Analysed():
                if guest := self.guests.get(report.key):
                    # The quickest recent heartbeat relates the worker's clock to ours.
                    now = time.monotonic()
                    offset = min(self._clock_offsets, default=now - report.captured)
                    guest.on_result(report, min(report.captured + offset, now))
            case messages.Interrupted(key, reason):
                if guest := self.guests.get(key):
                    guest.on_interrupted(reason)
            case messages.Reply(number, value, error):
                if (reply := self._replies.get(number)) and not reply.done():
                    reply.set_exception(error) if error else reply.set_result(value)
            case messages.Heartbeat(clock):
                self._clock_offsets.append(time.monotonic() - clock)
                self.ready = True
                self.settled.set()
                self._silence = 0
            case messages.Failed(reason):
                self.end(reason)

    def _mourn(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            log.error("The link to worker %s failed", self.place, exc_info=error)
        self.ready = False
        self.settled.set()
        self._watchdog.cancel()
        self._on_lost(self)
        for reply in self._replies.values():
            if not reply.done():
                reply.set_exception(WorkerLostError(f"A worker was lost: {self.fate}. Try again."))
