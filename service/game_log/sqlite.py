"""The game log in SQLite. An append is one row of `steps`, and a change to its row of `games`."""

import asyncio
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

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
    Part,
    StoreError,
    check_format,
    game_record,
    in_turns,
    numbered,
)
from weakside.service.game_log.blocks import decode_entries
from weakside.service.game_log.packs import INDEX, PackingLog, decode_index
from weakside.service.game_log.sqlite_file import PROBE, SqliteFile

# A row's key is its game's epoch followed by its number, in one integer.
NUMBER_BITS = 63 - EPOCH_BITS
LAST = (1 << NUMBER_BITS) - 1
POLL_SECONDS = 0.05  # for a game that another process writes
TIDY_SECONDS = 1.0
PURGE_BYTES, PURGE_ROWS = 96 << 10, 100  # in one step, which live games wait for
PURGE_SHARE = 0.25  # of the event loop's time, while games are being fed

SCHEMA = """
CREATE TABLE IF NOT EXISTS games (
    id TEXT PRIMARY KEY, epoch TEXT UNIQUE, feed TEXT, owner TEXT, leased REAL,
    revision INTEGER, seq INTEGER, written REAL, heading BLOB, progress BLOB);
ALTER TABLE games ADD COLUMN corrected INTEGER DEFAULT 0;
CREATE TABLE IF NOT EXISTS matchups (key INTEGER PRIMARY KEY, body BLOB);
CREATE TABLE IF NOT EXISTS snapshots (key INTEGER PRIMARY KEY, revision INTEGER, body BLOB);
-- Keyed by revision and by last seq. `low` and `high` bound its events' possessions.
CREATE TABLE steps (
    revision INTEGER, seq INTEGER, plays INTEGER, low INTEGER, high INTEGER, events BLOB, frames BLOB);
CREATE UNIQUE INDEX by_revision ON steps (revision);
CREATE UNIQUE INDEX by_seq ON steps (seq, plays, low, high) WHERE seq NOT NULL;
CREATE TABLE parts (key INTEGER, name TEXT, body BLOB, UNIQUE (key, name));
-- Games whose rows are still to be purged: all of them, or those that a pack holds.
CREATE TABLE IF NOT EXISTS deleted (epoch TEXT PRIMARY KEY);
CREATE TABLE packed (epoch TEXT PRIMARY KEY, seq INTEGER);
CREATE TABLE IF NOT EXISTS probe (key INTEGER PRIMARY KEY, body BLOB)
"""
GAMES = "SELECT id, epoch, owner, revision, seq, ? - written, heading, progress FROM games"
STEPS = "SELECT events FROM steps WHERE seq > ? AND seq <= ?"
ADD_STEP = "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)"
# Format 1 had a row for each event, and a table for frames. Its games stay there until they are packed.
OLD_EVENTS = f"SELECT key & {LAST}, type, possession, body FROM events"

_encode_entries, _encode_progress = msgspec.msgpack.Encoder().encode, msgspec.json.Encoder().encode


def key(epoch: str, number: int = 0) -> int:
    return int(epoch, 16) << NUMBER_BITS | min(number, LAST)


