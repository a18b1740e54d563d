"""One face from frame to frame: features carry it, colour vouches for it, detections correct it."""

from dataclasses import replace

import numpy as np

from druide import boxes
from druide.arrays import Floats
from druide.crops import Crop
from druide.faces.face import FaceBox
from druide.tracking.features import Patch, middle
from druide.tracking.frame import Frame
from druide.tracking.meanshift import Colours

GRID = np.stack(np.meshgrid(*[np.linspace(0.2, 0.8, 4)] * 2), axis=-1).reshape(-1, 2)
UNCHANGED = 0.2
MATCHED = 0.3  # a feature whose mismatch is greater was lost
SUPPORTED = 0.45  # by colour
PLAUSIBLE = 0.2  # enough for a head whose features were never lost
SURE = 0.58  # a detection's score
LONGEST_UNSURE = 60.0  # seconds
KEEP_DISTANCE = 1.0  # seconds: a face that is half hidden cannot be measured
LINGER = 0.3  # seconds that a face stays listed with no evidence of it


class FaceTrack:
    def __init__(self, number: int, frame: Frame, found: FaceBox) -> None:
        self.face = replace(found, track=number)
        self.colours = Colours(frame.image, found.box)
        self.velocity = np.zeros(2)
        """Pixels a second, apart from the camera's motion."""
        self.seen_centre = boxes.centre(found.box)
        """Where it was last detected, kept up with the camera's motion."""
        self.seen_at = self.checked_at = self.held_at = self._time = frame.time
        self.steady = True
        """Its features matched well in this frame."""
        self._unbroken, self._crowded = True, False
        self._seen_size = found.box[2:]
        self._sure_at, self._sure_for = frame.time, 0.0
        self._measured_at = frame.time
        self._remember(frame)
        self._sure_patch = self._patch

    def listed(self, frame: Frame) -> bool:
        inside = boxes.share_inside(self.face.box, frame.size)
        return frame.time - self.held_at <= LINGER and inside > (0.1 if self.face.seen else 0.5)

    def trusted(self, frame: Frame) -> bool:
        """Weak evidence is enough for a while: the longer, the better the face was known."""
        return frame.time - self._sure_at <= min(LONGEST_UNSURE, 0.5 + 4 * self._sure_for)

    def could_be(self, found: FaceBox) -> bool:
        box = self.face.box
        apart = np.hypot(*(boxes.centre(found.box) - boxes.centre(box)))
        return bool(apart < box[3] and 0.6 < found.box[3] / box[3] < 1.7)

    def predict(self, frame: Frame, *, crowded: bool) -> None:
        """Moves on to `frame`. Behind another face, features and colour would follow that one."""
        self._crowded, behind = crowded, crowded and not self.face.seen
        elapsed, self._time = frame.time - self._time, frame.time
        self.seen_centre = frame.carry(self.seen_centre)
        self._seen_size = self._seen_size * frame.zoom
        at_rest = frame.carry(boxes.centre(self.face.box))
        size = self.face.box[2:] * frame.zoom
        box = boxes.around(at_rest + self.velocity * min(elapsed, 0.3), size)
        if self.face.seen or (not behind and frame.time - self.held_at <= LINGER):
            box = self._follow_features(frame, box)
            if not self.face.seen:
                box = self._follow_colour(frame, box)
            if self.steady and elapsed > 0:
                speed = (boxes.centre(box) - at_rest) / elapsed
                self.velocity += min(1.0, elapsed / 0.2) * (speed - self.velocity)
        elif behind and frame.time - self.seen_at < 1.5:
            self.held_at = frame.time
        if not self.face.seen and not behind:
            self.velocity *= 0.5 ** (elapsed / 0.5)
        self._move(box)
        if self.face.seen:
            self.held_at = frame.time
        self._remember(frame)

    def correct(self, frame: Frame, found: FaceBox) -> None:
        gap = frame.time - self.seen_at
        # A detector's box jitters, so a prediction that agrees with it keeps half its say.
        agrees = self.face.seen and boxes.overlap(self.face.box, found.box) > 0.65
        centre = boxes.centre((self.face.box + found.box) / 2 if agrees else found.box)
        # Half a face is detected weakly, and as a smaller one.
        resize = 0.5 if found.score >= SURE else 0.05
        box = boxes.around(centre, self.face.box[2:] + resize * (found.box - self.face.box)[2:])
        if not agrees and gap > 0:
            speed = (boxes.centre(box) - self.seen_centre) / gap
            self.velocity += min(1.0, gap / 0.2) * (speed - self.velocity)
        if found.distance:
            self._measured_at = frame.time
        elif frame.time - self._measured_at < KEEP_DISTANCE:
            found = replace(found, distance=self.face.distance)
        self.face = replace(found, box=box, track=self.face.track)
        if not self._crowded:  # or it would learn its neighbour's colours
            self.colours.blend(Colours(frame.image, box), min(0.3, gap))
        if found.score >= SURE:
            self._sure_for += min(gap, 0.5)
            self._sure_at = frame.time
        self.seen_centre, self._seen_size, self._unbroken = boxes.centre(box), box[2:], True
        self.seen_at = self.checked_at = self.held_at = frame.time
        self._remember(frame)
        if found.score >= SURE:
            self._sure_patch = self._patch

    def miss(self, frame: Frame) -> None:
        self.face = replace(self.face, seen=False, keypoints=None)
        self.checked_at = frame.time

    def _follow_features(self, frame: Frame, guess: Floats) -> Floats:
        expected = _grid(guess)
        # Whatever has since come in front of the face has no say, if enough of the face is left.
        for patch, limit in (self._sure_patch, UNCHANGED), (self._patch, MATCHED):
            found = patch.find(frame.image, expected, window=9)
            kept = found.mismatch < limit
            if kept.sum() >= 4:
                break
        self.steady = bool((found.mismatch < MATCHED).mean() > 0.6)
        if kept.sum() < 4:
            self._unbroken = False
            return guess
        return boxes.around(
            boxes.centre(guess) + middle((found.points - expected)[kept]), guess[2:]
        )

    def _follow_colour(self, frame: Frame, box: Floats) -> Floats:
        mode = self.colours.seek(frame.image, box)
        needed = PLAUSIBLE if self._unbroken else SUPPORTED
        if mode.support < needed or not self.trusted(frame):
            return box
        self.held_at = frame.time
        self.face = replace(self.face, angle=0.9 * self.face.angle + 0.1 * mode.angle)
        trust = (0.2 if self.steady else 0.6) * (mode.support >= SUPPORTED)
        centre = boxes.centre(box) + trust * (boxes.centre(mode.box) - boxes.centre(box))
        size = box[2:] + 0.02 * (mode.box[2:] - box[2:])
        return boxes.around(centre, size.clip(0.75 * self._seen_size, 1.25 * self._seen_size))

    def _move(self, box: Floats) -> None:
        keypoints = self.face.keypoints
        if keypoints is not None:
            keypoints = keypoints + boxes.centre(box) - boxes.centre(self.face.box)
        self.face = replace(self.face, box=box, keypoints=keypoints)

    def _remember(self, frame: Frame) -> None:
        box = self.face.box
        self._patch = Patch(frame.image, Crop.square(boxes.centre(box), 2 * box[3], 48), _grid(box))


def _grid(box: Floats) -> Floats:
    points: Floats = box[:2] + GRID * box[2:]
    return points
