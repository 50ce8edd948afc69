"""The feed client, the commands that talk to a service, and the mistakes that `serve` must name."""

import asyncio
import json
import re
import time
from pathlib import Path

import numpy as np
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

from tests.support.game_files import moments_of, sportvu_event
from tests.support.servers import free_port
from tests.support.wire import TEAMS, frame, new_id, undisturbed
from weakside import feeds
from weakside.analysis.tables.read import read_table
from weakside.cli.main import app
from weakside.engine.errors import WeaksideError
from weakside.feeds import client
from weakside.feeds.client import Feed
from weakside.feeds.playback import play
from weakside.feeds.remote import Remote


def weakside(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_a_file_is_fed_listed_exported_and_deleted(server, game, tmp_path):
    path, players, url = tmp_path / "last night.json", tmp_path / "players.csv", ("--url", server.url)
    path.write_text(json.dumps({"gameid": "0021500777", "events": [sportvu_event(game, moments_of(game))]}))
    players.write_text(f"player_id,height\n{game.matchup.home.players[0].id},90\n")
    assert "1,500 frames." in weakside("feed", path, *url, "--speed", 0, "--players", players)
    recorded = feeds.read_game(path)
    matchup = feeds.with_players(recorded.matchup, feeds.read_players(players))
    assert server.events(recorded.id) == undisturbed(matchup, recorded.frames)
    with pytest.raises(WeaksideError, match="already ended"):
        weakside("feed", path, *url)

    assert re.search(rf"{recorded.id} .* SUM +HAR +ended", weakside("games", "list", *url))
    weakside("games", "export", recorded.id, *url, "--out", tmp_path / "live")
    weakside("analyze", path, "--players", players, "--out", tmp_path / "file")
    for name in ("possessions", "ticks", "positions", "eav", "shots", "passes", "opportunities", "holes"):
        assert_frame_equal(read_table(tmp_path / "live", name), read_table(tmp_path / "file", name))

    weakside("games", "delete", recorded.id, *url)
    with pytest.raises(WeaksideError, match=f"no game {recorded.id}"):
        weakside("games", "delete", recorded.id, *url)


def test_events_make_the_round_trip_through_rest(server, finished):
    remote = Remote(server.ws_url)
    matchup, events = remote.events(finished)
    remote.load(copy := new_id(), matchup, events[:-1], models="paper", threshold=1.5)
    assert remote.events(copy)[1][:-1] == events[:-1]
    assert (remote.game(copy)["models"], remote.game(copy)["threshold"]) == ("paper", 1.5)


def test_the_client_reports_refused_frames_and_does_not_wait_for_them(server):
    refusals, game_id = [], new_id()

    async def stream():
        async with Feed(server.url, game_id, TEAMS, on_refusal=refusals.append) as feed:
            await feed.send(frame(np.float32(10), ball=np.array([1.0, 2.0, np.nan])))
            await feed.send([frame(10.04), frame(10_080.0), frame(10.04)])
            await feed.send(frame("soon"))
            await feed.send(frame(10.12, home=None))
        return feed

    feed = asyncio.run(asyncio.wait_for(stream(), 30))
    assert feed.stored_until == 10.04
    assert [(each.code, each.time) for each in refusals] == [
        ("time_jump", 10_080),
        ("time_order", 10.04),
        ("invalid_field", None),
        ("invalid_field", 10.12),
    ]


def test_playback_keeps_the_pace_of_the_frames(server, game):
    async def stream():
        async with Feed(server.url, new_id(), game.matchup) as feed:
            began = time.monotonic()
            await play(feed, [game.frames[:26], game.frames[1000:1026]], speed=10)
            return time.monotonic() - began

    assert 0.29 < asyncio.run(stream()) < 4  # the cut between them alone would take 3.9 s


def test_the_example_in_the_manual_feeds_a_game(server):
    manual = (Path(__file__).parents[2] / "docs/sockets.md").read_text()
    example = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    exec(example.replace("ws://127.0.0.1:8000", server.ws_url), {})
    assert server.http.get("/v1/games/tonight").json()["feed"] == "ended"


@pytest.mark.parametrize(
    ("url", "game_id", "matchup", "complaint"),
    [
        ("ftp://127.0.0.1", "g", TEAMS, "must look like"),
        ("{url}", "a b", TEAMS, "a game id has"),
        ("{url}/elsewhere", "g", TEAMS, "refused"),
        ("{url}", "g", {"home": {"id": 1}}, r"home\.id"),
        ("127.0.0.1:{unused}", "g", TEAMS, "is `weakside serve` running"),
    ],
)
def test_what_reconnecting_cannot_cure_is_named(server, monkeypatch, url, game_id, matchup, complaint):
    async def connect():
        async with Feed(url.format(url=server.url, unused=free_port()), game_id, matchup):
            pass

    monkeypatch.setattr(client, "FIRST_CONNECTION_SECONDS", 0 if "unused" in url else 30)
    with pytest.raises(WeaksideError, match=complaint):
        asyncio.run(connect())


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--port {taken}", "Address already in use"),
        ("--redis-url redis://:hunter2@127.0.0.1:{unused}", "Redis: Error .* connecting"),
        ("--redis-url redis://127.0.0.1:{unused}?ssl=true", "unknown option"),
        ("--redis-url 127.0.0.1", "must look like"),
        ("--tls-cert {folder}/missing.pem", "PEM pair"),
        ("--models {folder}", "no models in"),
        ("--retention-days 0", "retention"),
        ("--data-dir {folder}/spoiled", "not a database"),
    ],
)
def test_serve_names_a_mistake_before_it_starts(server, tmp_path, options, complaint):
    (tmp_path / "spoiled").mkdir()
    (tmp_path / "spoiled/games.sqlite").write_text("box scores\n" * 50)
    options = options.format(taken=server.port, unused=free_port(), folder=tmp_path)
    with pytest.raises(WeaksideError, match=complaint) as mistake:
        weakside("serve", "--port", 0, "--data-dir", tmp_path, *options.split())
    assert "hunter2" not in str(mistake.value)
