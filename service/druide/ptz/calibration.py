"""Optical and mechanical calibration: make small moves, and watch how the background slides."""

import asyncio
import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from druide.arrays import Floats
from druide.errors import ConflictError
from druide.ptz.head import Head
from druide.ptz.profile import COMMAND_LATENCY, code_speed, speed_code
from druide.wire.cameras import Calibration, Drive
from druide.wire.results import FrameResult

PAN, TILT = 0, 1
LONGEST_DELAY = 1.0
ZOOM_LEVELS = 4
NUDGE, NUDGE_TIME = 0.15, 0.8
"""A share of the view, and the seconds taken to cross it."""
RUN_SPEEDS, RUN_TIME = (4.0, 12.0, 30.0), 0.7
LEAST_ROOM = 4.0
LEAST_SHIFT = 0.02
"""Picture widths. With less, the picture is not this camera's."""
AGREEMENT = 0.1
"""How far the way there and the way back may differ."""
DELAYS = np.arange(0, LONGEST_DELAY, 0.005)
ACCELERATIONS = np.geomspace(40, 1500, 30)


class UnmeasurableError(ConflictError):
    pass


class Run(NamedTuple):
    """One drive, as the picture saw it. Times count from the command."""

    speed: float
    seconds: float
    times: Floats
    degrees: Floats


