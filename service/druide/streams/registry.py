"""The server's streams by id: adding, changing and deleting them, and keeping them in the store."""

import asyncio
import contextlib
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, SecretStr, ValidationError, field_serializer

from druide.errors import ConflictError, DruideError, NotFoundError, UnavailableError
from druide.pipeline.enrolments import Enrolments
from druide.store import Store
from druide.streams.messages import Analysed
from druide.streams.metrics import Metrics
from druide.streams.pool import Pool
from druide.streams.stream import Stream
from druide.streams.urls import host_of, scheme_of, with_login
from druide.validation import explain
from druide.wire.options import PictureOptions, StreamOptions
from druide.wire.results import FrameResult
from druide.wire.streams import Origin, Source, State, StreamChanges, StreamSpec

Model = TypeVar("Model", bound=BaseModel)

log = logging.getLogger(__name__)


class _Stored(StreamSpec):
    @field_serializer("password")
    def _reveal(self, password: SecretStr | None) -> str | None:
        return password.get_secret_value() if password else None


class _Listener(NamedTuple):
    on_frame: Callable[[FrameResult, float], None]
    on_state: Callable[[State], None]


def part_of(model: type[Model], *wholes: BaseModel | None, **changes: Any) -> Model:
    """A `model` made of the like-named fields of others. Later ones win."""
    values = {name: value for whole in wholes if whole for name, value in whole} | changes
    try:
        return model(**{name: values[name] for name in model.model_fields if name in values})
    except ValidationError as error:
        raise DruideError(explain(error.errors())) from None


