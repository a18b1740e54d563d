"""The one place that joins streams, cameras and the store."""

import contextlib
from collections.abc import AsyncIterator

from druide.credentials import Credentials
from druide.enrolled import load_enrolments
from druide.pipeline.enrolments import Enrolments
from druide.settings import Settings
from druide.store import Store
from druide.streams.pool import Pool
from druide.streams.processes import Processes, usable_cores
from druide.streams.registry import Streams
from druide.wire.options import PictureOptions


class Service:
    def __init__(self, settings: Settings, url: str) -> None:
        """`url` is where this server listens."""
        self.settings = settings
        self.url = url
        self.store = Store(settings.data_dir)
        self.credentials = Credentials(settings, self.store)
        backend = Processes(settings.workers or usable_cores(), settings.worker_environment())
        self.pool = Pool(backend, settings.worker_timeout, least=settings.workers or 1)
        self.streams = Streams(self.pool, self.store, self.enrolments_for, settings.max_streams)

    def enrolments_for(self, options: PictureOptions) -> Enrolments:
        return load_enrolments(self.store, options)

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with contextlib.AsyncExitStack() as stack:
            stack.callback(self.store.close)
            await stack.enter_async_context(self.pool.running())
            await stack.enter_async_context(self.streams.running(self.settings.streams))
            yield
