"""The connection under both websockets.

uvicorn opens it, keeps it alive and closes it. Messages go around ASGI, whose queue and layers cost more
than the frame that they carry, and which would frame an event again for each of its viewers.
"""

import asyncio
import struct
import zlib
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs, urlsplit

import msgspec
from fastapi import WebSocket, WebSocketDisconnect
from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.extensions.permessage_deflate import PerMessageDeflate, ServerPerMessageDeflateFactory
from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request
from websockets.protocol import State

from weakside.feeds.protocol import Refusal
from weakside.service import metrics

NORMAL, POLICY_VIOLATION, TRY_AGAIN_LATER = 1000, 1008, 1013
MOST_UNREAD = 16  # messages, after which the other end is made to wait

# RFC 6455's header for a whole text message of 126 to 65,535 bytes from a client, such as a game's frame.
HEADER, USUAL_MESSAGE = struct.Struct("!HH4s"), 0x81FE


def framed(message: bytes) -> bytes:
    """A text message as it goes on the wire, to any number of sockets."""
    return Frame(Opcode.TEXT, message).serialize(mask=False)


def deflated(message: bytes, previous: bytes) -> bytes:
    """The same compressed (RFC 7692), for sockets whose last compressed message was `previous`.

    Those have it at the end of their window, so no compressor need be kept for each of them.
    """
    compressor = zlib.compressobj(wbits=-zlib.MAX_WBITS, memLevel=6, zdict=previous)
    body = compressor.compress(message) + compressor.flush(zlib.Z_SYNC_FLUSH)
    wire = bytearray(framed(body[:-4]))
    wire[0] |= 0x40  # RSV1
    return bytes(wire)


class Inbox(deque[str | bytes]):
    """Messages that have come and are not yet read. It stands in for uvicorn's queue of ASGI events."""

    closed = False
    reader: asyncio.Future[None] | None = None

    @property
    def awaited(self) -> bool:
        return self.reader is not None and not self.reader.done()

    def wake(self) -> None:
        if self.reader and self.awaited:
            self.reader.set_result(None)

    def put_nowait(self, event: dict[str, Any]) -> None:
        if event["type"] == "websocket.receive":
            self.append(event.get("text") or event.get("bytes") or "")
        self.closed |= event["type"] == "websocket.disconnect"
        self.wake()

    async def get(self) -> dict[str, str]:
        """All that a route hears through ASGI."""
        return {"type": "websocket.connect"}

    def empty(self) -> bool:
        return not self


class Socket(WebSocketsSansIOProtocol):
    """Sending never waits, and does nothing once the socket has closed: reading finds that out."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.queue = self._inbox = Inbox()  # type: ignore[assignment]
        self.takes_deflated = False
        # While `read` waits, this is offered each usual message first. Taking it saves waking a task.
        self.takes: Callable[[bytes], bool] | None = None
        self._pong = asyncio.Event()
        self._between_frames = False

    @staticmethod
    async def accept(request: WebSocket) -> "Socket":
        await request.accept()
        socket: Socket = request.scope["extensions"]["socket"]["itself"]
        return socket

    def handle_connect(self, event: Request) -> None:
        # Browsers and most clients offer compression unasked, and a feed must not be taken up on it.
        if parse_qs(urlsplit(event.path).query).get("compress") == ["1"]:
            self.conn.available_extensions = [ServerPerMessageDeflateFactory()]
        super().handle_connect(event)
        self.takes_deflated = any(
            isinstance(each, PerMessageDeflate)
            and each.local_max_window_bits == zlib.MAX_WBITS
            and not each.local_no_context_takeover
            for each in self.conn.extensions
        )

    async def run_asgi(self) -> None:
        self.scope["extensions"]["socket"] = {"itself": self}
        await super().run_asgi()

    def data_received(self, data: bytes) -> None:
        """The usual message is taken as it is. Anything else is left to the library's parser."""
        at, inbox = 0, self._inbox
        while self._between_frames and len(data) - at > HEADER.size and not self.close_sent:
            kind, size, mask = HEADER.unpack_from(data, at)
            end = at + HEADER.size + size
            if kind != USUAL_MESSAGE or end > len(data):
                break
            message = apply_mask(data[end - size : end], mask)
            if not message.isascii():
                break
            if inbox or not (self.takes and inbox.awaited and self.takes(message)):
                inbox.append(message)
            at = end
        if inbox:
            inbox.wake()
            if len(inbox) > MOST_UNREAD and not self.read_paused:
                self.read_paused = True
                self.transport.pause_reading()
        if at < len(data):
            # The parser is between frames exactly when the last byte completes one.
            for part in (data[at:-1], data[-1:]):
                if not self.transport.is_closing():
                    super().data_received(part)

    def handle_events(self) -> None:
        completed = bool(self.conn.events)
        super().handle_events()
        self._between_frames = completed and not self.frames

    def handle_pong(self, event: Frame) -> None:
        self._pong.set()
        super().handle_pong(event)

    async def read(self) -> str | bytes:
        inbox = self._inbox
        while not inbox:
            if inbox.closed:
                raise WebSocketDisconnect
            if self.read_paused:
                self.read_paused = False
                self.transport.resume_reading()
            inbox.reader = self.loop.create_future()
            await inbox.reader
        return inbox.popleft()

    @property
    def has_room(self) -> bool:
        """False while the other end is not reading what it was sent. `room` waits until it is."""
        return self.writable.is_set()

    async def room(self) -> None:
        await self.writable.wait()
        if self._inbox.closed:
            raise WebSocketDisconnect

    def write(self, wire: bytes) -> None:
        if self.conn.state is State.OPEN and not self.transport.is_closing():
            self.transport.write(wire)

    def tell(self, message: object) -> None:
        self.write(framed(msgspec.json.encode(message)))

    def refuse(self, refusal: Refusal) -> None:
        metrics.REFUSALS.labels(refusal.code).inc()
        self.tell(refusal)

    async def answers_ping(self, seconds: float) -> bool:
        self._pong.clear()
        self.write(Frame(Opcode.PING, b"").serialize(mask=False))
        with suppress(TimeoutError):
            await asyncio.wait_for(self._pong.wait(), seconds)
        return self._pong.is_set()

    async def close(self, code: int = NORMAL, reason: str = "") -> None:
        with suppress(ClientDisconnected, RuntimeError):  # it is closed already, as after a missed ping
            await self.send({"type": "websocket.close", "code": code, "reason": reason})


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
