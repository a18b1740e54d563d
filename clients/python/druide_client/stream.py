"""A stream on the server."""

import contextlib
from collections.abc import Generator
from typing import Literal, Unpack

from .events import Subscription
from .link import Link, parse, route
from .messages import Event
from .options import SourceKeywords
from .wire.streams import CaptionKey, Character, StreamInfo, TextMessage, Transcript


class Stream:
    def __init__(self, link: Link, id: str) -> None:
        self.id = id
        self._link = link
        self._path = route("streams", id)

    def info(self) -> StreamInfo:
        return parse(StreamInfo, self._link.request("GET", self._path))

    def change(self, url: str | None = None, **options: Unpack[SourceKeywords]) -> StreamInfo:
        """What is not given stays as it is."""
        changes = {**options, **({"url": url} if url else {})}
        return parse(StreamInfo, self._link.request("PATCH", self._path, json=changes))

    def delete(self) -> None:
        self._link.request("DELETE", self._path)

    def snapshot(self, *, overlay: bool = False) -> bytes:
        """The newest frame, as a JPEG."""
        return self._link.request("GET", f"{self._path}/snapshot.jpg", query={"overlay": overlay})

    def transcript(
        self, *, after: int = 0, face: int | Literal["followed"] | None = None
    ) -> Transcript:
        query = {"after": after, "face": face}
        return parse(Transcript, self._link.request("GET", f"{self._path}/transcript", query=query))

    def clear_transcript(self) -> None:
        self._link.request("DELETE", f"{self._path}/transcript")

    def make_key(self) -> CaptionKey:
        """A key that only reads this stream's text. It replaces the previous one."""
        return parse(CaptionKey, self._link.request("POST", f"{self._path}/key"))

    def revoke_key(self) -> None:
        self._link.request("DELETE", f"{self._path}/key")

    def events(
        self, *, after: int | None = None, give_up_after: float | None = None
    ) -> Generator[Event, None, None]:
        """Results and changes of state, until the stream is deleted.

        A lost connection is made again, for `give_up_after` seconds or for ever, and characters
        spelled meanwhile come in a TextMessage. `after` also asks for those since that `seq`.
        """
        return self._subscribe(after, text=False).events(give_up_after)

    def spelled(
        self, *, after: int | None = None, give_up_after: float | None = None
    ) -> Generator[Character, None, None]:
        """As `events`, but only the characters, each once. A caption key is enough for this."""
        return _characters(self._subscribe(after, text=True).events(give_up_after))

    def _subscribe(self, after: int | None, text: bool) -> Subscription:
        # "From now" needs a number too, or a disconnect before the first character would lose it.
        if after is None:
            after = max((character.seq for character in self.transcript().spelled), default=0)
        return Subscription(self._link, f"{self._path}/events", after, text)


def _characters(events: Generator[Event, None, None]) -> Generator[Character, None, None]:
    with contextlib.closing(events):
        for event in events:
            if isinstance(event, TextMessage):
                yield from event.spelled
