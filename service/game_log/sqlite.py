"""The game log in one SQLite file.

Statements run on the event loop, since a commit to the write-ahead log takes less time than a hand-over to
a thread. Whatever waits for the disk runs in a thread: syncs and checkpoints.
"""

import asyncio
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from weakside.engine.matchup import Matchup
from weakside.service.game_log.base import (
    EPOCH_BITS,
    FORMAT,
    LEASE_SECONDS,
    Append,
    Entry,
    GameRecord,
    NewGame,
    StoreError,
    check_format,
    game_record,
    numbered,
)

Result = TypeVar("Result")

# A row's key is its game's epoch followed by its number, in one integer.
NUMBER_BITS = 63 - EPOCH_BITS
LAST = (1 << NUMBER_BITS) - 1
POLL_SECONDS = 0.05  # for a game that another process writes
TIDY_SECONDS = 1.0
LONG_WAL_BYTES = 64 << 20
PURGE_ROWS = 50

# Small pages, and rows in order of arrival, make a commit a third cheaper and the file a third smaller.
FILE_LAYOUT = "PRAGMA page_size = 2048; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;"
SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS games (
    id TEXT PRIMARY KEY, epoch TEXT UNIQUE, feed TEXT, owner TEXT, leased REAL,
    revision INTEGER, seq INTEGER, written REAL, heading BLOB, progress BLOB);