class SqliteLog(PackingLog):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        path, self._appended_at = folder / "games.sqlite", 0.0
        try:
            self._file = SqliteFile(path)
            check_format(self._file.reader.execute("PRAGMA user_version").fetchone()[0], str(path))
            if not _has_table(self._file.reader, "steps"):
                self._file.transact(_create)
            self._has_format_one = _has_table(self._file.reader, "events")
            self._note_power_cut()
        except sqlite3.Error as error:
            raise StoreError(f"cannot use {path}: {error}") from error

    def _note_power_cut(self) -> None:
        """A lease from before the machine started was never given up, so unsynced events may be gone."""
        now, noted = time.time(), []
        stranded = f"{GAMES} WHERE owner != '' AND leased < ?"
        for row in self._file.reader.execute(stranded, (now, now - time.monotonic())).fetchall():
            game = game_record(*row)
            game.progress.power_cuts += (game.last_seq,)
            noted.append((_encode_progress(game.progress), game.id, game.owner))
        if noted:
            note = "UPDATE games SET progress = ?, owner = '' WHERE id = ? AND owner = ?"
            self._file.transact(lambda db: db.executemany(note, noted))

    async def claim(self, game_id: str, feed: str, owner: str, new: NewGame) -> GameRecord | None:
        def claim(db: sqlite3.Connection) -> GameRecord | None:
            now = time.time()
            row = (game_id, new.epoch, now, new.heading, new.progress)
            create = (
                "INSERT INTO games VALUES (?, ?, '', '', 0, 0, 0, ?, ?, ?, 0) ON CONFLICT (id) DO NOTHING"
            )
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

        return await self._file.write(claim)

    async def redeclare(self, record: GameRecord, new: NewGame) -> None:
        def redeclare(db: sqlite3.Connection) -> None:
            db.execute("UPDATE games SET heading = ? WHERE epoch = ?", (new.heading, record.epoch))
            db.execute("UPDATE matchups SET body = ? WHERE key = ?", (new.matchup, key(record.epoch)))

        await self._file.write(redeclare)

    async def renew(self, game_id: str, owner: str) -> bool:
        renew = "UPDATE games SET leased = ? WHERE id = ? AND owner = ?"
        return await self._file.write(
            lambda db: db.execute(renew, (time.time(), game_id, owner)).rowcount > 0
        )

    async def release(self, game_id: str, owner: str) -> None:
        release = "UPDATE games SET owner = '' WHERE id = ? AND owner = ?"
        await self._file.write(lambda db: db.execute(release, (game_id, owner)))

    async def append(self, appends: Sequence[Append]) -> list[bool]:
        self._appended_at = time.monotonic()
        return await self._file.write(lambda db: [self._append(db, append) for append in appends])

    def _append(self, db: sqlite3.Connection, append: Append) -> bool:
        game_id, epoch, owner, revision, frames, entries, progress, snapshot = append
        if not db.execute(
            "UPDATE games SET revision = ?1 + 1, seq = seq + ?2, written = ?3, leased = ?3, progress = ?4,"
            " owner = ?7 WHERE id = ?5 AND owner = ?6 AND revision = ?1 AND ?8 IN (0, seq + 1)",
            (
                *(revision, len(entries), time.time(), _encode_progress(progress)),
                *(game_id, owner, "" if progress.ended else owner, entries[0].seq if entries else 0),
            ),
        ).rowcount:
            return False
        first = key(epoch)
        db.execute(ADD_STEP, (first + revision + 1, *_events_columns(first, entries), frames))
        if snapshot:
            db.execute("REPLACE INTO snapshots VALUES (?, ?, ?)", (first, revision + 1, snapshot))
        if progress.ended:
            self.finished.set()
        return True

    async def correct(self, game_id: str, epoch: str, seen: int, entries: Sequence[Entry]) -> int | None:
        def correct(db: sqlite3.Connection) -> int | None:
            current = "SELECT seq FROM games WHERE id = ? AND epoch = ? AND corrected <= ?"
            if not (found := db.execute(current, (game_id, epoch, seen)).fetchone()):
                return None
            last = found[0] + len(entries)
            db.execute("UPDATE games SET seq = ?1, corrected = ?1 WHERE id = ?2", (last, game_id))
            db.execute(ADD_STEP, (None, *_events_columns(key(epoch), numbered(entries, found[0])), None))
            return int(found[0])

        return await self._file.write(correct)

    async def sync(self) -> None:
        await self._file.sync()

    async def game(self, game_id: str) -> GameRecord | None:
        rows = await self._file.rows(f"{GAMES} WHERE id = ?", time.time(), game_id)
        return game_record(*rows[0]) if rows else None

    async def games(self) -> list[GameRecord]:
        return await in_turns(lambda row: game_record(*row), await self._file.rows(GAMES, time.time()))

    async def matchup(self, epoch: str) -> Matchup | None:
        rows = await self._file.rows("SELECT body FROM matchups WHERE key = ?", key(epoch))
        return msgspec.json.decode(rows[0][0], type=Matchup) if rows else None

    async def snapshot(self, epoch: str) -> tuple[int, bytes]:
        rows = await self._file.rows("SELECT revision, body FROM snapshots WHERE key = ?", key(epoch))
        return rows[0] if rows else (0, b"")

    async def _loose_frames(self, epoch: str, after: int, limit: int) -> list[bytes]:
        queries = ["SELECT frames FROM steps WHERE revision > ? AND revision <= ? ORDER BY revision"]
        if self._has_format_one:
            queries.insert(0, "SELECT body FROM frames WHERE key > ? AND key <= ? ORDER BY key")
        between = key(epoch, after), key(epoch, after + limit)
        return [body for query in queries for (body,) in await self._file.rows(query, *between)]

    async def _loose_events(self, epoch: str, after: int, limit: int, ticks: bool) -> list[Entry]:
        def read(db: sqlite3.Connection) -> list[Entry]:
            entries: list[Entry] = []
            between = key(epoch, after), key(epoch, LAST)
            if self._has_format_one:
                which = "WHERE" if ticks else "INDEXED BY plays WHERE type != 'tick' AND"
                old = f"{OLD_EVENTS} {which} key > ? AND key <= ? ORDER BY key LIMIT ?"
                entries += map(Entry._make, db.execute(old, (*between, limit)))
            with closing(db.execute(f"{STEPS} AND (? OR plays) ORDER BY seq", (*between, ticks))) as steps:
                while len(entries) < limit and (step := steps.fetchone()):
                    fresh = decode_entries(step[0])
                    entries += [each for each in fresh if each.seq > after and (ticks or each.type != "tick")]
            return entries[:limit]

        return await self._file.read(read)

    async def _loose_possession(self, epoch: str, number: int) -> list[Entry]:
        entries = []
        if self._has_format_one:
            old = f"{OLD_EVENTS} WHERE key >> {NUMBER_BITS} = ? AND possession = ?"
            entries = sorted(map(Entry._make, await self._file.rows(old, int(epoch, 16), number)))
        query = f"{STEPS} AND ? BETWEEN low AND high ORDER BY seq"
        steps = await self._file.rows(query, key(epoch), key(epoch, LAST), number)
        return entries + [
            each for (step,) in steps for each in decode_entries(step) if each.possession == number
        ]

    async def parts(self, epoch: str, names: Sequence[str]) -> list[bytes | None]:
        def read(db: sqlite3.Connection) -> list[bytes | None]:
            query = "SELECT (SELECT body FROM parts WHERE key = ? AND name = ?)"
            return [db.execute(query, (key(epoch), name)).fetchall()[0][0] for name in names]

        return await self._file.read(read)

    async def put(self, game_id: str, epoch: str, part: Part) -> bool:
        def put(db: sqlite3.Connection) -> bool:
            if not db.execute("SELECT 1 FROM games WHERE id = ? AND epoch = ?", (game_id, epoch)).fetchall():
                return False
            verb = "INSERT OR IGNORE" if part.name == INDEX else "REPLACE"
            stored = db.execute(f"{verb} INTO parts VALUES (?, ?, ?)", (key(epoch), *part)).rowcount
            if stored and part.name == INDEX:
                db.execute("INSERT INTO packed VALUES (?, ?)", (epoch, decode_index(part.body).last_seq))
            return True

        return await self._file.write(put)

    async def follow(self, epoch: str, after: int, limit: int, seconds: float) -> list[Entry]:
        deadline = time.monotonic() + seconds
        while not (entries := await self.events(epoch, after, limit)) and time.monotonic() < deadline:
            await asyncio.sleep(POLL_SECONDS)
        return entries

    async def rename(self, game_id: str, new_id: str) -> bool:
        rename = "UPDATE OR IGNORE games SET id = ?, owner = '' WHERE id = ?"
        renamed = await self._file.write(lambda db: db.execute(rename, (new_id, game_id)).rowcount > 0)
        await self.sync()
        self.finished.set()
        return renamed

    async def delete(self, game_id: str) -> bool:
        def unlist(db: sqlite3.Connection) -> bool:
            held = "SELECT 1 FROM games WHERE id = ? AND owner != '' AND abs(? - leased) <= ?"
            if db.execute(held, (game_id, time.time(), LEASE_SECONDS)).fetchall():
                return False
            db.execute("INSERT INTO deleted SELECT epoch FROM games WHERE id = ?", (game_id,))
            db.execute("DELETE FROM games WHERE id = ?", (game_id,))
            return True

        deleted = await self._file.write(unlist)
        await self.sync()
        return deleted

    async def check(self) -> None:
        await self._file.write(lambda db: db.execute(PROBE))

    async def maintain(self) -> None:
        while True:
            # A full disk is reported by `check`; housekeeping just tries again.
            is_purging = False
            with suppress(OSError, sqlite3.Error, StoreError):
                is_purging = await self._purge()
            with suppress(OSError, sqlite3.Error, StoreError):
                await self._file.tidy(at_rest=not (is_purging or self._is_fed))
            await asyncio.sleep(0 if is_purging else TIDY_SECONDS)

    @property
    def _is_fed(self) -> bool:
        return time.monotonic() - self._appended_at < LEASE_SECONDS

    async def _purge(self) -> bool:
        """Remove rows for a while. False if there were none to."""
        due = "SELECT epoch, NULL FROM deleted UNION ALL SELECT * FROM packed LIMIT 1"
        if not (games := await self._file.rows(due)):
            return False
        deadline = time.monotonic() + TIDY_SECONDS
        while (began := time.monotonic()) < deadline:
            if not await self._file.write(lambda db: self._purge_some(db, *games[0])):
                if not await self._file.rows(due):
                    self._file.wants_room = True
                break
            await asyncio.sleep((time.monotonic() - began) * (1 / PURGE_SHARE - 1) * self._is_fed)
        return True

    def _purge_some(self, db: sqlite3.Connection, epoch: str, packed_seq: int | None) -> bool:
        """Remove a few of a game's rows and give their space back. False when none were left."""
        is_deleted, step = packed_seq is None, "ifnull(length(events), 0) + ifnull(length(frames), 0)"
        seq, body = LAST if packed_seq is None else packed_seq, "length(body)"
        places = [
            *[("parts", "key", LAST, body), ("matchups", "key", LAST, body)] * is_deleted,
            ("steps", "revision", LAST, step),
            ("steps", "seq", seq, step),
            ("snapshots", "key", LAST, body),
            *[("events", "key", LAST, body), ("frames", "key", LAST, body)] * self._has_format_one,
        ]
        for table, column, last, size in places:
            # From the end, so that the file mostly has only to be cut short.
            some = f"SELECT rowid, {size} FROM {table} WHERE {column} BETWEEN ? AND ? ORDER BY {column} DESC"
            room = PURGE_BYTES
            with closing(db.execute(some, (key(epoch), key(epoch, last)))) as found:
                rows: list[tuple[int]] = []
                while room > 0 and len(rows) < PURGE_ROWS and (row := found.fetchone()):
                    rows.append(row[:1])
                    room -= row[1]
            if rows:
                db.executemany(f"DELETE FROM {table} WHERE rowid = ?", rows)
                db.executescript(f"PRAGMA incremental_vacuum({PURGE_BYTES >> 9})")  # `execute` frees one page
                return True
        db.execute(f"DELETE FROM {'deleted' if is_deleted else 'packed'} WHERE epoch = ?", (epoch,))
        db.executescript("PRAGMA incremental_vacuum")
        return False

    async def close(self) -> None:
        await self._file.close()


def _has_table(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchall())


def _create(db: sqlite3.Connection) -> None:
    if not _has_table(db, "steps"):  # another process may have come first
        for statement in (*SCHEMA.split(";"), f"PRAGMA user_version = {FORMAT}"):
            db.execute(statement)


def _events_columns(first: int, entries: Sequence[Entry]) -> tuple[object, ...]:
    if not entries:
        return (None,) * 5
    seqs, types, possessions, _ = zip(*entries, strict=True)
    plays = len(types) - types.count("tick")
    return first + seqs[-1], plays, min(possessions), max(possessions), _encode_entries(entries)
