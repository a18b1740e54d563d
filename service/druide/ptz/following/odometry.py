"""Where our own drives have taken the head. Angles are complex: pan + tilt·j, in degrees.

This is dead reckoning. It drifts, which the picture corrects, and in return it is smooth and
needs none of the line's time.
"""

from typing import NamedTuple

import numpy as np

from druide.arrays import Floats
from druide.ptz.motion import glide

SAMPLES = 256


class Odometry(NamedTuple):
    times: Floats
    positions: Floats
    speed: complex = 0j
    wanted: complex = 0j

    @property
    def position(self) -> complex:
        return complex(self.positions[-1])

    def advanced(self, now: float, acceleration: float) -> "Odometry":
        here, speed, wanted = self.position, self.speed, self.wanted
        seconds = now - float(self.times[-1])
        if seconds <= 0:
            return self
        pan, pan_speed = glide(here.real, speed.real, wanted.real, acceleration, seconds)
        tilt, tilt_speed = glide(here.imag, speed.imag, wanted.imag, acceleration, seconds)
        return Odometry(
            np.concatenate((self.times[-SAMPLES:], (now,))),
            np.concatenate((self.positions[-SAMPLES:], (complex(pan, tilt),))),
            complex(pan_speed, tilt_speed),
            wanted,
        )

    def at(self, times: Floats) -> Floats:
        positions: Floats = np.interp(times, self.times, self.positions)
        return positions


def at_rest(now: float) -> Odometry:
    return Odometry(np.array([now]), np.array([0j]))
