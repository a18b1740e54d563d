"""Hands from frame to frame: the network reads one when it changes; features carry it between."""

from dataclasses import replace

import numpy as np

from druide import boxes
from druide.anchors import Detection
from druide.arrays import Floats, Mask
from druide.crops import Crop
from druide.hands.landmarks import (
    EXACT,
    QUICK,
    crop_from_landmarks,
    crop_from_palm,
    distinct,
    read_hand,
    span,
)
from druide.hands.palms import MOST_HANDS, PRESENT, by_a_chin, is_clear, on_hand
from druide.hands.pose import HandPose
from druide.tracking.features import Patch, middle
from druide.tracking.frame import Frame
from druide.tracking.ids import ABSENCE, TrackIds

# Seconds until the next reading of a hand that has changed greatly, a little, and not at all.
URGENT_CARRY, SHORT_CARRY, LONGEST_CARRY = 0.03, 0.06, 0.39
CHANGED = 0.23  # feature mismatch that calls for a reading
BENT = 0.1  # and so do joints that move against each other by this many hand spans
GREATLY = 1.2  # times either of those
BLURRED = 0.6  # a feature with this mismatch is lost
SETTLED = 0.1  # hand spans between a reading and what was expected
SLOW_FRAME = 0.05  # seconds: so long that an unsettled reading cannot wait for the next frame
UNCLEAR_FOR = 0.6  # seconds for which doubtful readings alone keep a hand
VOTE_LIMIT = 4.0


class HandTrack:
    def __init__(self, number: int, frame: Frame, pose: HandPose, right: float) -> None:
        self.pose = replace(pose, track=number)
        self.present = True
        self._votes = 0.0
        self._velocity = np.zeros(2)
        self.seen_at = frame.time
        self.found(frame, pose, right)

    def found(self, frame: Frame, pose: HandPose, right: float) -> None:
        """Starts from a palm's crop, which frames the hand loosely: read it again at once."""
        self.present = True
        self._velocity = np.zeros(2)
        self._accept(frame, pose, right)
        self._settled = False
        self._clear_at = frame.time

    def follow(self, frame: Frame, faces: list[Floats], *, thrifty: bool, first: bool) -> None:
        """`first` says that no other hand was read in this frame, so this one may be hurried."""
        elapsed, age = frame.time - self.seen_at, frame.time - self.read_at
        before = self.pose.landmarks[:, :2]
        at_rest = frame.carry(before)
        points, change, bend = self._carry(frame, at_rest + self._velocity * min(elapsed, 0.1))
        landmarks = np.column_stack([points, self.pose.landmarks[:, 2]])
        need = max(change / CHANGED, bend / BENT, 0 if self._settled else GREATLY)
        # Joints beyond the picture's edge are guesses, however often they are read.
        urgent = first and need >= GREATLY and _inside(points, frame).all()
        wait = URGENT_CARRY if urgent else SHORT_CARRY if need > 1 else LONGEST_CARRY
        if not thrifty or age >= wait:
            pose, right = self._read_near(frame, landmarks, thrifty)
            # The crop follows the landmarks, so a reading that moved them far needs another.
            moved = np.linalg.norm(pose.landmarks[:, :2] - points, axis=1).mean()
            self._settled = bool(moved < SETTLED * span(points))
            if not self._settled and elapsed > SLOW_FRAME and pose.score >= PRESENT:
                pose, right = self._read_near(frame, pose.landmarks, thrifty)
                self._settled = True
            if is_clear(pose, faces):
                self._clear_at = frame.time
            if pose.score < PRESENT or frame.time - self._clear_at > UNCLEAR_FOR:
                self.present = False
                return
            self._accept(frame, pose, right)
        else:
            self.pose = replace(self.pose, landmarks=landmarks)
        if elapsed > 0:
            self._velocity = middle(self.pose.landmarks[:, :2] - at_rest) / elapsed
        self.seen_at = frame.time

    def _read_near(self, frame: Frame, landmarks: Floats, thrifty: bool) -> tuple[HandPose, float]:
        crop = crop_from_landmarks(landmarks)
        return read_hand(frame.image, crop, _model(thrifty), left=not self.pose.looks_right)

    def _carry(self, frame: Frame, guess: Floats) -> tuple[Floats, float, float]:
        """The joints by their features, how unlike they now look, and how far the hand has bent."""
        found = self._patch.find(frame.image, guess, window=11)
        size = span(self._read)
        inside = _inside(guess, frame)
        trusted = inside & (found.mismatch < BLURRED)
        if trusted.sum() < 5:
            return guess, np.inf, np.inf
        moves = found.points - self._read
        shift = middle(moves[trusted])
        bends = np.where(trusted[:, None], moves - shift, 0).clip(-0.25 * size, 0.25 * size)
        # One finger is four joints, and it is enough to make another kana.
        change = np.sort(found.mismatch[inside])[-3]
        bend = np.sort(np.hypot(*bends.T))[-3] / size
        return self._read + shift + bends, float(change), float(bend)

    def _accept(self, frame: Frame, pose: HandPose, right: float) -> None:
        self._votes = min(max(self._votes + (2 * right - 1) * pose.score, -VOTE_LIMIT), VOTE_LIMIT)
        self.pose = replace(
            pose, looks_right=self._votes > 0, track=self.pose.track, face=self.pose.face
        )
        self.seen_at = self.read_at = frame.time
        self._read = pose.landmarks[:, :2]
        box = boxes.bounding(self._read)
        crop = Crop.square(boxes.centre(box), 1.5 * max(span(self._read), 8), 72)
        self._patch = Patch(frame.image, crop, self._read)


