"""Hands that are known only as blobs, from one reading to the next."""

from dataclasses import dataclass

import numpy as np

from druide import boxes
from druide.arrays import Floats
from druide.hands.phase_filters import Match
from druide.tracking.ids import ABSENCE, TrackIds

REACH = 1.0
"""Hand sizes that a hand may move between two readings; it grows while the hand is absent."""


@dataclass(slots=True)
class BlobHand:
    box: Floats
    match: Match
    track: int | None = None
    seen_at: float = 0.0
    votes_right: float = 0.0
    first_centre: Floats | None = None
    """Where it appeared. None once it has left that place, which background blobs never do."""


class BlobHandTracker:
    def __init__(self, ids: TrackIds) -> None:
        self._ids = ids
        self._tracks: list[BlobHand] = []

    def carry(self, camera: Floats) -> None:
        """Keeps the tracks up with the camera's own motion, a (2, 3) affine map."""
        for track in self._tracks:
            shift = camera @ (*boxes.centre(track.box), 1) - boxes.centre(track.box)
            track.box = track.box + (*shift, 0, 0)
            if track.first_centre is not None:
                track.first_centre = track.first_centre + shift

    def update(self, time: float, found: list[BlobHand], threshold: float) -> list[BlobHand]:
        """`found` is best first. It takes a posture to start a track, but not to carry one on."""
        self._tracks = [track for track in self._tracks if time - track.seen_at <= ABSENCE]
        waiting, present = list(self._tracks), []
        for hand in found:
            is_posture = hand.match.peak >= threshold
            doubts = [_doubt(track, hand, time, is_posture) for track in waiting]
            if min(doubts, default=np.inf) < 1:
                track = waiting.pop(int(np.argmin(doubts)))
            elif is_posture:
                track = BlobHand(hand.box, hand.match, self._ids.take())
                track.first_centre = boxes.centre(hand.box)
                self._tracks.append(track)
            else:
                continue
            _correct(track, hand, time, is_posture)
            present.append(track)
        return present


def _apart(box: Floats, centre: Floats) -> float:
    return float(np.hypot(*(boxes.centre(box) - centre)) / box[2:].max())


def _doubt(track: BlobHand, hand: BlobHand, time: float, is_posture: bool) -> float:
    reach = REACH * (1 + min(time - track.seen_at, 1)) if is_posture else REACH / 2
    return _apart(track.box, boxes.centre(hand.box)) / reach


def _correct(track: BlobHand, hand: BlobHand, time: float, is_posture: bool) -> None:
    track.box, track.match, track.seen_at = hand.box, hand.match, time
    if is_posture:
        track.votes_right = 0.9 * track.votes_right + (1 if hand.match.looks_right else -1)
    if track.first_centre is not None and _apart(hand.box, track.first_centre) > 0.3:
        track.first_centre = None
