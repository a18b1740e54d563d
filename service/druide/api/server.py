"""Putting the routes together."""

import asyncio
from typing import Any

from fastapi import FastAPI
from prometheus_client import Gauge
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from druide.api import analysis, cameras, operations, people, signers, skin, streams
from druide.api.bodies import BoundedBodies
from druide.api.console import add_console
from druide.api.dependencies import BULKY_AT_ONCE, Limit
from druide.api.guard import Guard, origin_of
from druide.api.problems import answer_with_problems
from druide.app import Service
from druide.wire.streams import Problem

ROUTERS = [
    analysis.router,
    skin.router,
    streams.router,
    cameras.router,
    signers.router,
    people.router,
    operations.router,
]

DESCRIPTION = """Face boxes, tracks and Japanese fingerspelling from pictures and live video.

OpenAPI cannot describe the two WebSockets. `/v1/live` takes binary pictures and answers each with
a result. `/v1/streams/{id}/events` sends a stream's results and states.
"""
_PROBLEM: dict[str, Any] = {
    "description": "A problem document that names the cause and the remedy",
    "content": {"application/problem+json": {"schema": Problem.model_json_schema()}},
}


def build_api(service: Service) -> FastAPI:
    settings = service.settings
    app = FastAPI(
        title="druide",
        version="1",
        description=DESCRIPTION,
        servers=[{"url": str(settings.public_url).rstrip("/")}] if settings.public_url else None,
        responses={"default": _PROBLEM},
        generate_unique_id_function=lambda route: route.name,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service = service
    app.state.bulky_uploads = {size: asyncio.Semaphore(n) for size, n in BULKY_AT_ONCE.items()}
    app.state.uploads = uploads = Limit(settings.max_uploads, "queued uploads", "max_uploads")
    app.state.sockets = sockets = Limit(settings.max_sockets, "open sockets", "max_sockets")
    registry = service.streams.metrics.registry
    Gauge("druide_uploads", "In progress", registry=registry).set_function(lambda: uploads.count)
    Gauge("druide_sockets", "With previews", registry=registry).set_function(lambda: sockets.count)
    app.add_middleware(BoundedBodies)
    answer_with_problems(app)
    for router in ROUTERS:
        app.include_router(router)
    add_console(app)
    return app


def guarded(app: FastAPI, service: Service) -> ASGIApp:
    guard = Guard(app, service.settings, service.credentials)
    if origins := [origin_of(url) for url in service.settings.allowed_origins]:
        return CORSMiddleware(guard, origins, allow_methods=["*"], allow_headers=["*"])
    return guard
