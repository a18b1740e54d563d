"""When and where the palm network looks in a video.

Motion and skin colour draw it at once. They never veto: a periodic search sees the whole picture.
"""

import math

import cv2
import numpy as np

from druide import boxes
from druide.arrays import Floats, Image
from druide.crops import Crop
from druide.hands import palms
from druide.hands.landmarks import span
from druide.hands.pose import HandPose
from druide.pipeline.watch import Watch
from druide.tracking.frame import STILL, Frame
from druide.tracking.hands import HandTracker

SEARCH_EVERY = 0.49  # seconds
CLOSER_SEARCH_EVERY = 1.0
NEAR_SEARCH_PIXELS = 128
GLANCE_PIXELS = 96
GLANCE_FACES = 2.5  # the side of a glance, in heights of the nearest face
DULL_FOR = 0.5  # seconds for which a place that drew a glance draws no other
SPREAD = np.ones((5, 5), np.uint8)
CHASE = 3.0  # the side of a glance at a lost hand, in its spans
# Glances are rationed, so that something restless that is no hand cannot keep the network busy.
GLANCES_SAVED = 10.0
GLANCES_A_SECOND = 5.0
BESIDE_A_HAND = 3.0  # what a glance counts as, when everyone shows a hand: mostly an arm moved
CHASE_FOR = 0.15  # seconds for which a lost hand is sought where it was
MOVED = 14  # grey levels
SMALLEST_PATCH = 8  # thumbnail pixels
SMALLEST_SHARE = 0.05  # of the smallest face: less than that is a swaying head's or neck's edge
SKIN_LOW, SKIN_HIGH = np.array([30, 131, 77]), np.array([255, 180, 132])


