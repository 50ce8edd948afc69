"""The feed socket: frames in, acks out."""

import asyncio
import logging
import re
import secrets
import time
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from msgspec import Raw

from weakside.engine.matchup import Matchup
from weakside.feeds.address import GAME_ID, GAME_ID_RULE
from weakside.feeds.protocol import PASSING, Frame, GameOver, Ready, Refusal
from weakside.service.game_log.base import LEASE_SECONDS, GameRecord, StoreError
from weakside.service.ingest import validation
from weakside.service.ingest.live_game import LiveGame
from weakside.service.ingest.units import UnitCheck
from weakside.service.sockets import (
    POLICY_VIOLATION,
    TRY_AGAIN_LATER,
    receive,
    refuse,
    send,
    until_first_ends,
)
from weakside.service.state import Service

SLICE_FRAMES = 10  # of an array, between turns of the other games
LONE_SLICE_FRAMES = 125  # with no other game to keep waiting, the nets run in larger batches
SLICE_SECONDS = 0.0005  # between such turns, for a feed whose messages never stop coming
MAX_UNSTORED_FRAMES = 250
CLAIM_POLL_SECONDS = 0.05
GREETING_SECONDS = 30.0
AFTER_END_SECONDS = 2.0  # the socket stays open this long, to answer stragglers

router = APIRouter()
logger = logging.getLogger("weakside")


class Refused(Exception):
    """Ends the connection with a refusal."""

    def __init__(self, code: str, message: str, field: str | None = None) -> None:
        self.refusal = Refusal(code, message, field)


@router.websocket("/v1/games/{game_id}/frames")
async def frames(socket: WebSocket, game_id: str) -> None:
    service: Service = socket.app.state.service
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            await FeedSession(socket, service, game_id).run()
        except (Refused, StoreError) as error:
            refusal = (
                error.refusal if isinstance(error, Refused) else Refusal("store_unavailable", str(error))
            )
            logger.warning("feed refused", extra={"game": game_id[:64], "code": refusal.code})
            await refuse(socket, refusal)
            await socket.close(TRY_AGAIN_LATER if refusal.code in PASSING else POLICY_VIOLATION, refusal.code)
        else:
            await socket.close()


def same_game(one: Matchup, other: Matchup) -> bool:
    return (one.home.id, one.away.id, one.court) == (other.home.id, other.away.id, other.court)


