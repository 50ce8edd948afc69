"""Feed a game to a service. The client reconnects and resends by itself."""

import asyncio
import logging
import secrets
import ssl
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Any, NamedTuple, Self

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Matchup
from weakside.feeds.address import Address, bearer, game_path, refused_by
from weakside.feeds.protocol import PASSING, Ack, Frame, GameOver, Ready, Refusal

KEEP_SECONDS = 15.0  # after its ack, since a Redis that fails over can lose its last second
SILENCE_SECONDS = 2.0  # without an answer to a frame, after which the connection counts as dead
READY_SECONDS = 5.0  # the service may first wait for a dead owner's lease
FIRST_CONNECTION_SECONDS = 3.0
FIRST_READY_SECONDS = 180.0  # a service's first start compiles, and answers only pings meanwhile
RETRY_SECONDS = (0.05, 0.1, 0.2, 0.4)
MAX_UNSENT_MESSAGES = 50_000  # half an hour of single frames
FRAMES_PER_ARRAY = 250
MESSAGE_TOO_BIG = 1009

FrameLike = Frame | Mapping[str, Any]

logger = logging.getLogger("weakside")
_decode_reply = msgspec.json.Decoder(Ready | Ack | Refusal).decode


class Kept(NamedTuple):
    """One that was acknowledged, at a time, when the game had so many frames."""

    body: bytes
    time: float
    frames: int


class Interrupted(Exception):
    """The connection is of no more use, but another may be."""


def log_refusal(refusal: Refusal) -> None:
    about = "about this feed" if refusal.time is None else f"frame at {refusal.time} refused"
    logger.warning("%s: %s", about, refusal.message)


