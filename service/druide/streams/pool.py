"""Which worker gets what. Workers start as work arrives, so an idle server stays small."""

import asyncio
import contextlib
import logging
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from druide.errors import DruideError, UnavailableError
from druide.streams.messages import Job, NeedsRoom
from druide.streams.workers import Backend, Place, Worker, WorkerLostError

RESTART_INTERVAL = 2.0
"""A worker that dies as it starts is not started again at once, over and over."""
LARGE_BYTES = 16 * 2**20
"""Such a file waits for room unasked: to read its header, a worker would copy it several times."""

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

log = logging.getLogger(__name__)


class Pool:
    def __init__(self, backend: Backend, timeout: float, least: int = 1) -> None:
        """`least` workers run even when idle. One silent for `timeout` seconds is replaced."""
        self.workers: dict[Place, Worker] = {}
        self.losses = 0
        self._backend = backend
        self._timeout = timeout
        self._least = least
        self._started: dict[Place, float] = {}
        self._serving = False
        self._job_slots = asyncio.Semaphore()
        self._room = asyncio.Lock()

    @property
    def ready(self) -> bool:
        return any(worker.ready for worker in self.workers.values())

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Entered once a worker is ready."""
        async with self._backend.connected():
            self._job_slots = asyncio.Semaphore(max(1, len(self._backend.places())))
            try:
                first = self.for_stream()
                await first.settled.wait()
                if not first.ready:
                    raise DruideError(f"A worker could not start: {first.fate}")
                self._serving = True
                self.top_up()
                yield
            finally:
                self._serving = False
                workers = list(self.workers.values())
                for worker in workers:
                    worker.end("the server is stopping")
                await asyncio.gather(*(worker.task for worker in workers), return_exceptions=True)

    def top_up(self) -> None:
        for place in self._backend.places():
            if self._serving and len(self.workers) < self._least:
                self._at(place)

    def for_stream(self, local: bool = False) -> Worker:
        """The worker with the fewest streams, on the node with the fewest for each core."""
        places = self._places(local)
        cores = Counter(place.node for place in places)
        streams: Counter[str] = Counter()
        for worker in self.workers.values():
            streams[worker.place.node] += len(worker.guests)

        def load(place: Place) -> tuple[float, int, bool]:
            worker = self.workers.get(place)
            node_load = streams[place.node] / cores[place.node]
            return node_load, len(worker.guests) if worker else 0, not (worker and worker.ready)

        return self._at(min(places, key=load))

    async def run(
        self,
        function: Callable[Concatenate[bytes, Arguments], Value],
        picture: bytes,
        *arguments: Arguments.args,
        **no_keywords: Arguments.kwargs,
    ) -> Value:
        """`function(picture, *arguments)` on a worker. See `jobs.py`."""
        assert not no_keywords
        answer: Any = NeedsRoom()
        if len(picture) <= LARGE_BYTES:
            answer = await self._run(Job(function, picture, arguments, has_room=False))
        if isinstance(answer, NeedsRoom):
            async with self._room:
                answer = await self._run(Job(function, picture, arguments, has_room=True))
        value: Value = answer
        return value

    async def _run(self, job: Job) -> Any:
        async with self._job_slots:
            # Most likely the job was a bystander. A second loss suggests that it was the cause.
            with contextlib.suppress(WorkerLostError):
                return await self._run_once(job)
            return await self._run_once(job)

    async def _run_once(self, job: Job) -> Any:
        def load(place: Place) -> tuple[int, int, int]:
            worker = self.workers.get(place)
            return (worker.jobs, not worker.ready, len(worker.guests)) if worker else (0, 2, 0)

        worker = self._at(min(self._places(), key=load))
        worker.jobs += 1
        try:
            return await worker.ask(job)
        finally:
            worker.jobs -= 1

    def _places(self, local: bool = False) -> list[Place]:
        if places := [place for place in self._backend.places() if place.local or not local]:
            return places
        where = (
            "on the server's own machine, which this source needs" if local else "in the cluster"
        )
        raise UnavailableError(f"No Ray node has CPUs for a worker {where}.")

    def _at(self, place: Place) -> Worker:
        if place not in self.workers:
            now = time.monotonic()
            delay = max(0, self._started.get(place, -math.inf) + RESTART_INTERVAL - now)
            self._started[place] = now + delay
            self.workers[place] = Worker(
                self._backend, place, delay=delay, timeout=self._timeout, on_lost=self._replace
            )
        return self.workers[place]

    def _replace(self, worker: Worker) -> None:
        del self.workers[worker.place]
        if self._serving:
            log.warning("Replacing worker %s: %s", worker.place, worker.fate)
            self.losses += 1
            for guest in worker.guests.values():
                guest.on_worker_lost()
            self.top_up()
