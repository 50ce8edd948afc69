"""Which frames carry a game on, which are resent, and which are another game's."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from tests.support.commands import weakside
from tests.support.game_files import moments_of, sportvu_event
from tests.support.wire import TEAMS, feeding, frame, messages, new_id
from tests.support.wrong_feeds import changed, field
from weakside.engine.errors import WeaksideError
from weakside.feeds.client import Feed
from weakside.feeds.synthetic import synthetic_game


def run(start, period=None, clock=None, count=100, **more):
    return [
        frame(start + step / 25, period=period, game_clock=clock and clock - step / 25, **more)
        for step in range(count)
    ]


def send(server, game_id, frames, **options):
    async def stream():
        async with Feed(server.url, game_id, TEAMS, **options) as feed:
            for each in frames:
                await feed.send(each)

    asyncio.run(asyncio.wait_for(stream(), 60))


@pytest.mark.parametrize("store", ["sqlite", "redis"])
def test_time_that_starts_again_at_half_time_loses_no_frame(running, store, game):
    server, game_id = running(store), new_id()
    second_half = changed(game.frames[:1000], field("period", lambda _: 3))
    server.feed(game, game_id, end=False)
    server.feed(game, game_id, end=False, frames=second_half[:600])
    server.feed(game, game_id, end=False)  # all of it resent
    server.feed(game, game_id, frames=second_half)
    stored = server.http.get(f"/v1/games/{game_id}/frames").text.splitlines()[1:]
    assert list(map(json.loads, stored)) == messages(game.frames) + messages(second_half)
    events = server.events(game_id)
    times = [event["time"] for event in events]
    assert times == sorted(times) and times[-1] == server.game(game_id)["time"]
    assert sum(event["period"] == 3 and bool(event.get("eav")) for event in events) > 50


CARRIED_ON = {
    "the next period": (run(1000, 2, 4), run(0, 3, 720)),
    "the same period": (run(1000, 2, 400), run(0, 2, 390)),
    "a clock set before the period": (run(1000, 2, 4), run(0, 2, 720)),
    "a clock lost at the break": (run(1000, 2, 4) + run(1010, count=5), run(0, 3, 720)),
    "a small step back": (run(1000, 2, 400), run(1003.5, 2, 396)),
    "a change to Unix time": (run(0, 2, 400), run(1.7e9, 2, 300)),
    "two hours on": (run(0, 2, 400), run(7200, 2, 395)),
    "a warm-up before any period": (run(0, 0, 100), run(200, 1, 720)),
    "a warm-up in the first period": (run(1.7e9, 1, 100), run(1.7e9 + 200, 1, 720)),
    "only a few frames": (run(1000, 2, 4), run(0, 3, 720, count=2)),
}


@pytest.mark.parametrize("reconnect", [False, True])
@pytest.mark.parametrize("case", CARRIED_ON)
def test_frames_that_carry_the_game_on_are_all_kept(server, case, reconnect):
    (before, after), game_id = CARRIED_ON[case], new_id()
    for frames in [before, after] if reconnect else [before + after]:
        send(server, game_id, frames)
    send(server, game_id, before + after)
    assert server.game(game_id)["frames"] == len(before + after)


YESTERDAY = {
    "time from 0 again": (run(0, 1, 720, 500), run(0, 1, 720, 900, ball=[0, 0])),
    "the same start": (run(0, 1, 720, 500), run(0, 1, 720) + run(4, 1, 716, 800, ball=[0, 0])),
    "to the end of a period": (run(700, 1, 4), run(0, 1, 720)),
    "Unix time": (run(1.7e9, 3, 300), run(1.7e9 + 86_400, 1, 720)),
    "Unix time, joined late": (run(1.7e9, 1, 600), run(1.7e9 + 86_400, 3, 500)),
    "a slightly later time": (run(500, 2, 300), run(600, 1, 720)),
    "no clocks": (run(0), run(0, count=300, ball=[0, 0])),
    "no clocks, a day later": (run(1.7e9), run(1.7e9 + 86_400)),
}


@pytest.mark.parametrize("case", YESTERDAY)
def test_another_game_under_an_unended_id_is_refused_whole(server, case):
    (yesterday, today), game_id = YESTERDAY[case], new_id()
    send(server, game_id, yesterday)
    with pytest.raises(WeaksideError, match="another id, or delete"):
        send(server, game_id, today, on_refusal=print)
    assert server.game(game_id)["frames"] == len(yesterday)


def test_a_game_left_for_a_day_goes_on_only_for_a_feed_that_resends_it(server):
    frames, game_id = run(0, 1, 720, 200), new_id()
    send(server, game_id, frames[:100])
    with closing(sqlite3.connect(server.data_dir / "games.sqlite")) as file, file:
        file.execute("UPDATE games SET written = written - 86400 WHERE id = ?", (game_id,))
    with pytest.raises(WeaksideError, match="24 hours ago"):
        send(server, game_id, frames[100:])
    send(server, game_id, frames[99:])
    assert server.game(game_id)["frames"] == 200


def test_the_feed_command_refuses_another_game(server, game, tmp_path):
    def feed(recorded, game_id):
        path = tmp_path / "game.json"
        events = [sportvu_event(recorded, moments_of(recorded))]
        path.write_text(json.dumps({"gameid": "0021500777", "events": events}))
        return weakside("feed", path, "--url", server.url, "--speed", 0, "--game", game_id)

    server.feed(game, game_id := new_id(), end=False)
    with pytest.raises(WeaksideError, match="another id"):
        feed(synthetic_game(1, 30).game, game_id)
    assert (server.game(game_id)["frames"], server.game(game_id)["feed"] == "ended") == (1500, False)


def test_an_old_frame_that_the_log_lacks_is_never_dropped_in_silence(server):
    frames, game_id = run(0, 1, 720, 300), new_id()
    send(server, game_id, frames[:100] + frames[200:])
    with feeding(server, game_id) as feed:
        errors = feed.store([*frames, frame(12.0)])
    assert [(each["code"], each["time"]) for each in errors] == [
        ("time_order", each["time"]) for each in frames[100:200]
    ]
    with pytest.raises(WeaksideError, match="100 frames were refused"):
        send(server, game_id, frames)


def test_frames_sent_twice_on_one_connection_are_stored_once(server):
    frames, game_id = run(0), new_id()
    send(server, game_id, frames + frames)
    assert server.game(game_id)["frames"] == 100
