"""One SQLite file, used from the event loop.

Statements run on the loop, since a commit to the write-ahead log takes less time than a hand-over to a
thread. Whatever waits for the disk runs in a thread: syncs and checkpoints.
"""

import asyncio
import os
import sqlite3
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from weakside.service.game_log.base import StoreError

Result = TypeVar("Result")
Work = Callable[[sqlite3.Connection], Result]

LONG_WAL_BYTES = 64 << 20
BULK_PASSES = 5
FEW_PAGES = 200  # that writers may be kept waiting for

# Small pages, and rows in order of arrival, make a commit a third cheaper and the file a third smaller.
LAYOUT = "PRAGMA page_size = 2048; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;"
PROBE = "REPLACE INTO probe VALUES (0, randomblob(32768))"


class SqliteFile:
    def __init__(self, path: Path) -> None:
        self._path, self._wal = path, path.with_name(f"{path.name}-wal")
        self._background = ThreadPoolExecutor(1, initializer=_yield_to_live_games)
        self._writing, self._janitor_busy = asyncio.Lock(), threading.Lock()
        self.wants_room = False  # a checkpoint may free some: a write failed, or a game was purged
        self._writer, self.reader, self._janitor = (self._connect() for _ in range(3))
        if not self.reader.execute("PRAGMA user_version").fetchone()[0]:
            self._writer.executescript(LAYOUT)
        self._janitor.execute("PRAGMA user_version")  # until it has read, its checkpoints do nothing

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=2, isolation_level=None, check_same_thread=False)
        connection.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON; PRAGMA wal_autocheckpoint = 0;"
            f"PRAGMA journal_size_limit = {LONG_WAL_BYTES}; PRAGMA secure_delete = OFF;"
        )
        return connection

    async def read(self, work: Work[Result]) -> Result:
        await asyncio.sleep(0)  # so that a reader paging through a game lets live games run
        try:
            return work(self.reader)
        except sqlite3.Error as error:
            raise StoreError(f"SQLite: {error}") from error

    async def rows(self, query: str, *values: object) -> list[Any]:
        return await self.read(lambda db: db.execute(query, values).fetchall())

    def transact(self, work: Work[Result]) -> Result:
        try:
            with self._writer:
                self._writer.execute("BEGIN IMMEDIATE")
                return work(self._writer)
        except sqlite3.Error as error:
            self.wants_room = True
            raise StoreError(f"SQLite: {error}") from error

    async def write(self, work: Work[Result]) -> Result:
        async with self._writing:
            return self.transact(work)

    async def sync(self) -> None:
        try:
            await asyncio.to_thread(_flush_to_disk, self._wal)
        except OSError as error:
            self.wants_room = True  # the system may not try these pages again; a checkpoint rewrites them
            raise StoreError(f"SQLite: {error}") from error

    async def tidy(self, at_rest: bool) -> None:
        """Checkpoint if it is time to. `at_rest` gives up the write-ahead log's space too."""
        size, kept = self._wal.stat().st_size, LONG_WAL_BYTES >> 6 if at_rest else LONG_WAL_BYTES
        if self.wants_room or size > kept:
            self.wants_room = False
            await self._checkpoint(kept)

    async def _checkpoint(self, kept_bytes: int) -> None:
        """Before 3.51.3, SQLite can corrupt a file whose write-ahead log starts over as a checkpoint begins.

        So the bulk is copied under an open read, which keeps the log from starting over, and the rest with
        writers locked out. Both hold against other processes too.
        """

        def copy(_: object = None) -> int:
            return int(self._janitor.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()[0][2])

        def copy_the_bulk() -> None:
            copied = 0
            with self._janitor_busy, closing(self._connect()) as reading:
                for _ in range(BULK_PASSES):  # each takes what was written during the last
                    with reading:
                        reading.execute("BEGIN")
                        reading.execute("SELECT count(*) FROM probe").fetchall()
                        before, copied = copied, copy()
                    if copied - before < FEW_PAGES:
                        break

        def copy_the_rest() -> None:
            with self._janitor_busy:
                self.transact(copy)
                self._janitor.execute(f"PRAGMA journal_size_limit = {kept_bytes}").fetchall()
                self._janitor.execute(PROBE)  # the write that starts the log over waits for the disk

        await asyncio.wrap_future(self._background.submit(copy_the_bulk))
        await self._writing.acquire()
        # A cancelled caller cannot stop the thread, so the lock goes back only when the thread is done.
        done = asyncio.get_running_loop().run_in_executor(None, copy_the_rest)
        done.add_done_callback(lambda _: self._writing.release())
        await asyncio.shield(done)

    async def close(self) -> None:
        self._background.shutdown(wait=False)
        async with self._writing:
            with self._janitor_busy:
                for connection in (self.reader, self._janitor, self._writer):
                    connection.close()


def _yield_to_live_games() -> None:
    """A checkpoint takes a quarter of a second of processor time, which on one core would delay ticks."""
    if sys.platform == "linux":  # elsewhere this would slow the whole process, not just the thread
        os.nice(12)


def _flush_to_disk(path: Path) -> None:
    with path.open("rb+", buffering=0) as file:
        if sys.platform == "darwin":  # where fsync stops at the drive's own cache
            import fcntl

            with suppress(OSError):  # a network volume has only fsync
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)
        getattr(os, "fdatasync", os.fsync)(file.fileno())
