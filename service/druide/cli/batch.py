"""Working through many inputs: a progress bar, faults reported by name, and a clean Ctrl-C."""

import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Self, TypeVar

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from druide.errors import DruideError
from druide.media.inputs import Input, list_inputs

Item = TypeVar("Item")


class Batch:
    """Leaving it sets the exit status: 1 if an input failed, 128 + the signal if one came."""

    def __init__(self) -> None:
        self._failed = False
        self._signal = 0
        self._name = ""
        self._cleanup = ExitStack()
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            refresh_per_second=4,
            # On a shared terminal, results have to be printed above the bar.
            redirect_stdout=sys.stdout.isatty(),
            disable=not sys.stderr.isatty(),
        )

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM):
            self._cleanup.callback(signal.signal, number, signal.signal(number, self._stop))
        if not self._progress.disable:
            self._cleanup.enter_context(self._progress)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._cleanup.close()
        if kind is None and (self._signal or self._failed):
            raise typer.Exit(128 + self._signal if self._signal else 1)

    def _stop(self, number: int, _: FrameType | None) -> None:
        """The first signal lets the frame in hand finish, so that outputs are closed whole."""
        if self._signal:
            raise KeyboardInterrupt
        self._signal = number

    @property
    def interrupted(self) -> bool:
        return bool(self._signal)

    def gather(self, paths: Iterable[str]) -> list[Input]:
        inputs = []
        for path in paths:
            with self.attempt(path):
                inputs += list_inputs(path)
        return inputs

    def each(self, inputs: Sequence[Item]) -> Iterator[Item]:
        return self._count(inputs, "Files", len(inputs), visible=len(inputs) > 1)

    def frames(self, frames: Iterable[Item], total: int | None) -> Iterator[Item]:
        return self._count(frames, self._name, total, visible=True)

    def _count(
        self, items: Iterable[Item], title: str, total: int | None, *, visible: bool
    ) -> Iterator[Item]:
        task = self._progress.add_task(title, total=total, visible=visible)
        try:
            for item in items:
                if self._signal:
                    return
                yield item
                self._progress.advance(task)
        finally:
            self._progress.remove_task(task)

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """A fault inside is reported under `name`, and the batch goes on."""
        self._name = name
        try:
            yield
        except DruideError as error:
            self._failed = True
            self.say(str(error))

    def say(self, news: str) -> None:
        """Of the input in hand."""
        print(f"druide: {self._name}: {news}", file=sys.stderr)
