"""Pydantic's complaints as one sentence each. They never quote a value: it may be a password."""

from collections.abc import Iterable, Mapping
from typing import Any


def explain(errors: Iterable[Mapping[str, Any]]) -> str:
    return "; ".join(_explain(error) for error in errors) + "."


def _explain(error: Mapping[str, Any]) -> str:
    place = ".".join(str(part) for part in error["loc"])
    reason: str = error["msg"].removeprefix("Value error, ").rstrip(".")
    if error["type"] == "extra_forbidden":
        reason = "There is no such field"
    return f"{place}: {reason}" if place else reason
