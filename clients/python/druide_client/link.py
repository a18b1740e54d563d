"""HTTP requests and WebSockets to one server, with its failures turned into our errors."""

import contextlib
import os
import ssl
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from .errors import UnreachableError, refusal

Picture = bytes | bytearray | memoryview | str | os.PathLike[str]
"""An encoded picture, such as a JPEG, or the path of one."""

Answer = TypeVar("Answer")
Fields = Mapping[str, object]

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def parse(kind: type[Answer], text: str | bytes) -> Answer:
    """Fields that a newer server has added are ignored."""
    answer: Answer = _adapter(kind).validate_json(text, extra="ignore")
    return answer


def picture_bytes(picture: Picture) -> bytes:
    if isinstance(picture, str | os.PathLike):
        return Path(picture).read_bytes()
    if isinstance(picture, bytes | bytearray | memoryview):
        return bytes(picture)
    raise TypeError(
        f"A picture is a path or encoded bytes, not {type(picture).__name__}. "
        "For an array, pass cv2.imencode('.jpg', frame)[1].tobytes()."
    )


def route(collection: str, name: str) -> str:
    # Left as they are, these would name the collection or its parent.
    if not name.strip("."):
        raise ValueError(f"{name!r} is not a name.")
    return f"{collection}/{quote(name, safe='')}"


def _wire(fields: Fields) -> dict[str, Any]:
    return {
        "with" if name == "extras" else name: to_jsonable_python(fields[name]) for name in fields
    }


@contextlib.contextmanager
def _reaching(server: str) -> Iterator[None]:
    try:
        yield
    except InvalidStatus as error:
        raise refusal(error.response.status_code, bytes(error.response.body)) from None
    except (httpx.TransportError, WebSocketException, OSError) as error:
        raise UnreachableError(
            f"No answer from {server}: {error}. Check that `druide serve` is running there."
        ) from error


class Link:
    def __init__(
        self, url: str, token: str | None, timeout: float, tls: ssl.SSLContext | None
    ) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError("The server's address must start with http:// or https://.")
        self.timeout = timeout
        self._base = f"{url.rstrip('/')}/v1/"
        self._server = httpx.URL(url).netloc.decode()
        self._headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}
        self._tls = tls or httpx.create_ssl_context()
        self._http = httpx.Client(headers=self._headers, timeout=timeout, verify=self._tls)

    def close(self) -> None:
        self._http.close()

    def request(
        self,
        method: str,
        path: str,
        *,
        query: Fields | None = None,
        json: Fields | None = None,
        picture: Picture | None = None,
        timeout: float | None = None,
    ) -> bytes:
        content = None if picture is None else picture_bytes(picture)
        with _reaching(self._server):
            response = self._http.request(
                method,
                self._url(path, query),
                json=None if json is None else _wire(json),
                content=content,
                timeout=timeout or self.timeout,
            )
        if not response.is_success:
            raise refusal(response.status_code, response.content)
        return response.content

    def socket(self, path: str, query: Fields, backlog: int | None = 16) -> "Socket":
        """Beyond `backlog` unread messages, the server is made to wait or to skip."""
        url = str(self._url(path, query)).replace("http", "ws", 1)
        opened = contextlib.ExitStack()
        with _reaching(self._server):
            connecting = connect(
                url,
                additional_headers=self._headers,
                ssl=self._tls if url.startswith("wss") else None,
                open_timeout=self.timeout,
                close_timeout=1,
                compression=None,
                max_size=None,
                max_queue=backlog,
            )
            return Socket(opened.enter_context(connecting), opened.close, self._server)

    def _url(self, path: str, query: Fields | None) -> httpx.URL:
        given = {name: value for name, value in _wire(query or {}).items() if value is not None}
        return httpx.URL(self._base + path, params=given)


class Socket:
    def __init__(
        self, connection: ClientConnection, close: Callable[[], None], server: str
    ) -> None:
        self._connection = connection
        self._server = server
        self.close = close

    def send(self, message: str | bytes) -> None:
        with _reaching(self._server):
            self._connection.send(message)

    def receive(self, timeout: float | None) -> str | bytes:
        """Without a timeout, pings still notice a dead connection."""
        with _reaching(self._server):
            return self._connection.recv(timeout)
