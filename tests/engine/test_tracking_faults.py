"""What real feeds do wrong, and the right result for each."""

import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.engine_runs import editable, of_type, run
from weakside.engine.events import End, FreeThrow, Hole, Opportunity, Pass, Possession, Shot, Tick
from weakside.engine.frames import Frames, Lineup, unknown_frames
from weakside.feeds.synthetic import synthetic_game

MINUTE = 1500


@pytest.fixture(scope="module")
def matchup(synthetic):
    return synthetic.game.matchup


@pytest.fixture
def frames(synthetic):
    return editable(synthetic.game.frames[: 2 * MINUTE])


@pytest.fixture(scope="module")
def clean(synthetic):
    return run(synthetic.game.matchup, synthetic.game.frames[: 2 * MINUTE])


def shots(events):
    return [(shot.player_id, shot.made, shot.value) for shot in of_type(events, Shot)]


def ticks_by_time(events):
    return {tick.time: tick for tick in of_type(events, Tick)}


def fastest(events):
    return max(math.hypot(player.vx, player.vy) for tick in of_type(events, Tick) for player in tick.players)


def test_a_game_clock_that_jumps_back_loses_nothing(matchup, frames, clean):
    frames.records["game_clock"][103:] += 0.9
    assert ticks_by_time(run(matchup, frames)).keys() == ticks_by_time(clean).keys()


def test_clocks_that_show_whole_seconds(matchup, frames, clean):
    for clock in ("game_clock", "shot_clock"):
        frames.records[clock] = np.ceil(frames.records[clock])
    events = run(matchup, frames)
    assert shots(events) == shots(clean)
    assert len(of_type(events, Tick)) > 0.95 * len(of_type(clean, Tick))


def test_nothing_happens_while_the_clock_stands_still(matchup, frames):
    frames.records["game_clock"][100:] = frames.records["game_clock"][100]
    later = [event for event in run(matchup, frames) if event.time > frames.records["time"][125]]
    assert not of_type(later, Tick | Opportunity | Hole | Shot | Pass)


@pytest.mark.parametrize("gap", [0, 30])
def test_nothing_crosses_a_cut(matchup, frames, clean, gap):
    records = np.concatenate([frames.records[:150], frames.records[700:]])
    records["time"] = records["time"][0] + np.arange(len(records)) / 25
    records["time"][150:] += gap
    cut = records["time"][150]
    events = run(matchup, Frames(records, frames.lineups))
    assert fastest(events) < 1.2 * fastest(clean)
    for event in of_type(events, Pass | Hole):
        assert event.start_time >= cut or event.time < cut


@pytest.mark.parametrize("ball", [(np.nan, np.nan, np.nan), (0, 0, -10)])
def test_a_lost_ball_is_unknown_and_nobody_has_it(matchup, frames, ball):
    frames.records["ball"][50:125] = ball
    lost = [
        tick
        for tick in of_type(run(matchup, frames), Tick)
        if 2.7 < tick.time - frames.records["time"][0] < 5
    ]
    assert len(lost) > 8
    assert all(tick.ball is None and tick.handler_id is None and tick.eav == [] for tick in lost)


def test_a_ball_without_height_still_has_a_handler(matchup, frames):
    frames.records["ball"][:, 2] = np.nan
    ticks = of_type(run(matchup, frames), Tick)
    assert all(tick.ball[2] is None for tick in ticks)
    assert np.mean([bool(tick.eav) for tick in ticks]) > 0.6


def test_a_missing_defender_is_not_a_hole(matchup, frames, clean):
    first = of_type(clean, Tick)[0]
    defense = int(first.team_id == matchup.home.id)
    frames.records["xy"][:, defense, 2] = np.nan
    events = run(matchup, frames[:200])
    assert {len(tick.players) for tick in of_type(events, Tick)} == {9}
    assert any(tick.eav for tick in of_type(events, Tick))
    assert not of_type(events, Hole)


def test_players_on_the_bench_change_nothing(matchup, frames, clean):
    """Their ids sort first and last, so that those on the floor move within the lineup."""
    xy = frames.records["xy"]
    xy[:, :, 1:6] = xy[:, :, :5].copy()
    xy[:, :, 0], xy[:, :, 6] = (-20, -29), (20, -29)
    lineups = [Lineup(("!1", *home, "~1"), ("!2", *away, "~2")) for home, away in frames.lineups]
    assert run(matchup, Frames(frames.records, lineups)) == clean


@pytest.mark.parametrize("shot_clock", [np.nan, 24.0])
def test_a_shot_clock_that_is_missing_or_stuck(matchup, frames, clean, shot_clock):
    frames.records["shot_clock"] = shot_clock
    events = run(matchup, frames)
    ticks = of_type(events, Tick)
    assert {tick.shot_clock for tick in ticks} == {None if math.isnan(shot_clock) else shot_clock}
    assert np.mean([bool(tick.eav) for tick in ticks]) > 0.7
    assert [each.team_id for each in of_type(events, Possession)] == [
        p.team_id for p in of_type(clean, Possession)
    ]


