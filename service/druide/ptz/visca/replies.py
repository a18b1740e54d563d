"""Bytes from a camera, as events."""

from dataclasses import dataclass
from enum import IntEnum

from druide.ptz.visca.commands import BROADCAST, END, IF_CLEAR, packet

LONGEST_PACKET = 16


class Fault(IntEnum):
    MESSAGE_LENGTH = 0x01
    SYNTAX = 0x02
    BUFFER_FULL = 0x03
    CANCELLED = 0x04
    NO_SOCKET = 0x05
    NOT_EXECUTABLE = 0x41


@dataclass(frozen=True)
class Ack:
    address: int
    socket: int


@dataclass(frozen=True)
class Completion:
    address: int
    socket: int


@dataclass(frozen=True)
class Answer:
    address: int
    data: bytes


@dataclass(frozen=True)
class Refusal:
    address: int
    socket: int
    code: int


@dataclass(frozen=True)
class NetworkChange:
    pass


@dataclass(frozen=True)
class Addressed:
    cameras: int


@dataclass(frozen=True)
class Cleared:
    pass


Reply = Ack | Completion | Answer | Refusal
Event = Reply | NetworkChange | Addressed | Cleared


class Splitter:
    """Cuts a byte stream into packets. Noise can make it hold no more than one packet's length."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[bytes]:
        *whole, rest = (self._rest + data).split(bytes([END]))
        self._rest = rest[-LONGEST_PACKET:]
        return [part[-LONGEST_PACKET:] + bytes([END]) for part in whole]


def parse(message: bytes) -> Event | None:
    """None for a packet that is damaged or of no interest, such as a remote control's key."""
    if message == packet(BROADCAST, IF_CLEAR):
        return Cleared()
    match tuple(message):
        case (0x88, 0x30, following, 0xFF) if 1 <= following <= 8:
            return Addressed(following - 1)
        case (header, 0x38, 0xFF) if header & 0x8F == 0x80:
            return NetworkChange()
        case (header, status, *data, 0xFF) if header & 0x8F == 0x80 and header != 0x80:
            return _parse_reply((header >> 4) - 8, status, bytes(data))
    return None


def _parse_reply(address: int, status: int, data: bytes) -> Reply | None:
    kind, socket = divmod(status, 16)
    if kind == 4 and not data:
        return Ack(address, socket)
    if kind == 5 and not data:
        return Completion(address, socket)
    if status == 0x50:
        return Answer(address, data)
    if kind == 6 and len(data) == 1:
        return Refusal(address, socket, data[0])
    return None


def encode(reply: Reply) -> bytes:
    match reply:
        case Ack(_, socket):
            body = [0x40 | socket]
        case Completion(_, socket):
            body = [0x50 | socket]
        case Answer(_, data):
            body = [0x50, *data]
        case Refusal(_, socket, code):
            body = [0x60 | socket, code]
    return bytes([reply.address + 8 << 4, *body, END])
