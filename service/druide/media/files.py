"""Turning the system's and FFmpeg's complaints about files into the user's errors."""

from collections.abc import Iterator
from contextlib import contextmanager

from druide.errors import DruideError


@contextmanager
def explain_os_errors(action: str, *others: type[Exception]) -> Iterator[None]:
    """`action` completes "Cannot ...". `others` are further errors that carry a `strerror`."""
    errors: tuple[type[Exception], ...] = (OSError, *others)
    try:
        yield
    except errors as error:
        raise DruideError(f"Cannot {action}: {getattr(error, 'strerror', error)}.") from None
