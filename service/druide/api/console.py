"""The console's files. They hold no data, so they need no token."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

FOLDER = Path(__file__).parents[1] / "embedded" / "web"
PAGES = {"/": "index.html", "/captions": "captions.html", "/docs": "docs.html"}

_HEADERS = {
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        "base-uri 'none'; frame-ancestors 'self'"
    ),
}


class _Files(StaticFiles):
    def file_response(self, *arguments: Any, **keywords: Any) -> Response:
        response = super().file_response(*arguments, **keywords)
        response.headers.update(_HEADERS)
        return response


def add_console(app: FastAPI) -> None:
    files = _Files(directory=FOLDER, check_dir=False)

    async def page(request: Request) -> Response:
        return await files.get_response(PAGES[request.scope["path"]], request.scope)

    for path in PAGES:
        app.add_route(path, page, include_in_schema=False)
    app.mount("/static", files)