class HandTracker:
    def __init__(self, ids: TrackIds, *, thrifty: bool) -> None:
        self._ids = ids
        self._thrifty = thrifty
        self.tracks: list[HandTrack] = []

    @property
    def hands(self) -> list[HandPose]:
        return [track.pose for track in self.tracks if track.present]

    def follow(self, frame: Frame, faces: list[Floats]) -> None:
        self.tracks = [t for t in self.tracks if t.present or frame.time - t.seen_at <= ABSENCE]
        first = True
        for track in sorted(self.tracks, key=lambda track: track.read_at):
            if track.present:
                track.follow(frame, faces, thrifty=self._thrifty, first=first)
                first &= track.read_at < frame.time
        self._drop_repeats()

    def offer(self, frame: Frame, palms: list[Detection], faces: list[Floats]) -> None:
        """Starts or resumes a track for each palm of a hand that has none."""
        for palm in palms:
            hands = self.hands
            if len(hands) == MOST_HANDS or any(on_hand(palm, hand.landmarks) for hand in hands):
                continue
            pose, right = read_hand(frame.image, crop_from_palm(palm), _model(self._thrifty))
            if pose.score < PRESENT or pose not in distinct([*hands, pose]):
                continue
            if by_a_chin(pose, faces) and not is_clear(pose, faces):
                continue
            if track := self._returning(frame, pose):
                track.found(frame, pose, right)
            else:
                self.tracks.append(HandTrack(self._ids.take(), frame, pose, right))
            self._drop_repeats()

    def _drop_repeats(self) -> None:
        kept = distinct(self.hands)
        for track in self.tracks:
            track.present = track.pose in kept

    def _returning(self, frame: Frame, pose: HandPose) -> HandTrack | None:
        """The absent hand that this one most likely is."""

        def doubt(track: HandTrack) -> float:
            known, absent = track.pose, frame.time - track.seen_at
            apart = np.hypot(*(known.landmarks - pose.landmarks)[:, :2].mean(axis=0))
            size = max(span(known.landmarks), span(pose.landmarks))
            # Just after a loss, place says more than one reading of handedness does.
            other_side = (known.looks_right != pose.looks_right) * (0.4 + 2 * absent)
            return float(apart / size / (1.5 + 3 * min(absent, 0.5)) + other_side)

        best = min((track for track in self.tracks if not track.present), key=doubt, default=None)
        return best if best and doubt(best) < 1 else None


def _inside(points: Floats, frame: Frame) -> Mask:
    return np.asarray(((points > 0) & (points < frame.size)).all(axis=1))


def _model(thrifty: bool) -> str:
    return QUICK if thrifty else EXACT
