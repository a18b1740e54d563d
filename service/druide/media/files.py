"""Files, with the system's and FFmpeg's complaints turned into the user's errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from druide.errors import DruideError


@contextmanager
def explain_os_errors(action: str, *others: type[Exception]) -> Iterator[None]:
    """`action` completes "Cannot ...". `others` are further errors that carry a `strerror`."""
    errors: tuple[type[Exception], ...] = (OSError, *others)
    try:
        yield
    except errors as error:
        raise DruideError(f"Cannot {action}: {getattr(error, 'strerror', error)}.") from None


def write_file(path: Path, content: bytes) -> None:
    """Its folder is made if need be."""
    with explain_os_errors(f"write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
