"""A bound on every request body, in size and in time."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

JSON_LIMIT = 2**20
READ_TIMEOUT = 20.0


class BoundedBodies:
    """A route that takes a picture raises `request.state.body_limit` before it reads."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method", "GET") == "GET":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        request.state.body_limit = JSON_LIMIT
        size = 0

        def check(length: int) -> None:
            if length > (limit := request.state.body_limit):
                raise HTTPException(413, f"The body is over {limit >> 20} MB. Send a smaller one.")

        async def bounded() -> Message:
            nonlocal size
            check(int(request.headers.get("content-length", 0)))
            try:
                async with asyncio.timeout(READ_TIMEOUT):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, f"The body stalled for {READ_TIMEOUT:g} s.") from None
            size += len(message.get("body", b""))
            check(size)
            return message

        await self._app(scope, bounded, send)
