"""What changes when a service has many games, or has run for a long time."""

import dataclasses
import sqlite3
from contextlib import ExitStack, closing

from tests.support.servers import wait_for
from tests.support.wire import events_of, feeding, messages, new_id, undisturbed, watching
from weakside import feeds
from weakside.service.ingest.writer import BUSY_GAMES


def test_with_many_games_every_frame_is_still_acknowledged(server, game, expected):
    sent, ids = messages(game.frames[:38]), [new_id() for _ in range(BUSY_GAMES + 2)]
    with ExitStack() as stack:
        lines = [stack.enter_context(feeding(server, game_id, game.matchup)) for game_id in ids]
        viewer = stack.enter_context(watching(server, ids[-1]))
        for each in sent:
            for line in lines:
                line.send(each)
        for line in lines:
            line.until(type="ack", time=sent[-1]["time"])
        early = [event for event in expected if event["time"] <= sent[-1]["time"]]
        assert events_of(viewer.until(seq=len(early))) == early
    assert all(server.events(game_id) == early for game_id in ids)


def test_games_outlive_a_restart_until_their_retention_ends(start_server, game, tmp_path):
    tall = tmp_path / "players.csv"
    tall.write_text("player_id,height\n" + "".join(f"{each.id},90\n" for each in game.matchup.home.players))
    server, short = start_server("--players", tall), dataclasses.replace(game, frames=game.frames[:200])
    server.feed(short, "old")
    server.feed(short, "new")
    assert server.stop() == 0
    with closing(sqlite3.connect(server.data_dir / "games.sqlite")) as file, file:
        file.execute("UPDATE games SET written = written - 8 * 86400 WHERE id = 'old'")

    server.options = ("--retention-days", 7)
    server.start()
    wait_for(lambda: [each["id"] for each in server.http.get("/v1/games").json()["games"]] == ["new"])
    assert server.events("new") == undisturbed(
        feeds.with_players(game.matchup, feeds.read_players(tall)), short.frames
    )
