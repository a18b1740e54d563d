"""The signs as a client can draw them."""

from druide.signs.choreography import Waypoint, hand_shapes, turned, waypoints
from druide.signs.kana import CHARACTERS, STILL
from druide.wire.signers import KanaSign, Landmarks


def chart() -> list[KanaSign]:
    return [
        KanaSign(
            kana=kana,
            romaji=character.romaji,
            base=character.base,
            mark=character.mark,
            still=kana in STILL,
            poses=[_pose(point) for point in waypoints(kana)],
        )
        for kana, character in CHARACTERS.items()
    ]


def _pose(point: Waypoint) -> Landmarks:
    hand = turned(hand_shapes()[point.shape], point.turn) * point.scale + (*point.place, 0)
    return [(x, y, z) for x, y, z in hand.round(2).tolist()]
