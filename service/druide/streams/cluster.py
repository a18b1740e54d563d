"""Workers as Ray actors. Only `--ray` imports this module."""

import asyncio
import contextlib
import logging
import os
import pickle
import pkgutil
import queue
import time
from collections.abc import AsyncIterator, Callable
from typing import Any

from druide.errors import DruideError
from druide.logs import configure_worker_logs
from druide.streams import workers
from druide.streams.messages import Report, Request
from druide.streams.workers import Place

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"

try:
    import ray
    from ray.exceptions import RayError
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
except ImportError:
    raise DruideError("--ray needs the ray extra: in the clone, pip install '.[ray]'.") from None

CONNECT_TIMEOUT = 5.0
DOUBT_SECONDS = 30.0
"""Ray takes a while to call a node dead. Meanwhile, one that has lost a worker is avoided."""

log = logging.getLogger(__name__)


class _Actor:
    """Messages travel pickled, in batches: Ray charges by the call and the object."""

    def __init__(self, host: str, environment: dict[str, str]) -> None:
        os.environ.update(environment)
        configure_worker_logs()
        self._reports: queue.SimpleQueue[Report] = queue.SimpleQueue()
        self._host = pkgutil.resolve_name(host)(self._reports.put)

    def tell(self, requests: bytes) -> None:
        for request in pickle.loads(requests):
            self._host.handle(*request)

    def listen(self) -> bytes:
        """Waits for at least one report."""
        reports = [self._reports.get()]
        reports += [self._reports.get() for _ in range(self._reports.qsize())]
        return pickle.dumps(reports)


class Cluster:
    def __init__(self, address: str, per_node: int | None, environment: dict[str, str]) -> None:
        self._address = address
        self._per_node = per_node
        self._environment = environment
        self._places: list[Place] = []
        self._doubted: dict[str, float] = {}
        # One thread waits in `listen` while the other takes `tell`.
        self._actors: Any = ray.remote(num_cpus=1, max_concurrency=2)(_Actor)  # type: ignore[call-overload]

    @contextlib.asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        await self._knock()
        try:
            # Off the main thread, Ray also leaves our signal handlers alone.
            await asyncio.to_thread(
                ray.init, self._address, configure_logging=False, log_to_driver=False
            )
        except (OSError, RuntimeError, ValueError, RayError) as error:
            raise DruideError(
                f"Cannot join the Ray cluster at {self._address}: {error} "
                "This machine must be one of its nodes (`ray start`)."
            ) from None
        self._places = await asyncio.to_thread(self._survey)
        watcher = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            watcher.cancel()
            ray.shutdown()

    def places(self) -> list[Place]:
        now = time.monotonic()
        trusted = [place for place in self._places if self._doubted.get(place.node, 0) < now]
        return trusted or self._places

    async def run(
        self, place: Place, requests: asyncio.Queue[Request], deliver: Callable[[Report], None]
    ) -> None:
        on_node = NodeAffinitySchedulingStrategy(place.node, soft=False)
        actor = self._actors.options(scheduling_strategy=on_node).remote(
            workers.HOST, self._environment
        )
        sender = asyncio.create_task(_send(requests, actor))
        try:
            with contextlib.suppress(RayError):
                while True:
                    for report in pickle.loads(await actor.listen.remote()):
                        deliver(report)
        finally:
            sender.cancel()
            self._doubted[place.node] = time.monotonic() + DOUBT_SECONDS
            await asyncio.to_thread(ray.kill, actor)

    async def _knock(self) -> None:
        """Ray itself would keep trying for minutes."""
        if self._address == "auto":
            return
        host, _, port = self._address.rpartition(":")
        if not (host and port.isdecimal() and int(port) < 2**16) or "/" in host:
            raise DruideError("Give --ray the head node's HOST:PORT, or `auto` on a node.")
        try:
            async with asyncio.timeout(CONNECT_TIMEOUT):
                _, connection = await asyncio.open_connection(host.strip("[]"), int(port))
        except OSError:
            raise DruideError(
                f"No Ray cluster answers at {self._address}. Start one with `ray start --head`."
            ) from None
        connection.close()

    def _survey(self) -> list[Place]:
        here = ray.util.get_node_ip_address()  # type: ignore[no-untyped-call]
        return [
            Place(node["NodeID"], number, local=node["NodeManagerAddress"] == here)
            for node in ray.nodes()  # type: ignore[no-untyped-call]
            if node["Alive"]
            for number in range(int(node["Resources"].get("CPU", 0)))[: self._per_node]
        ]

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(1)
            try:
                self._places = await asyncio.to_thread(self._survey)
            except RayError as error:
                log.warning("The Ray cluster's head does not answer: %s", error)


async def _send(requests: asyncio.Queue[Request], actor: Any) -> None:
    """One call at a time, which keeps the commands in order."""
    try:
        while True:
            batch = [await requests.get()]
            batch += [requests.get_nowait() for _ in range(requests.qsize())]
            await actor.tell.remote(pickle.dumps(batch))
    except RayError:
        # Commands may be lost, so the actor's state is unknown. `listen` then fails too.
        await asyncio.to_thread(ray.kill, actor)
