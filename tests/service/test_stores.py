"""The disk is slow or fails; Redis fails over, fills up or comes back empty."""

import asyncio
import os
import sqlite3
from contextlib import closing

import pytest

from tests.support.servers import RedisServer, Relay, wait_for
from tests.support.wire import Follower, events_of, feeding, frame, messages, new_id, watching
from weakside.engine.errors import WeaksideError
from weakside.feeds import client
from weakside.feeds.client import Feed
from weakside.feeds.playback import play

DISK = """
import os, time
from pathlib import Path

def fdatasync(file, really=getattr(os, "fdatasync", os.fsync)):
    while Path(__file__).with_name("slow").exists():
        time.sleep(0.01)
    if Path(__file__).with_name("broken").exists():
        raise OSError("Input/output error")
    really(file)

os.fdatasync = fdatasync
"""


def test_acks_wait_for_the_disk_and_viewers_do_not(start_server, game, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(DISK)
    paths = filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")])
    server, sent = start_server(env={"PYTHONPATH": os.pathsep.join(paths)}), messages(game.frames[:400])
    with feeding(server, "g", game.matchup) as feed, watching(server, "g") as viewer:
        (tmp_path / "slow").touch()
        feed.send(sent[:200])
        feed.send(sent[200:399])
        while not any(event["time"] > sent[200]["time"] for event in events_of(viewer.until(type="tick"))):
            pass
        with pytest.raises(TimeoutError):
            feed.next(0.2)
        (tmp_path / "slow").unlink()
        feed.until(type="ack", time=sent[398]["time"])
        (tmp_path / "broken").touch()
        assert feed.ask(sent[399])["code"] == "store_unavailable"
    with feeding(server, "g", game.matchup) as feed:  # `ready` would acknowledge that last frame
        assert feed.ready["code"] == "store_unavailable"


def test_a_viewer_that_saw_events_which_a_power_cut_lost_is_told_to_start_again(
    start_server, synthetic, game, tmp_path
):
    server, sent = start_server(), messages(game.frames)
    with feeding(server, "g", game.matchup) as feed, closing(sqlite3.connect(tmp_path / "disk")) as disk:
        feed.store(sent[:300])
        kept = server.game("g")["last_seq"]
        with closing(sqlite3.connect(server.data_dir / "games.sqlite")) as file:
            file.backup(disk)
        with disk:
            disk.execute("UPDATE games SET leased = 0")  # before this machine started
        feed.store(sent[300:400])
        seen = server.game("g")["last_seq"]
        server.kill()
    for file in server.data_dir.glob("games.sqlite*"):
        file.unlink()
    (tmp_path / "disk").rename(server.data_dir / "games.sqlite")
    with feeding(server.start(), "g", game.matchup) as feed:
        feed.store(sent[700:])  # the feeder lost its last frames too
    assert server.game("g")["last_seq"] > seen
    with watching(server, "g", f"after={seen}") as viewer:
        assert events_of(viewer.until(type="reset")) == []
    with watching(server, "g", f"after={kept}") as viewer:
        assert events_of(viewer.until(caught_up=True)) == server.events("g")[kept:]
    server.feed(synthetic.game, "g", frames=synthetic.game.frames[700:4000])
    assert server.game("g")["last_seq"] > kept + 1000
    assert server.game("g")["recent_seq"] == kept


def test_a_failover_loses_nothing_and_heals_alone(start_server, redis_server, game, expected, tmp_path):
    primary = redis_server
    primary.client.config_set("repl-diskless-sync-delay", 0)
    with (
        RedisServer(tmp_path, "--replicaof", "127.0.0.1", str(primary.port)) as replica,
        closing(Relay(primary.port)) as address,
    ):
        server = start_server("--redis-url", f"redis://127.0.0.1:{address.port}")
        wait_for(lambda: replica.client.info()["master_link_status"] == "up")

        def fail_over():
            """The old primary lives on with its connections, and hears no more of the game."""
            server.http.get("/v1/games/g/possessions").raise_for_status()  # so the worker is connected too
            replica.client.replicaof("NO", "ONE")
            primary.client.replicaof("127.0.0.1", 0)
            address.target = replica.port

        async def stream():
            async with Feed(server.ws_url, "g", game.matchup) as feed:
                await play(feed, [game.frames[:500]], speed=0)
                await feed.flush()
                await asyncio.to_thread(fail_over)
                await play(feed, [game.frames[500:]], speed=0)
                await feed.end()

        with Follower("g", server) as viewer:
            asyncio.run(asyncio.wait_for(stream(), 60))
        assert viewer.events == server.events("g") == expected
        assert server.http.get("/readyz").is_success
        count = server.game("g")["possessions"]
        wait_for(
            lambda: len(server.http.get("/v1/games/g/possessions").json().get("possessions", ())) == count
        )
        assert "lost" not in server.output


def test_a_full_redis_stops_only_feeding(running, game, expected):
    redis, server, game_id = running("store"), running("redis"), new_id()
    server.feed(game, game_id)
    redis.client.config_set("maxmemory", 1)
    try:
        with feeding(server, new_id()) as feed:
            assert feed.ready["code"] == "store_unavailable" and "delete games" in feed.ready["message"]
        ready = server.http.get("/readyz")
        assert ready.status_code == 200 and "full" in ready.json()["feeding"]
        with watching(server, game_id) as viewer:
            assert events_of(viewer.until(type="end")) == expected
        assert server.http.get(f"/v1/games/{game_id}/possessions").is_success
        assert server.http.delete(f"/v1/games/{game_id}").status_code == 204
    finally:
        redis.client.config_set("maxmemory", 0)
    with feeding(server, game_id) as feed:
        assert feed.store([frame(1.0)]) == []


def test_a_redis_that_lost_its_data_is_logged_and_the_feed_is_told(running, monkeypatch):
    redis, server = running("store"), running("redis")
    monkeypatch.setattr(client, "KEEP_SECONDS", 0)
    logged = server.output.count("Redis has lost its data")

    async def stream():
        async with Feed(server.ws_url, new_id(), {"home": {"id": "1"}, "away": {"id": "2"}}) as feed:
            for step in range(10):
                await feed.send(frame(step / 25))
                await feed.flush()
                if step == 5:
                    redis.client.flushall()

    with pytest.raises(WeaksideError, match="lost 5 frames"):
        asyncio.run(asyncio.wait_for(stream(), 60))
    assert server.output.count("Redis has lost its data") == logged + 1
