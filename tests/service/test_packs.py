"""A finished game takes less room, and nothing that can be read of it changes."""

import asyncio
import struct

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.logs import step
from tests.support.servers import wait_for
from tests.support.wire import events_of, feeding, new_id, watching
from weakside.feeds.protocol import from_frames
from weakside.service.game_log import blocks, packs, sqlite
from weakside.service.game_log.base import Entry

CORRECTION = [Entry(0, "correction", 0, b'{"seq":0}')]
FLOATS = st.floats() | st.floats(width=32) | st.integers(-5000, 5000).map(lambda cents: cents / 100)
PIECES = st.binary(max_size=12) | st.just(b"\xcb") | FLOATS.map(lambda x: b"\xcb" + struct.pack(">d", x))


@given(st.lists(st.lists(PIECES).map(b"".join), min_size=1))
def test_any_bytes_come_back_from_a_block_of_frames(appends):
    assert blocks.unpack_frames(blocks.pack_frames(appends)) == appends


@pytest.mark.parametrize(("decimals", "most"), [(None, 70), (2, 25)])
def test_a_frame_packs_into_a_few_dozen_bytes(game, decimals, most):
    frames = from_frames(game.frames[:300])
    for player in (player for frame in frames for player in frame.home + frame.away if decimals):
        player.x, player.y = round(player.x, decimals), round(player.y, decimals)
    for frame in frames if decimals else ():
        frame.ball = [round(value, decimals) for value in frame.ball]
    assert len(blocks.pack_frames([msgspec.msgpack.encode([frame]) for frame in frames])) < most * 300


@pytest.fixture
def stored(log, monkeypatch):
    """A game of forty appends, some with no event, and the parts of its pack: a few entries to a block."""
    monkeypatch.setattr(packs, "BLOCK_BYTES", 16)
    record, seq = log.take(), 0
    for revision in range(40):
        seqs = range(seq + 1, (seq := seq + revision % 4) + 1)
        entries = [Entry(n, "tick" if n % 3 else "pass", 1 + (n - n % 2) // 9, b"%04d" % n) for n in seqs]
        assert log.append([step(record, revision, entries, b"state")]) == [True]
    log.correct("g", record.epoch, seq, CORRECTION)
    record = log.game("g")
    entries, appends = log.events(record.epoch, 0, 100), log.frames(record.epoch, 0, 100)
    assert (len(entries), len(appends)) == (61, 40)
    return record.epoch, list(packs.pack(record, entries, appends))


def every_read(log, epoch):
    pages = [(after, limit) for after in (0, 1, 7, 8, 39, 40, 59, 61, 62, 70) for limit in (1, 5, 100)]
    return [
        [log.events(epoch, *page, ticks) for page in pages for ticks in (True, False)],
        [log.frames(epoch, *page) for page in pages],
        [log.possession(epoch, number) for number in range(1, 9)],
        [log.follow(epoch, after, 5, 0.001) for after in (0, 30, 60)],
    ]


def test_a_game_reads_the_same_wherever_packing_stops(log, stored, monkeypatch):
    epoch, parts = stored
    assert log.correct("g", epoch, 61, CORRECTION) == 61  # after the packer read the game
    before = every_read(log, epoch)
    assert len(parts) > 20
    for number, part in enumerate(parts):
        assert log.put("g", epoch, part)
        assert number % 10 or every_read(log, epoch) == before
    assert every_read(log, epoch) == before

    async def tidy_a_little():
        chore = asyncio.create_task(log.log.maintain())
        await asyncio.sleep(0.002)
        chore.cancel()

    monkeypatch.setattr(sqlite, "PURGE_ROWS", 2)
    for _ in range(500):
        if not log._loose_frames(epoch, 0, 100) and len(log._loose_events(epoch, 0, 100, True)) == 1:
            break
        log.run(tidy_a_little())
        assert every_read(log, epoch) == before
    else:
        pytest.fail("the loose appends were kept")
    assert log.correct("g", epoch, 61, CORRECTION) is None
    assert log.correct("g", epoch, 62, CORRECTION) == 62
    assert [entry.seq for entry in log.events(epoch, 59, 10, False)] == [60, 61, 62, 63]


def test_a_deleted_game_takes_no_more_parts(log, stored):
    epoch, parts = stored
    log.release("g", "owner")
    log.delete("g")
    assert not any(log.put("g", epoch, part) for part in parts)
    assert log.parts(epoch, [parts[0].name]) == [None]


@pytest.mark.parametrize("settings", ["redis"], indirect=True)
def test_redis_packs_when_full_but_not_if_it_has_lost_a_block(log, stored, redis_server):
    (epoch, (lost, *others, index)), client = stored, redis_server.client
    before = every_read(log, epoch)
    client.config_set("maxmemory", 1)
    assert all(log.put("g", epoch, part) for part in others)
    assert not log.put("g", epoch, index)
    assert log.put("g", epoch, lost) and log.put("g", epoch, index)
    assert not client.exists(f"weakside:{epoch}:frames")
    assert every_read(log, epoch) == before


@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_a_service_packs_a_finished_game_and_serves_it_as_before(running, store, synthetic, game, expected):
    server, game_id = running(store), new_id()
    log = synthetic.game.play_by_play.drop("game_id")

    def times_packed():
        return server.output.count(f'"game packed", "game": "{game_id}"')

    def served():
        paths = "frames", "events", "possessions/2?field=1", "possessions/2/eav", "box-score"
        replies = [server.http.get(f"/v1/games/{game_id}/{path}") for path in paths]
        replies += [server.http.get(f"/v1/plays?game={game_id}&of={of}") for of in ("plays", "holes")]
        return [reply.raise_for_status().text for reply in replies]

    def correct(entries):
        server.http.post(f"/v1/games/{game_id}/play-by-play", content=entries.write_json()).raise_for_status()

    server.feed(game, game_id)
    before = served()
    wait_for(lambda: times_packed() == 1, 120)
    server.kill()
    running(store)
    assert served() == before
    with watching(server, game_id) as viewer:
        assert events_of(viewer.until(type="end")) == expected
    with feeding(server, game_id, game.matchup) as feed:
        assert (feed.ready["ended"], feed.ready["last_time"]) == (True, game.frames.records["time"][-1])

    correct(log[:6])
    corrected = served()
    assert corrected[1].startswith(before[1]) and corrected[1] != before[1] and corrected[5] != before[5]
    wait_for(lambda: times_packed() == 2, 120)
    assert served() == corrected
