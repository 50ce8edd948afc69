"""The FastAPI application: its routes, the tablet's files and its error replies."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from weakside.engine.errors import WeaksideError
from weakside.feeds.protocol import Refusal
from weakside.service.auth.guard import Guard
from weakside.service.fanout import viewer
from weakside.service.game_log.base import StoreError
from weakside.service.jobs.worker import WorkerUnavailable
from weakside.service.routes import (
    events,
    feed,
    games,
    health,
    import_export,
    play_by_play,
    plays,
    responses,
    whatif,
)
from weakside.service.state import Service

STATIC = Path(__file__).parent / "static"
ROUTERS = tuple(
    each.router for each in (feed, events, games, play_by_play, import_export, plays, whatif, health)
)


class Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        responses.json_of(viewer.Status | viewer.Reset | Refusal)  # the event socket's own messages
        components = description.setdefault("components", {})
        components.setdefault("schemas", {}).update(responses.schemas)
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        description["security"] = [{"token": []}, {}]
        return description


def describe() -> dict[str, Any]:
    """The OpenAPI description, without a running service."""
    return _routed(ROUTERS).openapi()


def _routed(routers: Sequence[APIRouter]) -> FastAPI:
    # FastAPI's documentation pages load scripts from a CDN, so only the description itself is served.
    app = Application(
        title="Weakside",
        version=version("weakside"),
        docs_url=None,
        redoc_url=None,
        responses=responses.PROBLEMS,
    )
    for router in routers:
        app.include_router(router)
    return app


def create_app(service: Service, routers: Sequence[APIRouter] = ROUTERS) -> FastAPI:
    app = _routed(routers)
    app.state.service = service
    app.router.default = _page_files(app.router.default)
    app.add_exception_handler(WeaksideError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.add_middleware(GZipMiddleware, minimum_size=1000, compresslevel=1)
    app.add_middleware(Guard, settings=service.settings)
    return app


def _page_files(not_found: ASGIApp) -> ASGIApp:
    """Serve the page where no route matches. A mount at / would also swallow wrong methods and sockets."""
    files = StaticFiles(directory=STATIC, html=True, check_dir=False)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        is_page = scope["type"] == "http" and not scope["path"].startswith("/v1")
        await (files if is_page else not_found)(scope, receive, send)

    return serve


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    detail = str(error)
    if isinstance(error, RequestValidationError):
        detail = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
    return JSONResponse({"detail": detail}, 503 if isinstance(error, StoreError | WorkerUnavailable) else 422)
