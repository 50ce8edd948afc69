"""Start the service and keep it running until it is told to stop."""

import asyncio
import gc
import logging
import signal
import socket
import sys
import threading
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from fastapi import APIRouter

from weakside import feeds
from weakside.engine import warm_up
from weakside.engine.models.sets import load_models
from weakside.feeds.basketball import check
from weakside.service.app import ROUTERS, create_app
from weakside.service.auth import access
from weakside.service.game_log import open_log
from weakside.service.log_format import start_logging
from weakside.service.settings import MAX_MESSAGE_BYTES, Settings
from weakside.service.sockets import Socket
from weakside.service.state import Service

DRAIN_SECONDS = 5
# A collection stalls every game for about a microsecond an object. So the young are collected in small
# lots, and all of them seldom: steady play makes no cycles.
COLLECTIONS = 2000, 0, 300

Companion = Callable[[Service, int], Coroutine[Any, Any, None]]


def serve(
    given: Settings, companion: Companion | None = None, routers: Sequence[APIRouter] = ROUTERS
) -> None:
    """`companion` runs beside the service, and is given it and its port."""
    settings = access.with_tokens(given)
    loop_factory = uvicorn.Config("", log_config=None).get_loop_factory()
    with (
        access.listen(settings) as listener,
        suppress(KeyboardInterrupt),
        asyncio.Runner(loop_factory=loop_factory) as runner,
    ):
        runner.run(_serve(given, settings, listener, companion, routers))


def demo(settings: Settings) -> None:
    """Serve synthetic games. Unless a data folder is named, they stay out of the user's own games."""
    from weakside.service.demo import router, run_demo

    with TemporaryDirectory(prefix="weakside-demo-") as scratch:
        folder = settings.data_dir if "data_dir" in settings.model_fields_set else Path(scratch)
        serve(
            settings.model_copy(update={"data_dir": folder}),
            partial(run_demo, Path(scratch)),
            (*ROUTERS, router),
        )


async def _serve(
    given: Settings,
    settings: Settings,
    listener: socket.socket,
    companion: Companion | None,
    routers: Sequence[APIRouter],
) -> None:
    models = load_models(settings.models)
    players = feeds.read_players(settings.players) if settings.players else None
    log = await open_log(settings)
    try:
        start_logging()
        if players is not None:
            logging.getLogger("weakside").info(players.summary)
        _allow_many_sockets()
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # uvicorn drains, then passes the signal on
        service = Service(settings, log, models, players or {})
        config = uvicorn.Config(
            create_app(service, routers),
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            ws=Socket,
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,  # it would compress each tick again for every viewer
            timeout_graceful_shutdown=DRAIN_SECONDS,
            ssl_certfile=settings.tls_cert,
            ssl_keyfile=settings.tls_key,
        )
        config.load()
        port = listener.getsockname()[1]
        access.announce(given, settings, port, sys.stdout.isatty())
        server = uvicorn.Server(config)

        def stop_unless_warm(_: object) -> None:
            server.should_exit |= not service.warm.is_set()

        async with service.running(*([companion(service, port)] if companion else [])):
            warming = asyncio.create_task(_warm_up(service))
            warming.add_done_callback(stop_unless_warm)
            await server.serve([listener])
            if warming.done():
                warming.result()
    finally:
        await log.close()


async def _warm_up(service: Service) -> None:
    """In a thread that nobody waits for at exit, so that the page is served and Ctrl-C is heard meanwhile."""
    done: Future[None] = Future()

    def tell(stages: str) -> None:
        service.waiting_for = f"A first start compiles the engine for this processor. Still to do: {stages}."
        print(service.waiting_for, flush=True)

    def work() -> None:
        try:
            warm_up(service.models, tell, {"feed check": check.warm_up})
            done.set_result(None)
        except BaseException as error:
            done.set_exception(error)

    done.set_running_or_notify_cancel()
    threading.Thread(target=work, daemon=True).start()
    await asyncio.wrap_future(done)
    warm_up(service.models)  # each thread has its own buffers
    gc.freeze()  # a full collection of all that was imported would stall every game for 100 ms
    gc.set_threshold(*COLLECTIONS)
    gc.enable()
    if service.waiting_for:
        print("The engine is ready. Later starts take a moment.", flush=True)
    service.waiting_for = None
    service.warm.set()


def _allow_many_sockets() -> None:
    with suppress(ImportError, ValueError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 65_536 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
