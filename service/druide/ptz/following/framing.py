"""Where the face belongs in the picture, and when the picture should be left alone.

Points are complex here: x + y·j, in pixels.
"""

import math
from typing import NamedTuple

from druide.wire.cameras import Follow
from druide.wire.results import Box, Face, FrameResult, Hand

LOOK_ROOM = 0.15
"""Picture widths by which a face in profile is moved back from the side that it faces."""
FRONTAL_YAW, PROFILE_YAW = 12.0, 45.0
TURN_TIME, REFRAME_TIME = 1.0, 0.7
USUAL_HAND = 0.6j
"""Until a hand is seen: from the face to the middle of face and hand, in face heights."""
SIGNING_REACH = 3.0
"""Face heights below the face's centre. A lower hand is at rest."""
WORD_PAUSE = 0.8
EDGE = 0.04
RESCUE_TIME = 1.2
FACE_SHARE, SIGNER_SHARE = 0.25, 0.65
"""Of the picture's height, for the face alone and for face and hand together."""
USUAL_EXTENT = 3.0


class Framing(NamedTuple):
    time: float = -math.inf
    look: float = 0.0
    """-1 for a face turned to the picture's left, to 1."""
    middle: complex = USUAL_HAND
    extent: float = USUAL_EXTENT
    """The size of face and hand together, in face heights. Both last from one word to the next."""
    spelling_at: float = -math.inf
    at_edge_at: float = -math.inf

    def holds_still(self, now: float) -> bool:
        return now < self.spelling_at + WORD_PAUSE and now > self.at_edge_at + RESCUE_TIME


def centre(box: Box) -> complex:
    return complex(box[0] + box[2] / 2, box[1] + box[3] / 2)


def reframe(framing: Framing, face: Face, result: FrameResult, goal: Follow, now: float) -> Framing:
    seconds = min(now - framing.time, 0.2)
    if goal.framing == "signer":
        return _frame_signer(framing._replace(time=now), face, result, seconds)
    yaw = face.direction.yaw if face.direction else 0.0
    turn = min(max(abs(yaw) - FRONTAL_YAW, 0) / (PROFILE_YAW - FRONTAL_YAW), 1)
    look = framing.look + (math.copysign(turn, yaw) - framing.look) * seconds / TURN_TIME
    return Framing(now, look)


def place(framing: Framing, face: Face, result: FrameResult, goal: Follow) -> complex:
    """Where the face's centre should be. It is never so far out that the face is cut."""
    wanted = complex(goal.aim[0] * result.width, goal.aim[1] * result.height)
    if goal.framing == "signer":
        wanted -= framing.middle * face.box[3]
    wanted -= framing.look * LOOK_ROOM * result.width
    return complex(
        _inside(wanted.real, face.box[2], result.width),
        _inside(wanted.imag, face.box[3], result.height),
    )


def oversize(framing: Framing, face: Face, result: FrameResult, goal: Follow) -> float:
    """How many times larger the person is than active zoom wants."""
    share = SIGNER_SHARE / framing.extent if goal.framing == "signer" else FACE_SHARE
    return face.box[3] / result.height / share


def _inside(at: float, size: float, room: float) -> float:
    margin = min(size / 2 + 2 * EDGE * room, room / 2)
    return min(max(at, margin), room - margin)


def _frame_signer(framing: Framing, face: Face, result: FrameResult, seconds: float) -> Framing:
    hands = [hand for hand in result.hands if _is_signing_hand(hand, face)]
    signing = [hand for hand in hands if hand.sign] or hands
    boxes = [face.box, *(hand.box for hand in signing)]
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    right, bottom = max(box[0] + box[2] for box in boxes), max(box[1] + box[3] for box in boxes)
    if signing:
        share, height = seconds / REFRAME_TIME, face.box[3]
        middle = (complex(left + right, top + bottom) / 2 - centre(face.box)) / height
        extent = max(bottom - top, (right - left) * result.height / result.width) / height
        framing = framing._replace(
            middle=framing.middle + (middle - framing.middle) * share,
            extent=framing.extent + (max(extent, 2) - framing.extent) * share,
        )
    if any(hand.sign for hand in hands) or any(c.face == face.track for c in result.spelled):
        framing = framing._replace(spelling_at=framing.time)
    # A hand comes and goes by the bottom edge with every word, so there only the face counts.
    clearance = min(left, top, result.width - right, result.height - face.box[1] - face.box[3])
    if clearance < EDGE * min(result.width, result.height):
        framing = framing._replace(at_edge_at=framing.time)
    return framing


def _is_signing_hand(hand: Hand, face: Face) -> bool:
    drop = (centre(hand.box) - centre(face.box)).imag / face.box[3]
    return hand.face == face.track and drop < SIGNING_REACH
