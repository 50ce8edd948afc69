import json

import msgspec
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.specs.openapi import checks

from tests.support.wire import feeding, frame, new_id, plain
from weakside.analysis.summary import summarize
from weakside.engine.events import Event
from weakside.engine.valuers.advice import evidence


def of_type(events, kind, **values):
    return [event for event in events if event["type"] == kind and values.items() <= event.items()]


def test_a_game_is_listed_and_described(server, finished, game, expected):
    described = server.http.get(f"/v1/games/{finished}").json()
    assert described["home"] == plain(game.matchup.home)
    assert (described["feed"], described["frames"], described["synthetic"]) == (
        "ended",
        len(game.frames),
        True,
    )
    assert described["possessions"] == len(of_type(expected, "possession", phase="start"))
    server.feed(game, newest := new_id(), frames=game.frames[:5])
    listed = [each["id"] for each in server.http.get("/v1/games").json()["games"]]
    assert listed[0] == newest
    assert finished in listed


def test_a_possession_is_served_for_replay(server, finished, expected):
    ticks = of_type(expected, "tick", possession=2)
    replay = server.http.get(f"/v1/games/{finished}/possessions/2?field=1")
    assert replay.headers["content-encoding"] == "gzip"
    replay = replay.json()
    assert all(tick.pop("field") for tick in replay["ticks"])
    assert replay["ticks"] == ticks
    own = [each for each in expected if each["possession"] == 2]
    assert replay["events"] == [each for each in own if each["type"] not in ("tick", "play")]
    curves = server.http.get(f"/v1/games/{finished}/possessions/2/eav").json()
    assert curves["ticks"] == [
        {key: tick[key] for key in ("time", "game_clock", "epv", "eav")} for tick in ticks
    ]
    assert any(point["eav"] for point in curves["ticks"])


def test_possessions_are_filtered(server, synthetic):
    server.feed(synthetic.game, game_id := new_id())
    events = server.events(game_id)

    def numbers(**filters):
        rows = server.http.get(f"/v1/games/{game_id}/possessions", params=filters).json()["possessions"]
        return {row["possession"] for row in rows}

    def of(kind, **values):
        return {event["possession"] for event in of_type(events, kind, **values)}

    player = of_type(events, "opportunity", missed=True)[0]["player_id"]
    assert numbers() == numbers(period=1) == of("possession")
    assert numbers(period=2) == set()
    assert numbers(team_id="2") == of("possession", team_id="2")
    assert numbers(missed=True) == of("opportunity", missed=True)
    for role in ("player_id", "handler_id"):  # the open man, and the one who did not find him
        id = of_type(events, "opportunity", missed=True)[0][role]
        either = of("opportunity", missed=True, player_id=id) | of("opportunity", missed=True, handler_id=id)
        assert numbers(missed=True, player_id=id) == either
    assert numbers(since=3) == numbers() - {1, 2}
    assert of("touch", player_id=player) <= numbers(player_id=player) < numbers()


def test_the_summary_follows_a_live_game(server, game):
    assert server.http.get("/v1/advice").json() == plain(evidence())
    game_id, proven = new_id(), [each.name for each in evidence() if each.passed]
    for count in (700, 1500):
        server.feed(game, game_id, end=False, frames=game.frames[:count])
        events = server.events(game_id)
        plays = msgspec.convert(events, list[Event])
        latest = msgspec.convert(of_type(events, "tick")[-1], Event)
        served = server.http.get(f"/v1/games/{game_id}/summary").json()
        assert served == plain(summarize(game.matchup, plays, latest, proven))
    rows = server.http.get(f"/v1/games/{game_id}/possessions").json()["possessions"]
    assert [row["outcome"] is None for row in rows] == [False] * (len(rows) - 1) + [True]


def test_a_loaded_game_appears_whole_or_not_at_all(server, finished, expected):
    lines = server.http.get(f"/v1/games/{finished}/events").content
    path = f"/v1/games/{(game_id := new_id())}/events"
    refusal = server.http.put(path, content=lines.replace(b'"seq":300,', b'"seq":"x",'))
    assert (refusal.status_code, refusal.json()["detail"][:9]) == (422, "event 300")
    assert server.http.get(path).status_code == 404

    assert server.http.put(path, content=lines).status_code == 204
    assert server.events(game_id) == expected
    assert server.http.get(f"/v1/games/{game_id}").json()["source"] == "analysis"

    shorter = b"\n".join(lines.splitlines()[:31])
    assert server.http.put(path, content=shorter).status_code == 409
    assert server.http.put(f"{path}?replace=true", content=b"{}").status_code == 422
    assert server.events(game_id) == expected
    assert server.http.put(f"{path}?replace=true", content=shorter).status_code == 204
    assert server.events(game_id)[:-1] == expected[:30]


def test_a_game_that_is_being_fed_is_neither_deleted_nor_replaced(server, finished):
    lines = server.http.get(f"/v1/games/{finished}/events").content.splitlines()[:3]
    with feeding(server, game_id := new_id()) as feed:
        feed.store([frame(1.0)])
        path = f"/v1/games/{game_id}"
        assert server.http.delete(path).status_code == 409
        assert server.http.put(f"{path}/events?replace=true", content=b"\n".join(lines)).status_code == 409
        feed.ask({"type": "end"})
        assert server.http.delete(path).status_code == 204
    assert server.http.get(path).status_code == 404


@pytest.mark.parametrize("path", ["nothing", "finished/possessions/0", "finished/possessions/99/eav"])
def test_what_is_not_there_is_named(server, finished, path):
    reply = server.http.get(f"/v1/games/{path}")
    assert reply.status_code == 404
    assert "no " in reply.json()["detail"]


def test_metrics_and_logs_tell_what_happened(server, finished):
    with feeding(server, new_id()) as feed:
        feed.ask("{")
        lines = server.http.get("/metrics").text.splitlines()
    values = {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines if line[0] != "#")}
    for name in (
        "frames_total",
        "feeds",
        "event_latency_seconds_count",
        'refusals_total{code="invalid_json"}',
    ):
        assert values[f"weakside_{name}"] >= 1
    logged = [json.loads(line) for line in server.output.splitlines() if line.startswith("{")]
    assert ("game ended", finished) in [(line["message"], line.get("game")) for line in logged]


def test_no_request_that_the_description_suggests_gets_a_500(server, game):
    server.feed(game, game_id := new_id(), frames=game.frames[:300])
    schema = schemathesis.openapi.from_dict(server.http.get("/openapi.json").json())
    schemathesis.serializer.alias("application/x-ndjson", "text/plain")
    wanted = [
        schemathesis.checks.not_a_server_error,
        checks.status_code_conformance,
        checks.response_schema_conformance,
    ]
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 12
    for operation in sorted(operations, key=lambda each: each.method == "delete"):
        for mode in schemathesis.GenerationMode:

            @settings(max_examples=4, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            @given(case=operation.as_strategy(generation_mode=mode))
            def call(case):
                case.call_and_validate(timeout=120, base_url=server.url, checks=wanted)
                if "game_id" in (case.path_parameters or {}):
                    case.path_parameters["game_id"] = game_id
                    case.call_and_validate(timeout=120, base_url=server.url, checks=wanted)

            if mode.is_positive or any(operation.iter_parameters()):
                call()