class Calibrator:
    """Give `watch` each result of the camera's stream while `run` is awaited."""

    def __init__(self, head: Head) -> None:
        self._head = head
        self._loop = asyncio.get_running_loop()
        self._shifts: list[tuple[float, complex | None]] = []
        self._size = (0, 0)
        self._origin = (0.0, 0.0)

    def watch(self, result: FrameResult, captured: float) -> None:
        shift = complex(*result.camera.shift) if result.camera else None
        self._shifts.append((captured, shift))
        self._size = result.width, result.height

    async def run(self) -> Calibration:
        """Takes about 45 seconds, and leaves the camera as it found it."""
        self._origin, zoom = await self._head.read_position(), await self._head.read_zoom()
        try:
            calibration = await self._measure()
        except UnmeasurableError:
            await self._head.move(self._origin, zoom)
            raise
        await self._head.move(self._origin, zoom)
        return calibration

    async def _measure(self) -> Calibration:
        head = self._head
        widest, *closer = np.geomspace(*head.spans()[2], ZOOM_LEVELS).tolist()
        await self._settle_at(widest)
        pan, tilt = await self._optics(PAN), await self._optics(TILT)
        swapped = abs(pan.imag) > abs(pan.real)
        if swapped == (abs(tilt.imag) > abs(tilt.real)):
            raise UnmeasurableError("pan and tilt moved the picture the same way; let it be still")
        views = [self._view(pan, swapped)]
        pan_speeds, pan_runs = await self._mechanics(PAN, pan)
        tilt_speeds, tilt_runs = await self._mechanics(TILT, tilt)
        for zoom in closer:
            await self._settle_at(zoom)
            with suppress(UnmeasurableError):  # Zoomed in, there may be only bare wall to see.
                views.append(self._view(await self._optics(PAN), swapped))
        delay, acceleration = fit_lag(pan_runs + tilt_runs)
        # When the view turns right the background slides left, and when up, down.
        right, up = (pan.imag, -tilt.real) if swapped else (-pan.real, tilt.imag)
        return Calibration(
            invert_pan=head.mounting.invert_pan != (right < 0),
            invert_tilt=head.mounting.invert_tilt != (up < 0),
            swap_axes=swapped,
            fields_of_view=views,
            pan_speeds=pan_speeds,
            tilt_speeds=tilt_speeds,
            acceleration=round(acceleration),
            delay=round(max(delay - COMMAND_LATENCY, 0), 3),
            fps=round(1 / float(np.diff([time for time, _ in self._shifts]).mean()), 1),
        )

    async def _settle_at(self, zoom: float) -> None:
        await self._head.move(self._origin, zoom)
        await asyncio.sleep(LONGEST_DELAY)

    def _view(self, slide: complex, swapped: bool) -> tuple[int, float]:
        focal = abs(slide) * 180 / math.pi
        view = 2 * math.degrees(math.atan(self._size[swapped] / 2 / focal))
        return self._head.profile.zoom_position(self._head.zoom or 1), round(view, 2)

    async def _optics(self, axis: int) -> complex:
        """The pixels that the background slides for a degree, as x + y·j."""
        view = self._head.profile.field_of_view(self._head.zoom or 1)
        way, room = self._roomier_way(axis)
        angle = way * min(NUDGE * view, room)
        there, back = await self._nudge(axis, angle), await self._nudge(axis, -angle)
        if abs(there * angle) < LEAST_SHIFT * self._size[0]:
            raise UnmeasurableError("the picture did not move; is that stream this camera's?")
        if abs(there - back) > AGREEMENT * abs(there):
            raise UnmeasurableError("the picture moved unevenly; keep people out of it, and retry")
        # A head that looks up or down sweeps a smaller circle when it pans.
        return (there + back) / 2 / self._sweep(axis)

    def _sweep(self, axis: int) -> float:
        return math.cos(math.radians(self._origin[TILT])) if axis == PAN else 1.0

    async def _nudge(self, axis: int, angle: float) -> complex:
        start, began = await self._head.read_position(), self._loop.time()
        goal = start[PAN] + angle * (axis == PAN), start[TILT] + angle * (axis == TILT)
        await self._head.move(goal, speed=abs(angle) / NUDGE_TIME)
        turned, _, slides = await self._outcome(axis, start[axis], began)
        return complex(slides[-1]) / turned

    async def _mechanics(self, axis: int, slide: complex) -> tuple[list[float], list[Run]]:
        """The speed of every code, from drives at a few of them."""
        table = self._head.profile.speeds[axis]
        fastest = self._roomier_way(axis)[1] / (RUN_TIME + 0.5)
        codes = sorted({speed_code(table, speed, fastest) for speed in RUN_SPEEDS})
        runs = [await self._drive(axis, code_speed(table, code), slide) for code in codes]
        ratios = [run.speed / table[code - 1] for run, code in zip(runs, codes, strict=True)]
        speeds = np.interp(np.arange(len(table)) + 1, codes, ratios) * table
        await self._settle_at(self._head.zoom or 1)
        return np.sort(speeds).round(2).tolist(), runs

    async def _drive(self, axis: int, speed: float, slide: complex) -> Run:
        way, _ = self._roomier_way(axis)
        start, began = await self._head.read_position(), self._loop.time()
        pan, tilt = way * speed * (axis == PAN), way * speed * (axis == TILT)
        self._head.drive(Drive(pan=pan, tilt=tilt, seconds=2 * RUN_TIME))
        await asyncio.sleep(RUN_TIME)
        self._head.rest()
        seconds = self._loop.time() - began
        await asyncio.sleep(RUN_TIME / 2)
        turned, times, slides = await self._outcome(axis, start[axis], began)
        # What the motor loses in speeding up, it regains in slowing down.
        return Run(abs(turned) / seconds, seconds, times, way * (slides / slide).real)

    async def _outcome(self, axis: int, start: float, began: float) -> tuple[float, Floats, Floats]:
        """The angle turned, and the background's whole slide at each result since `began`."""
        await asyncio.sleep(LONGEST_DELAY)
        turned = (await self._head.read_position())[axis] - start
        seen = [(time - began, shift) for time, shift in self._shifts if time > began]
        if len(seen) < 5:
            raise UnmeasurableError("the stream gives too few pictures; is it live?")
        if any(shift is None for _, shift in seen):
            raise UnmeasurableError("the background cannot be tracked; aim at a scene with detail")
        if not turned:
            raise UnmeasurableError("the camera did not turn; is it in standby?")
        times, shifts = zip(*seen, strict=True)
        return turned, np.array(times), np.cumsum(shifts)

    def _roomier_way(self, axis: int) -> tuple[int, float]:
        (low, high), here = self._head.spans()[axis], self._head.reckoned_position()[axis]
        room = max(high - here, here - low)
        if room < LEAST_ROOM:
            raise UnmeasurableError("the limits leave no room to move; widen them to calibrate")
        return 1 if high - here > here - low else -1, room


def fit_lag(runs: list[Run]) -> tuple[float, float]:
    """The delay and acceleration that best explain the runs. Only fast runs feel the second."""
    misfit = np.zeros((len(DELAYS), len(ACCELERATIONS)))
    for run in runs:
        since = run.times - DELAYS[:, None, None]
        ramp = run.speed / ACCELERATIONS[:, None]
        travelled = _ramped(since, ramp) - _ramped(since - run.seconds, ramp)
        misfit += np.abs(travelled - run.degrees / run.degrees[-1] * run.seconds).mean(axis=-1)
    delay, acceleration = np.unravel_index(misfit.argmin(), misfit.shape)
    return float(DELAYS[delay]), float(ACCELERATIONS[acceleration])


def _ramped(seconds: Floats, ramp: Floats) -> Floats:
    """Distance at unit speed, which is reached steadily over `ramp` seconds."""
    rising = np.clip(seconds, 0, ramp)
    distance: Floats = rising**2 / (2 * ramp) + np.maximum(seconds - ramp, 0)
    return distance
