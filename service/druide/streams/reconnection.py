"""A source that is opened again whenever it fails."""

import threading
import time
from collections.abc import Callable, Iterator

from druide.errors import DruideError
from druide.streams.sources import SourceFrame, read_source
from druide.wire.streams import Source

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 4.0


def keep_reading(
    source: Source, stop: threading.Event, on_fault: Callable[[str], None]
) -> Iterator[SourceFrame]:
    """Frames until `stop`, on one clock that runs on through an outage."""
    pause = FIRST_PAUSE
    last_time, last_arrival = 0.0, None
    while not stop.is_set():
        started, origin = time.monotonic(), None
        try:
            for item in read_source(source, stop):
                now = time.monotonic()
                if origin is None:
                    origin = last_time + now - (last_arrival or now)
                last_time, last_arrival, pause = origin + item.time, now, FIRST_PAUSE
                yield item._replace(time=last_time)
        except DruideError as error:
            on_fault(str(error))
        except Exception as error:  # noqa: BLE001  (its text might quote the password)
            on_fault(f"The source failed with {type(error).__name__}.")
        stop.wait(max(started + pause - time.monotonic(), 0.2))
        pause = min(2 * pause, LONGEST_PAUSE)