class Feed:
    """An async context manager. Entering it connects; leaving it waits until all that was sent is stored.

    `url` may be a list of replicas, tried in turn. What reconnecting cannot cure, such as a wrong token or
    another feed for the game, is raised as `WeaksideError`. So, on leaving, are frames that were not stored,
    unless they were refused and you gave an `on_refusal`. That also hears what is wrong with a feed.
    """

    def __init__(
        self,
        url: str | Sequence[str],
        game_id: str,
        matchup: Matchup | Mapping[str, Any],
        *,
        token: str | None = None,
        on_refusal: Callable[[Refusal], None] | None = None,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self.stored_until: float | None = None  # the time of the last frame that the service has stored
        self.ended = False
        self.connections = 0
        self.stored = 0  # frames in the game
        self.refused = 0  # frames and unreadable messages
        self.lost = 0  # frames that the store lost too long after their ack to be resent
        self._addresses = [Address(each) for each in ([url] if isinstance(url, str) else url)]
        # The id lets this feed take its own game back without waiting for the lease.
        self._path = f"{game_path(game_id)}/frames?feed={secrets.token_hex(8)}&counts=1"
        self._greeting = _encode(matchup if isinstance(matchup, Matchup) else {"type": "game", **matchup})
        self._headers, self._on_refusal, self._tls = bearer(token), on_refusal, tls
        self._unsent: deque[bytes] = deque()
        self._unanswered: deque[bytes] = deque()
        self._kept: deque[Kept] = deque()
        self._answered = 0  # messages of this connection
        self._forgotten = 0  # the game's frames up to here are no longer kept
        self._ending = False
        self._to_send, self._progress = asyncio.Event(), asyncio.Event()

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._stay_connected())
        self._task.add_done_callback(lambda _: self._progress.set())
        await self._until(lambda: self.connections > 0)
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                await self.flush()
                self._raise_unless_all_stored()
        finally:
            self._task.cancel()
            await asyncio.gather(self._task, return_exceptions=True)

    def _raise_unless_all_stored(self) -> None:
        if self.lost:
            raise WeaksideError(f"the service's store lost {self.lost:,} frames that it had acknowledged")
        if self.refused and not self._on_refusal:
            raise WeaksideError(f"{self.refused:,} frames were refused and not stored; the rest were")

    async def send(self, frames: FrameLike | Sequence[FrameLike]) -> None:
        """Queue a frame, or a list of them. This waits only when half an hour's worth is already queued."""
        await self._until(lambda: len(self._unsent) < MAX_UNSENT_MESSAGES)
        if self.ended:
            raise WeaksideError("this game has ended; feed a new one under another id")
        several = [frames] if isinstance(frames, Frame | Mapping) else frames
        for start in range(0, len(several), FRAMES_PER_ARRAY):
            part = [_tagged(frame) for frame in several[start : start + FRAMES_PER_ARRAY]]
            self._unsent.append(_encode(part if len(part) > 1 else part[0]))
        self._to_send.set()

    async def flush(self, leaving: int = 0) -> None:
        """Wait until the service has answered all messages but the last `leaving`."""
        await self._until(lambda: len(self._unsent) + len(self._unanswered) <= leaving)

    async def end(self) -> None:
        """End the game, and wait until that is stored."""
        self._ending = True
        self._to_send.set()
        await self._until(self._is_over)

    def _is_over(self) -> bool:
        return self.ended and not (self._unsent or self._unanswered)

    async def _until(self, done: Callable[[], bool]) -> None:
        while True:
            if self._task.done():
                self._task.result()
            if done():
                return
            self._progress.clear()
            await self._progress.wait()

    async def _stay_connected(self) -> None:
        give_up, failures = time.monotonic() + FIRST_CONNECTION_SECONDS, 0
        for address in cycle(self._addresses):
            connections = self.connections
            try:
                await self._connect(address)
                return
            except ssl.SSLCertVerificationError as error:
                raise WeaksideError(f"{address.ws} is not trusted: {error.verify_message}") from None
            except (OSError, WebSocketException, msgspec.DecodeError, Interrupted) as error:
                _raise_if_final(error, address, reconnecting=self.connections > 0)
                cause = str(error) or "no answer"
            if not self.connections and time.monotonic() > give_up:
                raise WeaksideError(f"cannot feed {address.ws} ({cause}); is `weakside serve` running there?")
            if self.connections > connections:
                failures = 0
                logger.warning("lost the connection to %s (%s); reconnecting", address.ws, cause)
            await asyncio.sleep(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
            failures += 1

    async def _connect(self, address: Address) -> None:
        socket = await connect(
            address.ws + self._path,
            additional_headers=self._headers,
            proxy=None if address.is_local else True,
            compression=None,
            open_timeout=SILENCE_SECONDS,
            close_timeout=0.2,
            ping_interval=5,
            ping_timeout=10,
            **({"ssl": self._tls} if self._tls else {}),  # type: ignore[arg-type]
        )
        try:
            async with asyncio.timeout(READY_SECONDS if self.connections else FIRST_READY_SECONDS):
                with suppress(ConnectionClosed):  # a refusal that came at once is still there to read
                    await socket.send(self._greeting, text=True)
                ready = _decode_reply(await socket.recv())
            if not isinstance(ready, Ready):
                raise (Interrupted if ready.code in PASSING else WeaksideError)(ready.message)
            if ready.frames is None:
                raise WeaksideError(f"{address.ws} runs an older Weakside; upgrade it")
            self._rewind(ready)
            await self._converse(socket)
        finally:
            try:
                await socket.close()
            finally:
                socket.transport.abort()

    def _rewind(self, ready: Ready) -> None:
        """Queue again whatever the service does not have."""
        stored = ready.frames or 0
        self._unsent.extendleft(reversed(self._unanswered))
        self._unanswered.clear()
        while self._kept and self._kept[-1].frames > stored:
            self._unsent.appendleft(self._kept.pop().body)
        if stored < self.stored:
            logger.warning("the store lost its last frames; resending up to %.0f s of them", KEEP_SECONDS)
        self.lost += max(self._forgotten - stored, 0)
        self.stored, self._forgotten, self._answered = stored, min(self._forgotten, stored), 0
        if ready.ended and self._unsent and not self._ending:
            raise WeaksideError("another feed has ended this game")
        self.stored_until, self.ended = ready.last_time, ready.ended
        self.connections += 1
        self._progress.set()

    async def _converse(self, socket: ClientConnection) -> None:
        async with asyncio.timeout(None) as silence:
            writer = asyncio.create_task(self._write(socket, silence))
            try:
                while not self._is_over():
                    self._hear(_decode_reply(await socket.recv()))
                    silence.reschedule(None)
                    self._expect_answer(silence)
                    self._progress.set()
            finally:
                writer.cancel()

    async def _write(self, socket: ClientConnection, silence: asyncio.Timeout) -> None:
        with suppress(ConnectionClosed):
            while self._unsent or not self._ending:
                if self._unsent:
                    self._unanswered.append(message := self._unsent.popleft())
                    self._expect_answer(silence)
                    await socket.send(message, text=True)
                else:
                    self._to_send.clear()
                    await self._to_send.wait()
            self._expect_answer(silence)
            await socket.send(_encode(GameOver()), text=True)

    def _hear(self, reply: Ack | Refusal) -> None:
        if isinstance(reply, Ack):
            now = time.monotonic()
            self.stored_until, self.ended, self.stored = reply.time, reply.ended, reply.frames or 0
            while self._unanswered and self._answered < (reply.messages or 0):
                self._kept.append(Kept(self._unanswered.popleft(), now, self.stored))
                self._answered += 1
            while self._kept and self._kept[0].time < now - KEEP_SECONDS:
                self._forgotten = self._kept.popleft().frames
        elif reply.code in PASSING:
            raise Interrupted(reply.message)
        elif reply.code == "wrong_game":
            raise WeaksideError(reply.message)
        else:
            self.refused += reply.kept is not True
            (self._on_refusal or log_refusal)(reply)

    def _expect_answer(self, silence: asyncio.Timeout) -> None:
        if (self._unanswered or self._ending) and silence.when() is None:
            silence.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)


def _raise_if_final(error: Exception, address: Address, reconnecting: bool) -> None:
    # While a service restarts, a proxy in front of it may answer with anything.
    final = (401, 403) if reconnecting else range(400, 500)
    if isinstance(error, InvalidStatus) and error.response.status_code in final:
        raise refused_by(address, error.response.status_code, bytes(error.response.body)) from None
    if isinstance(error, ConnectionClosed) and error.rcvd and error.rcvd.code == MESSAGE_TOO_BIG:
        raise WeaksideError(f"{address.ws} refused a message as too large") from None


def _tagged(frame: FrameLike) -> FrameLike:
    return frame if isinstance(frame, Frame) else {"type": "frame", **frame}


# NumPy's arrays and numbers, as a vendor's library may give them, become lists and Python's own.
_encode = msgspec.json.Encoder(enc_hook=lambda value: value.tolist()).encode
