"""A chain of simulated cameras, with a real line's timing and, on request, its faults."""

import asyncio
import random
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from druide.ptz.simulator.device import Device
from druide.ptz.visca import commands
from druide.ptz.visca.replies import Reply, encode

VERTICAL_SYNC = 1 / 60
"""A camera handles one message in each."""
BACKLOG = 64

Write = Callable[[bytes], object]


@dataclass
class Faults:
    """They may be changed while the line runs."""

    loss: float = 0.0
    """The share of packets that vanish, each way."""
    damage: float = 0.0
    """The share of replies that lose a byte."""
    lost_stops: int = 0
    """This many of the next pan-tilt Stops vanish."""
    mute: frozenset[int] = frozenset()
    """Addresses that neither hear nor answer."""


class Line:
    def __init__(
        self, devices: Sequence[Device], byte_time: float = 0.0, faults: Faults | None = None
    ) -> None:
        self.devices, self.faults = list(devices), faults or Faults()
        self._byte_time = byte_time
        self._chance = random.Random(0)
        self._inboxes: dict[int, deque[tuple[float, bytes, Write]]] = {}
        self._hearing_until = self._speaking_until = 0.0
        for address, device in enumerate(self.devices, 1):
            device.address = address
            self._inboxes[address] = deque(maxlen=BACKLOG)

    def hear(self, packet: bytes, write: Write) -> None:
        """Take a packet from a controller, whose replies go to `write`."""
        now = asyncio.get_running_loop().time()
        self._hearing_until = max(now, self._hearing_until) + len(packet) * self._byte_time
        address, body = packet[0] - 0x80, packet[1:-1]
        if self.faults.lost_stops and body == commands.stop("head"):
            self.faults.lost_stops -= 1
        elif self._chance.random() < self.faults.loss or address in self.faults.mute:
            pass
        elif address == commands.BROADCAST:
            self._broadcast(body, write)
        elif address in self._inboxes:
            self._inboxes[address].append((self._hearing_until, body, write))

    async def run(self) -> None:
        while True:
            now = asyncio.get_running_loop().time()
            for device in self.devices:
                device.advance(now)
                inbox = self._inboxes[device.address]
                if inbox and inbox[0][0] <= now:
                    _, body, write = inbox.popleft()
                    device.handle(body, now, partial(self._reply, write))
            await asyncio.sleep(VERTICAL_SYNC)

    def _broadcast(self, body: bytes, write: Write) -> None:
        if body == commands.ADDRESS_SET:
            body = bytes([body[0], len(self.devices) + 1])
        elif body == commands.IF_CLEAR:
            for device in self.devices:
                device.clear()
        self._speak(write, commands.packet(commands.BROADCAST, body))

    def _reply(self, write: Write, reply: Reply) -> None:
        if reply.address not in self.faults.mute:
            self._speak(write, encode(reply))

    def _speak(self, write: Write, packet: bytes) -> None:
        if self._chance.random() < self.faults.loss:
            return
        if self._chance.random() < self.faults.damage:
            cut = self._chance.randrange(len(packet))
            packet = packet[:cut] + packet[cut + 1 :]
        if not self._byte_time:
            write(packet)
            return
        loop = asyncio.get_running_loop()
        self._speaking_until = (
            max(loop.time(), self._speaking_until) + len(packet) * self._byte_time
        )
        loop.call_at(self._speaking_until, write, packet)
