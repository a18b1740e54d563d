"""A stream as the front process sees it. It outlives the workers that it runs on."""

import asyncio
import contextlib
import itertools
import logging
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from typing import Protocol

from druide.errors import ConflictError, UnavailableError
from druide.pipeline.enrolments import Enrolments
from druide.streams import messages
from druide.streams.fanout import Outbox, TextLog
from druide.streams.pool import Pool
from druide.streams.urls import is_local
from druide.streams.workers import Worker
from druide.wire.options import StreamOptions
from druide.wire.results import Spelled
from druide.wire.streams import Origin, Source, State, StateMessage, TextMessage

SILENCE = 5.0
PREVIEW_FPS = 15
RATE_WINDOW = 4
"""Rates are taken over this many of the registry's checks."""

log = logging.getLogger(__name__)
_keys = itertools.count()


class Observer(Protocol):
    def on_result(self, stream: "Stream", analysed: messages.Analysed, captured: float) -> None: ...
    def on_state(self, stream: "Stream") -> None: ...


class Stream:
    def __init__(
        self,
        name: str | None,
        origin: Origin,
        source: Source | None,
        options: StreamOptions,
        enrolments: Enrolments,
        pool: Pool,
        observer: Observer,
    ) -> None:
        self.name, self.origin, self.source, self.options = name, origin, source, options
        self.state: State = "connecting"
        self.error: str | None = None
        self.followed: int | None = None
        """The track of the face that a camera follows. Captions can keep to that person."""
        self.run = secrets.token_hex(4)
        self.progress = messages.Progress()
        self.size: tuple[int, int] | None = None
        self.frames = self.reconnects = 0
        self.frame_age: float | None = None
        self.text = TextLog()
        self.outboxes: set[Outbox] = set()
        self.pusher: Outbox | None = None
        """For a live socket, the answers to the client that sends the pictures."""
        self.worker: Worker | None = None
        self.key = -1
        self._enrolments = enrolments
        self._pool = pool
        self._observer = observer
        self._last_result = self._quiet_since = time.monotonic()
        self._counts = deque([(self._last_result, 0, 0)], maxlen=RATE_WINDOW + 1)
        self._pictures: dict[bool, tuple[int, asyncio.Task[bytes | None]]] = {}
        self._stopped = False
        self._move_in()

    def configure(self, options: StreamOptions, enrolments: Enrolments) -> None:
        self.options, self._enrolments = options, enrolments
        if self.worker:
            self.worker.tell(messages.Configure(self.key, options, enrolments))

    def change_source(self, source: Source) -> None:
        self.source = source
        self._move_out()
        self._set_state("connecting")
        self._move_in()

    def stop(self) -> None:
        """Leave the worker and let the subscribers go."""
        self._stopped = True
        self._move_out()
        for outbox in filter(None, [self.pusher, *self.outboxes]):
            outbox.close()

    def close(self) -> None:
        """Stop for good, and say so."""
        if not self._stopped:
            self._set_state("closed")
            self.stop()

    def check(self, now: float) -> None:
        """Called about once a second."""
        self._counts.append((now, self.frames, self.progress.next_frame))
        if self.worker is None:
            self._move_in()
        elif not self.worker.ready:
            self._quiet_since = now
        elif self.state == "live" or (self.state == "connecting" and self.source):
            allowed = SILENCE + (1 / self.options.max_fps if self.options.max_fps else 0)
            if now - self._quiet_since > allowed:
                self._set_state("retrying", f"No picture has come for {SILENCE:g} s.")

    def rates(self) -> tuple[float, float]:
        """Results, and frames from the source, a second."""
        then, frames, offered = self._counts[0]
        seconds = max(time.monotonic() - then, 0.5)
        return (self.frames - frames) / seconds, (self.progress.next_frame - offered) / seconds

    @contextlib.contextmanager
    def subscribe(self, outbox: Outbox, after: int | None = None) -> Iterator[None]:
        """The state comes first, then the characters since `after`, then what happens next."""
        outbox.put(self._state_message(outbox))
        if after is not None and (missed := self.text.read(after).spelled):
            outbox.put(TextMessage(spelled=missed).model_dump_json(), len(missed))
        if self._stopped:
            outbox.close()
        self.outboxes.add(outbox)
        try:
            yield
        finally:
            self.outboxes.discard(outbox)

    def dismiss_key_holders(self) -> None:
        for outbox in [outbox for outbox in self.outboxes if outbox.by_key]:
            self.outboxes.remove(outbox)
            outbox.close()

    def publish(self, result: str | None, spelled: list[Spelled]) -> None:
        """`result` is None for characters that no frame carries."""
        if not spelled:
            for outbox in self.outboxes:
                if result and not outbox.text_only:
                    outbox.put_frame(result)
            return
        self.progress = self.progress._replace(next_seq=spelled[-1].seq + 1)
        text = TextMessage(spelled=self.text.add(spelled, self.followed)).model_dump_json()
        for outbox in self.outboxes:
            outbox.put(result if result and not outbox.text_only else text, len(spelled))

    def require_worker(self) -> Worker:
        if self.worker is None:
            raise UnavailableError(self.error or "The stream has stopped.")
        return self.worker

    async def picture(self, overlay: bool) -> bytes:
        """The newest frame as a JPEG. It is encoded once, however many ask."""
        if self.state == "live":
            if self._pictures.get(overlay, (None,))[0] != self.frames:
                self._pictures[overlay] = self.frames, asyncio.create_task(self._encode(overlay))
            if jpeg := await asyncio.shield(self._pictures[overlay][1]):
                return jpeg
        raise ConflictError(f"The stream has no picture now. {self.error or 'Try again soon.'}")

    async def _encode(self, overlay: bool) -> bytes | None:
        # The stream may have left its worker since this task was made.
        with contextlib.suppress(UnavailableError):
            jpeg: bytes | None = await self.require_worker().ask(
                messages.Snapshot(self.key, overlay)
            )
            return jpeg
        return None

    async def preview(self, overlay: bool) -> AsyncIterator[bytes]:
        shown = 0
        while not self._stopped:
            due = time.monotonic() + 1 / PREVIEW_FPS
            if self.frames != shown:
                shown = self.frames
                with contextlib.suppress(ConflictError):
                    yield await self.picture(overlay)
            await asyncio.sleep(due - time.monotonic())

    def on_result(self, analysed: messages.Analysed, captured: float) -> None:
        if self._stopped:
            return
        self._last_result = self._quiet_since = time.monotonic()
        self.frame_age = self._last_result - captured
        self.frames += 1
        self.progress, self.size = analysed.progress, analysed.size
        if self.state != "live":
            self._set_state("live")
        self.publish(analysed.result, analysed.spelled)
        self._observer.on_result(self, analysed, captured)

    def on_interrupted(self, reason: str) -> None:
        self.reconnects += 1
        self._set_state("retrying", reason)

    def on_worker_lost(self) -> None:
        self.worker = None
        self.on_interrupted("Its worker was lost, and is being replaced.")
        self._move_in()

    def _move_in(self) -> None:
        try:
            self.worker = self._pool.for_stream(bool(self.source and is_local(self.source.url)))
        except UnavailableError as error:
            self._set_state("retrying", str(error))
            return
        self.key = next(_keys)
        self._quiet_since = time.monotonic()
        away = self._quiet_since - self._last_result
        progress = self.progress._replace(time=self.progress.time + away)
        self.worker.guests[self.key] = self
        self.worker.tell(
            messages.Open(
                self.key, self.name, self.source, self.options, self._enrolments, progress
            )
        )

    def _move_out(self) -> None:
        if self.worker:
            del self.worker.guests[self.key]
            self.worker.tell(messages.Close(self.key))
            self.worker = None

    def _set_state(self, state: State, error: str | None = None) -> None:
        if (state, error) == (self.state, self.error):
            return
        self.state, self.error = state, error
        if self.name:
            level = logging.WARNING if error else logging.INFO
            log.log(level, "Stream %s is %s. %s", self.name, state, error or "")
        for outbox in self.outboxes:
            outbox.put(self._state_message(outbox))
        self._observer.on_state(self)

    def _state_message(self, outbox: Outbox) -> str:
        # An error names the camera's address, which a caption key's holder has no need of.
        error = None if outbox.text_only else self.error
        message = StateMessage(source=self.name or "", state=self.state, error=error, run=self.run)
        return message.model_dump_json()
