"""The part that all our WebSockets share."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from fastapi import WebSocket, WebSocketDisconnect

from druide.streams.fanout import Outbox

SUBPROTOCOL = "druide"


async def converse(
    socket: WebSocket, outbox: Outbox, hear: Callable[[str | bytes], Awaitable[None]] | None = None
) -> None:
    """Send the outbox's messages and pass the client's to `hear`, until either side is done."""

    async def speak() -> None:
        with contextlib.suppress(WebSocketDisconnect):
            async for message in outbox:
                await socket.send_text(message)
            await socket.close(1001, "The stream has ended, or this socket's key was revoked")

    async def listen() -> None:
        while (message := await socket.receive())["type"] == "websocket.receive":
            if hear:
                await hear(message["bytes"] if message.get("text") is None else message["text"])

    offered = [protocol.strip() for protocol in socket.scope.get("subprotocols", [])]
    await socket.accept(SUBPROTOCOL if SUBPROTOCOL in offered else None)
    tasks = [asyncio.create_task(speak()), asyncio.create_task(listen())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        for task in tasks:
            task.cancel()
