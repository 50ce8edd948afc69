"""What must make no difference to the events."""

import random
from concurrent.futures import ThreadPoolExecutor

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.support.engine_runs import editable, of_type, run
from weakside.engine import Engine, WeaksideError, feed_together
from weakside.engine.events import Event, Hole, Opportunity, Possession, Shot, Tick
from weakside.engine.frames import Frames, Lineup
from weakside.feeds import read_game
from weakside.feeds.protocol import from_frames, to_frames

few = settings(max_examples=5)


@pytest.fixture(scope="module", params=["synthetic", "real"])
def clip(request):
    if request.param == "synthetic":
        game = request.getfixturevalue("synthetic").game
    else:
        game = read_game(min((request.getfixturevalue("real_data") / "excerpts").glob("*.7z")))
    frames = game.frames[:2500]
    events = run(game.matchup, frames, threshold=0.9)
    assert all(of_type(events, kind) for kind in (Shot, Hole, Opportunity))
    return game.matchup, frames, events


def values(events):
    """All that the engine computed, without times or court coordinates."""
    return (
        [
            (t.handler_id, t.epv, t.eav, t.space, t.space_holes, t.space_open, t.decision)
            for t in of_type(events, Tick)
        ],
        [(hole.id, hole.phase, hole.lifetime, hole.peak_mass, hole.used) for hole in of_type(events, Hole)],
        [(each.player_id, each.mov, each.delta, each.missed) for each in of_type(events, Opportunity)],
        [(type(event), event.possession) for event in events],
    )


@few
@given(sizes=st.lists(st.integers(1, 400), min_size=1, max_size=6))
def test_chunking(clip, sizes):
    matchup, frames, expected = clip
    engine, events, start = Engine(matchup, threshold=0.9), [], 0
    while start < len(frames):
        for size in sizes:
            events += engine.feed(frames[start : start + size])
            start += size
    assert events + engine.finish() == expected


@few
@given(sizes=st.tuples(*[st.integers(1, 700)] * 3))
def test_sharing_the_nets_with_other_games(clip, sizes):
    matchup, frames, expected = clip
    fiba = replace(matchup, court="fiba")
    engines = Engine(fiba), Engine(matchup, threshold=0.9), Engine(matchup, "paper")
    told = [[], [], []]
    for step in range(len(frames) // min(sizes) + 1):
        parts = [frames[step * size : (step + 1) * size] for size in sizes]
        for events, more in zip(told, feed_together(zip(engines, parts, strict=True)), strict=True):
            events += more
    assert [events + engine.finish() for events, engine in zip(told, engines, strict=True)] == [
        run(fiba, frames),
        expected,
        run(matchup, frames, models="paper"),
    ]


def test_frames_that_lie_apart_in_memory(clip):
    matchup, frames, _ = clip
    every_other = frames[::2]
    assert run(matchup, every_other) == run(matchup, editable(every_other))


def test_other_threads(clip):
    matchup, frames, expected = clip
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(lambda _: run(matchup, frames, threshold=0.9), range(3))) == [expected] * 3


@few
@given(shift=st.floats(-2e9, 2e9))
def test_shifting_time(clip, shift):
    matchup, frames, expected = clip
    shifted = editable(frames)
    shifted.records["time"] += shift
    assert values(run(matchup, shifted, threshold=0.9)) == values(expected)


def test_a_half_turn_of_the_court(clip):
    matchup, frames, expected = clip
    turned = editable(frames)
    turned.records["xy"] *= -1
    turned.records["ball"][:, :2] *= -1
    events = run(matchup, turned, threshold=0.9)
    assert values(events) == values(expected)
    assert [(-hole.x, -hole.y) for hole in of_type(events, Hole)] == [
        (h.x, h.y) for h in of_type(expected, Hole)
    ]


