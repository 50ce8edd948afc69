"""Work on whole games, done in another process at low priority so that it cannot stall live ones."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import Any, Concatenate, ParamSpec, TypeVar

from weakside.engine.errors import WeaksideError
from weakside.service.jobs.stored_games import StoredGames
from weakside.service.settings import Settings

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MAX_WAITING = 500
YOUNG_OBJECTS = 50_000  # between collections: events are many, and make no cycles
LOW, IDLE = 5, 19  # niceness: of work that someone waits for, and of work that nobody does


class WorkerUnavailable(WeaksideError):
    pass


class Worker:
    """One process, started when first needed, that reads the log for itself."""

    def __init__(self, settings: Settings, niceness: int = LOW) -> None:
        self._settings, self._niceness = settings, niceness
        self._pool: ProcessPoolExecutor | None = None
        self._waiting = 0

    async def run(
        self,
        work: Callable[Concatenate[StoredGames, Arguments], Result],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Result:
        """Call a module-level function there, with an `StoredGames` before these arguments."""
        if self._waiting >= MAX_WAITING:
            raise WorkerUnavailable("too many requests are waiting; try again")
        pool = self._pool = self._pool or ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _settle, (self._niceness,)
        )
        self._waiting += 1
        try:
            done = await asyncio.wrap_future(pool.submit(_call, self._settings, work, arguments, keywords))
        except BrokenProcessPool:
            if pool is self._pool:
                self._pool = None
            raise WorkerUnavailable("the worker process died; try again") from None
        finally:
            self._waiting -= 1
        return done  # type: ignore[no-any-return]

    def stop(self) -> None:
        """Whoever is waiting is told that the worker is unavailable."""
        pool, self._pool = self._pool, None
        if pool:
            for process in pool._processes.values():  # public only from Python 3.14
                process.terminate()
            pool.shutdown()


def _settle(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the service stops us
    gc.set_threshold(YOUNG_OBJECTS)
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


_stored = cache(StoredGames)


def _call(settings: Settings, work: Callable[..., Any], arguments: Any, keywords: Any) -> Any:
    return work(_stored(settings), *arguments, **keywords)