class Streams:
    def __init__(
        self,
        pool: Pool,
        store: Store,
        enrolments_for: Callable[[PictureOptions], Enrolments],
        limit: int,
    ) -> None:
        self.by_id: dict[str, Stream] = {}
        self.metrics = Metrics(self.by_id, pool)
        self._all: set[Stream] = set()
        self._pool = pool
        self._table = store.table("streams", _Stored)
        self._enrolments_for = enrolments_for
        self._limit = limit
        self._listeners: defaultdict[str, list[_Listener]] = defaultdict(list)

    @contextlib.asynccontextmanager
    async def running(self, given: Sequence[tuple[StreamSpec, Origin]]) -> AsyncIterator[None]:
        for spec, origin in given:
            try:
                self.add(spec, origin)
            except DruideError as error:
                raise DruideError(f"Stream {spec.id}: {error}") from None
        for name, spec in self._table.all().items():
            if name in self.by_id:
                log.warning("The configured stream %s hides a stored one of that id", name)
            else:
                self._start(name, "api", part_of(Source, spec), spec, self._at_hand(spec))
        watcher = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            watcher.cancel()
            self.stop()

    def stop(self) -> None:
        for stream in self._all:
            stream.stop()
        self._all.clear()

    def get(self, name: str) -> Stream:
        if name not in self.by_id:
            raise NotFoundError(f"There is no stream {name!r}. GET /v1/streams lists them.")
        return self.by_id[name]

    def add(self, spec: StreamSpec, origin: Origin = "api") -> Stream:
        _check_source(spec, may_be_local=origin == "config")
        self._check_vacancy(spec.id)
        enrolments = (self._enrolments_for if origin == "api" else self._at_hand)(spec)
        if origin == "api":
            self._table.put(spec.id, part_of(_Stored, spec))
        return self._start(spec.id, origin, part_of(Source, spec), spec, enrolments)

    @contextlib.contextmanager
    def pushed(self, name: str | None, options: StreamOptions) -> Iterator[Stream]:
        """The stream of a live socket. Without a name, nobody else can see it."""
        if name:
            self._check_vacancy(name)
        stream = self._start(name, "socket", None, options, self._enrolments_for(options))
        try:
            yield stream
        finally:
            self._close(stream)

    def change(self, name: str, changes: StreamChanges) -> Stream:
        stream = self._writable(name)
        given = {field: getattr(changes, field) for field in changes.model_fields_set}
        options = part_of(StreamOptions, stream.options, **given)
        source = _changed_source(stream.source, given)
        enrolments = self._enrolments_for(options) if "signer" in given else self._at_hand(options)
        if stream.origin == "api":
            self._table.put(name, part_of(_Stored, options, source, id=name))
        stream.configure(options, enrolments)
        if source and source != stream.source:
            stream.change_source(source)
        return stream

    def delete(self, name: str) -> None:
        stream = self._writable(name)
        if stream.origin == "api":
            self._table.delete(name)
        self._close(stream)

    def refresh_enrolments(self) -> None:
        for stream in self._all:
            stream.configure(stream.options, self._at_hand(stream.options))

    def listen(
        self,
        name: str,
        on_frame: Callable[[FrameResult, float], None],
        on_state: Callable[[State], None],
    ) -> Callable[[], None]:
        """Hear, on the event loop, of whichever stream has this id. Returns the way to stop.

        `on_frame` also gets the `time.monotonic()` at which the frame was decoded.
        """
        listener = _Listener(on_frame, on_state)
        self._listeners[name].append(listener)

        def unlisten() -> None:
            self._listeners[name] = [one for one in self._listeners[name] if one is not listener]
            if not self._listeners[name]:
                del self._listeners[name]

        return unlisten

    def on_result(self, stream: Stream, analysed: Analysed, captured: float) -> None:
        self.metrics.observe(stream.name, time.monotonic() - captured, analysed.stages)
        if listeners := self._listeners.get(stream.name or ""):
            result = FrameResult.model_validate_json(analysed.result)
            for listener in listeners:
                _call_guarded(listener.on_frame, result, captured)

    def on_state(self, stream: Stream) -> None:
        for listener in self._listeners.get(stream.name or "", []):
            _call_guarded(listener.on_state, stream.state)

    def _start(
        self,
        name: str | None,
        origin: Origin,
        source: Source | None,
        options: StreamOptions,
        enrolments: Enrolments,
    ) -> Stream:
        options = part_of(StreamOptions, options)
        stream = Stream(name, origin, source, options, enrolments, self._pool, self)
        self._all.add(stream)
        if name:
            self.by_id[name] = stream
        return stream

    def _close(self, stream: Stream) -> None:
        self._all.discard(stream)
        if stream.name and self.by_id.get(stream.name) is stream:
            del self.by_id[stream.name]
            self.metrics.forget(stream.name)
        stream.close()

    def _at_hand(self, options: StreamOptions) -> Enrolments:
        """A deleted signer stops neither a running stream nor the server's start."""
        try:
            return self._enrolments_for(options)
        except NotFoundError as error:
            log.warning("A stream carries on without its signer. %s", error)
            return self._enrolments_for(options.model_copy(update={"signer": None}))

    def _check_vacancy(self, name: str) -> None:
        if name in self.by_id:
            raise ConflictError(
                f"The id {name!r} is in use. Choose another, or delete that stream."
            )
        if len(self.by_id) >= self._limit:
            raise UnavailableError(
                f"The limit of {self._limit} streams is reached. Delete one, or raise max_streams."
            )

    def _writable(self, name: str) -> Stream:
        stream = self.get(name)
        if stream.origin == "config":
            raise ConflictError(
                f"The stream {name!r} is read-only: it comes from the config file or the "
                "command line. Change it there, and restart."
            )
        return stream

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._pool.top_up()
            for stream in list(self._all):
                stream.check(time.monotonic())


def _check_source(source: Source, may_be_local: bool) -> None:
    if scheme_of(source.url) or not may_be_local:
        with_login(source)
    # A device may be plugged in later; a missing file is a mistake.
    elif not source.url.startswith("/dev/") and not Path(source.url).is_file():
        raise DruideError("Its url is neither a file nor an address such as rtsp://host/path.")


def _changed_source(source: Source | None, given: dict[str, Any]) -> Source | None:
    if source is None:
        if given.keys() & Source.model_fields:
            raise DruideError("A live socket has no source to change, only options.")
        return None
    changed = part_of(Source, source, **given)
    _check_source(changed, may_be_local=False)
    if "password" not in given and host_of(changed.url) != host_of(source.url):
        changed.password = None  # or it could be read, by pointing the stream at a listener
    return changed


def _call_guarded(listener: Callable[..., None], *arguments: object) -> None:
    """A listener's fault must not take down the worker whose report is being delivered."""
    try:
        listener(*arguments)
    except Exception:
        log.exception("A stream's listener failed")
