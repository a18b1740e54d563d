"""Streams, and watching them."""

from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response, WebSocket
from fastapi.responses import StreamingResponse

from druide.api.dependencies import SOCKET_PLACE, ServiceDep
from druide.api.sockets import converse
from druide.app import Service
from druide.streams.fanout import Outbox
from druide.streams.registry import part_of
from druide.streams.stream import Stream
from druide.streams.urls import redact
from druide.wire.streams import CaptionKey, StreamChanges, StreamInfo, StreamSpec, Transcript

router = APIRouter(prefix="/v1/streams", tags=["streams"])

_UNCACHED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
_MJPEG = "multipart/x-mixed-replace; boundary=frame"


async def _stream(id: str, service: ServiceDep) -> Stream:
    return service.streams.get(id)


StreamDep = Annotated[Stream, Depends(_stream)]
Overlay = Annotated[bool, Query(description="Draw the result on the picture")]


def _gives(media_type: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {media_type: {}}}}


def _describe(stream: Stream, service: Service) -> StreamInfo:
    fps, source_fps = stream.rates()
    width, height = stream.size or (None, None)
    return part_of(
        StreamInfo,
        stream.options,
        stream.source,
        id=stream.name,
        origin=stream.origin,
        url=stream.source and redact(stream.source.url),
        state=stream.state,
        error=stream.error,
        worker=stream.worker and str(stream.worker.place),
        width=width,
        height=height,
        fps=round(fps, 1),
        source_fps=round(source_fps, 1),
        frames=stream.frames,
        dropped=stream.progress.dropped,
        reconnects=stream.reconnects,
        frame_age=stream.frame_age and round(stream.frame_age, 4),
        subscribers=len(stream.outboxes),
        has_key=service.credentials.has_key(stream.name or ""),
    )


@router.post("", status_code=201)
async def add_stream(spec: StreamSpec, service: ServiceDep) -> StreamInfo:
    """Start pulling a camera's video. The stream is stored, and comes back after a restart."""
    return _describe(service.streams.add(spec), service)


@router.get("")
async def list_streams(service: ServiceDep) -> list[StreamInfo]:
    return [_describe(stream, service) for stream in service.streams.by_id.values()]


@router.get("/{id}")
async def get_stream(stream: StreamDep, service: ServiceDep) -> StreamInfo:
    return _describe(stream, service)


@router.patch("/{id}")
async def change_stream(id: str, changes: StreamChanges, service: ServiceDep) -> StreamInfo:
    """Change the fields given. A url on another host needs the password again."""
    return _describe(service.streams.change(id, changes), service)


@router.delete("/{id}", status_code=204)
async def delete_stream(id: str, service: ServiceDep) -> None:
    """Stop the stream, and forget its transcript and caption key."""
    service.streams.delete(id)
    if service.credentials.has_key(id):
        service.credentials.revoke_key(id)


@router.websocket("/{id}/events", dependencies=[SOCKET_PLACE])
async def events(
    socket: WebSocket,
    stream: StreamDep,
    after: int | None = None,
    run: str | None = None,
    text: bool = False,
) -> None:
    by_key = socket.state.key_stream is not None
    outbox = Outbox(text_only=text or by_key, by_key=by_key)
    # A `seq` from before a restart says nothing about what the client has of this run.
    if run not in (None, stream.run) or (after or 0) >= stream.progress.next_seq:
        after = 0
    with stream.subscribe(outbox, after):
        await converse(socket, outbox)


@router.get("/{id}/snapshot.jpg", response_class=Response, responses=_gives("image/jpeg"))
async def snapshot(stream: StreamDep, overlay: Overlay = False) -> Response:
    """The newest frame, upright, at most 1920 pixels a side."""
    return Response(await stream.picture(overlay), headers=_UNCACHED, media_type="image/jpeg")


@router.get(
    "/{id}/preview.mjpg",
    response_class=Response,
    responses=_gives(_MJPEG),
    dependencies=[SOCKET_PLACE],
)
async def preview(stream: StreamDep, overlay: Overlay = False) -> Response:
    """Endless Motion JPEG for an <img>, at up to 15 frames a second."""

    async def parts() -> AsyncIterator[bytes]:
        yield b"--frame\r\n"
        # The boundary follows its picture at once: a browser shows nothing until it comes.
        async for jpeg in stream.preview(overlay):
            head = f"Content-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            yield head.encode() + jpeg + b"\r\n--frame\r\n"

    return StreamingResponse(parts(), headers=_UNCACHED, media_type=_MJPEG)


@router.get("/{id}/transcript")
async def get_transcript(
    stream: StreamDep,
    after: Annotated[int, Query(description="Only characters with a greater `seq`")] = 0,
    face: Annotated[int | Literal["followed"] | None, Query(description="One person's")] = None,
) -> Transcript:
    """The newest 10,000 characters. They are kept in memory only."""
    return stream.text.read(after, face)


@router.delete("/{id}/transcript", status_code=204)
async def clear_transcript(stream: StreamDep) -> None:
    stream.text.clear()


@router.post("/{id}/key", status_code=201)
async def make_key(id: str, stream: StreamDep, request: Request, service: ServiceDep) -> CaptionKey:
    """A key that only reads this stream's text. It replaces the previous one."""
    key = service.credentials.new_key(id)
    stream.dismiss_key_holders()
    base = str(service.settings.public_url or request.base_url).rstrip("/")
    return CaptionKey(key=key, url=f"{base}/captions#key={key}")


@router.delete("/{id}/key", status_code=204)
async def revoke_key(id: str, service: ServiceDep) -> None:
    """Revoke the key, and close the sockets that were opened with it."""
    service.credentials.revoke_key(id)
    if stream := service.streams.by_id.get(id):
        stream.dismiss_key_holders()
