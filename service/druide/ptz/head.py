"""One camera's motors, in degrees and magnification, kept within its limits."""

import asyncio
import logging
import math
from collections.abc import Sequence
from contextlib import suppress

from druide.errors import DruideError, UnavailableError
from druide.ptz.link import Link
from druide.ptz.motion import REACTION_TIME, clamp, top_speed
from druide.ptz.profile import Profile, code_speed, speed_code
from druide.ptz.visca import commands
from druide.ptz.visca.commands import Axis, Inquiry, Pair
from druide.ptz.visca.station import Request, SilentError
from druide.wire.cameras import Drive, Limits, Mounting, Span

log = logging.getLogger(__name__)

TICK = 0.05
POLL_MOVING, POLL_IDLE = 0.1, 0.5
STOP_DEADLINE = 1.5
STALL_TIME = 1.0
"""A move whose Completion is lost has ended when the camera has stood still for this long."""
TRAVEL_DEADLINE = 200.0
ALL_AXES: tuple[Axis, ...] = ("head", "zoom")
AT_REST = Drive()

Angles = tuple[float, float]


class Head:
    """Polls the camera's position and governs its drives, until `close`."""

    def __init__(self, link: Link, address: int, profile: Profile) -> None:
        self.link, self.address, self.profile = link, address, profile
        self.mounting = Mounting()
        self.limits = Limits()
        self.station = link.chain.attach(address)
        self._loop = asyncio.get_running_loop()
        self._steps: Pair | None = None
        self._zoom_position: int | None = None
        self._steps_at = self._zoom_at = self._until = self._travelled_at = -math.inf
        self._drive, self._speeds, self._zoom_speed = AT_REST, (0.0, 0.0), 0
        self._limits_due = False
        self._tasks = [asyncio.create_task(self._poll()), asyncio.create_task(self._govern())]
        link.flush()

    @property
    def position(self) -> Angles | None:
        """As last reported."""
        if self._steps is None:
            return None
        pan, tilt = (a * b for a, b in zip(self._steps, self.signs, strict=True))
        return pan / self.profile.steps_per_degree, tilt / self.profile.steps_per_degree

    @property
    def zoom(self) -> float | None:
        position = self._zoom_position
        return None if position is None else self.profile.magnification(position)

    @property
    def signs(self) -> Pair:
        return -1 if self.mounting.invert_pan else 1, -1 if self.mounting.invert_tilt else 1

    def spans(self) -> tuple[Span, Span, Span]:
        pan, tilt, zoom = reach(self.profile, self.mounting)
        return self.limits.pan or pan, self.limits.tilt or tilt, self.limits.zoom or zoom

    def reckoned_position(self) -> Angles:
        """The last report, carried on by the drive since."""
        pan, tilt = self.position or (0.0, 0.0)
        age = min(self._loop.time() - self._steps_at, STALL_TIME)
        return pan + self._speeds[0] * age, tilt + self._speeds[1] * age

    async def send(self, message: bytes | Inquiry) -> Request:
        """Returns when the camera has taken a command or answered an inquiry."""
        request, replied = self._submit(message)
        await replied.wait()
        if request.error:
            raise request.error
        return request

    async def ask(self, inquiry: Inquiry) -> bytes:
        return (await self.send(inquiry)).answer

    async def read_position(self) -> Angles:
        nibbles = self.profile.position_nibbles
        answer = await self.ask(commands.position_inquiry(nibbles))
        self._steps, self._steps_at = commands.unpack_position(answer, nibbles), self._loop.time()
        return self.position or (0.0, 0.0)

    async def read_zoom(self) -> float:
        self._zoom_position = commands.unpack(await self.ask(commands.ZOOM))
        self._zoom_at = self._loop.time()
        return self.profile.magnification(self._zoom_position)

    def drive(self, drive: Drive) -> None:
        if not self.station.online:
            raise SilentError
        self._drive, self._until = drive, self._loop.time() + drive.seconds
        self._apply_drive()

    def rest(self) -> None:
        """End any drive. A move to a position goes on."""
        self._drive = AT_REST
        self._apply_drive()

    def send_stop(self) -> None:
        self._forget_drive()
        self.station.stop()
        self.link.flush()

    async def stop(self) -> None:
        """Returns once acknowledged. If this gives up first, Stop is still repeated."""
        self.send_stop()
        deadline = self._loop.time() + STOP_DEADLINE
        while self.station.stopping:
            if not self.station.online or self._loop.time() > deadline:
                raise UnavailableError(
                    "the camera has not acknowledged Stop, which is being repeated"
                )
            await asyncio.sleep(0.005)

    async def move(
        self, position: Angles | None = None, zoom: float | None = None, speed: float = math.inf
    ) -> None:
        """Go to the nearest place within the limits, and return on arrival."""
        pan_span, tilt_span, zoom_span = self.spans()
        orders: list[tuple[bytes, tuple[Axis, ...]]] = []
        if position:
            steps = self._to_steps((clamp(position[0], pan_span), clamp(position[1], tilt_span)))
            pan, tilt = (speed_code(speeds, speed) for speeds in self.profile.speeds)
            body = commands.move(steps, (pan, tilt), self.profile.position_nibbles)
            orders.append((body, ("head",)))
        if zoom is not None:
            body = commands.zoom_to(self.profile.zoom_position(clamp(zoom, zoom_span)))
            orders.append((body, ("zoom",)))
        await self._travel(orders)

    async def home(self) -> None:
        pan_span, tilt_span, _ = self.spans()
        if clamp(0, pan_span) or clamp(0, tilt_span):
            await self.move((0.0, 0.0))
        else:
            await self._travel([(commands.HOME, ("head",))])

    async def go_unchecked(self, body: bytes) -> None:
        """Run a command whose destination only the camera knows, such as a preset."""
        if await self._travel([(body, ALL_AXES)]):
            await self.return_within_limits()

    async def return_within_limits(self) -> None:
        here = *await self.read_position(), await self.read_zoom()
        spans = self.limits.pan, self.limits.tilt, self.limits.zoom
        if any(s and abs(clamp(at, s) - at) > 0.1 for at, s in zip(here, spans, strict=True)):
            await self.move(here[:2], here[2])

    async def send_limits(self) -> None:
        """The camera's own limits hold even if we crash. Not every camera has them."""
        self._limits_due = not self.station.online
        pan, tilt, _ = self.spans()
        pans, tilts = zip(*map(self._to_steps, zip(pan, tilt, strict=True)), strict=True)
        for end in (min, max):
            corner = (end(pans), end(tilts)) if self.limits.pan or self.limits.tilt else None
            body = commands.limit(corner, self.profile.position_nibbles, upper_right=end is max)
            with suppress(DruideError):
                await self.send(body)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        with suppress(DruideError):
            await self.stop()
        self.link.chain.stations.pop(self.address).lose_contact()

    def _submit(
        self, message: bytes | Inquiry, travels: tuple[Axis, ...] = ()
    ) -> tuple[Request, asyncio.Event]:
        replied = asyncio.Event()
        request = Request(message, travels, replied.set)
        self.station.submit(request)
        self.link.flush()
        return request, replied

    def _to_steps(self, angles: Angles) -> Pair:
        pan, tilt = (a * b for a, b in zip(angles, self.signs, strict=True))
        scale = self.profile.steps_per_degree
        return round(pan * scale), round(tilt * scale)

    async def _travel(self, orders: Sequence[tuple[bytes, tuple[Axis, ...]]]) -> bool:
        """Whether it arrived, and was not overruled on the way."""
        self.rest()
        # All are submitted before the first wait, so that a Stop cannot slip in ahead of one.
        submitted = dict(self._submit(*order) for order in orders)
        for replied in submitted.values():
            await replied.wait()
        requests = list(submitted)
        began = moved = self._loop.time()
        before = None
        while not all(request.abandoned for request in requests):
            completed = all(request.completed or request.abandoned for request in requests)
            here = await self.read_position(), await self.read_zoom()
            now = self._travelled_at = self._loop.time()
            if error := next((request.error for request in requests if request.error), None):
                raise error
            if here != before:
                before, moved = here, now
            elif completed or now > moved + STALL_TIME:
                return True
            if now > began + TRAVEL_DEADLINE:
                raise UnavailableError("the camera is still moving; is it being driven by another?")
            await asyncio.sleep(TICK)
        return False

    def _forget_drive(self) -> None:
        self._drive, self._speeds, self._zoom_speed = AT_REST, (0.0, 0.0), 0

    def _apply_drive(self) -> None:
        drive = self._drive if self._loop.time() < self._until else AT_REST
        position, spans, profile = self.reckoned_position(), self.spans(), self.profile
        codes = [
            speed_code(speeds, wanted, top_speed(wanted, at, span, profile.acceleration))
            for speeds, wanted, at, span in zip(
                profile.speeds, (drive.pan, drive.tilt), position, spans, strict=False
            )
        ]
        pan, tilt = map(code_speed, profile.speeds, codes)
        self._speeds = pan, tilt
        self._zoom_speed = self._allowed_zoom_speed(_lens_speed(drive.zoom))
        bodies: dict[Axis, bytes] = {
            "head": commands.drive(codes[0] * self.signs[0], codes[1] * self.signs[1]),
            "zoom": commands.lens_drive("zoom", self._zoom_speed),
            "focus": commands.lens_drive("focus", _lens_speed(drive.focus)),
        }
        for axis, body in bodies.items():
            if body == commands.stop(axis):
                self.station.rest(axis)
            else:
                self.station.drive(axis, body, self._until)
        self.link.flush()

    def _allowed_zoom_speed(self, wanted: int) -> int:
        if not wanted or not self.limits.zoom or self._zoom_position is None:
            return wanted
        rate, age = self.profile.zoom_rate, self._loop.time() - self._zoom_at
        here = self._zoom_position + rate(self._zoom_speed) * min(age, STALL_TIME)
        room = self.profile.zoom_position(self.limits.zoom[wanted > 0]) - here
        # Zoom rates are only estimates, hence the margin.
        speeds = range(wanted, 0, -1 if wanted > 0 else 1)
        return next((speed for speed in speeds if room / rate(speed) > 2 * REACTION_TIME), 0)

    async def _govern(self) -> None:
        """Slow a drive down as it nears a limit, and forget it when its time is up."""
        while True:
            await asyncio.sleep(TICK)
            if not self.station.online or self._loop.time() >= self._until:
                self._forget_drive()
            elif self._drive != AT_REST:
                self._apply_drive()

    async def _poll(self) -> None:
        while True:
            while not self.station.online:  # noqa: ASYNC110  (the station knows no event loop)
                await asyncio.sleep(TICK)
            if self._limits_due or self.limits.pan or self.limits.tilt:
                await self.send_limits()
            while self.station.online:
                await self._read_what_is_due()
                await asyncio.sleep(TICK)
            log.warning("%s: camera %d no longer answers", self.link, self.address)

    async def _read_what_is_due(self) -> None:
        now = self._loop.time()
        if any(self._speeds) or self._zoom_speed:
            self._travelled_at = now
        coasting = now < self._travelled_at + POLL_IDLE
        zooming = self._zoom_speed or (coasting and not any(self._speeds))
        with suppress(DruideError):
            if now > self._steps_at + (POLL_MOVING - TICK if coasting else POLL_IDLE):
                await self.read_position()
        with suppress(DruideError):
            if now > self._zoom_at + (0 if zooming else POLL_IDLE):
                await self.read_zoom()


def reach(profile: Profile, mounting: Mounting) -> tuple[Span, Span, Span]:
    """Pan, tilt and zoom, as far as the motors go."""
    pan, tilt = (
        flipped(profile.pan, mounting.invert_pan),
        flipped(profile.tilt, mounting.invert_tilt),
    )
    return pan, tilt, profile.zoom_span


def flipped(span: Span, flip: bool) -> Span:
    return (-span[1], -span[0]) if flip else span


def _lens_speed(fraction: float) -> int:
    return int(math.copysign(math.ceil(abs(fraction) * commands.LENS_SPEEDS), fraction))
