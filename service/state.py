"""The parts of a running service, as its routes see them."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Coroutine, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Path, Request

from weakside.engine.matchup import Matchup, Player
from weakside.engine.models.sets import ModelSet
from weakside.engine.valuers.advice import evidence
from weakside.feeds.address import GAME_ID
from weakside.service import metrics
from weakside.service.fanout.channel import Channels
from weakside.service.game_log.base import DRAFT, GameLog, GameRecord, NewGame, Progress, StoreError
from weakside.service.ingest.writer import LogWriter
from weakside.service.jobs.packing import Packer
from weakside.service.jobs.worker import Worker
from weakside.service.settings import FolderSettings, Settings

SWEEP_SECONDS = 600.0
ABANDONED_DRAFT_SECONDS = 3600.0

logger = logging.getLogger("weakside")


@dataclass
class Site:
    """The report and the scouting pages, which a worker makes from an analysis folder."""

    worker: Worker
    games: list[str] | None = None  # those in the folder, if the service has others too
    notice: str | None = None  # why there are no pages yet


class Service:
    def __init__(
        self, settings: Settings, log: GameLog, models: ModelSet, players: dict[str, Player]
    ) -> None:
        self.settings, self.log, self.models = settings, log, models
        self.threshold = models.threshold if settings.threshold is None else settings.threshold
        self.evidence = evidence(models)
        self.channels = Channels(log)
        self.writer = LogWriter(log, self.channels)
        # Two workers, so that a timeout's summary never waits behind a season's what-if.
        self.summaries, self.studies = Worker(settings), Worker(settings)
        self.packer = Packer(settings, log)
        self.site = Site(self.studies)
        self.players = players
        self.warm = asyncio.Event()  # until it is set, a call to a kernel could stop the event loop
        self.waiting_for: str | None = None  # why it is not, if that will take a while
        metrics.FEEDS.set_function(lambda: self.writer.feeds)
        metrics.VIEWERS.set_function(lambda: self.channels.viewers)
        metrics.VIEWER_LAG.set_function(self.channels.worst_lag)

    def new_game(self, matchup: Matchup, game_id: str) -> NewGame:
        if self.players:
            from weakside.feeds.players import NOBODY_KNOWN, knows_nobody, with_players

            if knows_nobody(self.players, matchup):
                logger.warning(NOBODY_KNOWN)
            matchup = with_players(matchup, self.players, game_id)
        return NewGame.of(matchup, "feed", time.time(), Progress(self.models.name, self.threshold))

    def players_before(self, matchup: Matchup, game_id: str) -> Mapping[str, Player]:
        """The players file less this game's own results, for whoever plays without being on a roster."""
        if not self.players:
            return {}
        from weakside.feeds.players import without_game

        return without_game(self.players, matchup, game_id)

    @asynccontextmanager
    async def running(self, *others: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
        chores = (self.writer.run(), self.log.maintain(), self._sweep(), self.packer.run())
        tasks = [asyncio.create_task(chore) for chore in (*chores, *others)]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            for worker in (self.summaries, self.studies, self.site.worker, self.packer.worker):
                worker.stop()

    async def _sweep(self) -> None:
        """Delete games past the retention, if one is set, and loads that a crash left unfinished."""
        days = self.settings.retention_days
        retention = float("inf") if days is None else days * 86_400
        is_first = not isinstance(self.settings, FolderSettings)
        while True:
            with suppress(StoreError):
                games = await self.log.games()
                if is_first and any(game.ended for game in games):
                    self.log.finished.set()  # they may be from before an upgrade, or a crash
                is_first = False
                for game in games:
                    kept = ABANDONED_DRAFT_SECONDS if game.id.startswith(DRAFT) else retention
                    if game.age > kept and await self.log.delete(game.id):
                        logger.info("game expired", extra={"game": game.id})
            await asyncio.sleep(SWEEP_SECONDS)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
GameId = Annotated[str, Path(pattern=GAME_ID)]


async def _stored(service: Served, game_id: GameId) -> GameRecord:
    if (record := await service.log.game(game_id)) is None:
        raise HTTPException(404, f"no game {game_id}")
    return record


Stored = Annotated[GameRecord, Depends(_stored)]
