"""What can go wrong between a program and the server."""

from pydantic import ValidationError

from .wire.streams import Problem


class DruideError(Exception):
    """The base of this package's errors."""


class UnreachableError(DruideError):
    """The server did not answer, or the connection broke."""


class RefusedError(DruideError):
    """The server said no. The message is its own, and names the cause and the remedy."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(status, detail)
        self.status = status
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.detail} (HTTP {self.status})"


def refusal(status: int, body: bytes) -> RefusedError:
    try:
        return RefusedError(status, Problem.model_validate_json(body).detail)
    except ValidationError:
        return RefusedError(status, "The answer is not druide's. Check the address and any proxy.")
