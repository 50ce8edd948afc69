"""A live feed that is not what it claims: it is converted, or kept with no values. Either is said."""

from collections import Counter

import pytest
from msgspec.structs import replace

from tests.support import wrong_feeds as wrong
from tests.support.wire import feeding, messages, new_id, undisturbed, watching
from weakside.feeds.synthetic import synthetic_game


def plays(events):
    return Counter(
        (event["type"], event.get("team_id")) for event in events if event["type"] in ("shot", "pass")
    )


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (wrong.METRES_FROM_A_CORNER, "coordinates"),
        (wrong.MILLISECONDS, "time_unit"),
        (wrong.field("time", lambda time: 1.7e12 + time * 1000), "time_unit"),
        (wrong.field("time", lambda time: 1.7e15 + time * 1e6), "time_unit"),
        (wrong.field("time", lambda time: time * 1e9), "time_unit"),
        (wrong.FRAME_NUMBERS, "time_unit"),
        (wrong.sides_swapped, "sides"),
    ],
    ids=["metres", "ms", "Unix ms", "Unix microseconds", "nanoseconds", "frame numbers", "sides swapped"],
)
def test_the_one_reading_that_fits_is_used_and_survives_a_takeover(server, game, expected, change, code):
    sent, told = messages(wrong.changed(game.frames, change)), []
    game_id, calm_id = new_id(), new_id()
    for part in (sent[:100], sent[100:900], sent[900:]):
        with feeding(server, game_id, game.matchup) as feed:
            told += feed.store(part)
    with feeding(server, calm_id, game.matchup) as feed:
        feed.store(sent)
    assert {(each["code"], each["kept"]) for each in told} == {(code, True)}
    stored, events = server.game(game_id), server.events(game_id)
    assert (stored["frames"], stored["problem"], stored["notes"]) == (len(sent), None, [told[0]["message"]])
    assert events == server.events(calm_id)
    assert plays(events) == plays(expected)
    assert stored["time"] == pytest.approx(events[-1]["time"], abs=5)


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (wrong.sides_swapped, "score"),
        (wrong.CLOCK_UP, "game_clock"),
        (wrong.field("shot_clock", lambda clock: clock * 1000), "shot_clock"),
    ],
)
def test_the_scoreboard_leaves_out_what_the_check_doubts(server, game, change, name):
    server.feed(game, game_id := new_id(), end=False, frames=wrong.changed(game.frames[:750], change))
    shown = server.game(game_id)
    assert [each for each in ("score", "game_clock", "shot_clock") if shown[each] is None] == [name]


def test_a_fault_is_named_everywhere_stops_the_values_and_ends_when_the_feed_mends(running, synthetic):
    owner, other, game_id = running("redis"), running("other"), new_id()
    game = synthetic.game
    sent = messages(wrong.changed(game.frames[:1000], wrong.CLOCK_UP)) + messages(game.frames[1000:2500])
    with feeding(owner, game_id, game.matchup) as feed:
        [told] = feed.store(sent[:750])
    assert (told["code"], told["kept"]) == ("clock", True)
    with watching(other, game_id) as viewer:
        assert viewer.next()["problem"] == other.game(game_id)["problem"] == told["message"].split(". ")[0]
    with feeding(other, game_id, game.matchup) as feed:
        assert feed.store(sent[750:1000]) == [told]
        assert not any(event.get("eav") for event in other.events(game_id))
        assert feed.store(sent[1000:]) == []
    assert (owner.game(game_id)["problem"], owner.game(game_id)["frames"]) == (None, len(sent))
    assert any(event.get("eav") for event in owner.events(game_id))


@pytest.mark.parametrize(("court", "declared"), [("nba", "fiba"), ("fiba", "nba")])
def test_a_feed_on_the_wrong_court_may_come_back_with_the_right_one(server, court, declared):
    game, game_id = synthetic_game(seconds=60, court=court).game, new_id()
    sent = messages(game.frames)
    with feeding(server, game_id, replace(game.matchup, court=declared)) as feed:
        count = next(
            start + 250
            for start in range(0, len(sent), 250)
            if any(each["code"] == "court" for each in feed.store(sent[start : start + 250]))
        )
    with feeding(server, game_id, game.matchup) as feed:
        assert feed.store(sent[count:]) == []
    stored = server.game(game_id)
    assert (stored["court"], stored["problem"], stored["frames"]) == (court, None, len(sent))
    assert server.events(game_id)[-1]["time"] > sent[count]["time"]


def test_a_game_that_ends_while_frames_are_held_gets_their_events(server, game):
    for count in (1, 40):
        server.feed(game, game_id := new_id(), frames=game.frames[:count])
        assert server.events(game_id) == undisturbed(game.matchup, game.frames[:count])
