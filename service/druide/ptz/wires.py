"""Open connections that carry VISCA bytes. Nothing here ever blocks the event loop."""

import asyncio
import errno
import os
import socket
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, suppress
from typing import Any

import serial

from druide.ptz.urls import Endpoint, NetworkPort, SerialPort, is_terminal
from druide.ptz.visca import sony

CONNECT_TIMEOUT = 3.0

Send = Callable[[bytes], None]
"""Raises OSError when the connection is broken or blocked."""
Receive = Callable[[bytes], None]
Break = Callable[[OSError], None]


class Wires:
    """Opens connections. Sony's cameras all answer to one port, so UDP sockets are shared."""

    def __init__(self, reply_port: int = sony.PORT) -> None:
        self.reply_port = reply_port
        self._sockets: dict[tuple[str, int], _SharedSocket] = {}

    def open(
        self, endpoint: Endpoint, receive: Receive, broke: Break
    ) -> AbstractAsyncContextManager[Send]:
        if isinstance(endpoint, SerialPort):
            return _open_serial(endpoint, receive, broke)
        if endpoint.scheme == "tcp":
            return _open_tcp(endpoint, receive, broke)
        if endpoint.scheme == "udp":
            return self._open_udp(endpoint, 0, receive)
        return self._open_sony(endpoint, receive)

    @asynccontextmanager
    async def _open_sony(self, endpoint: NetworkPort, receive: Receive) -> AsyncIterator[Send]:
        session = sony.Session()

        def unwrap(datagram: bytes) -> None:
            receive(session.incoming(datagram))

        async with self._open_udp(endpoint, self.reply_port, unwrap) as send:

            def wrap(packet: bytes) -> None:
                for datagram in session.outgoing(packet):
                    send(datagram)

            yield wrap

    @asynccontextmanager
    async def _open_udp(
        self, endpoint: NetworkPort, port: int, receive: Receive
    ) -> AsyncIterator[Send]:
        family, camera = await _resolve(endpoint)
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            # This sends nothing. It finds our address on that network, to listen only there.
            probe.connect(camera)
            local = probe.getsockname()[0], port
        if local not in self._sockets:
            self._sockets[local] = _SharedSocket(family, local)
        shared = self._sockets[local]
        shared.listeners.append((camera, receive))
        try:
            yield lambda datagram: shared.send(datagram, camera)
        finally:
            shared.listeners.remove((camera, receive))
            if not shared.listeners:
                self._sockets.pop(local).close()


class _SharedSocket:
    def __init__(self, family: int, local: tuple[str, int]) -> None:
        self.listeners: list[tuple[Any, Receive]] = []
        self._socket = socket.socket(family, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        # If another program has the port, cameras that answer the sender's port still work.
        with suppress(OSError):
            self._socket.bind(local)
        asyncio.get_running_loop().add_reader(self._socket.fileno(), self._read)

    def send(self, datagram: bytes, camera: Any) -> None:
        self._socket.sendto(datagram, camera)

    def close(self) -> None:
        asyncio.get_running_loop().remove_reader(self._socket.fileno())
        self._socket.close()

    def _read(self) -> None:
        try:
            datagram, sender = self._socket.recvfrom(256)
        except OSError:
            return
        exact = [receive for camera, receive in self.listeners if camera == sender]
        same_host = [receive for camera, receive in self.listeners if camera[0] == sender[0]]
        if len(claimants := exact or same_host) == 1:
            claimants[0](datagram)


async def _resolve(endpoint: NetworkPort) -> tuple[int, Any]:
    loop = asyncio.get_running_loop()
    async with asyncio.timeout(CONNECT_TIMEOUT):
        found = await loop.getaddrinfo(endpoint.host, endpoint.port, type=socket.SOCK_DGRAM)
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, address


@asynccontextmanager
async def _open_tcp(endpoint: NetworkPort, receive: Receive, broke: Break) -> AsyncIterator[Send]:
    family, camera = await _resolve(endpoint)
    with socket.socket(family) as connection:
        connection.setblocking(False)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        async with asyncio.timeout(CONNECT_TIMEOUT):
            await asyncio.get_running_loop().sock_connect(connection, camera)
        with _byte_stream(connection.fileno(), receive, broke) as send:
            yield send


@asynccontextmanager
async def _open_serial(endpoint: SerialPort, receive: Receive, broke: Break) -> AsyncIterator[Send]:
    if not is_terminal(endpoint.path):
        raise OSError(errno.ENODEV, "no such serial port")
    port = await asyncio.to_thread(serial.Serial, str(endpoint.path), endpoint.baud, exclusive=True)
    try:
        with _byte_stream(port.fileno(), receive, broke) as send:
            yield send
    finally:
        await asyncio.to_thread(port.close)  # It waits for unsent bytes.


@contextmanager
def _byte_stream(descriptor: int, receive: Receive, broke: Break) -> Iterator[Send]:
    loop = asyncio.get_running_loop()

    def read() -> None:
        try:
            if not (data := os.read(descriptor, 4096)):
                raise OSError(errno.ECONNRESET, "the other end has gone")
        except BlockingIOError:
            return
        except OSError as error:
            loop.remove_reader(descriptor)
            broke(error)
        else:
            receive(data)

    def send(packet: bytes) -> None:
        if os.write(descriptor, packet) < len(packet):
            raise OSError(errno.ENOBUFS, "the line is blocked")

    loop.add_reader(descriptor, read)
    try:
        yield send
    finally:
        loop.remove_reader(descriptor)
