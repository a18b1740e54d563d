"""Who may ask what. It wraps the whole app, so no route or WebSocket can be left out."""

import logging
import re
from urllib.parse import urlsplit

from pydantic import HttpUrl
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from druide.api.problems import ForbiddenError, UnauthorizedError, problem
from druide.credentials import Credentials
from druide.errors import DruideError
from druide.settings import Settings
from druide.streams.urls import is_loopback

PUBLIC = re.compile(r"/(healthz|readyz|captions|docs|static/.*)?")
KEY_ROUTES = re.compile(r"/v1/session|/v1/streams/(?P<stream>[^/]+)/(events|transcript)")
FORWARDING_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip")

log = logging.getLogger(__name__)


def origin_of(url: HttpUrl) -> str:
    """As a browser writes it: without a default port."""
    parts = urlsplit(str(url))
    return f"{parts.scheme}://{parts.netloc}"


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, credentials: Credentials) -> None:
        self._app = app
        self._settings = settings
        self._credentials = credentials
        public = settings.public_url
        self._prefix = (public.path or "").rstrip("/") if public else ""
        listed = [*settings.allowed_origins, *([public] if public else [])]
        self._origins = {origin_of(url) for url in listed}
        self._public_host = urlsplit(str(public)).hostname if public else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A proxy may pass the prefix on or strip it.
        if self._prefix and scope["path"].startswith(f"{self._prefix}/"):
            scope["path"] = scope["path"].removeprefix(self._prefix)
        # `?engine=&mirrored=`, as forms and templates write it, asks for the defaults.
        fields = scope["query_string"].split(b"&")
        scope["query_string"] = b"&".join(field for field in fields if not field.endswith(b"="))
        connection = HTTPConnection(scope)
        try:
            self._check_host(connection)
            self._check_origin(connection)
            if self._is_public(connection):
                connection.state.signed_in = self._is_signed_in(connection)
            else:
                self._check_site(connection)
                connection.state.key_stream = self._authenticate(connection)
        except DruideError as error:
            log.info("Refused %r: %s", scope["path"][:100], error)
            await problem(error.status, str(error))(scope, receive, send)
        else:
            log.debug("%s %r", scope.get("method", "WebSocket"), scope["path"][:100])
            await self._app(scope, receive, send)

    def _check_host(self, connection: HTTPConnection) -> None:
        headers = connection.headers
        if not self._public_host and any(name.startswith(FORWARDING_HEADERS) for name in headers):
            raise ForbiddenError(
                "This request came through a proxy. Set DRUIDE_PUBLIC_URL to the proxy's address."
            )
        # On another address the server's names are unknown, and the token does this job.
        if not is_loopback(self._settings.host):
            return
        host = re.sub(r":\d*$", "", headers.get("host", "")).strip("[]").lower()
        if not is_loopback(host) and host != self._public_host:
            raise ForbiddenError(
                "The Host header names another machine. Use localhost, or set DRUIDE_PUBLIC_URL."
            )

    def _check_origin(self, connection: HTTPConnection) -> None:
        origin = connection.headers.get("origin")
        if origin is None or origin in self._origins:
            return
        host = connection.headers.get("host", "")
        if origin.lower() != f"http://{host.lower()}" or host == self._public_host:
            raise ForbiddenError(
                "Pages from this Origin may not use the server. List it in DRUIDE_ALLOWED_ORIGINS."
            )

    def _check_site(self, connection: HTTPConnection) -> None:
        """An <img> or a frame sends no Origin, and could still show a stream on another site."""
        headers = connection.headers
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign and "origin" not in headers and headers.get("sec-fetch-dest") != "document":
            raise ForbiddenError(
                "Another site may not embed this. List it in DRUIDE_ALLOWED_ORIGINS, "
                "and give the element the crossorigin attribute."
            )

    def _is_public(self, connection: HTTPConnection) -> bool:
        method, path = connection.scope.get("method"), connection.scope["path"]
        return method in ("GET", "HEAD") and PUBLIC.fullmatch(path) is not None

    def _is_signed_in(self, connection: HTTPConnection) -> bool:
        try:
            self._authenticate(connection)
        except DruideError:
            return False
        return True

    def _authenticate(self, connection: HTTPConnection) -> str | None:
        """Returns the stream of the caption key that was shown, or None for full access."""
        credentials = self._credentials
        secret, claims_key = _shown_secret(connection)
        if secret and credentials.is_token(secret):
            return None
        if secret and (stream := credentials.stream_of_key(secret)):
            route = KEY_ROUTES.fullmatch(connection.scope["path"])
            reads = connection.scope.get("method", "GET") == "GET"
            if not (reads and route and route["stream"] in (None, stream)):
                raise ForbiddenError("A caption key only reads its own stream's text.")
            return stream
        if claims_key:
            raise UnauthorizedError("This caption key is wrong or revoked. Make a new one.")
        cookie = connection.cookies.get(credentials.cookie_name, "")
        if not credentials.required or (not secret and credentials.is_session(cookie)):
            return None
        raise UnauthorizedError(
            f"The token is {'wrong' if secret else 'missing'}. "
            "Send the one that `druide token` shows, as 'Authorization: Bearer ...'."
        )


def _shown_secret(connection: HTTPConnection) -> tuple[str, bool]:
    """And whether it is said to be a key. A browser's WebSocket can set only its subprotocols."""
    for protocol in connection.scope.get("subprotocols", []):
        kind, _, secret = protocol.strip().partition(".")
        if kind in ("key", "token"):
            return secret, kind == "key"
    scheme, _, secret = connection.headers.get("authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else "", False
