"""Fingerspelling to characters, for every hand in a video."""

from collections.abc import Sequence

import numpy as np

from druide.arrays import Floats
from druide.faces.face import FaceBox
from druide.hands.pose import HandPose
from druide.signs.classifier import SignReader
from druide.signs.reading import Reading
from druide.signs.skeleton import hand_unit, palm_centre
from druide.wire.results import CameraMotion, Spelled

GONE_SECONDS = 1.3
HANGING = 2.6
"""Face heights below the chin. A hand that low is at rest, though it may look just like ね."""
TAKE_OVER_REACH = 7.0
"""Hand units within which a new track carries on the word of one that was just lost."""
JUST_NOW = 0.15  # seconds
MOTIONLESS = 0.2


class Speller:
    """Characters come out with `seq` 0: the stream numbers them."""

    def __init__(self, reader: SignReader) -> None:
        self.reader = reader
        self._readings: dict[int | None, Reading] = {}
        self._zoom = 1.0
        self._origin = np.zeros(2)

    def update(
        self,
        time: float,
        hands: Sequence[HandPose],
        camera: CameraMotion | None,
        size: tuple[int, int],
        faces: Sequence[FaceBox] = (),
    ) -> list[Spelled]:
        self._follow_camera(camera, size)
        raised = {hand.track: hand for hand in hands if not _hangs(hand, faces)}
        spelled = []
        for track, reading in list(self._readings.items()):
            if time - reading.clock.seen_at > GONE_SECONDS:
                spelled += self._unless_idle(reading, reading.finish(self.reader))
                del self._readings[track]
        for track, hand in raised.items():
            own = self._readings.get(track)
            if own is None or time - own.clock.start < JUST_NOW:
                taken = self._take_over(time, hand, raised)
                self._readings[track] = taken or own or Reading(time, hand)
        for track, reading in self._readings.items():
            if track in raised:
                points = self._in_scene(raised[track].landmarks)
                found = reading.see(time, raised[track], points, self.reader)
            else:
                found = reading.miss(time, self.reader)
            spelled += self._unless_idle(reading, found)
        return spelled

    def finish(self) -> list[Spelled]:
        """The characters still pending when the video ends or pauses."""
        spelled = [
            character
            for reading in self._readings.values()
            for character in self._unless_idle(reading, reading.finish(self.reader))
        ]
        self._readings.clear()
        return spelled

    def _follow_camera(self, camera: CameraMotion | None, size: tuple[int, int]) -> None:
        """A pan would read as a dakuten, and zooming out as a small kana."""
        if not self._readings:
            self._zoom, self._origin = 1.0, np.zeros(2)
        elif camera:
            middle = np.array(size) / 2
            self._origin = middle + camera.shift + (self._origin - middle) * camera.zoom
            self._zoom *= camera.zoom

    def _in_scene(self, landmarks: Floats) -> Floats:
        return np.asarray((landmarks[:, :2] - self._origin) / self._zoom)

    def _take_over(
        self, time: float, hand: HandPose, raised: dict[int | None, HandPose]
    ) -> Reading | None:
        """A fast stroke can come back from the tracker under a new id, and at first as the
        other hand. The new track can even begin a frame or two before the old one ends."""
        for track, reading in self._readings.items():
            lost, just_lost = reading.hand, time - reading.clock.seen_at < JUST_NOW
            apart = np.hypot(*palm_centre(hand.landmarks - lost.landmarks)[:2])
            if (
                track not in raised
                and (lost.looks_right == hand.looks_right or just_lost)
                and (lost.face == hand.face or None in (lost.face, hand.face))
                and apart < TAKE_OVER_REACH * hand_unit(hand.landmarks)
            ):
                return self._readings.pop(track)
        return None

    def _unless_idle(self, reading: Reading, found: list[Spelled]) -> list[Spelled]:
        """Spelling takes one hand. While its fellow is as busy, this one is not spelling."""
        if not found:
            return found
        for other in self._readings.values():
            if other is reading or other.hand.face != reading.hand.face:
                continue
            if reading.hand.face is None:
                # With no faces to go by, the other hand may be a second signer's.
                idle = reading.liveliness < min(MOTIONLESS, other.liveliness / 2)
            else:
                idle = other.liveliness > 0.6 * reading.liveliness
            if idle:
                return []
        return found


def _hangs(hand: HandPose, faces: Sequence[FaceBox]) -> bool:
    return any(
        palm_centre(hand.landmarks)[1] > face.box[1] + (1 + HANGING) * face.box[3]
        for face in faces
        if face.track == hand.face
    )
