"""Sony's VISCA over IP: each packet in a datagram of its own, behind an 8-byte header."""

import struct
from typing import NamedTuple

PORT = 52381
COMMAND, INQUIRY, REPLY, CONTROL, CONTROL_REPLY = 0x0100, 0x0110, 0x0111, 0x0200, 0x0201
RESET = b"\x01"
BAD_SEQUENCE = b"\x0f\x01"

_HEADER = struct.Struct(">HHI")


class Datagram(NamedTuple):
    kind: int
    sequence: int
    payload: bytes

    def encode(self) -> bytes:
        return _HEADER.pack(self.kind, len(self.payload), self.sequence) + self.payload


def decode(data: bytes) -> Datagram | None:
    if len(data) <= _HEADER.size:
        return None
    kind, length, sequence = _HEADER.unpack_from(data)
    payload = data[_HEADER.size :]
    return Datagram(kind, sequence, payload) if length == len(payload) else None


def wrap(packet: bytes, sequence: int) -> bytes:
    return Datagram(INQUIRY if packet[1] == 0x09 else COMMAND, sequence, packet).encode()


class Session:
    """A controller's numbering. A retry gets a new number, as all we send is safe to repeat."""

    def __init__(self) -> None:
        self._sequence = 0
        self._in_step = False

    def outgoing(self, packet: bytes) -> list[bytes]:
        datagrams = []
        if not self._in_step:
            datagrams.append(Datagram(CONTROL, 0, RESET).encode())
            self._sequence, self._in_step = 0, True
        self._sequence = (self._sequence + 1) % 2**32
        return [*datagrams, wrap(packet, self._sequence)]

    def incoming(self, data: bytes) -> bytes:
        """The VISCA bytes in a datagram, if it has any."""
        datagram = decode(data)
        if datagram is None:
            return b""
        if datagram.kind in (CONTROL, CONTROL_REPLY):
            self._in_step &= datagram.payload != BAD_SEQUENCE
            return b""
        return datagram.payload
