"""Health, metrics and signing in."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from druide.api.dependencies import ServiceDep
from druide.app import Service
from druide.credentials import SESSION_SECONDS
from druide.errors import UnavailableError
from druide.wire.streams import Session

router = APIRouter(tags=["server"])


@router.get("/healthz")
async def alive(request: Request, response: Response) -> dict[str, str]:
    """The server answers. Needs no token; `WWW-Authenticate` says that other routes will."""
    if not request.state.signed_in:
        response.headers["WWW-Authenticate"] = "Bearer"
    return {"status": "ok"}


@router.get("/readyz")
async def ready(service: ServiceDep) -> dict[str, str]:
    """A worker is ready for pictures. Needs no token."""
    if not service.pool.ready:
        raise UnavailableError("No worker is ready. One is starting; the log says why.")
    return {"status": "ready"}


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(service: ServiceDep) -> Response:
    """In Prometheus' text format."""
    return Response(service.streams.metrics.render(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/v1/session")
async def get_session(request: Request, service: ServiceDep) -> Session:
    """What the credentials of this request allow."""
    return Session(token_required=service.credentials.required, stream=request.state.key_stream)


@router.post("/v1/session")
async def sign_in(response: Response, service: ServiceDep) -> Session:
    """Trade the bearer token for a cookie, which a browser also sends with WebSockets."""
    if service.credentials.required:
        value = service.credentials.new_session()
        response.set_cookie(value=value, max_age=SESSION_SECONDS, **_cookie(service))
    return Session(token_required=service.credentials.required)


@router.delete("/v1/session", status_code=204)
async def sign_out(response: Response, service: ServiceDep) -> None:
    response.delete_cookie(**_cookie(service))


def _cookie(service: Service) -> dict[str, Any]:
    public = service.settings.public_url
    return {
        "key": service.credentials.cookie_name,
        "path": public.path if public else "/",
        "secure": public is not None and public.scheme == "https",
        "httponly": True,
        "samesite": "strict",
    }
