"""When and where the classic engine looks for faces."""

import math
from dataclasses import replace

import numpy as np

from druide import boxes
from druide.arrays import Floats, Image
from druide.faces.blob_faces import as_face
from druide.faces.detector import apart_from, distinct
from druide.faces.face import FaceBox
from druide.faces.svm import SCAN_SIDE, box_of, window_of
from druide.faces.svm_detector import SvmView
from druide.pipeline.classic_colour import View
from druide.skin.blobs import Blob
from druide.tracking.faces import FaceTracker
from druide.tracking.frame import Frame

FOUND = 0.5
NEW_TRACK = 0.7
"""Video gives a false alarm many chances, so it takes more than a still does."""
STILL_THERE = 0.1
"""A known face needs less proof than a new one."""
ON_A_CHEST = 0.9
"""The score that a new face needs below a known one, where prints and clasped hands are."""
CHECK_EVERY = 0.39  # seconds
SEARCH_EVERY = 0.39
RELAXED_SEARCH_EVERY = 0.89
"""While no known face is missing."""
FINE_SEARCH_EVERY = 2.0

# The smallest face sought, as a share of the picture's longer side.
SMALLEST_IN_A_STILL = 1 / 20
SMALLEST_IN_VIDEO = 1 / 12


def _windows(faces: list[FaceBox]) -> Floats:
    return np.reshape([window_of(face.box, face.angle) for face in faces], (-1, 4))


def face_blobs(view: View, blobs: list[Blob]) -> list[FaceBox]:
    """What the colour module takes for faces, in the picture's pixels."""
    faces = (face for face in map(as_face, blobs) if face.score > 0.5)
    return [replace(face, box=face.box * view.step) for face in faces]


def _smallest(image: Image, share: float) -> float:
    return max(SCAN_SIDE, share * max(image.shape[:2]))


def find_faces(image: Image, proposed: list[FaceBox]) -> list[FaceBox]:
    """The faces in a still, best first. The SVM verifies those `proposed`, and searches itself."""
    svm, smallest = SvmView(image), _smallest(image, SMALLEST_IN_A_STILL)
    upright = svm.search(smallest, windows=300, most=24)
    leaning = svm.search_leaning(1.4 * smallest, windows=60, most=4)
    faces = svm.verify(np.vstack([upright, leaning, _windows(proposed)]), 3, both_ways=True)
    return distinct([face for face in faces if face.score >= FOUND])


class ClassicFaceSearch:
    def __init__(self, tracker: FaceTracker) -> None:
        self._tracker = tracker
        self._searched_at = self._fine_at = -math.inf

    def wants_to_search(self, frame: Frame) -> bool:
        tracks = self._tracker.tracks
        relaxed = all(track.face.seen for track in tracks)
        return frame.time - self._searched_at >= (RELAXED_SEARCH_EVERY if relaxed else SEARCH_EVERY)

    def update(self, frame: Frame, proposed: list[FaceBox] | None = None) -> list[FaceBox]:
        """With the colour module's `proposed` faces, even none, it also searches the frame."""
        tracker = self._tracker
        tracker.predict(frame)
        searching = proposed is not None
        due = [t for t in tracker.tracks if searching or frame.time - t.checked_at >= CHECK_EVERY]
        if due or searching:
            svm = SvmView(frame.image)
            climbs = 1 if all(track.face.score >= FOUND for track in due) else 2
            checked = svm.verify(_windows([track.face for track in due]), climbs)
            found = [
                face
                for track, face in zip(due, checked, strict=True)
                if face.score >= (STILL_THERE if track.trusted(frame) else FOUND)
            ]
            if proposed is not None:
                found += self._search(frame, svm, proposed, found)
            tracker.correct(frame, distinct(found), due, spawn_above=NEW_TRACK)
        return tracker.faces(frame)

    def _search(
        self, frame: Frame, svm: SvmView, proposed: list[FaceBox], known: list[FaceBox]
    ) -> list[FaceBox]:
        self._searched_at, share = frame.time, SMALLEST_IN_VIDEO
        if frame.time - self._fine_at >= FINE_SEARCH_EVERY:
            self._fine_at, share = frame.time, SMALLEST_IN_VIDEO / 2
        sure = [face for face in known if face.score >= FOUND]
        searched = svm.search(_smallest(frame.image, share), windows=20, most=2, taken=sure)
        windows = np.vstack([searched, svm.promising(_windows(apart_from(sure, proposed)), most=1)])
        new = apart_from(sure, [FaceBox(box_of(window), 0) for window in windows])
        return [face for face in svm.verify(_windows(new), 2) if face.score >= _needed(face, sure)]


def _needed(face: FaceBox, known: list[FaceBox]) -> float:
    """Less than `NEW_TRACK` starts no track, but may resume one."""
    for x, y, width, height in (other.box for other in known):
        if boxes.cover(face.box, np.array([x - width, y + height, 3 * width, 4 * height])) > 0.6:
            return ON_A_CHEST
    return FOUND / 2
