"""What routes ask for: the service, an uploaded picture, and a place among the open sockets."""

import contextlib
import io
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import HTTPConnection

from druide.app import Service
from druide.errors import DruideError, UnavailableError
from druide.streams.pool import LARGE_BYTES

MAX_UPLOAD_BYTES = 64 * 2**20
BULKY_AT_ONCE = {4 * 2**20: 2, LARGE_BYTES: 1}
"""How many uploads may be read past each size."""
FORM_OVERHEAD = 2**16

_BINARY = {"type": "string", "format": "binary"}
PICTURE_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "description": "JPEG, PNG, WebP, HEIC, AVIF, BMP, TIFF or GIF, up to 64 MB",
        "content": {
            "application/octet-stream": {"schema": _BINARY},
            "multipart/form-data": {
                "schema": {
                    "type": "object",
                    "properties": {"image": _BINARY},
                    "required": ["image"],
                }
            },
        },
    }
}


class Limit:
    """Refuses instead of queueing."""

    def __init__(self, most: int, things: str, setting: str) -> None:
        self.count = 0
        self._most = most
        self._refusal = f"The limit of {most} {things} is reached. Try later, or raise {setting}."

    @contextlib.contextmanager
    def place(self) -> Iterator[None]:
        if self.count >= self._most:
            raise UnavailableError(self._refusal)
        self.count += 1
        try:
            yield
        finally:
            self.count -= 1


async def _service(connection: HTTPConnection) -> Service:
    service: Service = connection.app.state.service
    return service


async def _socket_place(connection: HTTPConnection) -> AsyncIterator[None]:
    with connection.app.state.sockets.place():
        yield


async def _upload(request: Request) -> AsyncIterator[bytes]:
    is_form = request.headers.get("content-type", "").lower().startswith("multipart/form-data")
    request.state.body_limit = MAX_UPLOAD_BYTES + FORM_OVERHEAD * is_form
    async with contextlib.AsyncExitStack() as held:
        held.enter_context(request.app.state.uploads.place())
        chunks = _chunks(request, held)
        yield await (_form_image(request, chunks) if is_form else _joined(chunks))


async def _chunks(request: Request, held: contextlib.AsyncExitStack) -> AsyncGenerator[bytes]:
    """Only a few bulky uploads are in memory. The rest wait unread, in their senders' buffers."""
    size = 0
    async for chunk in request.stream():
        for bulk, places in request.app.state.bulky_uploads.items():
            if size <= bulk < size + len(chunk):
                await held.enter_async_context(places)
        size += len(chunk)
        yield chunk


async def _joined(chunks: AsyncGenerator[bytes]) -> bytes:
    """One growing buffer: a list of the chunks would leave as much again in the heap."""
    body = io.BytesIO()
    async for chunk in chunks:
        body.write(chunk)
    return body.getvalue()


async def _form_image(request: Request, chunks: AsyncGenerator[bytes]) -> bytes:
    parser = MultiPartParser(request.headers, chunks, max_files=8, max_fields=16)
    parser.spool_max_size = 2 * MAX_UPLOAD_BYTES  # no picture touches the disk
    try:
        form = await parser.parse()
    except (MultiPartException, ValueError):
        raise DruideError("The form is malformed. Send one file, in the field `image`.") from None
    try:
        if len(images := form.getlist("image")) != 1 or not isinstance(images[0], UploadFile):
            raise DruideError("The form needs one file in the field `image`: -F image=@photo.jpg")
        if unread := [name for name in form if isinstance(form[name], str)]:
            raise DruideError(f"Options go in the URL's query, not in the form: {unread[0]!r}.")
        return await images[0].read()
    finally:
        await form.close()


ServiceDep = Annotated[Service, Depends(_service)]
Upload = Annotated[bytes, Depends(_upload, scope="function")]
SOCKET_PLACE = Depends(_socket_place)
