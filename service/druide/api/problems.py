"""Errors as RFC 9457 problem documents."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError, WebSocketRequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection

from druide.errors import DruideError
from druide.validation import explain
from druide.wire.streams import Problem

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}
_ADVICE = {404: "There is no such route. /docs lists them.", 405: "See Allow for the methods."}


class UnauthorizedError(DruideError):
    status = 401


class ForbiddenError(DruideError):
    status = 403


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    # A detail may quote a request, and JSON can carry text that UTF-8 cannot.
    detail = detail.encode(errors="replace").decode()
    document = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    headers = {**_HEADERS.get(status, {}), **(headers or {})}
    return Response(document.model_dump_json(), status, headers, "application/problem+json")


async def _answer(connection: HTTPConnection, error: Exception) -> Response:
    """Before a WebSocket is accepted, this is the answer to its handshake."""
    match error:
        case DruideError():
            return problem(error.status, str(error))
        case RequestValidationError() | WebSocketRequestValidationError():
            return problem(422, explain(error.errors()))
        case HTTPException(status_code=status):
            return problem(status, _ADVICE.get(status, error.detail), error.headers)
        case ClientDisconnect():
            return problem(400, "The request was cut off.")
    return problem(500, "The server failed. Its log has the cause.")


def answer_with_problems(app: FastAPI) -> None:
    for kind in (
        DruideError,
        RequestValidationError,
        WebSocketRequestValidationError,
        HTTPException,
        ClientDisconnect,
        Exception,
    ):
        app.add_exception_handler(kind, _answer)