class HandSearch:
    def __init__(self, tracker: HandTracker, *, thrifty: bool) -> None:
        self._tracker = tracker
        self._thrifty = thrifty
        self._watch = Watch()
        self._closer_at = self._glanced_at = -math.inf
        self._turn = 0
        self._glances = GLANCES_SAVED
        self._previous: Image | None = None

    def update(self, frame: Frame, faces: list[Floats]) -> list[HandPose]:
        self._tracker.follow(frame, faces)
        if self._previous is None:
            self._dull_until = np.full(frame.grey.shape, -math.inf)
        crops = self._searches(frame, faces) or self._chase(frame) or self._notice(frame, faces)
        known = len(self._tracker.hands)
        for crop in crops:
            found = palms.PALMS.detect(frame.image, crop, palms.PALM_THRESHOLD)
            self._tracker.offer(frame, found, faces)
        if len(self._tracker.hands) > known:
            self._glances = GLANCES_SAVED  # Its fellow often comes up with it.
        self._previous = frame.grey
        return self._tracker.hands

    def _searches(self, frame: Frame, faces: list[Floats]) -> list[Crop]:
        if not self._thrifty:
            return [palms.whole_picture(frame.size)]
        if frame.time - self._watch.looked_at >= SEARCH_EVERY:
            region = self._watch.look(frame, [])
            step = max(frame.size) / self._search_pixels(frame)
            return [] if region is None else [Crop.covering(region, step)]
        if frame.time - self._closer_at >= CLOSER_SEARCH_EVERY:
            self._closer_at = frame.time
            self._turn += 1
            if spaces := palms.signing_spaces(faces, frame.size):
                return [spaces[self._turn % len(spaces)]]
        return []

    def _search_pixels(self, frame: Frame) -> int:
        """While the known hands are all large, so is any other that could be read beside them."""
        smallest = min((span(hand.landmarks) for hand in self._tracker.hands), default=0)
        return NEAR_SEARCH_PIXELS if smallest > max(frame.size) / 5 else palms.PIXELS

    def _chase(self, frame: Frame) -> list[Crop]:
        lost = [
            track.pose.landmarks
            for track in self._tracker.tracks
            if not track.present and frame.time - track.seen_at < CHASE_FOR
        ]
        return [
            _glance_at(frame, hand[:, :2].mean(axis=0), CHASE * span(hand))
            for hand in lost
            if boxes.share_inside(boxes.bounding(hand), frame.size) > 0.5
        ]

    def _notice(self, frame: Frame, faces: list[Floats]) -> list[Crop]:
        hands_each = len(self._tracker.hands) // max(len(faces), 1)
        rested = frame.time - self._glanced_at
        glances = min(GLANCES_SAVED, self._glances + GLANCES_A_SECOND * rested)
        price = BESIDE_A_HAND if hands_each else 1
        if hands_each > 1 or glances < price:
            return []
        if (moving := self._unexplained_motion(frame, faces)) is None:
            return []
        patch = _largest_patch(cv2.dilate(moving, SPREAD))
        self._glances, self._glanced_at = glances - price, frame.time
        self._dull_until[patch > 0] = frame.time + DULL_FOR

        moments = cv2.moments(patch)
        spot = np.array([moments["m10"], moments["m01"]]) * (frame.step / moments["m00"])
        side = 0.7 * max(frame.size)
        if faces:
            nearest = min(faces, key=lambda face: np.hypot(*(boxes.centre(face) - spot)) / face[3])
            side = min(side, GLANCE_FACES * nearest[3])
        return [_glance_at(frame, spot, side)]

    def _unexplained_motion(self, frame: Frame, faces: list[Floats]) -> Image | None:
        """A mask of what moved, may be skin, and is no known face, hand or forearm."""
        if self._previous is None:
            return None
        before = self._previous
        if frame.camera is not STILL:
            camera = frame.camera / np.array([1, 1, frame.step])
            size, fresh = before.shape[::-1], frame.grey.copy()
            before = cv2.warpAffine(before, camera, size, fresh, borderMode=cv2.BORDER_TRANSPARENT)
        moving = frame.differs_from(before, MOVED)
        face_area = min((float(boxes.area(face)) for face in faces), default=0) / frame.step**2
        smallest = max(SMALLEST_PATCH, SMALLEST_SHARE * face_area)
        if cv2.countNonZero(moving) < smallest:
            return None
        moving[self._dull_until > frame.time] = 0
        for x, y, width, height in faces:
            head_and_neck = [x - 0.25 * width, y - 0.3 * height, 1.5 * width, 1.7 * height]
            frame.blank_out(moving, np.array(head_and_neck))
        for hand in self._tracker.hands:
            frame.blank_out(moving, boxes.grow(boxes.bounding(hand.landmarks), 1.4))
            wrist, knuckle = hand.landmarks[[0, 9], :2] / frame.step
            elbow, width = wrist + 2.5 * (wrist - knuckle), span(hand.landmarks) / frame.step
            cv2.line(moving, wrist.astype(int), elbow.astype(int), 0, 1 + int(0.8 * width))
        colours = cv2.cvtColor(frame.thumbnail, cv2.COLOR_RGB2YCrCb)
        skin = cv2.inRange(colours, SKIN_LOW, SKIN_HIGH)
        # Where next to nothing has the colour of skin, the light is odd or the video is grey.
        if cv2.countNonZero(skin) > 2 * SMALLEST_PATCH:
            moving = cv2.bitwise_and(moving, skin)
        return moving if cv2.countNonZero(moving) >= smallest else None


def _largest_patch(mask: Image) -> Image:
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.fillPoly(np.zeros_like(mask), [max(outlines, key=cv2.contourArea)], 1)


def _glance_at(frame: Frame, spot: Floats, side: float) -> Crop:
    """A square at `spot`, moved in so that little of it is spent outside the picture."""
    size = np.array(frame.size)
    inset = np.minimum(0.35 * side, size / 2)
    return Crop.square(spot.clip(inset, size - inset), side, GLANCE_PIXELS)
