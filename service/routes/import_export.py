"""REST: whole games out of the log and into it, one JSON object a line."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from weakside.engine.errors import WeaksideError
from weakside.engine.events import End, Event, Tick
from weakside.engine.matchup import Matchup
from weakside.kernels.records import ON_COURT
from weakside.service.game_log import event_pages, frame_pages
from weakside.service.game_log.base import (
    DRAFT,
    Append,
    Entry,
    GameLog,
    GameRecord,
    NewGame,
    Progress,
    StoreError,
)
from weakside.service.ingest.live_game import decode_frames, note
from weakside.service.ingest.validation import UNREADABLE, check_matchup
from weakside.service.jobs.stored_games import decode_event
from weakside.service.routes.responses import LINES
from weakside.service.settings import MAX_GAME_MESSAGE_BYTES, MAX_LOAD_BYTES
from weakside.service.state import GameId, Served, Service, Stored

EVENTS_PER_APPEND = 25
AS_LINES: dict[str, Any] = {"content": {LINES: {"schema": {"type": "string"}}}}

router = APIRouter(prefix="/v1/games/{game_id}")
logger = logging.getLogger("weakside")
encode_lines = msgspec.json.Encoder().encode_lines


async def _download(service: Service, game: GameRecord, lines: AsyncIterator[bytes]) -> StreamingResponse:
    matchup = await service.log.matchup(game.epoch)

    async def body() -> AsyncIterator[bytes]:
        yield encode_lines([matchup])
        async for chunk in lines:
            yield chunk

    # Compressing a whole game would cost the event loop ten times what sending it does.
    return StreamingResponse(body(), media_type=LINES, headers={"Content-Encoding": "identity"})


@router.get("/events", response_class=StreamingResponse, responses={200: AS_LINES})
async def download_events(service: Served, game: Stored) -> StreamingResponse:
    """The game message, then every event so far."""
    pages = event_pages(service.log, game.epoch)
    return await _download(
        service, game, (b"\n".join([*(e.body for e in page), b""]) async for page in pages)
    )


@router.get("/frames", response_class=StreamingResponse, responses={200: AS_LINES})
async def download_frames(service: Served, game: Stored) -> StreamingResponse:
    """The game message, then every stored frame."""

    async def lines() -> AsyncIterator[bytes]:
        async for page in frame_pages(service.log, game.epoch):
            for stored in page:
                yield encode_lines(decode_frames(stored))
                await asyncio.sleep(0)

    return await _download(service, game, lines())


@router.put("/events", status_code=204, openapi_extra={"requestBody": {"required": True, **AS_LINES}})
async def load_game(
    request: Request,
    service: Served,
    game_id: GameId,
    replace: bool = False,
    models: Annotated[str, Query(max_length=1000)] = "default",
    threshold: Annotated[float | None, Query(ge=0, le=3)] = None,
) -> None:
    """Store a finished game, given as `GET` returns one. It appears whole or not at all."""
    progress = Progress(models, service.threshold if threshold is None else threshold)
    await store_game(service.log, game_id, progress, _lines(request), replace)


async def store_game(
    log: GameLog, game_id: str, progress: Progress, lines: AsyncIterator[bytes], replace: bool = False
) -> None:
    exists = HTTPException(409, f"game {game_id} is already stored, and replacing it was not asked for")
    if not replace and await log.game(game_id):
        raise exists
    draft = DRAFT + secrets.token_hex(8)
    try:
        await _store(log, draft, progress, lines)
        if replace and not await log.delete(game_id):
            raise HTTPException(409, f"game {game_id} is being fed; stop its feed first")
        if not await log.rename(draft, game_id):
            raise exists
        logger.info("game loaded", extra={"game": game_id})
    except ClientDisconnect:
        logger.warning("load abandoned", extra={"game": game_id})
    finally:
        with suppress(StoreError):
            await log.release(draft, draft)
            await log.delete(draft)


async def _lines(request: Request) -> AsyncIterator[bytes]:
    rest, size = b"", 0
    async for chunk in request.stream():
        *lines, rest = (rest + chunk).split(b"\n")
        size += len(chunk)
        if max(size, int(request.headers.get("content-length", 0))) > MAX_LOAD_BYTES:
            raise HTTPException(413, f"a game takes at most {MAX_LOAD_BYTES:,} bytes")
        if len(rest) > MAX_GAME_MESSAGE_BYTES:
            raise HTTPException(413, f"a line takes at most {MAX_GAME_MESSAGE_BYTES:,} bytes")
        for line in filter(bytes.strip, lines):
            yield line
    if rest.strip():
        yield rest


async def _store(log: GameLog, draft: str, progress: Progress, lines: AsyncIterator[bytes]) -> None:
    first = await anext(lines, b"")
    try:
        matchup = msgspec.json.decode(first, type=Matchup)
    except UNREADABLE as error:
        raise WeaksideError(f"the first line must be the game message: {error}") from None
    if refusal := check_matchup(matchup, len(first)):
        raise WeaksideError(refusal.message)
    new = NewGame.of(matchup, "analysis", time.time(), progress)
    await log.claim(draft, draft, draft, new)
    revision, events = 0, []
    async for event in _events(lines):
        events.append(event)
        if len(events) == EVENTS_PER_APPEND or isinstance(event, End):
            note(progress, events)
            progress.time, progress.period, progress.game_clock = event.time, event.period, event.game_clock
            progress.ended = isinstance(event, End)
            entries, no_frames = list(map(Entry.of, events)), msgspec.msgpack.encode([])
            if await log.append(
                [Append(draft, new.epoch, draft, revision, no_frames, entries, progress)]
            ) != [True]:
                raise StoreError("the store lost part of the game; load it again")
            revision, events = revision + 1, []
            await asyncio.sleep(0)


async def _events(lines: AsyncIterator[bytes]) -> AsyncIterator[Event]:
    """The events, numbered afresh, with one `end` after them all."""
    seq, last = 0, None
    async for line in lines:
        try:
            event = decode_event(line)
            _check(event)
        except UNREADABLE as error:
            raise WeaksideError(f"event {seq + 1}: {error}") from None
        last = event
        if not isinstance(event, End):
            event.seq = seq = seq + 1
            yield event
    if last is None:
        raise WeaksideError("the game has no events")
    yield End(
        seq=seq + 1,
        time=last.time,
        period=last.period,
        game_clock=last.game_clock,
        possession=last.possession,
    )


def _check(event: Event) -> None:
    """What the store and the field rely on, beyond types."""
    if not 0 <= (event.possession or 0) < 2**31:
        raise ValueError("possession is out of range")
    if isinstance(event, Tick):
        attackers = sum(player.team_id == event.team_id for player in event.players)
        if max(attackers, len(event.players) - attackers) > ON_COURT or abs(event.attack_direction) != 1:
            raise ValueError(f"a tick has at most {ON_COURT} players a side, and attack_direction 1 or -1")
