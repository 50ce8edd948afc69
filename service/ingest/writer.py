"""Values what the live games have taken and writes it to the log, in one step for however many are waiting.

Viewers get events once they are written. Acks wait until the disk has them, again in one step for all.
"""

import asyncio
import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from weakside.feeds.protocol import Refusal
from weakside.service import metrics
from weakside.service.fanout.channel import Channels
from weakside.service.game_log.base import GameLog, Progress, StoreError
from weakside.service.ingest.live_game import LiveGame, value

# With more games than this, a frame that caused no event waits for the game's next event, up to
# LINGER_SECONDS. That delays only its ack, and saves four writes in five.
BUSY_GAMES = 8
LINGER_SECONDS = 0.25
BUSY_SYNC_SECONDS = 0.05  # between syncs, which would otherwise never stop
FAILURE_LASTS_SECONDS = 2.0

logger = logging.getLogger("weakside")


class LogWriter:
    def __init__(self, log: GameLog, channels: Channels) -> None:
        self.feeds = 0
        self._log, self._channels = log, channels
        self._due: dict[LiveGame, bool] = {}  # and whether it is to be written even with no event
        self._lingering: dict[LiveGame, float] = {}  # since when
        self._unsynced: dict[LiveGame, Progress] = {}
        self._to_write, self._to_sync = asyncio.Event(), asyncio.Event()
        self._failure, self._failed_at = "", 0.0

    @property
    def recent_failure(self) -> str:
        return self._failure if time.monotonic() - self._failed_at < FAILURE_LASTS_SECONDS else ""

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Count one more feed."""
        self.feeds += 1
        try:
            yield
        finally:
            self.feeds -= 1

    def submit(self, game: LiveGame, urgent: bool = False) -> None:
        if game.waiting.frames or game.waiting.events:
            self._due[game] = urgent or self._due.get(game, False)
            self._to_write.set()

    async def run(self) -> None:
        await asyncio.gather(self._keep_writing(), self._keep_syncing(), self._hurry_lingerers())

    async def _hurry_lingerers(self) -> None:
        step = LINGER_SECONDS / 5
        while True:
            due = time.monotonic() + step
            await asyncio.sleep(step)
            now = time.monotonic()
            metrics.LOOP_LAG.observe(max(now - due, 0))
            for game in [
                game for game, since in self._lingering.items() if now - since > LINGER_SECONDS - step
            ]:
                del self._lingering[game]
                self.submit(game, urgent=True)

    async def _keep_writing(self) -> None:
        while True:
            await self._to_write.wait()
            self._to_write.clear()
            due, self._due = self._due, {}
            games = [game for game in due if not game.failure]
            try:
                value(games)
                if games := [game for game in games if self._cannot_linger(game, due[game])]:
                    await self._write(games)
                    await asyncio.sleep(0)  # viewers go before the next step
            except Exception as error:  # whatever went wrong, other games still need their writer
                self._fail(games, error)

    def _cannot_linger(self, game: LiveGame, urgent: bool) -> bool:
        if game.waiting.events or (game.waiting.frames and (urgent or self.feeds <= BUSY_GAMES)):
            self._lingering.pop(game, None)
            return True
        if game.waiting.frames and game not in self._lingering:
            self._lingering[game] = time.monotonic()
        return False

    async def _write(self, games: list[LiveGame]) -> None:
        steps, appends = zip(*(game.drain() for game in games), strict=True)
        started = time.perf_counter()
        results = await self._log.append(appends)
        now = time.perf_counter()
        metrics.APPEND.observe(now - started)
        frames = events = 0
        for game, step, append, stored in zip(games, steps, appends, results, strict=True):
            if not stored:
                game.was_overtaken(step, await self._log.game(game.id))
                self.submit(game, urgent=True)
                continue
            self._channels.was_appended(append)
            if append.entries:
                metrics.LATENCY.observe(now - step.since)
            frames, events = frames + len(step.frames), events + len(step.events)
            game.was_stored(append)
            self._unsynced[game] = append.progress
            self._to_sync.set()
        metrics.FRAMES.inc(frames)
        metrics.EVENTS.inc(events)

    async def _keep_syncing(self) -> None:
        while True:
            await self._to_sync.wait()
            await asyncio.sleep(BUSY_SYNC_SECONDS if self.feeds > BUSY_GAMES else 0)  # viewers go first
            self._to_sync.clear()
            games, self._unsynced, started = self._unsynced, {}, time.perf_counter()
            try:
                await self._log.sync()
            except Exception as error:
                self._fail(games, error)
                continue
            metrics.SYNC.observe(time.perf_counter() - started)
            for game, progress in games.items():
                if not game.failure or game.failure.code == "fenced":  # else an earlier sync may have failed
                    game.became_durable(progress)

    def _fail(self, games: Iterable[LiveGame], error: Exception) -> None:
        self._failure, self._failed_at = str(error), time.monotonic()
        metrics.STORE_FAILURES.inc()
        logger.error(
            "a write failed", extra={"cause": str(error)}, exc_info=not isinstance(error, StoreError)
        )
        for game in games:
            game.fail(Refusal("store_unavailable", str(error)))
