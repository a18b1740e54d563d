"""Listening on a port until a signal says stop."""

import asyncio
import contextlib
import logging
import signal
import socket
import sys
from collections.abc import Callable, Iterator

import uvicorn

from druide.app import Service
from druide.errors import DruideError
from druide.logs import configure_logs
from druide.settings import Settings
from druide.streams.live import MAX_PICTURE_BYTES

GRACE_SECONDS = 2

log = logging.getLogger(__name__)


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn's own handlers raise the signal again, before cameras could be stopped."""
        yield


def serve(settings: Settings) -> None:
    configure_logs(settings.log_level, settings.log_format)
    if sys.platform == "win32":
        from asyncio import run
    else:
        from uvloop import run
    with _bind(settings) as listener, contextlib.suppress(asyncio.CancelledError):
        run(_serve(settings, listener))


def _bind(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise DruideError(
            f"Cannot listen on {settings.host} port {settings.port}: "
            f"{str(error.strerror).partition(' (')[0]}. Give another --host or --port."
        ) from None
    if sys.platform == "linux":
        # Or megabytes of stale frames would wait for a slow client, where we cannot drop them.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, 2**15)
    return listener


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _http_server(service: Service) -> uvicorn.Server:
    from druide.api.server import build_api, guarded

    config = uvicorn.Config(
        guarded(build_api(service), service),
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
        # With room to read a picture that is somewhat too large, and answer it with an error.
        ws_max_size=2 * MAX_PICTURE_BYTES,
        ws_per_message_deflate=False,
    )
    config.load()
    return _Server(config)


async def _serve(settings: Settings, listener: socket.socket) -> None:
    service = Service(settings, _url(listener))
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task
    # Importing the routes takes about as long as starting a worker, so they go side by side.
    building = loop.run_in_executor(None, _http_server, service)

    def on_signals(action: Callable[[], object]) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(action))

    def stop() -> None:
        server.should_exit = True
        service.cameras.halt()  # now, not after the wait for requests in progress
        service.streams.stop()  # ends previews, for which uvicorn would wait

    on_signals(task.cancel)
    async with service.running():
        server = await building
        on_signals(stop)
        log.info("Serving at %s", service.url)
        if settings.public_url:
            log.info("Its address through the proxy is %s", settings.public_url)
        if settings.needs_token and not settings.token:
            log.info("Clients need the token, which `druide token` shows.")
        await server.serve([listener])
        log.info("Stopping")
