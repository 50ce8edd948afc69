"""From a feed's `game` message to owning that game."""

import asyncio
import logging
import re
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from weakside.engine.matchup import Matchup
from weakside.feeds.address import GAME_ID, GAME_ID_RULE
from weakside.feeds.protocol import Refusal
from weakside.service.game_log.base import LEASE_SECONDS, GameRecord, StoreError
from weakside.service.ingest import validation
from weakside.service.ingest.live_game import LiveGame
from weakside.service.ingest.timeline import ANOTHER_ID
from weakside.service.sockets import Socket
from weakside.service.state import Service

CLAIM_POLL_SECONDS = 0.05
GREETING_SECONDS = 30.0

logger = logging.getLogger("weakside")


class Refused(Exception):
    """Ends the connection with a refusal."""

    def __init__(self, code: str, message: str) -> None:
        self.refusal = Refusal(code, message)


@asynccontextmanager
async def claimed(
    socket: Socket, service: Service, game_id: str, feed: str
) -> AsyncIterator[tuple[GameRecord, LiveGame]]:
    """The game as it is stored, and ready for its next frame. Its lease is given up on leaving."""
    log, owner, most = service.log, secrets.token_hex(8), service.settings.max_games
    if not re.fullmatch(GAME_ID, game_id):
        raise Refused("invalid_game_id", GAME_ID_RULE)
    if service.writer.feeds >= most:
        raise Refused("too_many_games", f"this service takes {most} feeds at once (--max-games)")
    with service.writer.serving(), service.channels.publishing(owner):
        await service.warm.wait()
        record = await _claim(service, game_id, feed[:64] or owner, owner, await _greeting(socket))
        logger.info("feed connected", extra={"game": game_id, "frames": record.progress.frames})
        try:
            matchup = await log.matchup(record.epoch) or record.matchup
            players = service.players_before(matchup, game_id)
            game = LiveGame(record, matchup, service.models, service.threshold, players, socket.refuse)
            await game.resume(log)
            await log.sync()  # `ready` acknowledges what an owner that crashed had only written
            yield record, game
        finally:
            logger.info("feed left", extra={"game": game_id})
            with suppress(StoreError):
                await log.release(game_id, owner)


async def _greeting(socket: Socket) -> Matchup:
    with suppress(TimeoutError):
        async with asyncio.timeout(GREETING_SECONDS):
            while not isinstance(message := validation.parse(await socket.read()), Matchup):
                early = Refusal("no_game", "the first message must have type game", "type")
                socket.refuse(message if isinstance(message, Refusal) else early)
                await socket.room()
                await asyncio.sleep(0)
            return message
    raise Refused("no_game", f"no game message came within {GREETING_SECONDS:.0f} s")


async def _claim(service: Service, game_id: str, feed: str, owner: str, matchup: Matchup) -> GameRecord:
    """Take the game, waiting just long enough for a dead owner's lease to run out."""
    log, new = service.log, service.new_game(matchup, game_id)
    deadline = time.monotonic() + LEASE_SECONDS + 4 * CLAIM_POLL_SECONDS
    while True:
        known = await log.game(game_id)
        if known and not _same_game(known, matchup):
            stored = f"game {game_id} is stored with other teams or another court"
            raise Refused("wrong_game", f"{stored}: {ANOTHER_ID}")
        if record := known if known and known.ended else await log.claim(game_id, feed, owner, new):
            if record.matchup.court != matchup.court:
                await log.redeclare(record, new)
            return record
        if time.monotonic() > deadline:
            raise Refused("game_busy", f"another feed is connected to game {game_id}; stop that one first")
        await asyncio.sleep(CLAIM_POLL_SECONDS)


def _same_game(known: GameRecord, matchup: Matchup) -> bool:
    """A feed that was told that it has the wrong court may come back with the other."""
    stored, court_is_open = known.matchup, known.progress.court_in_doubt and not known.ended
    same_teams = (stored.home.id, stored.away.id) == (matchup.home.id, matchup.away.id)
    return same_teams and (stored.court == matchup.court or court_is_open)
