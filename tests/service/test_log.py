"""The contract that both stores keep."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.support.logs import MATCHUP, step
from weakside.engine.errors import WeaksideError
from weakside.service.game_log import open_log, sqlite, sqlite_file
from weakside.service.game_log.base import FORMAT, Entry, NewGame, Progress, numbered
from weakside.service.settings import Settings

ENTRIES = [
    Entry(1, "possession", 1, b"a"),
    Entry(2, "tick", 1, b"b"),
    Entry(3, "possession", 2, b"c"),
    Entry(4, "shot", 1, b"d"),
    Entry(5, "tick", 2, b"e"),
    Entry(6, "end", 0, b"f"),
]


def test_what_is_appended_is_read_back(log):
    record, other = log.take(), log.take("other")
    assert log.append([step(record, 0, ENTRIES[:2], b"\0state"), step(other, 0, ENTRIES[:1])]) == [True, True]
    assert log.append([last := step(record, 1, ENTRIES[2:])]) == [True]

    stored = log.game("g")
    assert (stored.revision, stored.last_seq, stored.progress) == (2, 6, last.progress)
    assert stored.age < 5
    assert log.matchup(record.epoch) == MATCHUP
    assert log.events(record.epoch, 0, 100) == ENTRIES
    assert log.events(record.epoch, 2, 2) == ENTRIES[2:4]
    assert [entry.seq for entry in log.events(record.epoch, 1, 100, False)] == [3, 4, 6]
    assert [entry.seq for entry in log.possession(record.epoch, 1)] == [1, 2, 4]
    assert log.possession(record.epoch, 3) == []
    assert log.frames(record.epoch, 0, 10) == [b"\xff0", b"\xff1"]
    assert log.frames(record.epoch, 1, 10) == [b"\xff1"]
    assert log.snapshot(record.epoch) == (1, b"\0state")
    assert sorted(game.id for game in log.games()) == ["g", "other"]
    assert log.game("nothing") is None


def test_only_the_current_owner_appends_and_only_once(log):
    old = log.take()
    assert log.take(feed="rival", owner="rival") is None
    new = log.take(owner="the same feed, reconnected")
    assert new.epoch == old.epoch
    assert log.append([step(old, 0, ENTRIES), step(new, 0, ENTRIES[:1])]) == [False, True]
    assert log.append([step(new, 0, ENTRIES[:1]), step(new, 2)]) == [False, False]
    assert log.events(new.epoch, 0, 100) == ENTRIES[:1]

    log.release("g", old.owner)
    assert log.take(feed="rival", owner="rival") is None
    log.release("g", new.owner)
    assert log.take(feed="rival", owner="rival").revision == 1


def test_corrections_are_numbered_by_the_store_and_the_owner_goes_on_after_them(log):
    record, two = log.take(), [Entry(0, "correction", 0, b'{"seq":0,"key":"\\"seq\\":0 %1"}')] * 2
    log.append([step(record, 0, ENTRIES[:2])])
    assert log.correct("g", record.epoch, 1, two) == 2
    assert log.events(record.epoch, 2, 10, False) == numbered(two, 2)
    assert log.correct("g", record.epoch, 3, two) is None  # made without seeing the last one
    assert log.correct("g", "0", 4, two) is None
    assert log.append([step(record, 1, ENTRIES[2:]), step(record, 1, ENTRIES[4:])]) == [False, True]
    assert log.game("g").last_seq == 6


def test_following_waits_for_the_next_event(log):
    record = log.take()

    async def append_while_following():
        following = asyncio.create_task(log.log.follow(record.epoch, 0, 10, 2.5))
        await asyncio.sleep(0.02)
        await log.log.append([step(record, 0, ENTRIES)])
        return await following

    assert log.run(append_while_following()) == ENTRIES
    assert log.follow(record.epoch, 6, 10, 0.01) == []


def test_a_game_is_deleted_or_replaced_only_when_nobody_feeds_it(log):
    old, draft = log.take(), log.take("draft")
    log.append([step(old, 0, ENTRIES), step(draft, 0, ENTRIES[:1])])
    assert not log.delete("g")
    assert not log.rename("draft", "g")
    log.release("g", old.owner)
    assert log.delete("g")
    assert log.append([step(old, 1)]) == [False]
    assert log.rename("draft", "g")
    assert [(game.id, game.epoch, game.last_seq) for game in log.games()] == [("g", draft.epoch, 1)]


def test_a_newer_format_is_refused(log, settings, request):
    if settings.redis_url:
        request.getfixturevalue("redis_server").client.set("weakside:format", FORMAT + 1)
    else:
        with closing(sqlite3.connect(settings.data_dir / "games.sqlite")) as file:
            file.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(WeaksideError, match=f"format {FORMAT + 1}.*upgrade Weakside"):
        log.run(open_log(settings))


@pytest.mark.parametrize("settings", ["sqlite", "redis"], indirect=True)
def test_deleting_a_game_gives_its_space_back(log, settings, request):
    record = log.take()
    log.append([step(record, 0, [Entry(seq, "tick", 1, bytes(2000)) for seq in range(1, 1000)], b"state")])
    log.release("g", record.owner)
    log.delete("g")
    if settings.redis_url:
        assert request.getfixturevalue("redis_server").client.keys("*:*:*") == []
        return

    async def maintain_until_small():
        chore = asyncio.create_task(log.log.maintain())
        with closing(sqlite3.connect(settings.data_dir / "games.sqlite")) as file:
            while file.execute("PRAGMA page_count").fetchone()[0] > 100:
                await asyncio.sleep(0.05)
        chore.cancel()

    log.run(asyncio.wait_for(maintain_until_small(), 20))
    assert log.events(record.epoch, 0, 10) == []


def test_no_checkpoint_begins_while_the_write_ahead_log_could_start_over(tmp_path, monkeypatch):
    """That race corrupts files before SQLite 3.51.3. Any open transaction, read or write, rules it out."""
    opened, guarded, connect = set(), [], sqlite3.connect

    class Watched(sqlite3.Connection):
        def close(self):
            opened.discard(self)
            super().close()

    def trace(statement):
        if "wal_checkpoint" in statement:
            guarded.append(any(each.in_transaction for each in tuple(opened)))

    def watched(*arguments, **options):
        opened.add(connection := connect(*arguments, factory=Watched, **options))
        connection.set_trace_callback(trace)
        return connection

    async def write_through_checkpoints():
        log = await open_log(Settings(data_dir=tmp_path))
        new = NewGame.of(MATCHUP, "feed", 0, Progress("default", 1.2))
        record, chore = await log.claim("g", "f", "o", new), asyncio.create_task(log.maintain())
        for revision in range(300):
            await log.append([step(record, revision, [Entry(revision + 1, "tick", 1, bytes(20_000))])])
            await asyncio.sleep(0.002)
        while (tmp_path / "games.sqlite-wal").stat().st_size > 2 * sqlite_file.LONG_WAL_BYTES:
            await asyncio.sleep(0.01)
        chore.cancel()
        assert len(await log.events(record.epoch, 0, 1000)) == 300
        await log.close()

    monkeypatch.setattr(sqlite3, "connect", watched)
    monkeypatch.setattr(sqlite_file, "LONG_WAL_BYTES", 100_000)
    monkeypatch.setattr(sqlite, "TIDY_SECONDS", 0.01)
    asyncio.run(asyncio.wait_for(write_through_checkpoints(), 60))
    assert guarded and all(guarded)
    with closing(connect(tmp_path / "games.sqlite")) as file:
        assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
