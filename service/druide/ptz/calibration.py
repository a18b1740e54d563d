"""Optical and mechanical calibration: make small moves, and watch how the background slides."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from druide.arrays import Floats
from druide.errors import ConflictError, DruideError
from druide.ptz.head import Angles, Head
from druide.ptz.profile import COMMAND_LATENCY, code_speed, speed_code
from druide.wire.cameras import Calibration, Drive
from druide.wire.results import FrameResult

if TYPE_CHECKING:
    from druide.ptz.lens import Turn

PAN, TILT = 0, 1
LONGEST_DELAY = 1.0
ZOOM_LEVELS = 4
NUDGE = 0.2
"""The share of the view that a turn crosses."""
RUN_SPEEDS, RUN_TIME = (4.0, 12.0, 30.0), 0.7
LEAST_ROOM = 4.0
FEWEST_RESULTS = 5
DELAYS = np.arange(0, LONGEST_DELAY, 0.005)
ACCELERATIONS = np.geomspace(40, 1500, 30)


class UnmeasurableError(ConflictError):
    pass


class Run(NamedTuple):
    """One drive, as the picture saw it. Times count from the command."""

    speed: float
    seconds: float
    times: Floats
    slides: Floats
    """How far the background had gone by each time, as x + y·j; NaN once that is unknown."""


class Calibrator:
    """Give `watch` each result of the camera's stream while `run` is awaited."""

    def __init__(self, head: Head, picture: Callable[[], Awaitable[bytes]]) -> None:
        self._head, self._picture = head, picture
        self._loop = asyncio.get_running_loop()
        self._shifts: list[tuple[float, complex]] = []
        self._origin = (0.0, 0.0)

    def watch(self, result: FrameResult, captured: float) -> None:
        shift = complex(*result.camera.shift) if result.camera else math.nan
        self._shifts.append((captured, shift))

    async def run(self) -> Calibration:
        """Takes about 40 seconds, and leaves the camera as it found it."""
        self._origin, zoom = await self._head.read_position(), await self._head.read_zoom()
        try:
            calibration = await self._measure()
        except DruideError:
            await self._head.move(self._origin, zoom)
            raise
        await self._head.move(self._origin, zoom)
        return calibration

    async def _measure(self) -> Calibration:
        head = self._head
        widest, *closer = np.geomspace(*head.spans()[2], ZOOM_LEVELS).tolist()
        pan, tilt = await self._turn(PAN, widest), await self._turn(TILT, widest)
        swapped = abs(pan.slide.imag) > abs(pan.slide.real)
        if swapped == (abs(tilt.slide.imag) > abs(tilt.slide.real)):
            raise UnmeasurableError("pan and tilt moved the picture the same way; let it be still")
        views = {widest: pan.views[swapped]}
        pan_speeds, pan_runs = await self._mechanics(PAN)
        tilt_speeds, tilt_runs = await self._mechanics(TILT)
        delay, acceleration = fit_lag(pan_runs + tilt_runs)
        for zoom in closer:
            with suppress(UnmeasurableError):  # Zoomed in, there may be only bare wall to see.
                views[zoom] = (await self._turn(PAN, zoom)).views[swapped]
        # When the view turns right the scene slides left, and when it turns up, down.
        right = pan.slide.imag if swapped else -pan.slide.real
        up = -tilt.slide.real if swapped else tilt.slide.imag
        position = head.profile.zoom_position
        return Calibration(
            invert_pan=head.mounting.invert_pan != (right < 0),
            invert_tilt=head.mounting.invert_tilt != (up < 0),
            swap_axes=swapped,
            fields_of_view=[(position(zoom), round(view, 2)) for zoom, view in views.items()],
            pan_speeds=pan_speeds,
            tilt_speeds=tilt_speeds,
            acceleration=round(acceleration),
            delay=round(max(delay - COMMAND_LATENCY, 0), 3),
            fps=round(1 / float(np.diff([time for time, _ in self._shifts]).mean()), 1),
        )

    async def _turn(self, axis: int, zoom: float) -> "Turn":
        start, before = await self._look(self._origin, zoom)
        way, room = self._roomier_way(axis)
        angle = way * min(NUDGE * self._head.profile.field_of_view(zoom), room)
        goal = start[PAN] + angle * (axis == PAN), start[TILT] + angle * (axis == TILT)
        end, after = await self._look(goal, zoom)
        # A head that looks up or down sweeps a smaller circle when it pans.
        sweep = math.cos(math.radians(start[TILT])) if axis == PAN else 1.0
        turn = await asyncio.to_thread(
            _measure_turn, before, after, (end[axis] - start[axis]) * sweep
        )
        if turn is None:
            raise UnmeasurableError(
                "the picture did not move with the camera; check that the stream is this camera's, "
                "and that it shows a still scene with some detail"
            )
        return turn

    async def _look(self, position: Angles, zoom: float) -> tuple[Angles, bytes]:
        await self._head.move(position, zoom)
        await asyncio.sleep(LONGEST_DELAY)
        return await self._head.read_position(), await self._picture()

    async def _mechanics(self, axis: int) -> tuple[list[float], list[Run]]:
        """The speed of every code, from drives at a few of them."""
        await self._head.move(self._origin)
        await asyncio.sleep(LONGEST_DELAY)
        table = self._head.profile.speeds[axis]
        fastest = self._roomier_way(axis)[1] / (2 * RUN_TIME)
        codes = sorted({speed_code(table, speed, fastest) or 1 for speed in RUN_SPEEDS})
        runs = [await self._drive(axis, code_speed(table, code)) for code in codes]
        ratios = [run.speed / table[code - 1] for run, code in zip(runs, codes, strict=True)]
        speeds = np.interp(np.arange(len(table)) + 1, codes, ratios) * table
        return np.sort(speeds).round(2).tolist(), runs

    async def _drive(self, axis: int, speed: float) -> Run:
        speed *= self._roomier_way(axis)[0]
        start, began = await self._head.read_position(), self._loop.time()
        pan, tilt = speed * (axis == PAN), speed * (axis == TILT)
        self._head.drive(Drive(pan=pan, tilt=tilt, seconds=2 * RUN_TIME))
        await asyncio.sleep(RUN_TIME)
        self._head.rest()
        seconds = self._loop.time() - began
        await asyncio.sleep(RUN_TIME / 2 + LONGEST_DELAY)
        if not (turned := (await self._head.read_position())[axis] - start[axis]):
            raise UnmeasurableError(
                "the camera did not obey a drive; is its profile the right one?"
            )
        seen = [(time - began, shift) for time, shift in self._shifts if time > began]
        times, shifts = np.array(seen, complex).reshape(-1, 2).T
        # What the motor loses in speeding up, it regains in slowing down.
        return Run(abs(turned) / seconds, seconds, times.real, np.cumsum(shifts))

    def _roomier_way(self, axis: int) -> tuple[int, float]:
        (low, high), here = self._head.spans()[axis], self._head.reckoned_position()[axis]
        room = max(high - here, here - low)
        if room < LEAST_ROOM:
            raise UnmeasurableError("the limits leave no room to move; widen them to calibrate")
        return 1 if high - here > here - low else -1, room


