"""The bodies of VISCA messages, and the packets that carry them. Values are the camera's own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Axis = Literal["head", "zoom", "focus"]
Pair = tuple[int, int]

END = 0xFF
BROADCAST = 8
ADDRESS_SET = bytes.fromhex("30 01")
IF_CLEAR = bytes.fromhex("01 00 01")
DRIVE = bytes.fromhex("01 06 01")
ABSOLUTE = bytes.fromhex("01 06 02")
RELATIVE = bytes.fromhex("01 06 03")
HOME = bytes.fromhex("01 06 04")
LIMIT = bytes.fromhex("01 06 07")
ZOOM_TO = bytes.fromhex("01 04 47")
PRESET = bytes.fromhex("01 04 3F")
PRESET_VERBS = ("erase", "store", "recall")
LENS_DRIVES = {"zoom": bytes.fromhex("01 04 07"), "focus": bytes.fromhex("01 04 08")}
LENS_SPEEDS = 8
ACTIONS = {
    "reset": bytes.fromhex("01 06 05"),
    "focus_once": bytes.fromhex("01 04 18 01"),
    "focus_infinity": bytes.fromhex("01 04 18 02"),
    "white_balance_once": bytes.fromhex("01 04 10 05"),
}


def packet(address: int, body: bytes) -> bytes:
    return bytes([0x80 | address, *body, END])


def pack(value: int, nibbles: int = 4) -> bytes:
    """One nibble a byte, highest first; negative values in two's complement."""
    return bytes(value >> 4 * place & 0xF for place in reversed(range(nibbles)))


def unpack(nibbles: bytes, *, signed: bool = False) -> int:
    value = sum(nibble << 4 * place for place, nibble in enumerate(reversed(nibbles)))
    return value - (1 << 4 * len(nibbles)) if signed and nibbles[0] & 8 else value


def pack_position(position: Pair, nibbles: Pair = (4, 4)) -> bytes:
    return pack(position[0], nibbles[0]) + pack(position[1], nibbles[1])


def unpack_position(data: bytes, nibbles: Pair = (4, 4)) -> Pair:
    return unpack(data[: nibbles[0]], signed=True), unpack(data[nibbles[0] :], signed=True)


def drive(pan: int, tilt: int) -> bytes:
    """Speed codes, positive to the right and up. Cameras refuse speed 0, even on an idle axis."""
    sideways = 3 if pan == 0 else 2 if pan > 0 else 1
    upward = 3 if tilt == 0 else 1 if tilt > 0 else 2
    return DRIVE + bytes([abs(pan) or 1, abs(tilt) or 1, sideways, upward])


def move(position: Pair, speeds: Pair, nibbles: Pair = (4, 4), *, relative: bool = False) -> bytes:
    return (RELATIVE if relative else ABSOLUTE) + bytes(speeds) + pack_position(position, nibbles)


def limit(position: Pair | None, nibbles: Pair = (4, 4), *, upper_right: bool) -> bytes:
    """Set a corner of the area that the head may enter, or clear it with None."""
    farthest = (1 << 4 * nibbles[0] - 1) - 1, (1 << 4 * nibbles[1] - 1) - 1
    corner = pack_position(position or farthest, nibbles)
    return LIMIT + bytes([position is None, upper_right]) + corner


def lens_drive(axis: Literal["zoom", "focus"], speed: int) -> bytes:
    """Speeds are ±1 to ±8, positive toward tele or far, and 0 stops."""
    motion = 0 if speed == 0 else (0x20 if speed > 0 else 0x30) | abs(speed) - 1
    return LENS_DRIVES[axis] + bytes([motion])


def stop(axis: Axis) -> bytes:
    return drive(0, 0) if axis == "head" else lens_drive(axis, 0)


def zoom_to(position: int) -> bytes:
    return ZOOM_TO + pack(position)


def preset(verb: Literal["erase", "store", "recall"], number: int) -> bytes:
    return PRESET + bytes([PRESET_VERBS.index(verb), number])


def cancel(socket: int) -> bytes:
    return bytes([0x20 | socket])


@dataclass(frozen=True)
class Inquiry:
    """A question. Replies name no request, so only its shape tells an answer from a stray one."""

    body: bytes
    size: int
    packed: bool = False

    def fits(self, data: bytes) -> bool:
        return len(data) == self.size and not (self.packed and max(data) > 0xF)


VERSION = Inquiry(bytes.fromhex("09 00 02"), 7)
ZOOM = Inquiry(bytes.fromhex("09 04 47"), 4, packed=True)
LAST_PRESET = Inquiry(bytes.fromhex("09 04 3F"), 1)
HEAD_STATUS = Inquiry(bytes.fromhex("09 06 10"), 2)
TOP_SPEEDS = Inquiry(bytes.fromhex("09 06 11"), 2)
VIDEO_SYSTEM = Inquiry(bytes.fromhex("09 06 23"), 1)


def position_inquiry(nibbles: Pair = (4, 4)) -> Inquiry:
    return Inquiry(bytes.fromhex("09 06 12"), sum(nibbles), packed=True)


Value = bool | int | str


@dataclass(frozen=True)
class Setting:
    """A value with a command and an inquiry: one of `modes`, or else a number in four nibbles."""

    code: str
    modes: Mapping[Value, int] = field(default_factory=dict)

    @property
    def inquiry(self) -> Inquiry:
        return Inquiry(bytes.fromhex(f"09 {self.code}"), 1 if self.modes else 4, not self.modes)

    def command(self, value: Value) -> bytes:
        data = bytes([self.modes[value]]) if self.modes else pack(int(value))
        return bytes.fromhex(f"01 {self.code}") + data

    def read(self, data: bytes) -> Value | None:
        if not self.modes:
            return unpack(data)
        return next((mode for mode, code in self.modes.items() if code == data[0]), None)


_SWITCH: dict[Value, int] = {True: 2, False: 3}

# In the order of sending: a camera takes a value only once it is in the mode that uses it.
SETTINGS = {
    "power": Setting("04 00", _SWITCH),
    "autofocus": Setting("04 38", _SWITCH),
    "focus": Setting("04 48"),
    "digital_zoom": Setting("04 06", _SWITCH),
    "white_balance": Setting(
        "04 35", {"auto": 0, "indoor": 1, "outdoor": 2, "once": 3, "tracing": 4, "manual": 5}
    ),
    "red_gain": Setting("04 43"),
    "blue_gain": Setting("04 44"),
    "exposure": Setting(
        "04 39", {"auto": 0, "manual": 3, "shutter": 0xA, "iris": 0xB, "gain": 0xC, "bright": 0xD}
    ),
    "shutter": Setting("04 4A"),
    "iris": Setting("04 4B"),
    "gain": Setting("04 4C"),
    "bright": Setting("04 4D"),
    "compensate": Setting("04 3E", _SWITCH),
    "compensation": Setting("04 4E"),
    "backlight": Setting("04 33", _SWITCH),
    "mirror": Setting("04 61", _SWITCH),
    "flip": Setting("04 66", _SWITCH),
    "remote": Setting("06 08", _SWITCH),
}
