import dataclasses
import json
import random
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from tests.support.engine_runs import editable
from tests.support.servers import wait_for
from tests.support.wire import TEAMS, dial, feeding, frame, messages, new_id, plain, undisturbed
from weakside.engine.matchup import Matchup, Player, Team
from weakside.feeds import read_game
from weakside.feeds.protocol import from_frames, to_frames
from weakside.service.settings import MAX_MESSAGE_BYTES


def stored_times(server, game_id):
    lines = server.http.get(f"/v1/games/{game_id}/frames").text.splitlines()
    return [json.loads(line)["time"] for line in lines[1:]]


def test_single_frames_give_the_events_of_the_file(server, game, expected):
    with feeding(server, game_id := new_id(), game.matchup) as feed:
        assert feed.ready == {"type": "ready", "last_time": None}
        sent = messages(game.frames)
        assert feed.ask(sent[0]) == {"type": "ack", "time": sent[0]["time"]}
        for each in sent[1:]:
            feed.send(each)
        feed.send({"type": "end"})
        assert feed.until(ended=True)[-1]["time"] == sent[-1]["time"]
    assert server.events(game_id) == expected
    downloaded = server.http.get(f"/v1/games/{game_id}/frames").text.splitlines()
    assert list(map(json.loads, downloaded)) == [plain(game.matchup), *sent]


def test_a_real_game_gives_the_same_events_live_as_from_its_file(server, real_data):
    real = read_game(min((real_data / "excerpts").glob("*.7z")))
    server.feed(real, game_id := new_id())
    events = server.events(game_id)
    assert events == undisturbed(real.matchup, real.frames)
    assert {"tick", "shot", "pass", "hole"} <= {event["type"] for event in events}


def test_frames_survive_the_wire_with_all_that_is_unknown_in_them(game):
    frames = game.frames[:3]
    records = frames.records.copy()
    records["ball"][0], records["ball"][1, 2], records["shot_clock"][1] = (float("nan"),) * 3
    records["xy"][2, 1, 3], records["error"][2, 1, 4], records["extrapolated"][2, 1, 4] = float("nan"), 1.5, 1
    records["period"][0], records["score"][0], records["lineup"] = 0, -1, 0
    back = to_frames(from_frames(type(frames)(records, frames.lineups)))
    assert back.lineups == (frames.lineups[0],)
    assert [back.records[name].tobytes() for name in records.dtype.names] == [
        records[name].tobytes() for name in records.dtype.names
    ]


def test_messages_are_whole_however_the_network_cuts_them(server, game):
    sent, chance, pieces = messages(game.frames[:200]), random.Random(0), []
    for each in sent:
        each["note"] = chance.choice(["", "", "", "é", "x" * 70_000])
        body = json.dumps(each, ensure_ascii=False).encode()
        fragments = [
            Frame(Opcode.TEXT, body[:200], False),
            Frame(Opcode.PING, b""),
            Frame(Opcode.CONT, body[200:]),
        ]
        pieces += chance.choice([[Frame(Opcode.TEXT, body)]] * 4 + [[Frame(Opcode.BINARY, body)], fragments])
    with feeding(server, game_id := new_id(), game.matchup) as feed, feed.socket.protocol_mutex:
        for piece in pieces:
            wire = piece.serialize(mask=True)
            cut = chance.choice([1, 2, 4, 8, 9, len(wire) - 1, 0, 0, 0, 0])
            feed.socket.socket.sendall(wire[:cut])
            time.sleep(0.002 * bool(cut))
            feed.socket.socket.sendall(wire[cut:])
        wait_for(lambda: server.game(game_id)["frames"] == len(sent))
    assert stored_times(server, game_id) == [each["time"] for each in sent]


def test_a_message_inside_another_is_not_taken_for_a_frame(server, game):
    inner = Frame(Opcode.TEXT, json.dumps(messages(game.frames[:1])[0]).encode()).serialize(mask=True)
    with feeding(server, game_id := new_id(), game.matchup) as feed:
        feed.socket.socket.sendall(b"\x82\xfe" + len(inner).to_bytes(2) + bytes(4))
        time.sleep(0.05)
        feed.socket.socket.sendall(inner)
        assert feed.next()["code"] == "invalid_json"
    assert stored_times(server, game_id) == []


CROWD = [{"id": str(number), "x": 0, "y": 0} for number in range(17)]


