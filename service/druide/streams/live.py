"""A stream whose pictures a client pushes."""

import asyncio
import contextlib
import time
from typing import NamedTuple

from druide.errors import DruideError, TooLargeError
from druide.streams import messages
from druide.streams.fanout import Outbox
from druide.streams.rate import RateCap
from druide.streams.stream import Stream
from druide.streams.workers import WorkerLostError
from druide.wire.streams import EndMessage, ErrorMessage

MAX_PICTURE_BYTES = 16 * 2**20


class _Pushed(NamedTuple):
    picture: bytes
    time: float
    frame: int
    arrived: float


class LiveFeed:
    """One picture is at the worker at a time. With `drop`, one more waits, and the newest wins."""

    def __init__(self, stream: Stream, drop: bool) -> None:
        self.outbox = stream.pusher = Outbox(reports_frames=False)
        self.stamp: float | None = None
        """The time of the next picture."""
        self._stream = stream
        self._drop = drop
        self._cap = RateCap()
        self._received = self._dropped = 0
        self._clock_origin: float | None = None
        self._waiting: _Pushed | None = None
        self._working: asyncio.Task[None] | None = None

    async def push(self, picture: bytes) -> None:
        pushed = self._receive(picture)
        if len(picture) > MAX_PICTURE_BYTES:
            limit = f"{MAX_PICTURE_BYTES >> 20} MB"
            self.refuse(TooLargeError(f"The picture is over {limit}. Send a JPEG."), pushed.frame)
        elif not self._cap.admits(pushed.time, self._stream.options.max_fps):
            self._dropped += 1
        elif self._drop:
            self._dropped += self._waiting is not None
            self._waiting = pushed
            if self._working is None or self._working.done():
                self._working = asyncio.create_task(self._work())
        else:
            await self._answer(pushed)
        await self.outbox.wait_for_room()

    async def end(self) -> None:
        """Answer what has been pushed, then give up the characters that are still pending."""
        if self._working:
            await self._working
        spelled = await self._stream.require_worker().ask(messages.Finish(self._stream.key))
        self._stream.publish(None, spelled)
        self.outbox.put(EndMessage(spelled=spelled).model_dump_json(), len(spelled))

    def refuse(self, error: DruideError, frame: int | None = None) -> None:
        message = ErrorMessage(status=error.status, detail=str(error), frame=frame)
        self.outbox.put(message.model_dump_json())

    def close(self) -> None:
        if self._working:
            self._working.cancel()

    def _receive(self, picture: bytes) -> _Pushed:
        now = time.monotonic()
        # An unstamped picture carries on from the last stamp, or else counts from the first.
        if self.stamp is not None or self._clock_origin is None:
            self._clock_origin = now - (self.stamp or 0)
        moment = now - self._clock_origin if self.stamp is None else self.stamp
        self.stamp = None
        self._received += 1
        return _Pushed(picture, moment, self._received - 1, now)

    async def _work(self) -> None:
        while pushed := self._waiting:
            self._waiting = None
            await self._answer(pushed)

    async def _answer(self, pushed: _Pushed) -> None:
        try:
            analysed = await self._analyse(pushed)
        except DruideError as error:
            self.refuse(error, pushed.frame)
        except RuntimeError:
            detail = "The server failed on this picture. Its log has the cause."
            message = ErrorMessage(status=500, detail=detail, frame=pushed.frame)
            self.outbox.put(message.model_dump_json())
        else:
            if analysed.spelled or not self._drop:
                self.outbox.put(analysed.result, len(analysed.spelled))
            else:
                self.outbox.put_frame(analysed.result)
            self._stream.on_result(analysed, pushed.arrived)

    async def _analyse(self, pushed: _Pushed) -> messages.Analysed:
        dropped = self._dropped

        async def attempt() -> messages.Analysed:
            feed = messages.Feed(self._stream.key, *pushed[:3], dropped)
            analysed: messages.Analysed = await self._stream.require_worker().ask(feed)
            return analysed

        with contextlib.suppress(WorkerLostError):
            return await attempt()
        return await attempt()
