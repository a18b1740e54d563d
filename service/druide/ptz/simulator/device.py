"""One simulated camera: what it does with each VISCA message. No I/O; time is an argument."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from druide.ptz.profile import Profile, code_speed
from druide.ptz.simulator.motor import Motor
from druide.ptz.visca import commands
from druide.ptz.visca.commands import SETTINGS, Axis, Pair, Value
from druide.ptz.visca.replies import Ack, Answer, Completion, Fault, Refusal, Reply
from druide.wire.cameras import Mounting

VERSION = bytes.fromhex("0001 040D 0100 02")
LENS_ACCELERATION = 1e6
FIRST_SETTINGS: dict[str, Value] = dict.fromkeys(SETTINGS, False) | {
    "power": True,
    "autofocus": True,
    "white_balance": "auto",
    "red_gain": 128,
    "blue_gain": 128,
    "exposure": "auto",
    "shutter": 6,
    "iris": 12,
    "gain": 1,
    "bright": 12,
    "compensation": 7,
    "remote": True,
}
_SIDEWAYS, _UPWARD = {1: -1, 2: 1, 3: 0}, {1: 1, 2: -1, 3: 0}

Respond = Callable[[Reply], None]
Travel = tuple[Axis, ...]


@dataclass
class Quirks:
    """Ways in which real cameras differ, or may."""

    lenient: bool = False
    """Takes speed 0 for an idle axis, as some controllers send it."""
    no_ack: bool = False
    stubborn: bool = False
    """Only Cancel ends a move to a position; Drive and Stop are refused until then."""
    clamps: bool = False
    """Goes as far as it can toward a position out of range, instead of refusing it."""
    no_limits: bool = False


class Sight(NamedTuple):
    facing: complex
    """pan + tilt·j, in the room's degrees."""
    field_of_view: float


class _RefusedError(Exception):
    pass


