"""A motor with inertia and end stops."""

import math
from dataclasses import dataclass

from druide.ptz.motion import clamp, glide, stopping_speed
from druide.wire.cameras import Span

STEP = 0.005


@dataclass
class Motor:
    span: Span
    acceleration: float
    position: float = 0.0
    speed: float = 0.0
    wanted: float = 0.0
    goal: float | None = None

    @property
    def moving(self) -> bool:
        return bool(self.speed) or self.goal is not None

    def drive(self, speed: float) -> None:
        self.wanted, self.goal = speed, None

    def go(self, goal: float, speed: float) -> None:
        self.wanted, self.goal = speed, clamp(goal, self.span)

    def advance(self, seconds: float) -> None:
        while self.goal is not None and seconds > 0:
            room = self.goal - self.position
            speed = min(self.wanted, stopping_speed(abs(room), self.acceleration, STEP))
            self._glide(math.copysign(speed, room), min(seconds, STEP))
            seconds -= STEP
            slow = abs(self.speed) <= 2 * self.acceleration * STEP
            if slow and (self.goal - self.position) * math.copysign(1, room) < 0.005:
                self.position, self.speed = self.goal, 0.0
                self.drive(0.0)
        if seconds > 0:
            self._glide(self.wanted, seconds)

    def _glide(self, wanted: float, seconds: float) -> None:
        # A limit that was set behind the motor does not drag it there.
        span = min(self.span[0], self.position), max(self.span[1], self.position)
        free, speed = glide(self.position, self.speed, wanted, self.acceleration, seconds)
        self.position = clamp(free, span)
        self.speed = speed if self.position == free else 0.0
