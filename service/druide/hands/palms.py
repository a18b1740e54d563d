"""Finding hands: the palm detector proposes, and the landmark network decides."""

import numpy as np

from druide import boxes
from druide.anchors import AnchorDetector, Detection
from druide.arrays import Floats, Image
from druide.crops import Crop
from druide.hands.landmarks import crop_from_landmarks, crop_from_palm, distinct, read_hand, span
from druide.hands.pose import HandPose
from druide.hands.tint import warmed

PALMS = AnchorDetector("palm", ((8, 2), (16, 6)), warmed)
PALM_THRESHOLD = 0.45
PRESENT = 0.5
CLEAR = 0.75  # presence that vouches for a hand
CLEAR_BY_A_CHIN = 0.95
PIXELS = 192
FACE_PIXELS = 28  # where a face is this tall, its owner's palm has a size that the detector likes
MOST_HANDS = 8


def whole_picture(size: tuple[int, int], pixels: int = PIXELS) -> Crop:
    return Crop.covering(np.array([0, 0, *size]), max(size) / pixels)


def signing_spaces(faces: list[Floats], size: tuple[int, int]) -> list[Crop]:
    """Closer views of people whose hands are too small in the whole picture, nearest first."""
    small = [face for face in faces if face[3] / FACE_PIXELS < 0.7 * max(size) / PIXELS]
    return [
        Crop((x + width / 2, y + 1.7 * height), height / FACE_PIXELS, (160, 160))
        for x, y, width, height in sorted(small, key=lambda face: -face[3])
    ]


def on_hand(palm: Detection, landmarks: Floats) -> bool:
    wrist_to_knuckle = landmarks[[0, 9], :2]
    apart = np.linalg.norm(boxes.centre(palm.box) - wrist_to_knuckle.mean(axis=0))
    return bool(apart < 0.55 * palm.box[2])


def by_a_chin(hand: HandPose, faces: list[Floats]) -> bool:
    """The networks can take a face for a hand, and so a chin and neck cut off by the top edge."""
    box = boxes.bounding(hand.landmarks)
    on_face = any(boxes.intersection(box, face) > 0.6 * boxes.area(box) for face in faces)
    return on_face or bool(boxes.centre(box)[1] < 0.85 * span(hand.landmarks) and box[1] < box[3])


def is_clear(hand: HandPose, faces: list[Floats]) -> bool:
    return hand.score >= (CLEAR_BY_A_CHIN if by_a_chin(hand, faces) else CLEAR)


def find_hands(image: Image, faces: list[Floats]) -> list[HandPose]:
    """Every hand in a still."""
    size = (image.shape[1], image.shape[0])
    hands: list[HandPose] = []
    for crop in [whole_picture(size), *signing_spaces(faces, size)[: MOST_HANDS // 2]]:
        _add_hands(hands, image, faces, crop)
    # A hand that fills the picture needs room around it; a far one without a face needs detail.
    if not hands:
        _add_hands(hands, image, faces, Crop.square(np.array(size) / 2, 1.6 * max(size), 160))
    if not hands and not faces:
        _add_hands(hands, image, faces, whole_picture(size, 2 * PIXELS))
    return hands


def _add_hands(hands: list[HandPose], image: Image, faces: list[Floats], crop: Crop) -> None:
    for palm in PALMS.detect(image, crop, PALM_THRESHOLD):
        if len(hands) == MOST_HANDS or any(on_hand(palm, hand.landmarks) for hand in hands):
            continue
        rough, _ = read_hand(image, crop_from_palm(palm))
        if rough.score < PRESENT:
            continue
        hand, _ = read_hand(image, crop_from_landmarks(rough.landmarks), left=not rough.looks_right)
        if is_clear(hand, faces):
            hands[:] = distinct([*hands, hand])
