"""The face tracker that both engines share: predict, match, spawn, prune."""

import math
from dataclasses import replace

import numpy as np

from druide import boxes
from druide.faces.face import FaceBox
from druide.tracking.face_track import FaceTrack
from druide.tracking.frame import Frame
from druide.tracking.ids import ABSENCE, TrackIds
from druide.tracking.meanshift import Colours

TOUCHING = 0.25  # the share of a face that another must cover to be taken for in front of it
WORST_MATCH = 2.8
SAME_DISTANCE = 0.25  # as the logarithm of a ratio
WHOLE_FACE = 0.8  # a detection's score
UNLIKE = 4.0  # the cost of having no colour in common


class FaceTracker:
    """Call `predict` on every frame, then `correct` if a detector looked at it."""

    def __init__(self, ids: TrackIds) -> None:
        self._ids = ids
        self.tracks: list[FaceTrack] = []

    def predict(self, frame: Frame) -> None:
        # At a low frame rate, a face that was there in the last frame has not been absent.
        self.tracks = [t for t in self.tracks if t.face.seen or frame.time - t.held_at <= ABSENCE]
        crowding = [self.crowded(track) for track in self.tracks]
        for track, crowded in zip(self.tracks, crowding, strict=True):
            track.predict(frame, crowded=crowded)

    def correct(
        self,
        frame: Frame,
        found: list[FaceBox],
        checked: list[FaceTrack],
        *,
        spawn_above: float = 0,
    ) -> None:
        """`checked` are the tracks that the detector looked for: those it missed become unseen."""
        if frame.pair:
            frame.pair.measure(found)
            found = [face for face in found if not self._contested(face, frame)]
        matches = self._match(frame, found)
        for index, face in enumerate(found):
            if index in matches:
                matches[index].correct(frame, face)
            elif face.score >= spawn_above:
                self.tracks.append(FaceTrack(self._ids.take(), frame, face))
        for track in checked:
            if track not in matches.values():
                track.miss(frame)

    def faces(self, frame: Frame) -> list[FaceBox]:
        """One face gives one box: a track that lies on a seen one waits unlisted."""
        return [
            track.face
            for track in self.tracks
            if track.listed(frame) and (track.face.seen or not self.crowded(track, share=0.7))
        ]

    def crowded(self, track: FaceTrack, share: float = TOUCHING) -> bool:
        """Another face, a seen one, overlaps it."""
        return any(
            other is not track
            and other.face.seen
            and boxes.cover(track.face.box, other.face.box) > share
            for other in self.tracks
        )

    def _contested(self, face: FaceBox, frame: Frame) -> bool:
        """Several hidden tracks could claim it, so it waits until its distance can decide."""
        flat = replace(face, distance=None)
        near = [t.face for t in self.tracks if _misplacement(t, flat, frame.time) < WORST_MATCH]
        known = [other.distance for other in near if other.distance and not other.seen]
        if len(near) < 2 or len(known) < len(near):
            return False
        if not face.distance:
            return True
        # A half-hidden face can be given the distance of what hides it.
        fits = any(abs(math.log(face.distance / distance)) < SAME_DISTANCE for distance in known)
        return not fits and face.score < WHOLE_FACE

    def _match(self, frame: Frame, found: list[FaceBox]) -> dict[int, FaceTrack]:
        pairs = []
        for index, face in enumerate(found):
            colours = Colours(frame.image, face.box)
            for place, track in enumerate(self.tracks):
                cost = _misplacement(track, face, frame.time)
                if cost < WORST_MATCH:
                    pairs.append(
                        (cost + UNLIKE * (1 - track.colours.likeness(colours)), index, place)
                    )
        matches: dict[int, FaceTrack] = {}
        for cost, index, place in sorted(pairs):
            track = self.tracks[place]
            if cost < WORST_MATCH and index not in matches and track not in matches.values():
                matches[index] = track
        return matches


def _misplacement(track: FaceTrack, face: FaceBox, time: float) -> float:
    """How far a detection is from what the track expects, in place, size and depth."""
    known, centre = track.face, boxes.centre(face.box)
    apart = float(np.hypot(*(centre - boxes.centre(known.box))))
    absent = 0.0 if known.seen else min(time - track.seen_at, 2.0)
    if not known.seen:
        # It may have stayed where it was, while its box followed whatever hid it.
        apart = min(apart, float(np.hypot(*(centre - track.seen_centre))) + 0.3 * known.box[3])
    cost = apart / (known.box[3] * (0.6 + 1.5 * absent)) + 0.15 * absent
    cost += 1.5 * abs(math.log(face.box[3] / known.box[3])) / (1 + absent)
    if face.distance and known.distance:
        cost += 4 * abs(math.log(face.distance / known.distance))
    return float(cost)
