"""When and where the face network looks in a video."""

from druide.arrays import Floats
from druide.faces import detector
from druide.faces.face import FaceBox
from druide.pipeline.watch import Watch
from druide.tracking.face_track import SURE, FaceTrack
from druide.tracking.faces import FaceTracker
from druide.tracking.frame import Frame
from druide.tracking.ids import ABSENCE

SEARCH_EVERY = 0.45  # seconds
HURRIED_SEARCH_EVERY = 0.19
FINE_SEARCH_EVERY = 2.0
CHECK_EVERY = 0.26
COMPANY_CHECK_EVERY = 0.19
HURRIED_CHECK_EVERY = 0.06
STILL_THERE = 0.4  # a known face needs less proof than a new one
PROPOSED = 0.3


class FaceSearch:
    def __init__(self, tracker: FaceTracker, *, thrifty: bool) -> None:
        self._tracker = tracker
        self._thrifty = thrifty
        self._watch = Watch()
        self._fine_watch = Watch(whole_every=4 * FINE_SEARCH_EVERY)

    def update(self, frame: Frame, hands: list[Floats]) -> list[FaceBox]:
        tracker = self._tracker
        tracker.predict(frame)
        due = [track for track in tracker.tracks if self._is_due(track, frame)]
        found = [face for track in due for face in self._check(track, frame)]
        missing = any(not t.face.seen and frame.time - t.seen_at < ABSENCE for t in tracker.tracks)
        wait = HURRIED_SEARCH_EVERY if missing else SEARCH_EVERY
        if not self._thrifty or frame.time - self._watch.looked_at >= wait:
            resting = [t.face for t in tracker.tracks if t.face.seen and t not in due]
            found += detector.apart_from_hands(hands, self._search(frame, found + resting))
        tracker.correct(frame, detector.distinct(found), due, spawn_above=SURE)
        return tracker.faces(frame)

    def _is_due(self, track: FaceTrack, frame: Frame) -> bool:
        if track.face.seen:
            hurried = not track.steady or self._tracker.crowded(track)
        else:
            hurried = frame.time - track.seen_at < 0.5
        alone = len(self._tracker.tracks) == 1
        wait = HURRIED_CHECK_EVERY if hurried else CHECK_EVERY if alone else COMPANY_CHECK_EVERY
        return not self._thrifty or frame.time - track.checked_at >= wait

    def _check(self, track: FaceTrack, frame: Frame) -> list[FaceBox]:
        """Other faces in the crop are cut off or at the wrong scale, and are left to the search."""
        near = detector.look_around(
            frame.image, track.face, STILL_THERE if track.trusted(frame) else SURE
        )
        return [face for face in near if track.could_be(face)]

    def _search(self, frame: Frame, known: list[FaceBox]) -> list[FaceBox]:
        coarse, fine, finest = detector.SEARCH_SIDES
        taken = [face.box for face in known]
        region = self._watch.look(frame, taken) if self._thrifty else None
        proposed = []
        if region is not None or not self._thrifty:
            proposed += detector.propose(frame.image, coarse, PROPOSED, region)
        # Faces too small for the coarse pass are far away, and slow to cross the picture.
        due = frame.time - self._fine_watch.looked_at >= FINE_SEARCH_EVERY
        if due and (region := self._fine_watch.look(frame, taken)) is not None:
            side = finest if max(frame.size) > 2 * finest else fine
            proposed += detector.propose(frame.image, side, PROPOSED, region)
            proposed += detector.propose(frame.image, detector.CLOSE_UP_SIDE, PROPOSED)
        return detector.confirm(frame.image, detector.apart_from(known, proposed))