def _measure_turn(before: bytes, after: bytes, degrees: float) -> "Turn | None":
    from druide.ptz.lens import measure_turn  # Nothing else in the server's process needs OpenCV.

    return measure_turn(before, after, degrees)


def fit_lag(runs: list[Run]) -> tuple[float, float]:
    """The delay and acceleration that best explain the runs. Only fast runs feel the second."""
    runs = [run for run in runs if len(run.times) >= FEWEST_RESULTS and abs(run.slides[-1]) > 0]
    if not runs:
        raise UnmeasurableError("the background could not be tracked; it needs detail, and 5 fps")
    misfit = np.zeros((len(DELAYS), len(ACCELERATIONS)))
    for run in runs:
        since = run.times - DELAYS[:, None, None]
        ramp = run.speed / ACCELERATIONS[:, None]
        travelled = _ramped(since, ramp) - _ramped(since - run.seconds, ramp)
        misfit += np.abs(travelled - (run.slides / run.slides[-1]).real * run.seconds).mean(axis=-1)
    delay, acceleration = np.unravel_index(misfit.argmin(), misfit.shape)
    return float(DELAYS[delay]), float(ACCELERATIONS[acceleration])


def _ramped(seconds: Floats, ramp: Floats) -> Floats:
    """Distance at unit speed, which is reached steadily over `ramp` seconds."""
    rising = np.clip(seconds, 0, ramp)
    distance: Floats = rising**2 / (2 * ramp) + np.maximum(seconds - ramp, 0)
    return distance
