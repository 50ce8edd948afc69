"""Real processes are killed, frozen and starved, and the game still ends in the events of a calm one."""

import asyncio
import resource
import signal
import socket
import time
from contextlib import ExitStack

import psutil
import pytest
from msgspec.structs import replace
from websockets.exceptions import ConnectionClosed

from tests.support.servers import Server, wait_for
from tests.support.wire import Follower, events_of, feeding, frame, messages, new_id, watching
from weakside.engine.models.sets import load_models
from weakside.engine.tracker import Tracker
from weakside.feeds.client import Feed
from weakside.feeds.playback import play
from weakside.feeds.protocol import from_frames
from weakside.service.game_log.base import GameRecord, Heading, Progress
from weakside.service.ingest.live_game import LiveGame, value
from weakside.service.ingest.timeline import Stretch

MID_POSSESSION = 260  # frames


def feed_through(fault, game, game_id, *servers):
    """Feed a game with the real client. `fault` strikes in mid-possession, with frames in flight."""

    async def stream():
        async with Feed([server.ws_url for server in servers], game_id, game.matchup) as feed:
            await play(feed, [game.frames[:MID_POSSESSION]], speed=0)
            await feed.flush()
            rest = asyncio.create_task(play(feed, [game.frames[MID_POSSESSION:]], speed=50))
            await asyncio.sleep(0.02)
            await asyncio.to_thread(fault, feed)
            await rest
            await feed.end()
            return feed.connections

    assert asyncio.run(asyncio.wait_for(stream(), 120)) > 1


def stored_until(server, game_id):
    return server.http.get(f"/v1/games/{game_id}").json()["time"]


def readiness(server):
    return server.http.get("/readyz").status_code


@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_kill_9_loses_nothing_that_was_acknowledged(running, store, game, expected):
    server, game_id = running(store), new_id()

    def kill_and_restart(feed):
        server.kill()
        acknowledged = feed.stored_until
        server.start()
        assert stored_until(server, game_id) >= acknowledged

    with Follower(game_id, server) as viewer:
        feed_through(kill_and_restart, game, game_id, server)
    assert viewer.events == server.events(game_id) == expected


def test_a_graceful_stop_drains_and_hands_the_game_over_at_once(running, game, expected):
    owner, other, game_id = running("redis"), running("other"), new_id()
    with Follower(game_id, owner, other) as viewer:
        with feeding(owner, game_id, game.matchup) as feed:
            feed.store(messages(game.frames[:MID_POSSESSION]))
            feed.send(messages(game.frames[MID_POSSESSION:]))
            feed.next()
            assert owner.stop() == 0
            with pytest.raises(ConnectionClosed) as closed:
                feed.until(type="never")
        assert closed.value.rcvd.code == 1012
        assert running("store").client.hget(f"weakside:game:{game_id}", "owner") == b""
        owner.launch()
        other.feed(game, game_id)
    assert viewer.events == expected


def test_a_frozen_owner_that_wakes_is_fenced(running, game, expected):
    owner, other, game_id = running("redis"), running("other"), new_id()
    with Follower(game_id, owner) as viewer, feeding(owner, game_id, game.matchup) as feed:
        feed.store(messages(game.frames[:MID_POSSESSION]))
        owner.process.send_signal(signal.SIGSTOP)
        try:
            feed.send([frame(500.0), frame(500.04)])
            other.feed(game, game_id, end=False, frames=game.frames[:1000])
        finally:
            owner.process.send_signal(signal.SIGCONT)
        assert feed.next()["code"] == "fenced"
        other.feed(game, game_id)
    assert viewer.events == owner.events(game_id) == expected


def test_a_restart_of_redis_gives_no_false_ack_and_heals_alone(running, game, expected):
    redis, owner, other, game_id = running("store"), running("redis"), running("other"), new_id()

    def restart_redis(feed):
        redis.kill()
        wait_for(lambda: readiness(owner) == readiness(other) == 503)
        acknowledged = feed.stored_until
        assert owner.http.get("/v1/games").status_code == 503
        assert owner.http.get("/healthz").is_success
        wait_for(lambda: viewer.others[-1]["feed"] == "unknown")
        assert feed.stored_until == acknowledged
        redis.start()
        assert stored_until(other, game_id) >= acknowledged

    with Follower(game_id, other) as viewer:
        feed_through(restart_redis, game, game_id, owner)
    assert viewer.events == other.events(game_id) == expected
    wait_for(lambda: readiness(owner) == 200)


