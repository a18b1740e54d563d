"""The usual way to steer a camera: a PID on each axis, with a dead band and a filtered derivative.

It is given the error in degrees and its output is a true speed, so that neither zoom nor the
camera's uneven speed codes count against it.
"""

import math

from druide.ptz.following.framing import centre
from druide.ptz.profile import focal_length

SPANS = {
    "proportional": (0.3, 10),
    "integral": (0.01, 15),
    "derivative": (0.005, 1),
    "smoothing": (0.01, 0.5),
    "dead_band": (0.01, 3),
    "least_speed": (0.5, 4),
}
START = {
    "proportional": 2.5,
    "integral": 1.5,
    "derivative": 0.1,
    "smoothing": 0.08,
    "dead_band": 0.3,
    "least_speed": 1,
}


class Axis:
    def __init__(self, gains):
        self.gains = gains
        self.sum = self.slope = self.error = 0.0

    def update(self, error, seconds):
        gains = self.gains
        error = math.copysign(max(abs(error) - gains["dead_band"], 0), error)
        share = 1 - math.exp(-seconds / gains["smoothing"])
        self.slope += ((error - self.error) / seconds - self.slope) * share
        self.sum += error * seconds
        self.error = error
        speed = (
            gains["proportional"] * error
            + gains["integral"] * self.sum
            + gains["derivative"] * self.slope
        )
        return speed if abs(speed) > gains["least_speed"] else 0.0


def pid(rig, gains):
    pan, tilt = Axis(gains), Axis(gains)

    def control(result, view, now):
        if not result.faces:
            return 0.0, 0.0
        focal = focal_length(rig.profile.field_of_view(view.zoom), result.width)
        offset = (centre(result.faces[0].box) - complex(result.width, result.height) / 2) / focal
        return (
            pan.update(math.degrees(math.atan(offset.real)), 1 / rig.fps),
            tilt.update(-math.degrees(math.atan(offset.imag)), 1 / rig.fps),
        )

    return control
