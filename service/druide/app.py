"""The one place that joins streams, cameras and the store."""

import contextlib
from collections.abc import AsyncIterator

from druide.credentials import Credentials
from druide.enrolled import load_enrolments
from druide.errors import ConflictError
from druide.people import People
from druide.pipeline.enrolments import Enrolments
from druide.ptz.cameras import Cameras
from druide.settings import Settings
from druide.store import Store
from druide.streams.pool import Pool
from druide.streams.processes import Processes, usable_cores
from druide.streams.registry import Streams
from druide.streams.workers import Backend
from druide.wire.cameras import Follow
from druide.wire.options import PictureOptions
from druide.wire.streams import Origin, StreamChanges, StreamSpec


def _backend(settings: Settings) -> Backend:
    if settings.ray:
        from druide.streams.cluster import Cluster

        return Cluster(settings.ray, settings.workers, settings.worker_environment())
    return Processes(settings.workers or usable_cores(), settings.worker_environment())


class Service:
    def __init__(self, settings: Settings, url: str) -> None:
        """`url` is where this server listens."""
        self.settings = settings
        self.url = url
        self.store = Store(settings.data_dir)
        self.credentials = Credentials(settings, self.store)
        self.pool = Pool(_backend(settings), settings.worker_timeout, least=settings.workers or 1)
        self.streams = Streams(self.pool, self.store, self.enrolments_for, settings.max_streams)
        self.cameras = Cameras(
            self.store, self.streams, settings.profiles_dir, settings.visca_reply_port
        )

    def enrolments_for(self, options: PictureOptions) -> Enrolments:
        return load_enrolments(self.store, options)

    def prepare_to_follow(self, goal: Follow | None) -> None:
        """Following a person by name needs the stream to name its faces."""
        if goal is None or goal.person is None:
            return
        People(self.store).get(goal.person)
        stream = self.streams.get(goal.stream)
        if "person" not in stream.options.extras:
            if stream.origin == "config":
                raise ConflictError(f'Give the stream {goal.stream!r} `with = ["person"]` first.')
            extras = [*stream.options.extras, "person"]
            self.streams.change(goal.stream, StreamChanges.model_validate({"with": extras}))

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with contextlib.AsyncExitStack() as stack:
            stack.callback(self.store.close)
            streams: list[tuple[StreamSpec, Origin]] = [
                (s, "config") for s in self.settings.streams
            ]
            cameras = list(self.settings.cameras)
            if self.settings.demo:
                from druide.ptz.simulator.demo import running_demo

                stream, camera = stack.enter_context(running_demo())
                streams.append((stream, "demo"))
                cameras.append(camera)
            # Cameras first: if we crashed in mid-drive, they are moving still.
            await stack.enter_async_context(self.cameras.running(cameras))
            await stack.enter_async_context(self.pool.running())
            await stack.enter_async_context(self.streams.running(streams))
            yield
