"""Packing finished games. An idle process does the work, and the service stores it a little at a time."""

import asyncio
import logging
import random
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from weakside.engine.errors import WeaksideError
from weakside.service.game_log.base import GameLog, GameRecord, Part, StoreError
from weakside.service.game_log.packs import INDEX, pack
from weakside.service.jobs.stored_games import StoredGames, decode_event
from weakside.service.jobs.worker import IDLE, Worker, WorkerUnavailable
from weakside.service.settings import Settings

SETTLE_SECONDS = 2.0  # for the scorer's last word, and for other games that end together
KEEP_WORKER_SECONDS = 30.0
RETRY_SECONDS = 60.0
HANDED_BYTES = 256 << 10

logger = logging.getLogger("weakside")


class Packer:
    def __init__(self, settings: Settings, log: GameLog) -> None:
        self._log, self.worker = log, Worker(settings, IDLE)
        self._failed: set[str] = set()  # epochs

    async def run(self) -> None:
        """Looks at the store whenever its `finished` is set."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._log.finished.wait(), KEEP_WORKER_SECONDS)
            if not self._log.finished.is_set():
                await asyncio.to_thread(self.worker.stop)
            await self._log.finished.wait()
            await asyncio.sleep(SETTLE_SECONDS)
            self._log.finished.clear()
            if not await self._pack_all():
                asyncio.get_running_loop().call_later(RETRY_SECONDS, self._log.finished.set)

    async def _pack_all(self) -> bool:
        """False if the store or the worker failed. A game that cannot be packed stays as it is."""
        try:
            due = [game for game in await self.worker.run(_due) if game[1] not in self._failed]
            for done, (game_id, epoch) in enumerate(due, 1):
                try:
                    if await self._pack(game_id, epoch):
                        logger.info("game packed", extra={"game": game_id, "left": len(due) - done})
                except (StoreError, WorkerUnavailable):
                    raise
                except Exception:
                    self._failed.add(epoch)
                    logger.exception("a game could not be packed", extra={"game": game_id})
        except WeaksideError as error:
            logger.warning("packing will be tried again", extra={"cause": str(error)})
            return False
        return True

    async def _pack(self, game_id: str, epoch: str) -> bool:
        attempt, stored = time.monotonic(), False
        while parts := await self.worker.run(_next_parts, game_id, epoch, attempt):
            for part in parts:
                if not (stored := await self._log.put(game_id, epoch, part)):
                    return False
                await asyncio.sleep(0)
        return stored


# These run in the worker, and import there what the live service must not carry.


def _due(stored: StoredGames) -> list[tuple[str, str]]:
    """In no order, so that replicas seldom take the same game."""
    due = [(game.id, game.epoch) for game in stored.listed() if game.ended and not _is_done(stored, game)]
    return random.sample(due, len(due))


def _is_done(stored: StoredGames, game: GameRecord) -> bool:
    from weakside.service.jobs.game_tables import WHAT_IF, stamp

    return stored.part(game.epoch, WHAT_IF[-1]).startswith(stamp(game.last_seq))  # which is stored last


def _next_parts(stored: StoredGames, game_id: str, epoch: str, attempt: float) -> list[Part]:
    parts, size = [], 0
    try:
        for part in _parts(stored, game_id, epoch, attempt):
            parts.append(part)
            if (size := size + len(part.body)) >= HANDED_BYTES:
                break
    except WeaksideError:
        if any(game.epoch == epoch for game in stored.listed()):  # else it was deleted meanwhile
            raise
    return parts


@lru_cache(1)
def _parts(stored: StoredGames, game_id: str, epoch: str, _attempt: float) -> Iterator[Part]:
    from weakside.service.jobs.game_tables import searched_tables, stamp, what_if_tables

    game = stored.game(game_id)
    if game.epoch != epoch or _is_done(stored, game):
        return
    entries = stored.entries(game)[: game.last_seq]
    if not stored.part(epoch, INDEX):
        yield from pack(game, entries, stored.appends(game))
    events = [decode_event(entry.body) for entry in entries]
    plays = [event for event, entry in zip(events, entries, strict=True) if entry.type != "tick"]
    tables = searched_tables(game.matchup, plays) | what_if_tables(game.matchup, events)
    for name, table in tables.items():
        yield Part(name, stamp(game.last_seq) + table)