def test_the_feed_makes_good_a_tail_that_redis_lost(running, game, expected):
    redis, owner, game_id = running("store"), running("redis"), new_id()

    async def stream():
        async with Feed(owner.ws_url, game_id, game.matchup) as feed:
            await feed.send(from_frames(game.frames[:300]))
            await feed.flush()
            journal = max(redis.folder.glob("appendonlydir/*.incr.aof"))
            redis.client.ping()
            synced = journal.read_bytes()
            await feed.send(from_frames(game.frames[300:600]))
            await feed.flush()
            ahead = len(owner.events(game_id))
            redis.kill()
            journal.write_bytes(synced)
            redis.start()
            with watching(owner, game_id, f"after={ahead}") as viewer:
                assert events_of(viewer.until(type="reset")) == []
            await feed.send(from_frames(game.frames[600:]))
            await feed.end()

    asyncio.run(stream())
    assert owner.events(game_id) == expected


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux to limit a running process")
@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_a_full_disk_gives_no_false_ack_and_heals_alone(running, store, game, expected):
    server, game_id = running(store), new_id()
    writer = running("store") if store == "redis" else server

    def fill_and_free(feed):
        resource.prlimit(writer.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        try:
            wait_for(lambda: server.http.get("/readyz").json().get("feeding") != "ok")
            if store == "redis":  # which stops when it cannot write
                writer.process.wait(30)
                writer.start()
            assert readiness(server) == 200
            time.sleep(0.3 if store == "sqlite" else 0)
            assert feed.stored_until <= stored_until(server, game_id)
            assert store == "redis" or stored_until(server, game_id) < game.frames.records["time"][-1]
        finally:
            resource.prlimit(writer.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)

    with Follower(game_id, server) as viewer:
        feed_through(fill_and_free, game, game_id, server)
    assert viewer.events == server.events(game_id) == expected
    wait_for(lambda: server.http.get("/readyz").json()["feeding"] == "ok")


def test_viewers_that_stop_reading_cost_little_and_delay_nobody(running, synthetic):
    server, game_id = running("sqlite"), new_id()
    server.feed(synthetic.game, frames=synthetic.game.frames[:1000])  # so that its buffers are warm
    with ExitStack() as stack:
        stalled = []
        for _ in range(20):
            narrow = socket.socket()
            narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            narrow.connect(("127.0.0.1", server.port))
            stalled.append(
                stack.enter_context(watching(server, game_id, "after=0&field=1", sock=narrow, max_queue=1))
            )
        before = psutil.Process(server.process.pid).memory_info().rss
        with Follower(game_id, server) as viewer:
            server.feed(synthetic.game, game_id)
        grown = psutil.Process(server.process.pid).memory_info().rss - before
        lag = server.http.get("/metrics").text.split("\nweakside_viewer_lag_events ")[1].split()[0]
        late = events_of(stalled[0].until(type="end"))
        for each in stalled:
            each.socket.socket.shutdown(socket.SHUT_RDWR)
    assert float(lag) > len(viewer.events) / 2
    assert grown < 25e6  # queueing what they did not read would take 120 MB
    assert [event["seq"] for event in late] == [event["seq"] for event in viewer.events]
    assert viewer.events == server.events(game_id)


def test_the_feed_moves_to_another_replica_when_the_owner_dies(running, game, expected):
    owner, other, game_id = running("redis"), running("other"), new_id()
    with Follower(game_id, owner, other) as moved, Follower(game_id, other) as stayed:
        feed_through(lambda _: owner.kill(), game, game_id, owner, other)
    assert moved.events == stayed.events == expected


def test_a_replica_with_other_models_goes_on_as_after_a_cut(running, game, expected, tmp_path):
    owner, game_id = running("other"), new_id()
    with Server(tmp_path, "--redis-url", running("store").url, "--models", "paper") as upgraded:
        owner.feed(game, game_id, end=False, frames=game.frames[:800])
        before = owner.events(game_id)
        owner.kill()
        upgraded.feed(game, game_id)
        events = upgraded.events(game_id)
        assert upgraded.http.get(f"/v1/games/{game_id}").json()["models"] == "paper"
    assert events[: len(before)] == before == expected[: len(before)]
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    started = [event["id"] for event in events if event["type"] == "possession" and event["phase"] == "start"]
    assert started == list(range(1, len(started) + 1))
    assert any(event.get("eav") for event in events[len(before) :])


def live_game(game, told):
    progress = Progress("default", 1.2)
    record = GameRecord("g", "1", "owner", 0, 0, 0, Heading(game.matchup, "feed", 0), progress)
    return LiveGame(record, game.matchup, load_models("default"), 1.2, {}, told.append)


def test_a_game_that_keeps_failing_cuts_the_games_beside_it_once_at_most(game, monkeypatch):
    told, sent, advance = [[], []], from_frames(game.frames[:300]), Tracker.advance
    games = [live_game(game, each) for each in told]
    monkeypatch.setattr(
        Tracker,
        "advance",
        lambda self, run, at: 1 / 0 if run.records["time"][0] > 1000 else advance(self, run, at),
    )
    for each in sent:
        for live, origin in zip(games, (0, 5000), strict=True):
            live.take(Stretch([replace(each, time=each.time + origin)], None, None, 1.0, (None, None)), 0)
        value(games)
    assert len(told[0]) <= 1 < len(told[1])
    assert games[0].waiting.events


def test_a_fault_in_the_engine_costs_neither_its_frames_nor_the_game(game, monkeypatch):
    told, sent = [], from_frames(game.frames)
    live = live_game(game, told)

    def store(frames):
        live.take(Stretch(frames, None, None, 1.0, (None, None)), 0)
        value([live])
        live.was_stored(append := live.drain()[1])
        return append

    before = store(sent[:200])
    with monkeypatch.context() as faulty:
        faulty.setattr(Tracker, "advance", lambda *_: 1 / 0)
        failed = store(sent[200:201])
    assert [each.code for each in told] == ["engine_failed"]
    after = store(sent[201:400])
    assert after.progress.frames == 400
    entries = [*before.entries, *after.entries]
    assert [entry.seq for entry in entries] == list(range(1, len(entries) + 1))
    assert after.progress.last_tick > before.progress.last_tick
    assert failed.snapshot  # so that a takeover never replays across the gap
