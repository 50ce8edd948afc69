"""Writes what all live games have produced to the log, in one step for however many are waiting."""

import asyncio
import logging
import time

from weakside.feeds.protocol import Ack, Refusal
from weakside.service import metrics
from weakside.service.fanout.channel import Channels
from weakside.service.game_log.base import GameLog, StoreError
from weakside.service.ingest.live_game import LiveGame

# With more games than this, a frame that caused no event waits for the game's next event, up to
# LINGER_SECONDS. That delays only its ack, and saves four writes in five.
BUSY_GAMES = 8
LINGER_SECONDS = 0.25
FAILURE_LASTS_SECONDS = 2.0

FENCED = Refusal("fenced", "this connection no longer owns the game; connect again")

logger = logging.getLogger("weakside")


class LogWriter:
    def __init__(self, log: GameLog, channels: Channels) -> None:
        self.feeds = 0
        self._log, self._channels = log, channels
        self._due: set[LiveGame] = set()
        self._lingering: dict[LiveGame, float] = {}  # since when
        self._wake = asyncio.Event()
        self._failure, self._failed_at = "", 0.0

    @property
    def recent_failure(self) -> str:
        return self._failure if time.monotonic() - self._failed_at < FAILURE_LASTS_SECONDS else ""

    def submit(self, game: LiveGame, urgent: bool = False) -> None:
        if urgent or game.entries or self.feeds <= BUSY_GAMES:
            self._lingering.pop(game, None)
            if game.frames or game.entries:
                self._due.add(game)
                self._wake.set()
        elif game not in self._lingering:
            self._lingering[game] = time.monotonic()

    async def hurry_lingerers(self) -> None:
        step = LINGER_SECONDS / 5
        while True:
            due = time.monotonic() + step
            await asyncio.sleep(step)
            now = time.monotonic()
            metrics.LOOP_LAG.observe(max(now - due, 0))
            for game in [
                game for game, since in self._lingering.items() if now - since > LINGER_SECONDS - step
            ]:
                self.submit(game, urgent=True)

    async def run(self) -> None:
        while True:
            await self._wake.wait()
            self._wake.clear()
            games, self._due = [game for game in self._due if not game.failure], set()
            if not games:
                continue
            try:
                await self._write(games)
            except Exception as error:  # whatever went wrong, other games still need their writer
                self._failure, self._failed_at = str(error), time.monotonic()
                metrics.STORE_FAILURES.inc()
                expected = isinstance(error, StoreError)
                logger.error("an append failed", extra={"cause": str(error)}, exc_info=not expected)
                for game in games:
                    game.failure = Refusal("store_unavailable", str(error))
            for game in games:
                game.changed.set()

    async def _write(self, games: list[LiveGame]) -> None:
        counts = [(len(game.frames), game.waiting_since) for game in games]
        appends = [game.drain() for game in games]
        started = time.perf_counter()
        results = await self._log.append(appends)
        now = time.perf_counter()
        metrics.APPEND.observe(now - started)
        for game, append, stored, (frames, arrived) in zip(games, appends, results, counts, strict=True):
            if not stored:
                game.failure = FENCED
                continue
            game.ack = Ack(append.progress.time, append.progress.ended)
            metrics.FRAMES.inc(frames)
            if append.entries:
                self._channels.publish(game.id, game.epoch, append.entries)
                metrics.EVENTS.inc(len(append.entries))
                metrics.LATENCY.observe(now - arrived)