@pytest.mark.parametrize(
    ("bad", "code", "field"),
    [
        ("{not json", "invalid_json", None),
        (b"\xff\xfe\xfd", "invalid_json", None),
        ("[" * 5000, "invalid_json", None),
        ({"type": "frames"}, "invalid_field", "type"),
        ({"type": "frame", "home": [], "away": []}, "invalid_field", "time"),
        (frame(float("nan")), "invalid_field", "time"),
        (frame(10.5, period="first"), "invalid_field", "period"),
        (frame(10.5, ball=[1]), "invalid_field", "ball"),
        (frame(10.5, home=[{"id": 7, "x": 0, "y": 0}]), "invalid_field", "home[0].id"),
        (frame(10.5, away=[{"id": "8", "x": 0}]), "invalid_field", "away[0].y"),
        (frame(10.5, away=[{"id": "8", "x": 1e40, "y": 0}]), "invalid_field", "away[0].x"),
        (frame(10.5, away=[{"id": "7", "x": 0, "y": 0}]), "invalid_field", "away[0].id"),
        (frame(10.5, home=CROWD), "invalid_field", "home"),
        (frame(10.0), "time_order", "time"),
        (frame(10_040.0), "time_jump", "time"),
        (frame(1.7e12), "time_jump", "time"),
        (TEAMS, "repeated_game", "type"),
        ([0] * 20_001, "too_large", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_message_is_named_and_the_feed_goes_on(server, bad, code, field):
    with feeding(server, game_id := new_id()) as feed:
        feed.store([frame(10.0)])
        error = feed.ask(bad)
        assert (error["type"], error["code"], error["field"]) == ("error", code, field)
        assert feed.store([frame(10.04)]) == []
    assert stored_times(server, game_id) == [10.0, 10.04]


def test_only_the_bad_frames_of_an_array_are_refused(server):
    unseen = frame(1.12, ball=[float("nan")] * 3)
    with feeding(server, game_id := new_id()) as feed:
        errors = feed.store([frame(1.0), frame(1.04, ball="x"), 5, frame(1080.0), unseen, frame(1.16)])
    assert [(error["field"], error["time"]) for error in errors] == [
        ("ball", 1.04),
        (None, None),
        ("time", 1080),
    ]
    assert stored_times(server, game_id) == [1.0, 1.12, 1.16]


@pytest.mark.parametrize(
    ("first", "rest"), [(12_040, 12), (12, 20_000)], ids=["in milliseconds", "a power cut"]
)
def test_a_run_of_frames_outweighs_the_one_before_it(server, first, rest):
    with feeding(server, game_id := new_id()) as feed:
        assert feed.store([frame(first), *(frame(rest + step / 25) for step in range(60))]) == []
    assert len(stored_times(server, game_id)) == 61
    assert server.http.get(f"/v1/games/{game_id}").json()["time"] == rest + 59 / 25


@pytest.mark.parametrize("reconnect", [False, True])
@pytest.mark.parametrize(
    ("place", "errors"), [(0, [9000]), (100, [30]), (100, [1800, 1850]), (100, [600] * 60)], ids=str
)
def test_a_mistaken_jump_is_taken_back(server, game, place, errors, reconnect):
    sent, game_id = messages(game.frames[:400]), new_id()
    for each, error in zip(sent[place:], errors, strict=False):
        each["time"] += error
    resumed = place + len(errors)
    if reconnect:
        with feeding(server, game_id, game.matchup) as feed:
            feed.store(sent[:resumed])
    with feeding(server, game_id, game.matchup) as feed:
        assert feed.store(sent) == []
    assert stored_times(server, game_id) == [each["time"] for each in sent]
    ticks = [event["time"] for event in server.events(game_id) if event["type"] == "tick"]
    assert ticks[-1] == pytest.approx(sent[-1]["time"], abs=0.3)


def test_the_python_client_gets_past_a_mistaken_jump(server, game):
    frames = editable(game.frames[:400])
    frames.records["time"][100] += 30
    server.feed(game, game_id := new_id(), frames=frames)
    assert len(stored_times(server, game_id)) == 400


def test_resending_across_real_jumps_takes_none_back(server):
    sent = [frame(start + step / 25) for start in (0, 20, 40) for step in range(60)]
    with feeding(server, game_id := new_id()) as feed:
        feed.store(sent[:-1])
    with feeding(server, game_id) as feed:
        assert feed.store(sent) == []
    assert stored_times(server, game_id) == [each["time"] for each in sent]


def test_harmless_ways_to_write_a_value_keep_the_frame(server):
    with feeding(server, game_id := new_id()) as feed:
        assert (
            feed.store([frame(1.0, ball={}, score=[None, None]), frame(1.04, period=2.0, score=[3.0, 0])])
            == []
        )
    stored = server.http.get(f"/v1/games/{game_id}").json()
    assert (stored["frames"], stored["period"], stored["score"]) == (2, 2, [3, 0])


def test_half_time_is_not_a_jump(server):
    with feeding(server, new_id()) as feed:
        assert feed.store([frame(3000.0), frame(4500.0)]) == []


def test_resent_frames_are_ignored_and_an_ended_game_takes_no_more(server):
    with feeding(server, game_id := new_id()) as feed:
        feed.store([frame(1.0), frame(1.04)])
    with feeding(server, game_id) as feed:
        assert feed.ready["last_time"] == 1.04
        assert feed.store([frame(1.0), frame(1.04), frame(1.08)]) == []
        assert feed.ask({"type": "end"}) == {"type": "ack", "time": 1.08, "ended": True}
        assert feed.ask(frame(1.12))["code"] == "game_ended"
    with feeding(server, game_id) as feed:
        assert feed.ready == {"type": "ready", "last_time": 1.08, "ended": True}
        assert feed.ask(frame(1.12))["code"] == "game_ended"
    assert stored_times(server, game_id) == [1.0, 1.04, 1.08]


def test_the_game_message_comes_first_and_must_be_of_this_game(server):
    with dial(server, f"/v1/games/{(game_id := new_id())}/frames") as feed:
        assert feed.ask(frame(1.0))["code"] == "no_game"
        assert feed.ask(TEAMS | {"court": "ncaa"})["field"] == "court"
        assert feed.ask(TEAMS | {"away": {"id": "1"}})["field"] == "away.id"
        in_centimetres = {"id": "2", "players": [{"id": "8", "height": 198}]}
        assert feed.ask(TEAMS | {"away": in_centimetres})["field"] == "away.players[0].height"
        assert feed.ask(TEAMS)["type"] == "ready"
    with feeding(server, game_id, TEAMS | {"away": {"id": "3"}}) as feed:
        assert feed.ready["code"] == "wrong_game"
    with dial(server, "/v1/games/~draft/frames") as feed:
        assert feed.next()["code"] == "invalid_game_id"


def test_limits_on_frame_rate_players_and_message_size(server):
    with feeding(server, game_id := new_id()) as feed:
        errors = feed.store([*(frame(step / 1000) for step in range(300)), frame(1.0)])
        assert [error["code"] for error in errors] == ["frame_rate"] * 50
        strangers = [frame(2 + step / 25, away=[{"id": f"p{step}", "x": 0, "y": 0}]) for step in range(501)]
        assert [error["code"] for error in feed.store([*strangers, frame(30.0)])] == ["too_many_players"] * 2
        with pytest.raises(ConnectionClosed):
            feed.ask(" " * (MAX_MESSAGE_BYTES + 1))
    with feeding(server, game_id) as feed:
        assert feed.ready["last_time"] == 30.0


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a0 \0<é😀\ud800", max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["type", "id", "x"]), inner),
    max_leaves=6,
)
FEET = st.none() | st.floats(-1000, 1000)
SIDE = st.lists(
    st.fixed_dictionaries({"id": st.text("abcdefg", max_size=2), "x": FEET, "y": FEET}), max_size=7
)
SPOILED = st.dictionaries(
    st.sampled_from(["type", "time", "period", "game_clock", "shot_clock", "score", "ball", "home", "away"]),
    ANYTHING | SIDE | st.lists(FEET, min_size=2, max_size=3),
    max_size=2,
)


@settings(max_examples=20)
@given(spoils=st.lists(SPOILED, max_size=20), noise=st.lists(ANYTHING, max_size=3), as_array=st.booleans())
def test_no_message_kills_the_socket_or_the_engine(server, game, spoils, noise, as_array):
    sent = messages(game.frames[:60])
    for index, spoil in enumerate(spoils):
        sent[10 + 2 * index] |= spoil
    with feeding(server, new_id(), game.matchup) as feed:
        for message in [*noise, sent] if as_array else [*noise, *sent]:
            feed.send(message)
        feed.send({"type": "end"})
        codes = {reply.get("code") for reply in feed.until(ended=True)}
    assert "engine_failed" not in codes
    assert "Traceback" not in server.output


def test_the_players_file_less_this_game_serves_a_feed_with_no_roster(start_server, game, tmp_path):
    everyone = game.matchup.home.players + game.matchup.away.players
    earlier, own = "0021500001", "0021500002"
    rows = "".join(f"{player.id},{earlier},30,60\n{player.id},{own},0,40\n" for player in everyone)
    (tmp_path / "players.csv").write_text(f"player_id,game_id,three_made,three_attempts\n{rows}")
    server, frames = start_server("--players", tmp_path / "players.csv"), game.frames[:100]
    teams = {side: Team(getattr(game.matchup, side).id) for side in ("home", "away")}
    marksmen = tuple(Player(player.id, three_made=30, three_attempts=60) for player in everyone)
    server.feed(dataclasses.replace(game, matchup=Matchup(**teams)), own, frames=frames)
    informed = Matchup(**{side: Team(team.id, players=marksmen) for side, team in teams.items()})
    assert server.events(own) == undisturbed(informed, frames) != undisturbed(Matchup(**teams), frames)
