"""Getting a stream's messages to subscribers, of whom none can hold up another."""

import asyncio
import itertools
from collections import deque
from collections.abc import Sequence
from typing import Literal

from druide.signs.transcript import join_text
from druide.wire.results import Spelled
from druide.wire.streams import Character, SkippedMessage, Transcript

FRAME_BACKLOG = 32
KEPT_BACKLOG = 1024
TRANSCRIPT_LENGTH = 10_000


class Outbox:
    """One subscriber's unsent messages. Plain frames give way early; the rest, only at last."""

    def __init__(
        self, *, text_only: bool = False, by_key: bool = False, reports_frames: bool = True
    ) -> None:
        self.text_only = text_only
        self.by_key = by_key
        self.closed = False
        self._reports_frames = reports_frames
        self._order = itertools.count()
        self._frames: deque[tuple[int, str, int]] = deque()
        self._kept: deque[tuple[int, str, int]] = deque()
        self._lost_frames = self._lost_characters = 0
        self._filled = asyncio.Event()
        self._taken = asyncio.Event()

    def put_frame(self, message: str) -> None:
        if len(self._frames) == FRAME_BACKLOG:
            self._frames.popleft()
            self._lost_frames += self._reports_frames
        self._frames.append((next(self._order), message, 0))
        self._filled.set()

    def put(self, message: str, characters: int = 0) -> None:
        if len(self._kept) == KEPT_BACKLOG:
            self._lost_characters += self._kept.popleft()[2]
        self._kept.append((next(self._order), message, characters))
        self._filled.set()

    def close(self) -> None:
        """What is already here can still be taken."""
        self.closed = True
        self._filled.set()
        self._taken.set()

    async def wait_for_room(self) -> None:
        while len(self._kept) >= KEPT_BACKLOG - 1 and not self.closed:
            self._taken.clear()
            await self._taken.wait()

    def __aiter__(self) -> "Outbox":
        return self

    async def __anext__(self) -> str:
        while not (self._frames or self._kept):
            if self.closed:
                raise StopAsyncIteration
            self._filled.clear()
            await self._filled.wait()
        if self._lost_frames or self._lost_characters:
            notice = SkippedMessage(frames=self._lost_frames, characters=self._lost_characters)
            self._lost_frames = self._lost_characters = 0
            return notice.model_dump_json()
        self._taken.set()
        frame_is_older = self._frames and (not self._kept or self._frames[0] < self._kept[0])
        return (self._frames if frame_is_older else self._kept).popleft()[1]


class TextLog:
    """A stream's newest characters."""

    def __init__(self) -> None:
        self._characters: deque[Character] = deque(maxlen=TRANSCRIPT_LENGTH)

    def add(self, spelled: Sequence[Spelled], followed: int | None) -> list[Character]:
        added = [
            Character(**dict(one), followed=followed is not None and one.face == followed)
            for one in spelled
        ]
        self._characters.extend(added)
        return added

    def clear(self) -> None:
        self._characters.clear()

    def read(self, after: int = 0, face: int | Literal["followed"] | None = None) -> Transcript:
        spelled = [
            one
            for one in self._characters
            if one.seq > after
            and (one.followed if face == "followed" else face is None or one.face == face)
        ]
        return Transcript(text=join_text(spelled), spelled=spelled)