CREATE TABLE IF NOT EXISTS matchups (key INTEGER PRIMARY KEY, body BLOB);
CREATE TABLE IF NOT EXISTS snapshots (key INTEGER PRIMARY KEY, revision INTEGER, body BLOB);
CREATE TABLE IF NOT EXISTS frames (key INTEGER UNIQUE, body BLOB);
CREATE TABLE IF NOT EXISTS events (key INTEGER UNIQUE, type TEXT, possession INTEGER, body BLOB);
CREATE INDEX IF NOT EXISTS by_possession ON events (key >> {NUMBER_BITS}, possession);
CREATE INDEX IF NOT EXISTS plays ON events (key) WHERE type != 'tick';
CREATE TABLE IF NOT EXISTS deleted (epoch TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS probe (key INTEGER PRIMARY KEY, body BLOB);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
GAMES = "SELECT id, epoch, owner, revision, seq, ? - written, heading, progress FROM games"
EVENTS = f"SELECT key & {LAST}, type, possession, body FROM events"
PLAYS = "INDEXED BY plays WHERE type != 'tick' AND"
PROBE = "REPLACE INTO probe VALUES (0, randomblob(32768))"


def key(epoch: str, number: int = 0) -> int:
    return int(epoch, 16) << NUMBER_BITS | min(number, LAST)


class SqliteLog:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._path = folder / "games.sqlite"
        self._wal = folder / "games.sqlite-wal"
        self._background = ThreadPoolExecutor(1, initializer=_yield_to_live_games)
        self._writing, self._janitor_busy = asyncio.Lock(), threading.Lock()
        self._wants_room = False  # a checkpoint may free some: a write failed, or a game was purged
        try:
            self._writer, self._reader, self._janitor = (self._connect() for _ in range(3))
            (found,) = self._reader.execute("PRAGMA user_version").fetchone()
            check_format(found, str(self._path))
            if not found:
                self._writer.executescript(FILE_LAYOUT)
            if found < FORMAT:
                self._writer.executescript(SCHEMA)
            self._note_power_cut()
            self._janitor.execute("PRAGMA user_version")  # until it has read, its checkpoints do nothing
        except sqlite3.Error as error:
            raise StoreError(f"cannot use {self._path}: {error}") from error

    def _note_power_cut(self) -> None:
        """A lease from before the machine started was never given up, so unsynced events may be gone."""
        now = time.time()
        stranded = f"{GAMES} WHERE owner != '' AND leased < ?"
        for row in self._reader.execute(stranded, (now, now - time.monotonic())).fetchall():
            game = game_record(*row)
            game.progress.power_cuts += (game.last_seq,)
            self._writer.execute(
                "UPDATE games SET progress = ?, owner = '' WHERE id = ? AND owner = ?",
                (msgspec.json.encode(game.progress), game.id, game.owner),
            )

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=2, isolation_level=None, check_same_thread=False)
        connection.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON; PRAGMA wal_autocheckpoint = 0;"
            f"PRAGMA journal_size_limit = {LONG_WAL_BYTES};"
        )
        return connection

    async def _read(self, query: str, *values: object) -> list[Any]:
        await asyncio.sleep(0)  # so that a reader paging through a game lets live games run
        try:
            return self._reader.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(f"SQLite: {error}") from error

    def _transact(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        try:
            with self._writer:
                self._writer.execute("BEGIN IMMEDIATE")
                return work(self._writer)
        except sqlite3.Error as error:
            self._wants_room = True
            raise StoreError(f"SQLite: {error}") from error

    async def _write(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        async with self._writing:
            return self._transact(work)

    async def _alone_in_thread(self, work: Callable[[], Result]) -> Result:
        await self._writing.acquire()
        # A cancelled caller cannot stop the thread, so the lock goes back only when the thread is done.
        done = asyncio.get_running_loop().run_in_executor(None, work)
        done.add_done_callback(lambda _: self._writing.release())
        return await asyncio.shield(done)

    async def claim(self, game_id: str, feed: str, owner: str, new: NewGame) -> GameRecord | None:
        def claim(db: sqlite3.Connection) -> GameRecord | None:
            now = time.time()
            row = (game_id, new.epoch, now, new.heading, new.progress)
            create = "INSERT INTO games VALUES (?, ?, '', '', 0, 0, 0, ?, ?, ?) ON CONFLICT (id) DO NOTHING"
            if db.execute(create, row).rowcount:
                db.execute("INSERT INTO matchups VALUES (?, ?)", (key(new.epoch), new.matchup))
            taken = db.execute(
                "UPDATE games SET feed = ?1, owner = ?2, leased = ?3"
                " WHERE id = ?4 AND (owner = '' OR feed = ?1 OR abs(?3 - leased) > ?5)",
                (feed, owner, now, game_id, LEASE_SECONDS),
            ).rowcount
            return (
                game_record(*db.execute(f"{GAMES} WHERE id = ?", (now, game_id)).fetchone())
                if taken
                else None
            )

        return await self._write(claim)

    async def redeclare(self, record: GameRecord, new: NewGame) -> None:
        def redeclare(db: sqlite3.Connection) -> None:
            db.execute("UPDATE games SET heading = ? WHERE epoch = ?", (new.heading, record.epoch))
            db.execute("UPDATE matchups SET body = ? WHERE key = ?", (new.matchup, key(record.epoch)))

        await self._write(redeclare)

    async def renew(self, game_id: str, owner: str) -> bool:
        renew = "UPDATE games SET leased = ? WHERE id = ? AND owner = ?"
        return await self._write(lambda db: db.execute(renew, (time.time(), game_id, owner)).rowcount > 0)

    async def release(self, game_id: str, owner: str) -> None:
        release = "UPDATE games SET owner = '' WHERE id = ? AND owner = ?"
        await self._write(lambda db: db.execute(release, (game_id, owner)))

    async def append(self, appends: Sequence[Append]) -> list[bool]:
        return await self._write(lambda db: [_append(db, append) for append in appends])

    async def correct(self, game_id: str, epoch: str, seen: int, entries: Sequence[Entry]) -> int | None:
        def correct(db: sqlite3.Connection) -> int | None:
            found = db.execute(
                "SELECT seq FROM games WHERE id = ? AND epoch = ?", (game_id, epoch)
            ).fetchone()
            later = f"SELECT 1 FROM events {PLAYS} type = 'correction' AND key > ? AND key <= ? LIMIT 1"
            if not found or db.execute(later, (key(epoch, seen), key(epoch, LAST))).fetchall():
                return None
            db.execute("UPDATE games SET seq = seq + ? WHERE id = ?", (len(entries), game_id))
            _insert_events(db, epoch, numbered(entries, found[0]))
            return int(found[0])

        return await self._write(correct)

    async def sync(self) -> None:
        try:
            await asyncio.to_thread(_flush_to_disk, self._wal)
        except OSError as error:
            self._wants_room = True  # the system may not try these pages again; a checkpoint rewrites them
            raise StoreError(f"SQLite: {error}") from error

    async def game(self, game_id: str) -> GameRecord | None:
        rows = await self._read(f"{GAMES} WHERE id = ?", time.time(), game_id)
        return game_record(*rows[0]) if rows else None

    async def games(self) -> list[GameRecord]:
        return [game_record(*row) for row in await self._read(GAMES, time.time())]

    async def matchup(self, epoch: str) -> Matchup | None:
        rows = await self._read("SELECT body FROM matchups WHERE key = ?", key(epoch))
        return msgspec.json.decode(rows[0][0], type=Matchup) if rows else None

    async def snapshot(self, epoch: str) -> tuple[int, bytes]:
        rows = await self._read("SELECT revision, body FROM snapshots WHERE key = ?", key(epoch))
        return rows[0] if rows else (0, b"")

    async def frames(self, epoch: str, after: int, limit: int) -> list[bytes]:
        query = "SELECT body FROM frames WHERE key > ? AND key <= ? ORDER BY key"
        return [body for (body,) in await self._read(query, key(epoch, after), key(epoch, after + limit))]

    async def events(self, epoch: str, after: int, limit: int, ticks: bool = True) -> list[Entry]:
        which = "WHERE" if ticks else PLAYS
        query = f"{EVENTS} {which} key > ? AND key <= ? ORDER BY key LIMIT ?"
        return list(map(Entry._make, await self._read(query, key(epoch, after), key(epoch, LAST), limit)))

    async def possession(self, epoch: str, number: int) -> list[Entry]:
        query = f"{EVENTS} WHERE key >> {NUMBER_BITS} = ? AND possession = ?"
        return sorted(map(Entry._make, await self._read(query, int(epoch, 16), number)))

    async def follow(self, epoch: str, after: int, limit: int, seconds: float) -> list[Entry]:
        deadline = time.monotonic() + seconds
        while not (entries := await self.events(epoch, after, limit)) and time.monotonic() < deadline:
            await asyncio.sleep(POLL_SECONDS)
        return entries

    async def rename(self, game_id: str, new_id: str) -> bool:
        rename = "UPDATE OR IGNORE games SET id = ?, owner = '' WHERE id = ?"
        renamed = await self._write(lambda db: db.execute(rename, (new_id, game_id)).rowcount > 0)
        await self.sync()
        return renamed

    async def delete(self, game_id: str) -> bool:
        def unlist(db: sqlite3.Connection) -> bool:
            held = "SELECT 1 FROM games WHERE id = ? AND owner != '' AND abs(? - leased) <= ?"
            if db.execute(held, (game_id, time.time(), LEASE_SECONDS)).fetchall():
                return False
            db.execute("INSERT INTO deleted SELECT epoch FROM games WHERE id = ?", (game_id,))
            db.execute("DELETE FROM games WHERE id = ?", (game_id,))
            return True

        deleted = await self._write(unlist)
        await self.sync()
        return deleted

    async def check(self) -> None:
        await self._write(lambda db: db.execute(PROBE))

    async def maintain(self) -> None:
        while True:
            await asyncio.sleep(TIDY_SECONDS)
            # A full disk is reported by `check`; housekeeping just tries again.
            with suppress(OSError, sqlite3.Error, StoreError):
                await self._tidy()

    async def _tidy(self) -> None:
        if self._wants_room or self._wal.stat().st_size > LONG_WAL_BYTES:
            self._wants_room = False
            await self._checkpoint()
        await self._purge()

    async def _checkpoint(self) -> None:
        """Before 3.51.3, SQLite can corrupt a file whose write-ahead log starts over as a checkpoint begins.

        So one pass copies the bulk under an open read, which keeps the log from starting over, and the
        other copies the rest with writers locked out. Both hold against other processes too.
        """

        def copy_the_bulk() -> None:
            with self._janitor_busy, closing(self._connect()) as reading:
                reading.execute("BEGIN")
                reading.execute("SELECT count(*) FROM games").fetchall()
                self._janitor.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

        def copy_the_rest() -> None:
            with self._janitor_busy:
                self._transact(lambda _: self._janitor.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall())
                self._janitor.execute(PROBE)  # the write that starts the log over waits for the disk

        await asyncio.wrap_future(self._background.submit(copy_the_bulk))
        await self._alone_in_thread(copy_the_rest)

    async def _purge(self) -> None:
        deadline = time.monotonic() + TIDY_SECONDS
        for (epoch,) in await self._read("SELECT epoch FROM deleted LIMIT 1"):
            while time.monotonic() < deadline:
                if not await self._write(partial(_purge_some, epoch=epoch)):
                    self._wants_room = True
                    return
                await asyncio.sleep(0.001)

    async def close(self) -> None:
        self._background.shutdown(wait=False)
        async with self._writing:
            with self._janitor_busy:
                for connection in (self._reader, self._janitor, self._writer):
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


def _append(db: sqlite3.Connection, append: Append) -> bool:
    game_id, epoch, owner, revision, frames, entries, progress, snapshot = append
    if not db.execute(
        "UPDATE games SET revision = ?1 + 1, seq = seq + ?2, written = ?3, leased = ?3, progress = ?4,"
        " owner = iif(?7, '', owner) WHERE id = ?5 AND owner = ?6 AND revision = ?1 AND ?8 IN (0, seq + 1)",
        (
            *(revision, len(entries), time.time(), msgspec.json.encode(progress)),
            *(game_id, owner, progress.ended, entries[0].seq if entries else 0),
        ),
    ).rowcount:
        return False
    first = key(epoch)
    db.execute("INSERT INTO frames VALUES (?, ?)", (first + revision + 1, frames))
    if entries:
        _insert_events(db, epoch, entries)
    if snapshot:
        db.execute("REPLACE INTO snapshots VALUES (?, ?, ?)", (first, revision + 1, snapshot))
    return True


def _insert_events(db: sqlite3.Connection, epoch: str, entries: Sequence[Entry]) -> None:
    first = key(epoch)
    db.executemany("INSERT INTO events VALUES (? + ?, ?, ?, ?)", [(first, *entry) for entry in entries])


def _purge_some(db: sqlite3.Connection, epoch: str) -> bool:
    """Remove a few rows of a deleted game and give their space back. False when none were left."""
    for table in ("events", "frames", "snapshots", "matchups"):
        some = f"SELECT key FROM {table} WHERE key BETWEEN ? AND ? LIMIT {PURGE_ROWS}"
        if db.execute(f"DELETE FROM {table} WHERE key IN ({some})", (key(epoch), key(epoch, LAST))).rowcount:
            db.executescript(f"PRAGMA incremental_vacuum({8 * PURGE_ROWS})")  # `execute` frees one page
            return True
    db.execute("DELETE FROM deleted WHERE epoch = ?", (epoch,))
    return False
