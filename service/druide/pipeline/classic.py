"""The engine of Terrillon's report: skin blobs, moments, a ν-SVM and phase-only filters."""

import math

import cv2
import numpy as np

from druide import boxes
from druide.arrays import Floats, Image
from druide.faces.face import FaceBox
from druide.hands.phase_filters import default_bank
from druide.hands.postures import NEAR_MISS, read_posture
from druide.pipeline.classic_colour import ColourStage, View
from druide.pipeline.classic_faces import FOUND, ClassicFaceSearch, face_blobs, find_faces
from druide.pipeline.engine import Scene, SeenHand
from druide.pipeline.enrolments import Enrolments
from druide.signs.holds import WORD_GAP_SECONDS, HoldSpeller
from druide.signs.kana import CHARACTERS
from druide.signs.speller import HANGING
from druide.skin.blobs import Blob
from druide.skin.grid import is_grey
from druide.tracking.blob_hands import BlobHand, BlobHandTracker
from druide.tracking.faces import FaceTracker
from druide.tracking.frame import Frame
from druide.tracking.ids import TrackIds
from druide.wire.results import CameraMotion, Sign, Spelled

READ_EVERY = 0.14  # seconds
CHANGED_LEVELS, CHANGED_SHARE = 14, 0.08
UNMOVED_MARGIN = 0.06
"""A blob that has never moved needs a higher peak to spell, as it may be part of the room."""
OWN_WEIGHT = 1.07
"""A signer's own filters count for more, as they are drawn and so fit less than filmed ones."""
SMALLEST_HAND = 0.45
"""Of the smallest face's height, where there is a face."""


class ClassicEngine:
    def __init__(self, enrolments: Enrolments, ids: TrackIds) -> None:
        self._colour = ColourStage()
        self._faces = ClassicFaceSearch(FaceTracker(ids))
        self._tracker = BlobHandTracker(ids)
        self._hands: list[BlobHand] = []
        self._spellers: dict[int, HoldSpeller] = {}
        self._read_at = -math.inf
        self._last_grey: Image | None = None
        self.enrol(enrolments)

    def enrol(self, enrolments: Enrolments) -> None:
        self._bank = default_bank().with_signer(enrolments.signer, OWN_WEIGHT)

    def look(self, image: Image) -> Scene:
        view = View.of(image)
        blobs = self._blobs(view)
        faces = find_faces(image, face_blobs(view, blobs))
        if faces:
            self._colour.learn(view, [face.box for face in faces])
            blobs = self._blobs(view)
        hands = self._read_hands(view, blobs, faces)
        return Scene(faces, [self._see(h) for h in hands if h.match.peak >= self._bank.threshold])

    def follow(self, frame: Frame) -> Scene:
        self._tracker.carry(frame)
        if frame.time - self._read_at >= READ_EVERY:
            searching = self._faces.wants_to_search(frame)
            self._read_at, view = frame.time, View.of(frame.image)
            blobs = self._blobs(view)
            faces = self._faces.update(frame, face_blobs(view, blobs) if searching else None)
            sure = [face.box for face in faces if face.seen and face.score >= FOUND]
            self._colour.learn(view, sure, frame.time)
            found = self._read_hands(view, blobs if searching else self._lively(view, blobs), faces)
            self._last_grey = view.grey
            self._hands = self._tracker.update(frame.time, found, self._bank.threshold)
        else:
            faces = self._faces.update(frame)
        return Scene(faces, [self._see(hand) for hand in self._hands])

    def spell(self, frame: Frame, scene: Scene, camera: CameraMotion | None) -> list[Spelled]:
        if frame.time != self._read_at:
            return []
        self._spellers = {
            track: speller
            for track, speller in self._spellers.items()
            if frame.time - speller.signed_at <= WORD_GAP_SECONDS
        }
        spelled = []
        for hand, seen in zip(self._hands, scene.hands, strict=True):
            assert hand.track is not None
            speller = self._spellers.setdefault(hand.track, HoldSpeller(hand.track))
            sign = seen.sign if self._may_spell(hand, seen, scene) else None
            spelled += speller.update(frame.time, sign, hand.box, seen.face)
        return spelled

    def finish(self) -> list[Spelled]:
        self._spellers.clear()
        return []

    def _blobs(self, view: View) -> list[Blob]:
        return [] if is_grey(view.image) else self._colour.blobs(view)

    def _lively(self, view: View, blobs: list[Blob]) -> list[Blob]:
        """Those that moved or are hands. The rest are things in the room, read at each search."""
        hands = [hand.box for hand in self._hands]
        return [b for b in blobs if self._has_moved(view, b) or not _apart(view.box_of(b), hands)]

    def _has_moved(self, view: View, blob: Blob) -> bool:
        if self._last_grey is None:
            return False
        x, y, width, height = blob.box
        now, before = (g[y : y + height, x : x + width] for g in (view.grey, self._last_grey))
        changed = (cv2.absdiff(now, before) > CHANGED_LEVELS) & (blob.mask > 0)
        return bool(np.count_nonzero(changed) > CHANGED_SHARE * blob.area)

    def _read_hands(self, view: View, blobs: list[Blob], faces: list[FaceBox]) -> list[BlobHand]:
        """The blobs that are not faces and are at all like a hand: one for each, best first."""
        heads = [_head_and_neck(face.box) for face in faces]
        smallest = SMALLEST_HAND * min((face.box[3] for face in faces), default=0)
        postures = [
            read_posture(blob, view.grey, self._bank)
            for blob in blobs
            if view.box_of(blob)[2:].max() >= smallest and _apart(view.box_of(blob), heads)
        ]
        hands: list[BlobHand] = []
        for blob, match in sorted(postures, key=lambda posture: -posture.match.peak):
            box = view.box_of(blob)
            if match.peak > self._bank.threshold - NEAR_MISS and _apart(
                box, [h.box for h in hands]
            ):
                hands.append(BlobHand(box, match, self._has_moved(view, blob)))
        return hands

    def _see(self, hand: BlobHand) -> SeenHand:
        kana, peak, looks_right = hand.match
        peak = min(peak, 1.0)
        sign = Sign(kana=kana, romaji=CHARACTERS[kana].romaji, score=round(peak, 3))
        looks_right = hand.votes_right > 0 if hand.track else looks_right
        held = sign if peak >= self._bank.threshold else None
        return SeenHand(hand.box, peak, looks_right, held, track=hand.track)

    def _may_spell(self, hand: BlobHand, seen: SeenHand, scene: Scene) -> bool:
        """Not a hand at rest, nor the lower of a person's two, nor a doubtful thing in the room."""
        if not hand.has_moved and seen.score < self._bank.threshold + UNMOVED_MARGIN:
            return False
        height = boxes.centre(seen.box)[1]
        for face in scene.faces:
            if face.track == seen.face:
                own = (other.box for other in scene.hands if other.face == seen.face)
                lowest = face.box[1] + (1 + HANGING) * face.box[3]
                return bool(height <= min(lowest, *(boxes.centre(box)[1] for box in own)))
        return True


def _head_and_neck(face: Floats) -> Floats:
    x, y, width, height = face
    return np.array([x - 0.1 * width, y - 0.2 * height, 1.2 * width, 1.7 * height])


def _apart(box: Floats, others: list[Floats]) -> bool:
    return all(boxes.cover(box, other) < 0.55 for other in others)
