"""A stream's events, unbroken across disconnects and restarts of the server."""

import contextlib
import logging
import time
from collections.abc import Generator, Iterator

from .errors import DruideError, RefusedError
from .link import Link
from .messages import Event, next_message
from .wire.results import FrameResult
from .wire.streams import EndMessage, SkippedMessage, StateMessage, TextMessage

FIRST_WAIT = 0.25
LONGEST_WAIT = 4.0

log = logging.getLogger("druide_client")


class Subscription:
    def __init__(self, link: Link, path: str, after: int, text: bool) -> None:
        self._link = link
        self._path = path
        self._after = after
        self._text = text
        self._run: str | None = None

    def events(self, give_up_after: float | None) -> Generator[Event, None, None]:
        wait, lost_at = FIRST_WAIT, None
        while True:
            try:
                for event in self._one_connection():
                    wait, lost_at = FIRST_WAIT, None
                    yield event
                    if isinstance(event, StateMessage) and event.state == "closed":
                        return
            except DruideError as error:
                lost_at = lost_at or time.monotonic()
                tired = give_up_after is not None and time.monotonic() - lost_at >= give_up_after
                if tired or not self._may_mend(error):
                    raise
                log.warning("%s Trying again in %g s.", error, wait)
                time.sleep(wait)
                wait = min(2 * wait, LONGEST_WAIT)

    def _may_mend(self, error: DruideError) -> bool:
        """A first connection that fails is a mistake. So is asking again with a refused token."""
        denied = isinstance(error, RefusedError) and error.status in (401, 403)
        return self._run is not None and not denied

    def _one_connection(self) -> Iterator[Event]:
        """Ends when characters were skipped: the next connection has them replayed."""
        query = {"after": self._after, "run": self._run, "text": self._text}
        with contextlib.closing(self._link.socket(self._path, query)) as socket:
            while not isinstance(event := next_message(socket, None), EndMessage):
                if isinstance(event, SkippedMessage) and event.characters:
                    return
                if isinstance(event, StateMessage):
                    if self._run not in (None, event.run):
                        self._after = 0
                    self._run = event.run
                if isinstance(event, FrameResult | TextMessage) and event.spelled:
                    self._after = event.spelled[-1].seq
                yield event
