"""`weakside demo`: a synthetic game played live with its scorer, and a few finished ones to study."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator
from functools import partial
from itertools import count
from pathlib import Path

import msgspec
from fastapi import APIRouter, Response

from weakside.engine.errors import WeaksideError
from weakside.feeds.client import Feed
from weakside.feeds.playback import play_with_log
from weakside.feeds.synthetic.game import scored_plays
from weakside.service.game_log.base import Progress
from weakside.service.jobs.stored_games import StoredGames
from weakside.service.jobs.worker import IDLE, Worker
from weakside.service.routes import site
from weakside.service.routes.import_export import store_game
from weakside.service.routes.play_by_play import take_log
from weakside.service.settings import FolderSettings
from weakside.service.state import Service, Site

FINISHED = {f"synthetic-{seed}": seed for seed in range(101, 105)}

logger = logging.getLogger("weakside")
router = APIRouter(include_in_schema=False)


@router.get("/site.js")
async def both_kinds_of_page() -> Response:
    return site.description(folder=None)


router.include_router(site.router)


async def run_demo(scratch: Path, service: Service, port: int) -> None:
    folder = scratch / "synthetic games"
    worker = Worker(FolderSettings.model_construct(folder=folder))
    service.site = Site(
        worker, list(FINISHED), "These pages come from finished games, which wait for the engine…"
    )
    await service.warm.wait()
    await asyncio.gather(_feed_live_games(service, port), _add_finished_games(service, folder))


async def _feed_live_games(service: Service, port: int) -> None:
    settings = service.settings
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    url = f"{'wss' if settings.tls_cert else 'ws'}://{f'[{host}]' if ':' in host else host}:{port}"
    tls = None
    if settings.tls_cert:  # our own certificate, whoever signed it and whichever name it bears
        tls = ssl.create_default_context(cafile=settings.tls_cert)
        tls.check_hostname = False
        tls.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
    for seed in count():
        game_id, (matchup, plays, log) = f"synthetic-{seed}", scored_plays(seed)
        stored = None
        try:
            stored = await service.log.game(game_id)
            async with Feed(url, game_id, matchup, token=settings.feed_token, tls=tls) as feed:
                if not feed.ended:
                    await play_with_log(feed, plays, log, partial(take_log, service, game_id))
        except WeaksideError as error:
            logger.error("the synthetic feed stopped", extra={"cause": str(error)})
            if not stored:  # else it may be a game that another version left unfinished
                return


async def _add_finished_games(service: Service, folder: Path) -> None:
    """They go into the store, and into an analysis folder, from which the report and scouting are made."""
    pages, lines = service.site, folder.with_name("events.jsonl")
    maker = Worker(service.settings, IDLE)
    try:
        for number, (game_id, seed) in enumerate(FINISHED.items(), 1):
            pages.notice = f"These pages come from finished games. Making {number} of {len(FINISHED)}…"
            progress = await maker.run(_make_game, game_id, seed, folder, lines)
            if not await service.log.game(game_id):
                await store_game(service.log, game_id, progress, _lines_of(lines))
        pages.notice = None
        logger.info(f"{len(FINISHED)} finished games are ready to scout and replay")
    except (WeaksideError, OSError) as error:
        pages.notice = f"The finished games could not be made: {error}"
        logger.error(pages.notice)
    finally:
        maker.stop()


def _make_game(_: StoredGames, game_id: str, seed: int, folder: Path, lines: Path) -> Progress:
    from weakside.analysis import analyze_synthetic
    from weakside.analysis.pipeline.game_cache import Store

    analyze_synthetic(folder, seed=seed)
    game = (store := Store(folder)).game(game_id)
    assert game and game.provenance.models and game.provenance.threshold
    lines.write_bytes(msgspec.json.Encoder().encode_lines([game.matchup, *store.events(game)]))
    return Progress(game.provenance.models, game.provenance.threshold)


async def _lines_of(path: Path) -> AsyncIterator[bytes]:
    with path.open("rb") as file:
        for line in file:
            yield line
