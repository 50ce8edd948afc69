"""What the two websockets share."""

import asyncio
from collections.abc import Coroutine
from typing import Any

import msgspec
from fastapi import WebSocket, WebSocketDisconnect
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.protocol import State

from weakside.feeds.protocol import Refusal
from weakside.service import metrics

POLICY_VIOLATION, TRY_AGAIN_LATER = 1008, 1013


class PingingProtocol(WebSocketsSansIOProtocol):
    """Lets a route ask whether the other end is still there, for which ASGI has no message."""

    async def run_asgi(self) -> None:
        self._pong = asyncio.Event()
        self.scope["extensions"]["ping"] = {"answered": self._ping}
        await super().run_asgi()

    def handle_pong(self, event: Frame) -> None:
        self._pong.set()
        super().handle_pong(event)

    async def _ping(self) -> None:
        self._pong.clear()
        if self.conn.state is State.OPEN and not self.transport.is_closing():
            self.conn.send_ping(b"")
            self.transport.write(b"".join(self.conn.data_to_send()))
        await self._pong.wait()


async def answers_ping(socket: WebSocket, seconds: float) -> bool:
    try:
        await asyncio.wait_for(socket.scope["extensions"]["ping"]["answered"](), seconds)
    except TimeoutError:
        return False
    return True


async def receive(socket: WebSocket) -> str | bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect(message["code"])
    return message.get("text") or message.get("bytes") or ""


async def send_text(socket: WebSocket, text: str) -> None:
    try:
        await socket.send_text(text)
    except RuntimeError:  # uvicorn has closed the socket, as after a missed ping, and not yet told us
        raise WebSocketDisconnect from None


async def send(socket: WebSocket, message: object) -> None:
    await send_text(socket, msgspec.json.encode(message).decode())


async def refuse(socket: WebSocket, refusal: Refusal) -> None:
    metrics.REFUSALS.labels(refusal.code).inc()
    await send(socket, refusal)


async def until_first_ends(*work: Coroutine[Any, Any, None]) -> None:
    """Run coroutines together until one returns or raises, and then do as it did."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    next(task for task in tasks if task in done).result()