class FeedSession:
    """One connection, from its `game` message until its last frame is stored."""

    _game: LiveGame
    _gate: validation.Gate
    _units: UnitCheck

    def __init__(self, socket: WebSocket, service: Service, game_id: str) -> None:
        self._socket, self._service, self._game_id = socket, service, game_id
        self._owner = secrets.token_hex(8)
        self._acked = asyncio.Event()

    async def run(self) -> None:
        service, most = self._service, self._service.settings.max_games
        if not re.fullmatch(GAME_ID, self._game_id):
            raise Refused("invalid_game_id", GAME_ID_RULE)
        if service.writer.feeds >= most:
            raise Refused("too_many_games", f"this service takes {most} feeds at once (--max-games)")
        service.writer.feeds += 1
        try:
            await self._hold(await self._claim(await self._greeting()))
        finally:
            service.writer.feeds -= 1

    async def _greeting(self) -> Matchup:
        with suppress(TimeoutError):
            async with asyncio.timeout(GREETING_SECONDS):
                while not isinstance(message := validation.parse(await receive(self._socket)), Matchup):
                    early = Refusal("no_game", "the first message must have type game", "type")
                    await refuse(self._socket, message if isinstance(message, Refusal) else early)
                    await asyncio.sleep(0)
                return message
        raise Refused("no_game", f"no game message came within {GREETING_SECONDS:.0f} s")

    async def _claim(self, matchup: Matchup) -> GameRecord:
        """Take the game, waiting just long enough for a dead owner's lease to run out."""
        log, new = self._service.log, self._service.new_game(matchup)
        feed = self._socket.query_params.get("feed", "")[:64] or self._owner
        deadline = time.monotonic() + LEASE_SECONDS + 4 * CLAIM_POLL_SECONDS
        while True:
            known = await log.game(self._game_id)
            if known and not same_game(known.matchup, matchup):
                raise Refused("wrong_game", f"game {known.id} is stored with other teams or another court")
            if (
                record := known
                if known and known.ended
                else await log.claim(self._game_id, feed, self._owner, new)
            ):
                return record
            if time.monotonic() > deadline:
                raise Refused("game_busy", f"another feed is sending game {self._game_id}")
            await asyncio.sleep(CLAIM_POLL_SECONDS)

    async def _hold(self, record: GameRecord) -> None:
        service, progress = self._service, record.progress
        logger.info("feed connected", extra={"game": record.id, "frames": progress.frames})
        service.channels.owners.add(self._owner)
        try:
            matchup = await service.log.matchup(record.epoch) or record.matchup
            self._game = LiveGame(record, matchup, service.models, service.threshold, service.players)
            self._gate = validation.Gate(progress)
            self._units = UnitCheck(matchup.court)
            await self._game.resume(service.log)
            await send(self._socket, Ready(progress.time, progress.ended))
            try:
                await until_first_ends(self._read(), self._acknowledge())
            finally:
                await self._flush()
        finally:
            service.channels.owners.discard(self._owner)
            logger.info("feed left", extra={"game": record.id})
            with suppress(StoreError):
                await service.log.release(record.id, self._owner)

    async def _flush(self) -> None:
        game = self._game
        self._service.writer.submit(game, urgent=True)
        while not (game.all_stored or game.failure):
            game.changed.clear()
            await game.changed.wait()

    async def _acknowledge(self) -> None:
        game, sent = self._game, self._game.ack
        while True:
            await game.changed.wait()
            game.changed.clear()
            self._acked.set()
            if game.ack is not sent:
                await send(self._socket, sent := game.ack)
            if game.failure:
                raise Refused(game.failure.code, game.failure.message)
            if sent.ended:
                logger.info("game ended", extra={"game": game.id})
                await asyncio.sleep(AFTER_END_SECONDS)
                return

    async def _read(self) -> None:
        busy = 0.0
        while True:
            data = await receive(self._socket)
            arrived = time.perf_counter()
            message = validation.parse(data)
            if isinstance(message, Frame):
                await self._take([message], arrived)
            elif isinstance(message, list):
                await self._take_array(message)
            elif isinstance(message, GameOver):
                await self._end()
            else:
                again = Refusal("repeated_game", "the game message comes once on a connection", "type")
                await refuse(self._socket, message if isinstance(message, Refusal) else again)
            # Receiving a message that is already queued gives no other task a turn.
            if (busy := busy + time.perf_counter() - arrived) > SLICE_SECONDS:
                busy = 0.0
                await asyncio.sleep(0)

    async def _take_array(self, pieces: list[Raw]) -> None:
        start = 0
        while start < len(pieces):
            arrived = time.perf_counter()
            end = start + (SLICE_FRAMES if self._service.writer.feeds > 1 else LONE_SLICE_FRAMES)
            await self._take(
                list(map(validation.parse_frame, pieces[start:end])), arrived, end >= len(pieces)
            )
            await asyncio.sleep(0)
            start = end

    async def _take(self, messages: list[Frame | Refusal], arrived: float, last: bool = True) -> None:
        game, gate, accepted = self._game, self._gate, list[Frame]()
        for message in messages:
            if isinstance(message, Refusal):
                await refuse(self._socket, message)
            elif gate.timing.is_resent(message.time):
                continue
            elif refusal := gate.refusal(message):
                await refuse(self._socket, refusal)
            else:
                if message.time < gate.timing.last:
                    # An ack covers only earlier times, so the mistaken frames get theirs first.
                    await self._value(accepted, arrived)
                    accepted = []
                    while not game.all_stored:
                        await self._store()
                gate.accept(message)
                accepted.append(message)
        await self._value(accepted, arrived)
        if last and game.frames:
            self._service.writer.submit(game)
        elif len(game.frames) >= MAX_UNSTORED_FRAMES // 5:  # a long array is stored in fewer, larger steps
            self._service.writer.submit(game, urgent=True)
        while len(game.frames) >= MAX_UNSTORED_FRAMES:
            await self._store()

    async def _value(self, frames: list[Frame], arrived: float) -> None:
        if not frames:
            return
        if refusal := self._game.feed(frames, arrived, self._gate.timing.jump):
            await refuse(self._socket, refusal)
        for frame in frames:
            if complaint := self._units.complaint(frame):
                logger.warning(
                    "doubtful positions", extra={"game": self._game_id, "cause": complaint.message}
                )
                await refuse(self._socket, complaint)

    async def _store(self) -> None:
        self._service.writer.submit(self._game, urgent=True)
        self._acked.clear()
        await self._acked.wait()

    async def _end(self) -> None:
        if not self._gate.ended:
            self._gate.ended = True
            self._game.finish()
            self._service.writer.submit(self._game)
        elif self._game.ack.ended:
            await send(self._socket, self._game.ack)
