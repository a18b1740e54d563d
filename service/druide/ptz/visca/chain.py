"""The cameras on one link, and the fair sharing of its time."""

import math
from collections import deque

from druide.ptz.visca import commands
from druide.ptz.visca.replies import Addressed, Cleared, NetworkChange, Splitter, parse
from druide.ptz.visca.station import Station, Urgency

BROADCAST_TIMEOUT = 0.25
RENUMBER_EVERY = 5.0
"""While a camera is missing: it may have been given power, and its announcement lost."""
ACK_AND_COMPLETION = 6
LONGEST_GAP = 0.25


class Chain:
    """Hands out a packet only when the line is free, so that no Stop waits in a buffer."""

    def __init__(self, byte_time: float = 0.0, *, daisy: bool = False) -> None:
        self.stations: dict[int, Station] = {}
        self.cameras_found: int | None = None
        self._byte_time = byte_time
        self._daisy = daisy
        self._splitter = Splitter()
        self._turn = 0
        self._heard_at = -math.inf
        self._broadcasts: deque[bytes] = deque()
        self._broadcast_deadline: float | None = None
        self._numbered_at = self._sending_until = self._receiving_until = -math.inf

    def attach(self, address: int) -> Station:
        # Only a chain, perhaps behind a network bridge, has a second address.
        self._daisy |= address > 1
        return self.stations.setdefault(address, Station())

    def lose_contact(self) -> None:
        self._numbered_at = -math.inf
        self._broadcast_deadline = self.cameras_found = None
        self._broadcasts.clear()
        for station in self.stations.values():
            station.lose_contact()

    def receive(self, data: bytes, now: float) -> None:
        if now > self._heard_at + LONGEST_GAP:  # The end of the last packet was lost.
            self._splitter = Splitter()
        self._heard_at = now
        for event in map(parse, self._splitter.feed(data)):
            match event:
                case None:
                    pass
                case NetworkChange():
                    self._renumber()
                case Addressed(cameras):
                    self.cameras_found, self._broadcast_deadline = cameras, None
                case Cleared():
                    self._broadcast_deadline = None
                case _ if event.address in self.stations:
                    self.stations[event.address].receive(event, now)

    def next_packet(self, now: float) -> bytes | None:
        wanting = [
            (urgency, (address - self._turn - 1) % 8, address)
            for address, station in self.stations.items()
            if (urgency := station.urgency(now)) is not None
        ]
        if now < self._sending_until:
            return None
        urgency, _, address = min(wanting, default=(Urgency.ROUTINE, 0, 0))
        if urgency == Urgency.ROUTINE:
            if body := self._next_broadcast(now):
                return self._occupy(commands.packet(commands.BROADCAST, body), 0, now)
            if not address or self._broadcast_deadline is not None or now < self._receiving_until:
                return None
        self._turn = address
        request = self.stations[address].take(now)
        asked = request.message
        reply_size = asked.size + 3 if isinstance(asked, commands.Inquiry) else ACK_AND_COMPLETION
        return self._occupy(commands.packet(address, request.body), reply_size, now)

    def next_deadline(self, now: float) -> float | None:
        """When `next_packet` may next have something to send, if nothing else happens."""
        times = [self._sending_until, self._receiving_until, self._broadcast_deadline or now]
        times += [time for station in self.stations.values() for time in station.deadlines()]
        return min((time for time in times if time > now), default=None)

    def _occupy(self, packet: bytes, reply_size: int, now: float) -> bytes:
        self._sending_until = now + len(packet) * self._byte_time
        self._receiving_until = max(now, self._receiving_until) + reply_size * self._byte_time
        return packet

    def _renumber(self) -> None:
        """Addresses follow cable order, so after a change a drive may belong to another camera."""
        if self._daisy:
            self._broadcasts = deque([commands.ADDRESS_SET, commands.IF_CLEAR])

    def _next_broadcast(self, now: float) -> bytes | None:
        if self._broadcast_deadline is not None and now < self._broadcast_deadline:
            return None
        self._broadcast_deadline = None
        if self._numbered_at == -math.inf:
            self._renumber()
        elif self._should_search(now):
            self._broadcasts.append(commands.ADDRESS_SET)
        if not self._broadcasts:
            return None
        body = self._broadcasts.popleft()
        self._numbered_at, self._broadcast_deadline = now, now + BROADCAST_TIMEOUT
        if body == commands.IF_CLEAR:
            for station in self.stations.values():
                station.stop()
        return body

    def _should_search(self, now: float) -> bool:
        """Cameras that ignore AddressSet are not made to wait for its reply again and again."""
        due = bool(self.cameras_found) and now > self._numbered_at + RENUMBER_EVERY
        return due and not self._broadcasts and not all(s.online for s in self.stations.values())
