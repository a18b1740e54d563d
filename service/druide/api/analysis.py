"""Pictures that clients send: one by HTTP, or many on a socket."""

from typing import Annotated

from fastapi import APIRouter, Query, Response, WebSocket
from pydantic import ValidationError

from druide.api.dependencies import PICTURE_BODY, SOCKET_PLACE, ServiceDep, Upload
from druide.api.sockets import converse
from druide.errors import DruideError
from druide.streams import jobs
from druide.streams.live import LiveFeed
from druide.validation import explain
from druide.wire.options import PictureOptions
from druide.wire.results import FrameResult
from druide.wire.streams import LiveControl, LiveOptions

router = APIRouter(prefix="/v1", tags=["analysis"])


@router.post("/analyze", response_model=FrameResult, openapi_extra=PICTURE_BODY)
async def analyze(
    service: ServiceDep, options: Annotated[PictureOptions, Query()], picture: Upload
) -> Response:
    """Find the faces, hands and kana in one picture."""
    result = await service.pool.run(jobs.analyze, picture, options, service.enrolments_for(options))
    return Response(result, media_type="application/json")


@router.websocket("/live", dependencies=[SOCKET_PLACE])
async def live(
    socket: WebSocket, service: ServiceDep, options: Annotated[LiveOptions, Query()]
) -> None:
    with service.streams.pushed(options.id, options) as stream:
        feed = LiveFeed(stream, options.drop)

        async def hear(message: str | bytes) -> None:
            try:
                await (feed.push(message) if isinstance(message, bytes) else _obey(feed, message))
            except DruideError as error:
                feed.refuse(error)

        try:
            await converse(socket, feed.outbox, hear)
        finally:
            feed.close()


async def _obey(feed: LiveFeed, text: str) -> None:
    try:
        control = LiveControl.model_validate_json(text)
    except ValidationError as error:
        advice = 'Send a binary picture, {"time": seconds} or {"type": "end"}.'
        raise DruideError(f"{explain(error.errors())} {advice}") from None
    if control.type == "end":
        await feed.end()
    else:
        feed.stamp = control.time
