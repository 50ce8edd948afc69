"""The feed socket."""

import logging
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from weakside.feeds.protocol import PASSING, Refusal
from weakside.service.game_log.base import StoreError
from weakside.service.ingest.claim import Refused, claimed
from weakside.service.ingest.session import FeedSession
from weakside.service.sockets import POLICY_VIOLATION, TRY_AGAIN_LATER, Socket
from weakside.service.state import Service

router = APIRouter()
logger = logging.getLogger("weakside")


@router.websocket("/v1/games/{game_id}/frames")
async def frames(request: WebSocket, game_id: str) -> None:
    service: Service = request.app.state.service
    socket, query = await Socket.accept(request), request.query_params
    with suppress(WebSocketDisconnect):
        try:
            async with claimed(socket, service, game_id, query.get("feed", "")) as (record, game):
                await FeedSession(socket, service, record, game, query.get("counts") == "1").run()
        except (Refused, StoreError) as error:
            refusal = (
                error.refusal if isinstance(error, Refused) else Refusal("store_unavailable", str(error))
            )
            logger.warning("feed refused", extra={"game": game_id[:64], "code": refusal.code})
            socket.refuse(refusal)
            await socket.close(TRY_AGAIN_LATER if refusal.code in PASSING else POLICY_VIOLATION, refusal.code)
        else:
            await socket.close()
