"""The scorer's log, sent to a game at any time and to any replica."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from tests.support.commands import weakside
from tests.support.game_files import moments_of, sportvu_event
from tests.support.wire import Follower, feeding, messages, new_id, plain, watching
from tests.support.wrong_feeds import changed, no_clocks
from weakside.analysis.play_by_play.corrections import entries_of
from weakside.feeds.client import Feed
from weakside.feeds.playback import play_with_log
from weakside.feeds.synthetic import synthetic_game


@pytest.fixture(scope="module")
def log(synthetic):
    return synthetic.game.play_by_play.drop("game_id")


def post(server, game_id, log):
    body = log.write_json() if isinstance(log, pl.DataFrame) else log
    return server.http.post(f"/v1/games/{game_id}/play-by-play", content=body)


def tracked(events):
    return [event | {"seq": None} for event in events if event["type"] != "correction"]


def scored(events):
    latest = {event["key"]: event["entry"] for event in events if event["type"] == "correction"}
    return sorted(map(json.dumps, filter(None, latest.values())))


def entries(log):
    return sorted(map(json.dumps, plain(entries_of(log.with_columns(game_id=pl.lit("g"))))))


@pytest.mark.parametrize(("owner", "other"), [("sqlite", "sqlite"), ("redis", "other")])
def test_a_log_is_taken_at_any_time_and_survives_a_kill(running, owner, other, game, expected, log):
    name, owner, other, game_id = owner, running(owner), running(other), new_id()
    sent = messages(game.frames)
    with Follower(game_id, owner, other) as viewer:
        with feeding(owner, game_id, game.matchup) as feed, ThreadPoolExecutor() as scorers:
            assert post(other, game_id, log[:1]).json() == {"entries": 1, "corrections": 1}  # no frame yet
            replies = [scorers.submit(post, each, game_id, log[:4]) for each in (owner, other) * 2]
            for start in range(0, 700, 10):
                assert feed.store(sent[start : start + 10]) == []
            assert sum(reply.result().json()["corrections"] for reply in replies) == 3
            post(other, game_id, log[:5]).raise_for_status()
            assert feed.store(sent[700:800]) == []
            post(owner, game_id, log[:6]).raise_for_status()
            owner.kill()
        owner = running(name)
        assert scored(other.events(game_id)) == entries(log[:6])
        post(other, game_id, log[:7]).raise_for_status()  # no feed
        other.feed(game, game_id)
    assert viewer.events == owner.events(game_id)
    with watching(owner, game_id, "") as late:
        late.next()
        post(other, game_id, log).raise_for_status()  # after the end
        late.until(type="correction")
    assert post(owner, game_id, log).json() == {"entries": len(log), "corrections": 0}
    events = owner.events(game_id)
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert (tracked(events), scored(events)) == (tracked(expected), entries(log))
    assert owner.http.get(f"/v1/games/{game_id}/summary").is_success


def test_a_correction_reaches_a_viewer_of_another_replica_before_the_next_status_would(running, game, log):
    owner, other, game_id = running("redis"), running("other"), new_id()
    with feeding(owner, game_id, game.matchup) as feed:
        feed.store(messages(game.frames[:100]))
        post(other, game_id, log[:1]).raise_for_status()
        with watching(owner, game_id, "") as viewer:
            viewer.next()
            viewer.until(type="status")
            post(other, game_id, log[:2]).raise_for_status()
            statuses = len(viewer.until(type="correction")) - 1
    assert statuses <= 1


def test_entries_are_edited_and_withdrawn_in_a_loaded_game(server, finished, log):
    lines = server.http.get(f"/v1/games/{finished}/events").content
    server.http.put(f"/v1/games/{(game_id := new_id())}/events", content=lines).raise_for_status()
    edited = log[:-1].with_columns(pl.col("description").str.to_uppercase())
    for each in (log, edited):
        post(server, game_id, each).raise_for_status()
        assert scored(server.events(game_id)) == entries(each)


def test_a_bad_log_is_named_and_changes_nothing(server, game, log):
    server.feed(game, game_id := new_id())
    post(server, game_id, log).raise_for_status()
    before = server.events(game_id)
    strangers = log.with_columns(pl.col("team_id", "player_id", "other_player_id") + "99", description=None)
    for bad in (b"", b"\xff\x00", b"<html>", b"{}", log.write_json()[:-40], b'[{"period": "x"}]', strangers):
        reply = post(server, game_id, bad)
        assert reply.status_code == 422 and reply.json()["detail"], bad
    assert post(server, "nothing", log).status_code == 404
    assert server.events(game_id) == before


def test_a_feed_with_no_clock_still_gets_the_official_score(server):
    game, game_id = synthetic_game(seconds=300).game, new_id()
    server.feed(game, game_id, frames=changed(game.frames, no_clocks))
    log = game.play_by_play.drop("game_id")
    post(server, game_id, log).raise_for_status()
    teams = server.http.get(f"/v1/games/{game_id}/box-score").json()["teams"]
    official = log.filter("made").group_by("team_id").agg(pl.sum("value"))
    assert {team: box["points"] for team, box in teams.items()} == dict(official.rows())


def test_a_replayed_log_is_sent_as_the_clock_reaches_it(server):
    game, game_id, sendings = synthetic_game(seconds=100).game, new_id(), []
    rows, parts = game.play_by_play.to_dicts(), []

    async def note(body):
        sendings.append((json.loads(body), parts[-1].records["game_clock"][-1]))

    async def stream():
        async with Feed(server.url, game_id, game.matchup) as feed:
            await play_with_log(feed, [game.frames], rows, note, 50, parts.append)

    asyncio.run(stream())
    assert len(sendings) > 2 and sendings[-1][0] == rows
    assert all(sent[-1]["game_clock"] >= clock // 1 for sent, clock in sendings)


def test_the_feed_command_sends_a_log_and_the_players_file_beside_the_game(server, game, log, tmp_path):
    path, player = tmp_path / "game.json", game.matchup.home.players[0].id
    path.write_text(json.dumps({"gameid": "0021500777", "events": [sportvu_event(game, moments_of(game))]}))
    (tmp_path / "players.csv").write_text(f"player_id,height\n{player},90\n")
    log.write_csv(tmp_path / "log.csv")
    options = "--url", server.url, "--speed", 0, "--game", (game_id := new_id())
    assert f"{len(log)} entries" in weakside("feed", path, "--pbp", tmp_path / "log.csv", *options)
    assert scored(server.events(game_id)) == entries(log)
    assert {each["id"]: each.get("height") for each in server.game(game_id)["home"]["players"]}[player] == 90
