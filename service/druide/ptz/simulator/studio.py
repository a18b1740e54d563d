"""The whole simulator, in threads of its own: VISCA ports, and each camera's video over HTTP."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, AsyncExitStack, contextmanager, suppress
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from druide.media.pictures import encode_jpeg
from druide.ptz.simulator.device import Device
from druide.ptz.simulator.line import Line
from druide.ptz.simulator.scene import Scene

Port = Callable[[Line], AbstractAsyncContextManager[str]]


@contextmanager
def running_line(line: Line, ports: Sequence[Port]) -> Iterator[list[str]]:
    """Yields each port's URL."""
    started: Future[tuple[list[str], Callable[[], object]]] = Future()

    async def serve() -> None:
        async with AsyncExitStack() as stack:
            try:
                urls = [await stack.enter_async_context(port(line)) for port in ports]
            except OSError as error:
                started.set_exception(error)
                return
            task, loop = asyncio.create_task(line.run()), asyncio.get_running_loop()
            started.set_result((urls, lambda: loop.call_soon_threadsafe(task.cancel)))
            await asyncio.wait([task])

    thread = threading.Thread(target=asyncio.run, args=[serve()], name="simulator", daemon=True)
    thread.start()
    urls, stop = started.result()
    try:
        yield urls
    finally:
        stop()
        thread.join()


@contextmanager
def running_video(
    devices: Sequence[Device], scene: Scene, fps: float, host: str = "127.0.0.1", port: int = 0
) -> Iterator[list[str]]:
    """Yields each camera's MJPEG URL. Its picture is as old as its profile's delay."""
    views = {f"/{number}.mjpg": device for number, device in enumerate(devices, 1)}
    closing = threading.Event()
    began = cache(time.monotonic)  # The scene starts when it is first watched.

    class Viewer(BaseHTTPRequestHandler):
        timeout = 10
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            if self.path not in views:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):  # The viewer has gone.
                while not closing.is_set():
                    self.send_frame(views[self.path])

        def send_frame(self, device: Device) -> None:
            # It is drawn ahead and sent on the beat, so that drawing adds nothing to the delay.
            due = (time.monotonic() * fps // 1 + 1) / fps
            taken = due - device.profile.delay
            closing.wait(taken - time.monotonic())
            jpeg = encode_jpeg(scene.render(device.sight(taken), max(taken - began(), 0)))
            closing.wait(due - time.monotonic())
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            self.wfile.write(head.encode() + jpeg + b"\r\n")

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer((host, port), Viewer) as server:
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield [f"http://{host}:{server.server_port}{path}" for path in views]
        finally:
            closing.set()
            server.shutdown()
