"""Games that version 0.1.0 stored, in either store, served by this version."""

import json
import shutil
from contextlib import ExitStack

import msgspec
import polars as pl
import pytest

from tests.support.commands import weakside
from tests.support.servers import RedisServer, Server, wait_for
from tests.support.wire import events_of, feeding, watching
from tests.upgrade.conftest import unpack
from weakside.analysis.tables.read import read_table

SHOTS = [("1", 3, False), ("2", 2, True), ("1", 3, True), ("2", 2, True)]  # team, value, made


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("stored"))


@pytest.fixture(scope="module")
def told(stored):
    """The events of `ended`, as plain data."""
    (packed,) = stored.glob("exported/.weakside-analysis/games/*/events.parquet")
    return [msgspec.msgpack.decode(event) for event in pl.read_parquet(packed)["event"]]


@pytest.fixture(scope="module", params=["sqlite", "redis"])
def upgraded(request, stored, tmp_path_factory):
    folder, options = tmp_path_factory.mktemp("upgraded"), ()
    with ExitStack() as running:
        if request.param == "sqlite":
            shutil.copytree(stored / "sqlite", folder / "data")
        else:
            if not shutil.which("redis-server"):
                pytest.skip("redis-server is not installed")
            redis = running.enter_context(RedisServer(stored / "redis", "--appendonly", "no"))
            options = "--redis-url", redis.url
        yield running.enter_context(Server(folder, *options))


def assert_holds(events, told):
    """Every event with every value that it had. Fields may have been added since."""
    assert [{name: new[name] for name in old} for new, old in zip(events, told, strict=True)] == told


def test_rest_shows_the_whole_game(upgraded, told):
    def get(path):
        return upgraded.http.get(f"/v1/games{path}").raise_for_status()

    assert {"ended", "unended"} <= {game["id"] for game in get("").json()["games"]}
    game = get("/ended").json()
    assert (game["frames"], game["possessions"], game["threshold"]) == (750, 5, 1)
    assert len(game["home"]["players"]) >= 5
    assert_holds(upgraded.events("ended"), told)
    assert len(get("/ended/frames").text.splitlines()) == 1 + 750
    assert get("/ended/summary").json()

    rows = get("/ended/possessions").json()["possessions"]
    assert [row["points"] or 0 for row in rows] == [0, 2, 3, 2, 0]
    for number in range(1, 6):
        ticks = [event["time"] for event in told if event["type"] == "tick" and event["possession"] == number]
        for view in ("?field=true", "/eav"):
            assert [
                tick["time"] for tick in get(f"/ended/possessions/{number}{view}").json()["ticks"]
            ] == ticks


def test_the_socket_replays_every_event(upgraded, told):
    with watching(upgraded, "ended") as viewer:
        assert_holds(events_of(viewer.until(type="end")), told)


def test_an_unended_game_goes_on(upgraded, told):
    matchup, *frames = map(json.loads, upgraded.http.get("/v1/games/ended/frames").text.splitlines())
    before = upgraded.events("unended")
    assert_holds(before, told[: len(before)])
    with feeding(upgraded, "unended", matchup) as feed:
        assert feed.ready["last_time"] == frames[299]["time"]
        assert feed.store(frames[300:]) == []
        feed.send({"type": "end"})
        feed.until(type="ack", ended=True)

    events = upgraded.events("unended")
    assert events[: len(before)] == before != []
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert upgraded.http.get("/v1/games/unended").json()["frames"] == 750
    shots = [event for event in events if event["type"] == "shot"]
    assert len({shot["id"] for shot in shots}) == len(shots)
    assert [(shot["team_id"], shot["value"]) for shot in shots[-2:]] == [shot[:2] for shot in SHOTS[-2:]]
    assert upgraded.http.get("/v1/games/unended/summary").status_code == 200


def test_an_export_into_an_earlier_one_has_the_whole_game(upgraded, told, released):
    out = released / "exported"
    weakside("games", "export", "ended", "--out", out, "--url", upgraded.url)
    assert read_table(out, "shots")["team_id", "value", "made"].rows() == SHOTS
    assert read_table(out, "ticks")["time"].to_list() == [e["time"] for e in told if e["type"] == "tick"]


def test_an_ended_game_is_packed_whole_and_deleting_it_frees_the_file(upgraded, told, stored):
    wait_for(lambda: '"game packed", "game": "ended"' in upgraded.output, 120)
    assert_holds(upgraded.events("ended"), told)
    assert len(upgraded.http.get("/v1/games/ended/frames").text.splitlines()) == 1 + 750
    for game_id in ("ended", "unended"):
        upgraded.http.delete(f"/v1/games/{game_id}").raise_for_status()
    if not upgraded.options:
        assert (stored / "sqlite" / "games.sqlite").stat().st_size > 1_000_000
        # An empty store has 48 kB of tables, and room for up to two of its 32 kB write probes.
        wait_for(lambda: (upgraded.data_dir / "games.sqlite").stat().st_size < 120_000)
