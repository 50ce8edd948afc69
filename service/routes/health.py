"""REST: signing in, the evidence for advice, health and metrics."""

import asyncio

from fastapi import APIRouter, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from weakside.engine.models.evidence import Evidence
from weakside.service.auth.guard import view_cookie
from weakside.service.game_log.base import DRAFT, StoreError
from weakside.service.routes.responses import gives, reply
from weakside.service.state import Served, Service

SESSION_SECONDS = 30 * 86_400

router = APIRouter()


@router.post("/v1/session", status_code=204)
async def sign_in(request: Request, response: Response, service: Served) -> None:
    """Trade a bearer token for a cookie that can only view."""
    if token := service.settings.view_token:
        # Behind a proxy that ends TLS, only the browser knows that the page is on https.
        secure = request.headers.get("origin", request.scope["scheme"]).startswith("https")
        response.set_cookie(
            *view_cookie(token), SESSION_SECONDS, secure=secure, httponly=True, samesite="strict"
        )


@router.get("/v1/advice", responses=gives(list[Evidence]))
async def advice_evidence(service: Served) -> Response:
    """How each kind of learned advice fared on games that it never saw."""
    return reply(service.evidence)


@router.get("/healthz", responses=gives(dict[str, str]))
async def alive(service: Served) -> Response:
    """`waiting` is there until the engine is ready, and says why it is not."""
    return reply({"status": "ok"} | await _waiting(service))


async def _waiting(service: Service) -> dict[str, str]:
    """Loading the kernels takes a moment, and is waited for. Compiling them is not."""
    while not (service.warm.is_set() or service.waiting_for):
        await asyncio.sleep(0.01)
    return {"waiting": service.waiting_for} if service.waiting_for else {}


@router.get("/readyz", responses=gives(dict[str, str]))
async def ready(service: Served) -> Response:
    """503 until the engine is ready, and while the store cannot be read.

    A store that is full stops only feeding, and `feeding` says why.
    """
    if waiting := await _waiting(service):
        raise HTTPException(503, waiting["waiting"])
    feeding = service.writer.recent_failure or "ok"
    try:
        await service.log.check()
    except StoreError as error:
        feeding = str(error)
        await service.log.game(DRAFT)
    return reply({"status": "ready", "feeding": feeding})


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def prometheus_metrics() -> Response:
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
