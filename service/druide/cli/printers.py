"""The two forms of `druide run`'s standard output."""

import io
import os
import sys

import typer

from druide.cli.jobs import Job
from druide.signs.transcript import join_text
from druide.wire.results import FrameResult, Spelled
from druide.wire.streams import EndMessage

_PAUSE_SECONDS = 3.0


def use_utf8() -> None:
    """Pipes get UTF-8 whatever the locale says: JSON is UTF-8, and kana fit few other encodings."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def _print(line: str) -> None:
    """With nowhere to put results, the whole run ends. A reader such as `head` may just leave."""
    try:
        print(line, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            typer.echo(f"druide: Cannot print the results: {error.strerror}.", err=True)
        raise typer.Exit(1) from None


class JsonPrinter:
    def __init__(self, job: Job) -> None:
        self._live = job.kind == "stream"
        self._held: FrameResult | None = None

    def add(self, result: FrameResult) -> None:
        """A file's results lag by one, so that the last can take the kana still pending."""
        if self._live:
            _print(result.model_dump_json())
            return
        if self._held:
            _print(self._held.model_dump_json())
        self._held = result

    def finish(self, pending: list[Spelled]) -> None:
        if self._held:
            self._held.spelled = [*self._held.spelled, *pending]
            _print(self._held.model_dump_json())
        elif pending:
            _print(EndMessage(spelled=pending).model_dump_json())


class TextPrinter:
    """A line an input: what a video spelled, or the shapes held in a picture from left to right."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._heading = "" if job.alone else f"{job.name}\t"
        self._spelled: list[Spelled] = []
        self._last: FrameResult | None = None

    def add(self, result: FrameResult) -> None:
        self._last = result
        self._spelled += result.spelled
        if self._job.kind == "stream":
            self._print_words(until=result.time)

    def finish(self, pending: list[Spelled]) -> None:
        self._spelled += pending
        if self._last is None:
            return
        if self._job.kind == "picture":
            hands = sorted(self._last.hands, key=lambda hand: hand.box)
            self._print(" ".join(hand.sign.kana for hand in hands if hand.sign))
        elif self._spelled or self._job.kind == "video":
            self._print(join_text(self._spelled))

    def _print_words(self, until: float) -> None:
        """A stream has no end to wait for, so each word gets a line when it is over."""
        if not self._spelled:
            return
        paused = until - self._spelled[-1].end > _PAUSE_SECONDS
        starts = [i for i, character in enumerate(self._spelled) if character.starts_word]
        if done := len(self._spelled) if paused else max(starts, default=0):
            self._print(join_text(self._spelled[:done]))
            del self._spelled[:done]

    def _print(self, text: str) -> None:
        _print(self._heading + text)
