"""Hands that are known only as blobs, from one reading to the next."""

from dataclasses import dataclass, replace

import numpy as np

from druide import boxes
from druide.arrays import Floats
from druide.hands.phase_filters import Match
from druide.tracking.frame import Frame
from druide.tracking.ids import ABSENCE, TrackIds

REACH = 1.0
"""Hand sizes that a hand may move between two readings; it grows while the hand is absent."""


@dataclass(slots=True)
class BlobHand:
    box: Floats
    match: Match
    has_moved: bool
    """Things in the room never do."""
    track: int | None = None
    seen_at: float = 0.0
    votes_right: float = 0.0


class BlobHandTracker:
    def __init__(self, ids: TrackIds) -> None:
        self._ids = ids
        self._tracks: list[BlobHand] = []

    def carry(self, frame: Frame) -> None:
        """Keeps the tracks up with the camera's own motion."""
        for track in self._tracks:
            centre = frame.carry(boxes.centre(track.box))
            track.box = boxes.around(centre, track.box[2:])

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
                track = replace(hand, track=self._ids.take())
                self._tracks.append(track)
            else:
                continue
            _correct(track, hand, time, is_posture)
            present.append(track)
        return present


def _doubt(track: BlobHand, hand: BlobHand, time: float, is_posture: bool) -> float:
    reach = REACH * (1 + min(time - track.seen_at, 1)) if is_posture else REACH / 2
    apart = np.hypot(*(boxes.centre(track.box) - boxes.centre(hand.box)))
    return float(apart / track.box[2:].max() / reach)


def _correct(track: BlobHand, hand: BlobHand, time: float, is_posture: bool) -> None:
    track.box, track.match, track.seen_at = hand.box, hand.match, time
    if is_posture:
        track.votes_right = 0.9 * track.votes_right + (1 if hand.match.looks_right else -1)
    track.has_moved |= hand.has_moved
