"""`weakside open`: the service's pages and routes over an analysis folder, with its report."""

import asyncio
import signal
import socket
import sys
import webbrowser
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import uvicorn

from weakside.analysis.query.filters import USUAL_PORT, Query
from weakside.engine.errors import WeaksideError
from weakside.engine.models.sets import load_models
from weakside.service.app import create_app
from weakside.service.auth import access
from weakside.service.game_log import open_log
from weakside.service.jobs.stored_games import StoredGames
from weakside.service.routes import events, games, health, plays, site, whatif
from weakside.service.settings import FolderSettings
from weakside.service.sockets import Socket
from weakside.service.state import Service

DRAIN_SECONDS = 1
SEARCHED_MOST = ("plays", "opportunities", "shots", "actions")


def serve_folder(folder: Path, port: int | None, browser: bool) -> None:
    # Not validated, so that no variable meant for the live service can move it off loopback.
    settings = FolderSettings.model_construct(folder=folder.absolute())
    with _listen(settings, port) as listener, suppress(KeyboardInterrupt):
        asyncio.run(_serve(settings, listener, browser))


def _listen(settings: FolderSettings, port: int | None) -> socket.socket:
    if port is None:
        with suppress(WeaksideError):
            return _listen(settings, USUAL_PORT)
    return access.listen(settings.model_copy(update={"port": port or 0}))


async def _serve(settings: FolderSettings, listener: socket.socket, browser: bool) -> None:
    log = await open_log(settings)
    is_paper = {game.progress.models for game in await log.games()} == {"paper"}
    service = Service(settings, log, load_models("paper" if is_paper else "default"), {})
    service.warm.set()  # it has no live game to keep waiting
    app = create_app(service, [each.router for each in (events, games, plays, whatif, health, site)])
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_level="warning",
        server_header=False,
        ws=Socket,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    url = f"http://{settings.host}:{listener.getsockname()[1]}/"
    print(f"Weakside is at {url}\nStop it with Ctrl-C.", flush=True)
    if browser and sys.stdout.isatty():
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, url)
    async with service.running(_get_ready(service)):
        await Server(config, service).serve([listener])


class Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, service: Service) -> None:
        super().__init__(config)
        self._workers = service.summaries, service.studies

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Ctrl-C does not wait for a page that is being made."""
        for worker in self._workers:
            worker.stop()
        await super().shutdown(sockets)


async def _get_ready(service: Service) -> None:
    """Prepare for the first pages and playlists. Short steps keep no request waiting."""
    teams = {side.id for game in await service.log.games() for side in (game.matchup.home, game.matchup.away)}
    queries = [{"of": [name]} for name in SEARCHED_MOST] + [{"team": [id]} for id in sorted(teams)]
    with suppress(WeaksideError):
        await service.site.worker.run(_import_pages)
        for query in queries:
            await service.summaries.run(_search_once, query)


def _import_pages(_: StoredGames) -> None:
    for name in ("report", "scouting"):
        import_module(f"weakside.analysis.{name}.pages")


def _search_once(stored: StoredGames, query: Query) -> None:
    from weakside.service.jobs.plays import listed

    listed(stored, query, skip=0, limit=0, choices=True)
