"""Pydantic's complaints as one sentence each. They never quote a value: it may be a password."""

from collections.abc import Iterable, Mapping
from typing import Any

from druide.wire.streams import ID_PATTERN


def explain(errors: Iterable[Mapping[str, Any]]) -> str:
    return "; ".join(_explain(error) for error in errors) + "."


def _explain(error: Mapping[str, Any]) -> str:
    place = ".".join(str(part) for part in error["loc"])
    reason: str = error["msg"].removeprefix("Value error, ").rstrip(".")
    match error:
        case {"type": "extra_forbidden"}:
            reason = "There is no such field"
        case {"type": "string_pattern_mismatch", "ctx": {"pattern": wanted}} if (
            wanted == ID_PATTERN
        ):
            reason = "Use letters and digits, then also _ . and -, with no spaces"
        case {"type": "json_invalid", "loc": ("body", position), "ctx": {"error": fault}}:
            return f"The body is not JSON, at character {position}: {fault}"
        case {"type": "model_attributes_type", "loc": ("body",)}:
            return "Send a JSON object, with Content-Type: application/json (as curl --json does)"
    return f"{place}: {reason}" if place else reason
