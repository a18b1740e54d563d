"""Ways to reach a simulated line. Each context manager yields the URL to give a controller."""

import asyncio
import os
import socket
import tty
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from druide.ptz.simulator.line import Line, Write
from druide.ptz.visca import sony
from druide.ptz.visca.replies import Splitter


@asynccontextmanager
async def serve_terminal(line: Line) -> AsyncIterator[str]:
    # Holding the far end open too lets controllers come and go.
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    os.set_blocking(ours, False)
    splitter, loop, is_open = Splitter(), asyncio.get_running_loop(), True

    def write(packet: bytes) -> None:
        if is_open:
            with suppress(BlockingIOError):  # Nobody is reading.
                os.write(ours, packet)

    def read() -> None:
        with suppress(BlockingIOError):
            for packet in splitter.feed(os.read(ours, 4096)):
                line.hear(packet, write)

    loop.add_reader(ours, read)
    try:
        yield f"serial://{Path(os.ttyname(theirs))}"
    finally:
        is_open = False
        loop.remove_reader(ours)
        os.close(ours)
        os.close(theirs)


@asynccontextmanager
async def serve_tcp(line: Line, host: str = "127.0.0.1", port: int = 0) -> AsyncIterator[str]:
    transports: set[asyncio.Transport] = set()

    class Connection(asyncio.Protocol):
        def connection_made(self, transport: Any) -> None:
            self.transport, self.splitter = transport, Splitter()
            transports.add(transport)

        def data_received(self, data: bytes) -> None:
            for packet in self.splitter.feed(data):
                line.hear(packet, self.write)

        def write(self, packet: bytes) -> None:
            if not self.transport.is_closing():
                self.transport.write(packet)

        def connection_lost(self, _: Exception | None) -> None:
            transports.discard(self.transport)

    server = await asyncio.get_running_loop().create_server(Connection, host, port)
    try:
        yield f"tcp://{host}:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()
        for transport in transports:
            transport.abort()


@asynccontextmanager
async def serve_udp(line: Line, host: str = "127.0.0.1", port: int = 0) -> AsyncIterator[str]:
    def hear(datagram: bytes, write: Write) -> None:
        for packet in Splitter().feed(datagram):
            line.hear(packet, write)

    async with _datagrams(host, port, hear) as address:
        yield f"udp://{address}"


@asynccontextmanager
async def serve_sony(
    line: Line, host: str = "127.0.0.1", port: int = 0, reply_port: int | None = None
) -> AsyncIterator[str]:
    """With `reply_port` it answers there, as Sony's cameras do, and not to the sender's port."""
    newest = -1

    def hear(data: bytes, write: Write) -> None:
        nonlocal newest
        if (datagram := sony.decode(data)) is None:
            return

        def answer(kind: int, payload: bytes) -> None:
            write(sony.Datagram(kind, datagram.sequence, payload).encode())

        if datagram.kind == sony.CONTROL:
            newest = -1
            answer(sony.CONTROL_REPLY, sony.RESET)
        elif datagram.sequence <= newest:
            answer(sony.CONTROL, sony.BAD_SEQUENCE)
        else:
            newest = datagram.sequence
            line.hear(datagram.payload, partial(answer, sony.REPLY))

    async with _datagrams(host, port, hear, reply_port) as address:
        yield f"visca://{address}"


@asynccontextmanager
async def _datagrams(
    host: str, port: int, hear: Callable[[bytes, Write], None], reply_port: int | None = None
) -> AsyncIterator[str]:
    loop = asyncio.get_running_loop()
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        # Some controllers take the camera's own port number on every address of their machine.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, bool(port))
        listener.bind((host, port))
        listener.setblocking(False)

        def write(address: tuple[str, int], datagram: bytes) -> None:
            with suppress(OSError):
                listener.sendto(datagram, address)

        def read() -> None:
            datagram, (sender, sender_port) = listener.recvfrom(256)
            hear(datagram, partial(write, (sender, reply_port or sender_port)))

        loop.add_reader(listener.fileno(), read)
        try:
            yield f"{host}:{listener.getsockname()[1]}"
        finally:
            loop.remove_reader(listener.fileno())
