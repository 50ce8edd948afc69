"""The event socket."""

import asyncio
import re
from contextlib import suppress

import msgspec
from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from weakside.feeds.address import GAME_ID, GAME_ID_RULE
from weakside.feeds.protocol import Refusal
from weakside.service.fanout.channel import Cursor
from weakside.service.fanout.viewer import Reset, Viewer, ViewerQuery, WrongPlace
from weakside.service.sockets import POLICY_VIOLATION, TRY_AGAIN_LATER, Socket, until_first_ends
from weakside.service.state import Service

router = APIRouter()


@router.websocket("/v1/games/{game_id}/events")
async def events(request: WebSocket, game_id: str) -> None:
    service: Service = request.app.state.service
    socket = await Socket.accept(request)
    await service.warm.wait()
    try:
        if not re.fullmatch(GAME_ID, game_id):
            raise ValueError(GAME_ID_RULE)
        query = msgspec.convert(dict(request.query_params), ViewerQuery, strict=False)
    except ValueError as error:
        socket.refuse(Refusal("invalid_query", str(error)))
        return await socket.close(POLICY_VIOLATION)
    if service.channels.viewers >= (most := service.settings.max_viewers):
        socket.refuse(Refusal("too_many_viewers", f"this service takes {most} viewers (--max-viewers)"))
        return await socket.close(TRY_AGAIN_LATER)
    cursor = Cursor()
    try:
        with suppress(WebSocketDisconnect), service.channels.join(game_id, cursor) as channel:
            await until_first_ends(Viewer(socket, service, channel, cursor, query).run(), listen(socket))
    except WrongPlace as error:
        socket.tell(Reset(str(error)))
        await socket.close()


async def listen(socket: Socket) -> None:
    """Notice when the viewer leaves. It has nothing to say, so whatever it sends is read slowly."""
    while True:
        await socket.read()
        await asyncio.sleep(0.05)
