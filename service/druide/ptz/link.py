"""A chain of cameras on a connection that mends itself."""

import asyncio
import errno
import logging
import os

from druide.ptz.urls import BITS_A_BYTE, Endpoint, SerialPort
from druide.ptz.visca.chain import Chain
from druide.ptz.wires import Send, Wires

log = logging.getLogger(__name__)

RETRY_PAUSE = 0.5
LONGEST_SILENCE = 3.0
"""A connection can die without a sign, so a silent one is opened afresh."""

_REMEDIES = {
    errno.EACCES: "permission denied; join the device's group (often dialout)",
    errno.EAGAIN: "the line is blocked, or another program is using it",
    errno.ENODEV: "no such serial port; is it plugged in?",
}


class Link:
    def __init__(self, endpoint: Endpoint, wires: Wires) -> None:
        self.endpoint = endpoint
        self.error: str | None = None
        serial = isinstance(endpoint, SerialPort)
        byte_time = BITS_A_BYTE / endpoint.baud if isinstance(endpoint, SerialPort) else 0.0
        self.chain = Chain(byte_time, daisy=serial)
        self._wires = wires
        self._loop = asyncio.get_running_loop()
        self._send: Send | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._heard = False
        self._broken: asyncio.Future[OSError] = self._loop.create_future()
        self._task = asyncio.create_task(self._stay_connected())

    def __str__(self) -> str:
        return ":".join(map(str, self.endpoint))

    def flush(self) -> None:
        """Send what is due. Call this after changing a station."""
        if self._timer:
            self._timer.cancel()
        if not self._send:
            return
        now = self._loop.time()
        try:
            while packet := self.chain.next_packet(now):
                self._send(packet)
        except OSError as error:
            self._break(error)
        if deadline := self.chain.next_deadline(now):
            # Timers are only good to a millisecond; an early one would spin.
            self._timer = self._loop.call_later(max(deadline - now, 0.001), self.flush)

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    async def _stay_connected(self) -> None:
        while True:
            self._broken = self._loop.create_future()
            try:
                async with self._wires.open(self.endpoint, self._receive, self._break) as send:
                    await self._converse(send)
            except OSError as error:
                self._report(error)
            except Exception:  # Whatever a driver throws, a camera may still need its Stop.
                log.exception("%s failed", self)
            self.chain.lose_contact()
            await asyncio.sleep(RETRY_PAUSE)

    async def _converse(self, send: Send) -> None:
        self._send, self.error, self._heard = send, None, True
        try:
            self.flush()
            while self._heard:
                self._heard = False
                await asyncio.wait([self._broken], timeout=LONGEST_SILENCE)
                if self._broken.done():
                    raise self._broken.result()
        finally:
            self._send = None

    def _receive(self, data: bytes) -> None:
        self.chain.receive(data, self._loop.time())
        self._heard |= any(station.online for station in self.chain.stations.values())
        self.flush()

    def _break(self, error: OSError) -> None:
        if not self._broken.done():
            self._broken.set_result(error)

    def _report(self, error: OSError) -> None:
        number = error.errno or 0
        cause = os.strerror(number) if number > 0 else error.strerror or str(error) or "timed out"
        message = f"no connection: {_REMEDIES.get(number, cause)}"
        if message != self.error:
            log.warning("%s: %s", self, message)
        self.error = message
