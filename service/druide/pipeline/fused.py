"""The default engine: networks find faces and hands, and cheap cues say where they look."""

from druide import boxes
from druide.arrays import Image
from druide.faces.detector import apart_from_hands, find_faces
from druide.hands.palms import find_hands
from druide.hands.pose import HandPose
from druide.pipeline.engine import Scene, SeenHand
from druide.pipeline.enrolments import Enrolments
from druide.pipeline.face_search import FaceSearch
from druide.pipeline.hand_search import HandSearch
from druide.signs.classifier import SignReader
from druide.signs.speller import Speller
from druide.tracking.faces import FaceTracker
from druide.tracking.frame import Frame
from druide.tracking.hands import HandTracker
from druide.tracking.ids import TrackIds
from druide.wire.results import CameraMotion, Spelled


class FusedEngine:
    def __init__(self, enrolments: Enrolments, ids: TrackIds, *, thrifty: bool = True) -> None:
        """Without `thrifty`, every network runs in full on every frame, as a yardstick."""
        self._faces = FaceSearch(FaceTracker(ids), thrifty=thrifty)
        self._hands = HandSearch(HandTracker(ids, thrifty=thrifty), thrifty=thrifty)
        self._seen: list[SeenHand] = []
        self._reader = SignReader(enrolments.signer)
        self._speller = Speller(self._reader)

    def enrol(self, enrolments: Enrolments) -> None:
        self._reader = self._speller.reader = SignReader(enrolments.signer)

    def look(self, image: Image) -> Scene:
        faces = find_faces(image)
        hands = find_hands(image, [face.box for face in faces])
        seen = [self._see(hand) for hand in hands]
        return Scene(apart_from_hands([hand.box for hand in seen], faces), seen)

    def follow(self, frame: Frame) -> Scene:
        faces = self._faces.update(frame, [hand.box for hand in self._seen])
        hands = self._hands.update(frame, [face.box for face in faces])
        self._seen = [self._see(hand) for hand in hands]
        return Scene(faces, self._seen)

    def spell(self, frame: Frame, scene: Scene, camera: CameraMotion | None) -> list[Spelled]:
        poses = [
            HandPose(hand.landmarks, hand.score, hand.looks_right, hand.track, hand.face)
            for hand in scene.hands
            if hand.landmarks is not None
        ]
        return self._speller.update(frame.time, poses, camera, frame.size, scene.faces)

    def finish(self) -> list[Spelled]:
        pending = self._speller.finish()
        self._speller = Speller(self._reader)
        return pending

    def _see(self, hand: HandPose) -> SeenHand:
        box = boxes.grow(boxes.bounding(hand.landmarks), 1.15)  # landmarks are on the bones
        sign = self._reader.read(hand)
        return SeenHand(box, hand.score, hand.looks_right, sign, hand.landmarks, hand.track)
