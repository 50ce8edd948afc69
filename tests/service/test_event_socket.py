import base64
from contextlib import ExitStack, closing
from types import SimpleNamespace

import msgspec
import pytest
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory

from tests.fixtures.tablet import Wifi
from tests.support.wire import events_of, feeding, frame, messages, new_id, watching
from weakside.engine.events import Tick
from weakside.engine.field import field_bytes, tick_field
from weakside.engine.models.sets import load_models


def test_a_viewer_may_come_before_the_feed(server, game, expected):
    with watching(server, game_id := new_id(), "") as viewer:
        status = viewer.next()
        assert (status["type"], status["feed"], status["epoch"]) == ("status", "waiting", None)
        server.feed(game, game_id)
        assert events_of(viewer.until(type="end")) == expected
        assert viewer.until(feed="ended")[-1]["last_seq"] == len(expected)


@pytest.mark.parametrize("after", [0, 137])
def test_after_resumes_exactly(server, finished, expected, after):
    epoch = server.http.get(f"/v1/games/{finished}").json()["epoch"]
    with watching(server, finished, f"after={after}&epoch={epoch}") as viewer:
        seen = viewer.until(caught_up=True)
    assert seen[0]["type"] == "status"
    assert events_of(seen) == expected[after:]


def test_a_new_viewer_can_start_with_the_last_possession(server, synthetic):
    server.feed(synthetic.game, game_id := new_id(), end=False, frames=synthetic.game.frames[:5000])
    events, recent = server.events(game_id), server.game(game_id)["recent_seq"]
    last = max(event["possession"] for event in events if event["type"] == "tick")
    with watching(server, game_id, f"after={recent}") as viewer:
        seen = events_of(viewer.until(caught_up=True))
    assert len(seen) < len(events)
    assert all(event in seen for event in events if event["possession"] == last)


def test_without_after_the_stream_starts_now(server, game, expected):
    server.feed(game, game_id := new_id(), end=False, frames=game.frames[:500])
    with watching(server, game_id, "") as viewer:
        now = viewer.next()["last_seq"]
        server.feed(game, game_id)
        assert now > 0
        assert events_of(viewer.until(type="end")) == expected[now:]


@pytest.mark.parametrize("types", [("shot", "possession"), ("tick", "end")])
def test_types_leave_the_rest_out(server, finished, expected, types):
    with watching(server, finished, f"after=0&types={','.join(types)}") as viewer:
        assert events_of(viewer.until(caught_up=True)) == [each for each in expected if each["type"] in types]


def test_a_tablet_that_slept_gets_one_old_tick_and_all_else(server, game, expected):
    times = [event["time"] for event in expected if event["type"] == "tick"]
    late = next(
        round(25 * time) for time, later in zip(times[150:], times[160:], strict=False) if later - time < 2.1
    )
    server.feed(game, game_id := new_id(), end=False, frames=game.frames[:late])
    with watching(server, game_id, "after=3&ticks=latest") as viewer:
        seen = viewer.until(caught_up=True)
        backlog = expected[3 : seen[-1]["last_seq"]]
        newest = [event for event in backlog if event["type"] == "tick"][-1]
        assert events_of(seen) == [event for event in backlog if event["type"] != "tick" or event is newest]
        server.feed(game, game_id, end=False, frames=game.frames[: late + 25])
        live = server.events(game_id)[3 + len(backlog) :]
        assert sum(event["type"] == "tick" for event in live) > 1
        assert events_of(viewer.until(seq=live[-1]["seq"])) == live


def test_the_field_comes_on_request_within_a_tablets_bandwidth(server, finished, game):
    size, ticks = 0, []
    with watching(server, finished, "after=0&field=1") as viewer:
        while (message := msgspec.json.decode(text := viewer.socket.recv(30)))["type"] != "end":
            size += len(text)
            ticks += [message] if message["type"] == "tick" else []
    field = tick_field(msgspec.convert(ticks[20], Tick), load_models("default"), "nba")
    assert base64.b64decode(ticks[20]["field"]) == field_bytes(field)
    assert size / (len(ticks) / 5) < 30_000


def test_compressed_ticks_are_the_same_ticks_for_viewers_that_join_at_any_time(server, game):
    game_id, viewers = new_id(), []
    queries = ["areas=1", "areas=1", "field=1", "areas=1&ticks=latest", "types=tick,shot"]
    with feeding(server, game_id, game.matchup) as feed, ExitStack() as stack:
        for number, query in enumerate(queries):
            viewers.append(stack.enter_context(watching(server, game_id, f"after=0&compress=1&{query}")))
            assert viewers[-1].socket.protocol.extensions
            for start in range(100 * number, 100 * number + 100, 5):
                feed.store(messages(game.frames[start : start + 5]))
        last = max(event["seq"] for event in server.events(game_id) if event["type"] == "tick")
        for viewer, query in zip(viewers, queries, strict=True):
            seen = events_of(viewer.until(seq=last))
            with watching(server, game_id, f"after=0&{query.removesuffix('&ticks=latest')}") as plain:
                assert not plain.socket.protocol.extensions
                whole = events_of(plain.until(seq=last))
            assert seen == whole or ("latest" in query and all(event in whole for event in seen))


@pytest.mark.parametrize("wish", [{"server_no_context_takeover": True}, {"server_max_window_bits": 9}])
def test_a_viewer_with_little_memory_for_compression_still_gets_every_event(server, finished, expected, wish):
    offer = [ClientPerMessageDeflateFactory(**wish)]
    with watching(server, finished, "after=0&compress=1", extensions=offer) as viewer:
        assert events_of(viewer.until(caught_up=True)) == expected


def test_what_the_tablet_asks_for_takes_under_10_kb_a_second(server, finished):
    with closing(Wifi(server.url)) as network:
        through = SimpleNamespace(ws_url=network.url.replace("http", "ws"), token=None)
        with watching(through, finished, "after=0&areas=1&compress=1") as viewer:
            ticks = [each for each in viewer.until(type="end") if each.get("areas")]
        assert network.received / (len(ticks) / 5) < 10_000


def test_status_tells_a_dead_ball_from_a_stopped_feed(server):
    with feeding(server, game_id := new_id()) as feed:
        feed.store([frame(1.0, period=2, game_clock=431.0, score=[50, 48])])
        with watching(server, game_id) as viewer:
            first, last = viewer.next(), viewer.until(feed="stopped")[-1]
    assert (first["feed"], first["period"], first["game_clock"], first["score"]) == ("live", 2, 431, [50, 48])
    assert last["age"] >= 2


@pytest.mark.parametrize("query", ["after=999999", "after=5&epoch=123"])
def test_a_place_that_is_not_in_the_log_is_reset(server, finished, query):
    with watching(server, finished, query) as viewer:
        assert [message["type"] for message in viewer.until(type="reset")] == ["status", "reset"]


def test_a_game_that_is_deleted_and_fed_again_resets_its_viewers(server, game):
    server.feed(game, game_id := new_id(), frames=game.frames[:50])
    with watching(server, game_id) as viewer:
        viewer.until(caught_up=True)
        server.http.delete(f"/v1/games/{game_id}").raise_for_status()
        with feeding(server, game_id, game.matchup) as feed:
            feed.store(messages(game.frames[:200]))
        assert events_of(viewer.until(type="reset")) == []


@pytest.mark.parametrize(
    ("query", "named"), [("after=-1", "after"), ("types=dunk", "dunk"), ("field=x", "field")]
)
def test_a_bad_query_is_named(server, query, named):
    with watching(server, "any", query) as viewer:
        assert named in viewer.next()["message"]
