"""A closed loop in simulated time, with boxes in place of pictures."""

import math
import random
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from druide.arrays import Floats
from druide.ptz.following.follower import Follower, Observation, View
from druide.ptz.profile import COMMAND_LATENCY, Profile, code_speed, focal_length, speed_code
from druide.ptz.simulator.motor import Motor
from druide.ptz.simulator.optics import lens, project
from druide.ptz.simulator.walks import Walk
from druide.wire.cameras import Follow, Tuning
from druide.wire.results import Face, FrameResult

WIDTH, HEIGHT = 640, 480
FACE_DEGREES = 4.0
"""A face's height, from about 3 m."""

Controller = Callable[[FrameResult, View, float], tuple[float, float]]
"""Gives pan and tilt speeds for a result, the camera's view and the time."""


@dataclass(frozen=True)
class Rig:
    """The truth, which the controller may not know. The delay is the profile's."""

    profile: Profile
    zoom: float = 1.0
    fps: float = 30.0
    jitter: float = 0.002
    """The deviation of the face's box, in picture widths."""


class Trace(NamedTuple):
    """One entry a frame. Bearings and speeds are complex: pan + tilt·j."""

    times: Floats
    subject: Floats
    camera: Floats
    drives: Floats

    @property
    def errors(self) -> Floats:
        errors: Floats = np.abs(self.subject - self.camera)
        return errors

    @property
    def reversals(self) -> int:
        """How often a motor was driven against its last direction."""
        parts = self.drives.real, self.drives.imag
        return sum(int(np.count_nonzero(np.diff(np.sign(part[part != 0])))) for part in parts)

    @property
    def roughness(self) -> float:
        """The mean change of commanded speed, in degrees a second squared."""
        return float(np.abs(np.diff(self.drives)).sum() / self.times[-1])

    def settled_at(self, tolerance: float) -> float:
        """When the error last exceeded `tolerance` degrees, or a motor was last driven."""
        busy = self.times[(self.errors > tolerance) | (self.drives != 0)]
        return float(busy.max(initial=0.0))


def following(profile: Profile, tuning: Tuning, *, calibrated: bool = False) -> Controller:
    spans = profile.pan, profile.tilt, profile.zoom_span
    follower = Follower(Follow(stream="trial"), profile, tuning, spans, calibrated=calibrated)
    state = follower.start(0.0)

    def control(result: FrameResult, view: View, now: float) -> tuple[float, float]:
        nonlocal state
        state, command = follower.step(state, Observation(result, now), view, now)
        return command.pan, command.tilt

    return control


def run_trial(control: Controller, rig: Rig, walk: Walk, seconds: float, seed: int = 0) -> Trace:
    profile, chance = rig.profile, random.Random(seed)
    motors = Motor(profile.pan, profile.acceleration), Motor(profile.tilt, profile.acceleration)
    focal = focal_length(profile.field_of_view(rig.zoom), WIDTH)
    camera = lens(focal, WIDTH, HEIGHT)
    results: deque[tuple[float, FrameResult]] = deque()
    orders: deque[tuple[float, list[float]]] = deque()
    rows, clock = [], 0.0

    def advance(to: float) -> None:
        nonlocal clock
        for motor in motors:
            motor.advance(to - clock)
        clock = max(to, clock)

    for time in (frame / rig.fps for frame in range(1, round(seconds * rig.fps) + 1)):
        while results and results[0][0] <= time:
            due, result = results.popleft()
            wishes = control(result, View(motors[0].position, motors[1].position, rig.zoom), due)
            speeds = list(map(code_speed, profile.speeds, map(speed_code, profile.speeds, wishes)))
            orders.append((due + COMMAND_LATENCY * chance.uniform(0.5, 1.5), speeds))
        while orders and orders[0][0] <= time:
            due, speeds = orders.popleft()
            advance(due)
            for motor, speed in zip(motors, speeds, strict=True):
                motor.drive(speed)
        advance(time)
        subject, facing = walk(time), complex(motors[0].position, motors[1].position)
        wobble = complex(chance.gauss(), chance.gauss()) * rig.jitter * WIDTH
        pixel = project(subject, facing, camera)
        size = min(focal * math.radians(FACE_DEGREES), HEIGHT / 3)
        results.append((time + profile.delay, _result(pixel and pixel + wobble, size)))
        rows.append((time, subject, facing, complex(motors[0].wanted, motors[1].wanted)))
    return Trace(*map(np.array, zip(*rows, strict=True)))


def _result(centre: complex | None, size: float) -> FrameResult:
    faces = []
    if centre and 0 < centre.real < WIDTH and 0 < centre.imag < HEIGHT:
        box = centre.real - size * 0.4, centre.imag - size / 2, size * 0.8, size
        faces.append(Face(track=1, box=box, score=1.0, seen=True))
    return FrameResult(width=WIDTH, height=HEIGHT, faces=faces, hands=[])