@few
@given(seed=st.integers(0, 1000))
def test_reordering_the_players(clip, seed):
    matchup, frames, expected = clip
    messages, shuffle = from_frames(frames), random.Random(seed).shuffle
    for message in messages:
        shuffle(message.home)
        shuffle(message.away)
    assert run(matchup, to_frames(messages), threshold=0.9) == expected


def test_swapping_home_and_away(clip):
    matchup, frames, expected = clip
    records = frames.records.copy()
    for field in ("xy", "error", "extrapolated"):
        records[field] = records[field][:, ::-1]
    swapped = Frames(records, [Lineup(away, home) for home, away in frames.lineups])
    assert run(replace(matchup, home=matchup.away, away=matchup.home), swapped, threshold=0.9) == expected


@few
@given(stop=st.integers(0, 2500))
def test_a_restart_from_a_snapshot(clip, stop):
    matchup, frames, expected = clip
    first, second = Engine(matchup, threshold=0.9), Engine(matchup, threshold=0.9)
    events = first.feed(frames[:stop])
    assert second.restore(first.snapshot())
    assert second.last_time == first.last_time
    assert events + second.feed(frames[stop:]) + second.finish() == expected


def test_events_are_numbered_in_order_and_survive_the_wire(clip):
    *_, events = clip
    assert [event.seq for event in events] == list(range(1, len(events) + 1))
    assert (np.diff([event.time for event in events]) >= 0).all()
    assert msgspec.json.decode(msgspec.json.encode(events), type=list[Event]) == events


def test_a_snapshot_of_other_models_is_refused_and_the_game_goes_on_as_after_a_cut(synthetic):
    matchup, frames = synthetic.game.matchup, synthetic.game.frames
    first, second = Engine(matchup), Engine(matchup, "paper")
    before = first.feed(frames[:1500])
    assert not second.restore(first.snapshot())
    assert not second.restore(b"not a snapshot")
    second.resume_after_cut(seq=first.seq, possession=before[-1].possession, last_time=first.last_time)
    after = second.feed(frames[1500:3000])
    assert after[0].seq == before[-1].seq + 1
    assert of_type(after, Possession)[0].id == before[-1].possession + 1
    for kind in (Shot, Hole):
        assert min(each.id for each in of_type(after, kind)) > max(each.id for each in of_type(before, kind))


def reshapings(state):
    """The state again and again, each time with one part as another version of the code might keep it."""
    if isinstance(state, dict):
        if "time" not in state:  # a stamp is whole whatever else comes with it
            yield state | {"new_field": 1}
        yield {f"old_{key}": value for key, value in state.items()}
        if "layout" in state:
            yield state | {"layout": state["layout"] + 1}
        for key, value in state.items():
            yield from (state | {key: other} for other in reshapings(value))
    elif isinstance(state, list):
        yield [*state, {"new_part": 1}]
        for index, value in enumerate(state):
            yield from ([*state[:index], other, *state[index + 1 :]] for other in reshapings(value))
    else:
        yield state[:-8] if isinstance(state, bytes) else {"was": state}


def test_a_snapshot_in_which_a_valuer_has_another_shape_is_refused_and_changes_nothing(synthetic):
    matchup, frames = synthetic.game.matchup, synthetic.game.frames[:1000]
    first, second, fed = Engine(matchup, threshold=0.5), Engine(matchup, threshold=0.5), 0
    while not any(tick.holes and tick.double for tick in of_type(first.feed(frames[fed : fed + 5]), Tick)):
        fed += 5
        assert fed < len(frames)
    state = msgspec.msgpack.decode(first.snapshot())
    others = list(reshapings(state["valuation"]))
    assert len(others) > 50
    for valuers in others:
        assert not second.restore(msgspec.msgpack.encode(state | {"valuation": valuers}))
    assert second.feed(frames) + second.finish() == run(matchup, frames, threshold=0.5)


def test_a_threshold_that_is_no_number_is_refused(synthetic):
    with pytest.raises(WeaksideError, match="threshold"):
        Engine(synthetic.game.matchup, threshold=float("nan"))
