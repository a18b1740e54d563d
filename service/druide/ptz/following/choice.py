"""Which face to follow."""

import math
from typing import NamedTuple

from druide.wire.cameras import Follow
from druide.wire.results import Face

HANDOVER_TIME = 0.6
HANDOVER_SIZE = 1.35
PROBATION = 2.0
"""After this long a stand-in is ours, and what is left of the old track is a ghost."""


class Choice(NamedTuple):
    track: int | None = None
    stand_in: int | None = None
    """A new track that began as ours went out of sight: most likely the same face, renumbered."""
    bystanders: frozenset[int | None] = frozenset()
    """Tracks seen at the same time as ours, which are therefore other people."""
    height: float = 0.0
    seen_at: float = -math.inf
    track_seen_at: float = -math.inf

    def among(self, faces: list[Face]) -> bool:
        """Whether the face is still tracked, even if it is turned away or hidden."""
        return any(face.track in (self.track, self.stand_in) for face in faces)


def choose(
    choice: Choice, faces: list[Face], goal: Follow, now: float
) -> tuple[Choice, Face | None]:
    seen = {face.track: face for face in faces if face.seen}
    face = _pick(choice, seen, goal, now, tracked=choice.among(faces))
    if face is None:
        return choice, None
    # Ours may yet come back from behind whoever stands in for it.
    awaited = now < choice.track_seen_at + PROBATION and choice.track in (f.track for f in faces)
    if face.track != choice.track and awaited:
        choice = choice._replace(stand_in=face.track)
    else:
        choice = choice._replace(track=face.track, stand_in=None, track_seen_at=now)
    known = choice.bystanders.intersection(f.track for f in faces)
    others = known.union(seen) - {face.track}
    return choice._replace(bystanders=others, height=_height(face), seen_at=now), face


def _pick(
    choice: Choice, seen: dict[int | None, Face], goal: Follow, now: float, *, tracked: bool
) -> Face | None:
    ours = seen.get(choice.track) or seen.get(choice.stand_in)
    if goal.person is not None:
        named = [face for face in seen.values() if _name(face) == goal.person]
        # A name takes a moment to come back after a turn of the head; the track bridges that.
        if ours and (_name(ours) == goal.person or (_name(ours) is None and not named)):
            return ours
        return max(named, key=_height, default=None)
    if ours:
        return ours
    if now < choice.seen_at + HANDOVER_TIME:
        for face in seen.values():
            alike = 1 / HANDOVER_SIZE < _height(face) / choice.height < HANDOVER_SIZE
            if alike and face.track not in choice.bystanders:
                return face
    if goal.track is None and not tracked:
        return max(seen.values(), key=_height, default=None)
    return None


def _height(face: Face) -> float:
    return face.box[3]


def _name(face: Face) -> str | None:
    return face.person.name if face.person else None
