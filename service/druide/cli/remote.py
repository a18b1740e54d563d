"""Talking to a running server."""

import json
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import quote

import typer

from druide.errors import DruideError

TIMEOUT = 240
DEFAULT_URL = "http://127.0.0.1:8000"

ServerUrl = Annotated[
    str, typer.Option(envvar="DRUIDE_SERVER", help="Where `druide serve` listens.")
]
Token = Annotated[str | None, typer.Option(envvar="DRUIDE_TOKEN", help="If the server needs one.")]


@dataclass(frozen=True)
class Remote:
    url: str
    token: str | None

    def call(self, method: str, *path: object, body: object = None) -> Any:
        """The answer's JSON, or None. `path` holds the segments after /v1."""
        from http.client import HTTPException
        from urllib.error import HTTPError
        from urllib.request import Request, urlopen

        base = self.url if "://" in self.url else f"http://{self.url}"
        url = "/".join([base.rstrip("/"), "v1", *(quote(str(part), safe="") for part in path)])
        data = None if body is None else json.dumps(body).encode()
        try:
            request = Request(url, data, {"Content-Type": "application/json"}, method=method)
            if self.token:
                request.add_unredirected_header("Authorization", f"Bearer {self.token.strip()}")
            with urlopen(request, timeout=TIMEOUT) as response:
                return json.loads(response.read() or "null")
        except HTTPError as error:
            problem = error.headers.get_content_type() == "application/problem+json"
            raise DruideError(json.load(error)["detail"] if problem else str(error)) from None
        except (OSError, HTTPException, ValueError):
            raise DruideError(
                f"No druide server answers at {self.url}. Start `druide serve`, or give --server."
            ) from None