def test_a_feed_with_no_clocks_or_periods(matchup, synthetic):
    bare = editable(synthetic.game.frames)
    bare.records["game_clock"] = bare.records["shot_clock"] = np.nan
    bare.records["period"] = 0
    events = run(matchup, bare)
    assert {(tick.period, tick.game_clock) for tick in of_type(events, Tick)} == {(None, None)}
    assert len(of_type(events, FreeThrow)) == len(synthetic.truth.free_throws)
    assert len(shots(events)) == pytest.approx(len(synthetic.truth.shots), abs=1)


@given(start=st.integers(0, 2 * MINUTE - 500), period=st.integers(1, 6))
def test_the_right_basket_wherever_the_feed_starts(synthetic, clean, start, period):
    frames = editable(synthetic.game.frames[start : start + 400])
    frames.records["period"] = period
    direction = {tick.team_id: tick.attack_direction for tick in of_type(clean, Tick)}
    ticks = of_type(run(synthetic.game.matchup, frames), Tick)
    assert ticks
    assert all(tick.attack_direction == direction[tick.team_id] for tick in ticks)


@pytest.mark.parametrize(
    ("periods", "swapped"), [((1, 2), False), ((2, 3), True), ((4, 5), False), ((0, 0), True)]
)
def test_ends_change_at_half_time_only(matchup, frames, clean, periods, swapped):
    first, second = frames.records[:MINUTE].copy(), frames.records[:MINUTE].copy()
    first["period"], second["period"] = periods
    second["time"] += 1000
    if swapped:
        second["xy"] *= -1
        second["ball"][:, :2] *= -1
    events = run(matchup, Frames(np.concatenate([first, second]), frames.lineups))
    direction = {tick.team_id: tick.attack_direction for tick in of_type(clean, Tick)}
    later = [tick for tick in of_type(events, Tick) if tick.time >= second["time"][0]]
    assert {tick.attack_direction * direction[tick.team_id] for tick in later} == {-1 if swapped else 1}
    assert later[0].possession > of_type(events, Tick)[-len(later) - 1].possession


@pytest.mark.parametrize("rate", [20, 30, 60, 200])
def test_other_frame_rates_give_the_same_game(matchup, clean, rate):
    events = run(matchup, synthetic_game(seed=0, seconds=120, rate=rate).game.frames)
    assert shots(events) == shots(clean)
    assert len(of_type(events, Pass)) == pytest.approx(len(of_type(clean, Pass)), abs=2)
    expected = {round(tick.time * 5): tick for tick in of_type(clean, Tick)}
    pairs = [
        (tick, expected[round(tick.time * 5)])
        for tick in of_type(events, Tick)
        if round(tick.time * 5) in expected
    ]
    assert len(pairs) > 0.97 * len(expected)
    assert np.mean([tick.handler_id == other.handler_id for tick, other in pairs]) > 0.96
    assert np.median([abs(tick.space - other.space) / max(other.space, 1) for tick, other in pairs]) < 0.05


@pytest.mark.parametrize("spike", [4.0, 60.0, np.nan, np.inf])
def test_a_spike_reaches_no_velocity_value_or_field(matchup, frames, clean, spike):
    """Four feet in a frame is 100 ft/s."""
    frames.records["xy"][100, :, 1, 0] += spike
    frames.records["ball"][100, 2] = -3
    before, after = ticks_by_time(clean), ticks_by_time(run(matchup, frames))
    for time in frames.records["time"][100:115:5]:
        for player, other in zip(after[time].players, before[time].players, strict=True):
            assert (player.x, player.vx) == pytest.approx((other.x, other.vx), abs=0.5)
        assert [each.eav for each in after[time].eav] == pytest.approx(
            [e.eav for e in before[time].eav], abs=0.03
        )
        assert after[time].space == pytest.approx(before[time].space, rel=0.03)
        assert after[time].ball[2] >= 0


def test_no_frames_is_an_empty_game(matchup):
    assert [type(event) for event in run(matchup, Frames(unknown_frames(0), []))] == [End]


@given(seed=st.integers(0, 2**32 - 1), share=st.floats(0.001, 0.6), step=st.sampled_from([1, 3, 12]))
def test_noise_of_any_kind_gives_well_formed_events(synthetic, seed, share, step):
    random = np.random.default_rng(seed)
    frames = editable(synthetic.game.frames[: 700 * step : step])
    for field, scale in (("xy", 6), ("ball", 6), ("game_clock", 1), ("shot_clock", 9)):
        column = frames.records[field]
        column += random.normal(0, scale, column.shape) * (random.random(column.shape) < share)
        column[random.random(column.shape) < share / 4] = np.nan
    events = run(synthetic.game.matchup, frames)
    assert [event for event in events if re.search(r"\b(nan|inf)\b", repr(event))] == []