class Device:
    def __init__(
        self, profile: Profile, mounting: Mounting | None = None, quirks: Quirks | None = None
    ) -> None:
        self.profile, self.address = profile, 1
        self.mounting, self.quirks = mounting or Mounting(), quirks or Quirks()
        self.pan = Motor(profile.pan, profile.acceleration)
        self.tilt = Motor(profile.tilt, profile.acceleration)
        self.zoom = Motor((0, profile.zoom[-1][0]), LENS_ACCELERATION)
        self.focus = Motor(profile.focus, LENS_ACCELERATION, position=profile.focus[0])
        self.settings = dict(FIRST_SETTINGS)
        self.heard: deque[tuple[float, bytes]] = deque(maxlen=10_000)
        self._motors = {"head": (self.pan, self.tilt), "zoom": (self.zoom,), "focus": (self.focus,)}
        self._presets: dict[int, tuple[float, float, float]] = {}
        self._last_preset = 0
        self._sockets: dict[int, tuple[Travel, Respond]] = {}
        self._history: deque[tuple[float, float, float, float]] = deque(maxlen=200)

    @property
    def moving(self) -> bool:
        return any(motor.moving for motors in self._motors.values() for motor in motors)

    def advance(self, now: float) -> None:
        seconds = now - self._history[-1][0] if self._history else 0.0
        for motor in (self.pan, self.tilt, self.zoom, self.focus):
            motor.advance(seconds)
        self._history.append((now, self.pan.position, self.tilt.position, self.zoom.position))
        self._complete()

    def sight(self, time: float) -> Sight:
        """What it was looking at, up to 3 seconds ago. Any thread may ask."""
        times, *columns = np.array(list(self._history) or [(0, 0, 0, 0)]).T
        pan, tilt, zoom = (float(np.interp(time, times, column)) for column in columns)
        facing = complex(
            -pan if self.mounting.invert_pan else pan, -tilt if self.mounting.invert_tilt else tilt
        )
        return Sight(facing, self.profile.field_of_view(self.profile.magnification(zoom)))

    def clear(self) -> None:
        self._sockets.clear()

    def handle(self, body: bytes, now: float, respond: Respond) -> None:
        self.heard.append((now, body))
        try:
            if not body or len(body) > 14:
                raise _RefusedError(Fault.MESSAGE_LENGTH)
            if body == commands.IF_CLEAR:
                self.clear()
                respond(Completion(self.address, 0))
            elif len(body) == 1 and body[0] >> 4 == 2:
                self._cancel(body[0] & 0xF, respond)
            elif body[0] == 0x09:
                respond(Answer(self.address, self._answer(body)))
            else:
                self._command(body, respond)
        except _RefusedError as refusal:
            (code,) = refusal.args
            socket = self._free_socket() if code == Fault.NOT_EXECUTABLE else 0
            respond(Refusal(self.address, socket, code))

    def _free_socket(self) -> int:
        return next((socket for socket in (1, 2) if socket not in self._sockets), 0)

    def _command(self, body: bytes, respond: Respond) -> None:
        socket = self._free_socket()
        _require(bool(socket), Fault.BUFFER_FULL)
        awake = self.settings["power"] or body.startswith(SETTINGS["power"].command(True)[:3])
        _require(bool(awake), Fault.NOT_EXECUTABLE)
        self._sockets[socket] = self._obey(body[:3], body[3:]), respond
        if not self.quirks.no_ack:
            respond(Ack(self.address, socket))
        self._complete()

    def _complete(self) -> None:
        for socket, (axes, respond) in list(self._sockets.items()):
            travelling = any(m.goal is not None for axis in axes for m in self._motors[axis])
            if self.quirks.no_ack or not travelling:
                del self._sockets[socket]
                respond(Completion(self.address, 0 if self.quirks.no_ack else socket))

    def _cancel(self, socket: int, respond: Respond) -> None:
        running = self._sockets.pop(socket, None)
        for axis in running[0] if running else ():
            for motor in self._motors[axis]:
                motor.drive(0)
        respond(Refusal(self.address, socket, Fault.CANCELLED if running else Fault.NO_SOCKET))

    def _obey(self, verb: bytes, data: bytes) -> Travel:
        position_size = 2 + sum(self.profile.position_nibbles)
        if verb == commands.DRIVE and len(data) == 4:
            self._drive(data)
        elif verb in (commands.ABSOLUTE, commands.RELATIVE) and len(data) == position_size:
            return self._move(data, relative=verb == commands.RELATIVE)
        elif verb + data in (commands.HOME, commands.ACTIONS["reset"]):
            return self._go(0, 0)
        elif verb == commands.LIMIT and len(data) == position_size and not self.quirks.no_limits:
            self._limit(data)
        elif verb in commands.LENS_DRIVES.values() and len(data) == 1:
            self._drive_lens("zoom" if verb == commands.LENS_DRIVES["zoom"] else "focus", data[0])
        elif verb == commands.ZOOM_TO and commands.ZOOM.fits(data):
            self.zoom.go(commands.unpack(data), self.profile.zoom_rate(commands.LENS_SPEEDS))
            return ("zoom",)
        elif verb == commands.PRESET and len(data) == 2:
            return self._preset(*data)
        elif verb + data not in commands.ACTIONS.values():
            self._set(verb, data)
        return ()

    def _drive(self, data: bytes) -> None:
        _require(data[2] in _SIDEWAYS and data[3] in _UPWARD)
        directions = _SIDEWAYS[data[2]], _UPWARD[data[3]]
        codes = [
            1 if self.quirks.lenient and not direction else code
            for code, direction in zip(data, directions, strict=False)
        ]
        speeds = self._speeds((codes[0], codes[1]))
        travelling = self.pan.goal is not None or self.tilt.goal is not None
        _require(not (self.quirks.stubborn and travelling), Fault.NOT_EXECUTABLE)
        self.pan.drive(speeds[0] * directions[0])
        self.tilt.drive(speeds[1] * directions[1])

    def _speeds(self, codes: Pair) -> tuple[float, float]:
        tables = self.profile.speeds
        _require(all(1 <= code <= len(table) for code, table in zip(codes, tables, strict=True)))
        return code_speed(tables[0], codes[0]), code_speed(tables[1], codes[1])

    def _degrees(self, data: bytes) -> tuple[float, float]:
        _require(max(data) <= 0xF)
        pan, tilt = commands.unpack_position(data, self.profile.position_nibbles)
        return pan / self.profile.steps_per_degree, tilt / self.profile.steps_per_degree

    def _move(self, data: bytes, *, relative: bool) -> Travel:
        pan, tilt = self._degrees(data[2:])
        if relative:
            pan, tilt = pan + self.pan.position, tilt + self.tilt.position
        for angle, (low, high) in ((pan, self.profile.pan), (tilt, self.profile.tilt)):
            _require(self.quirks.clamps or low - 0.05 <= angle <= high + 0.05)
        return self._go(pan, tilt, self._speeds((data[0], data[1])))

    def _go(self, pan: float, tilt: float, speeds: tuple[float, float] | None = None) -> Travel:
        self.pan.go(pan, speeds[0] if speeds else self.profile.pan_speeds[-1])
        self.tilt.go(tilt, speeds[1] if speeds else self.profile.tilt_speeds[-1])
        return ("head",)

    def _limit(self, data: bytes) -> None:
        clear, end = data[:2]
        _require(clear in (0, 1) and end in (0, 1))
        reach = self.profile.pan, self.profile.tilt
        for motor, span, at in zip(
            (self.pan, self.tilt), reach, self._degrees(data[2:]), strict=True
        ):
            at = span[end] if clear else at
            motor.span = (motor.span[0], at) if end else (at, motor.span[1])

    def _drive_lens(self, axis: Axis, motion: int) -> None:
        kind, speed = divmod({2: 0x23, 3: 0x33}.get(motion, motion), 16)
        _require(motion == 0 or (kind in (2, 3) and speed < commands.LENS_SPEEDS))
        _require(axis == "zoom" or not self.settings["autofocus"], Fault.NOT_EXECUTABLE)
        rate = self.profile.zoom_rate(0 if not motion else speed + 1 if kind == 2 else -speed - 1)
        self._motors[axis][0].drive(rate if axis == "zoom" else -rate)

    def _preset(self, verb: int, number: int) -> Travel:
        _require(verb < len(commands.PRESET_VERBS) and number < self.profile.presets)
        if commands.PRESET_VERBS[verb] == "store":
            self._presets[number] = self.pan.position, self.tilt.position, self.zoom.position
        elif commands.PRESET_VERBS[verb] == "erase":
            self._presets.pop(number, None)
        else:
            self._last_preset = number
            pan, tilt, zoom = self._presets.get(number, (0, 0, 0))
            self.zoom.go(zoom, self.profile.zoom_rate(commands.LENS_SPEEDS))
            return (*self._go(pan, tilt), "zoom")
        return ()

    def _set(self, verb: bytes, data: bytes) -> None:
        for name, setting in SETTINGS.items():
            value = setting.read(data) if setting.inquiry.fits(data) else None
            if value is not None and setting.command(value) == verb + data:
                if name == "focus":
                    _require(not self.settings["autofocus"], Fault.NOT_EXECUTABLE)
                    self.focus.position = int(value)
                self.settings[name] = value
                return
        raise _RefusedError(Fault.SYNTAX)

    def _answer(self, body: bytes) -> bytes:
        nibbles, scale = self.profile.position_nibbles, self.profile.steps_per_degree
        if body == commands.position_inquiry().body:
            steps = round(self.pan.position * scale), round(self.tilt.position * scale)
            return commands.pack_position(steps, nibbles)
        values = self.settings | {"focus": round(self.focus.position)}
        answers = {s.inquiry.body: s.command(values[name])[3:] for name, s in SETTINGS.items()} | {
            commands.ZOOM.body: commands.pack(round(self.zoom.position)),
            commands.VERSION.body: VERSION,
            commands.TOP_SPEEDS.body: bytes(map(len, self.profile.speeds)),
            commands.LAST_PRESET.body: bytes([self._last_preset]),
            commands.VIDEO_SYSTEM.body: b"\0",
            commands.HEAD_STATUS.body: self._status().to_bytes(2),
        }
        _require(body in answers)
        return answers[body]

    def _status(self) -> int:
        (left, right), (bottom, top) = self.pan.span, self.tilt.span
        pan, tilt = self.pan.position, self.tilt.position
        ends = pan <= left, pan >= right, tilt >= top, tilt <= bottom
        ready, moving = 0x2000, (self.pan.moving or self.tilt.moving) << 10
        return ready | moving | sum(at_end << place for place, at_end in enumerate(ends))


def _require(condition: bool, fault: Fault = Fault.SYNTAX) -> None:
    if not condition:
        raise _RefusedError(fault)
