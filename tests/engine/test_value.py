"""The possession's value, with the shipped net: on a game's events, and in scenes that no game contains."""

from itertools import pairwise

import numpy as np
import pytest

from tests.support.engine_runs import editable, of_type, run
from tests.support.staged_plays import leave_out, stage, valued
from weakside.engine.events import Opportunity, Pass, Shot, Tick, Touch
from weakside.engine.matchup import Matchup, Team
from weakside.engine.warmup import standing_set
from weakside.kernels.records import DEFENSE, OFFENSE

BEHIND = {name: [(0, 30, y)] for name, y in zip("ABCDE", range(-20, 21, 10), strict=True)}


@pytest.fixture(scope="module")
def events(synthetic):
    return run(synthetic.game.matchup, synthetic.game.frames)


def last_tick(paths=None, court="nba", seconds=1.1, **fields):
    """Of a set in which each defender stands 3 ft off his man, but for `paths`."""
    scenes = stage(paths, seconds=seconds)
    scenes["touch"], scenes["touch_time"], scenes["chance_time"] = 1, scenes["elapsed"], 9 + scenes["elapsed"]
    scenes["shot_clock"] = 14
    scenes["half_court"] = (scenes["xy"][..., 0] < 0).all(axis=(1, 2))
    for field, value in fields.items():
        scenes[field] = value
    return of_type(valued(scenes, court), Tick)[-1]


def option(tick, name):
    return next(each.epv for each in tick.eav if each.player_id == name)


def test_every_tick_and_option_has_a_value(events):
    ticks = of_type(events, Tick)
    assert all(0 <= tick.epv < 2.5 and all(0 <= each.epv < 2.5 for each in tick.eav) for tick in ticks)
    assert 0.9 < np.mean([tick.epv for tick in ticks if tick.handler_id]) < 1.2
    for tick in (tick for tick in ticks if tick.decision):
        assert tick.decision.q_shoot == option(tick, tick.handler_id)
        assert tick.decision.q_pass == option(tick, tick.decision.target_id)


def test_a_shot_is_worth_its_points_and_its_rebound_whether_or_not_it_fell(events):
    shots = of_type(events, Shot)
    assert {shot.made for shot in shots} == {True, False}
    for shot in shots:
        assert 0.2 < (shot.epv - shot.p_make * shot.value) / (1 - shot.p_make) < 0.6
        assert shot.decision.q_shoot == shot.epv and shot.decision.q_hold == shot.epv_before


def test_the_touches_of_an_attack_add_up_from_its_first_value_to_its_shot(events):
    plays = [event for event in events if isinstance(event, Pass | Shot | Touch)]
    for release, touch in pairwise(plays):
        if isinstance(release, Shot):
            assert touch.epv_end == release.epv
    touches = of_type(events, Touch)
    passes = [
        (one, other)
        for one, other in pairwise(touches)
        if one.outcome == "pass" and one.possession == other.possession
    ]
    assert len(passes) > 20
    assert all(passer.epv_end == receiver.epv_start for passer, receiver in passes)
    for touch in touches:
        left = 0 if touch.outcome == "turnover" else touch.epv_end
        assert touch.points_added == pytest.approx(left - touch.epv_start)


@pytest.mark.parametrize("lacking", ["shot_clock", "ball_height", "players"])
def test_the_value_holds_up_with_an_input_missing(synthetic, lacking):
    matchup, frames = synthetic.game.matchup, editable(synthetic.game.frames[:3000])
    whole = {tick.time: tick.epv for tick in of_type(run(matchup, frames), Tick) if tick.handler_id}
    if lacking == "shot_clock":
        frames.records["shot_clock"] = np.nan
    elif lacking == "ball_height":
        frames.records["ball"][:, 2] = np.nan
    else:
        matchup = Matchup(*(Team(team.id) for team in (matchup.home, matchup.away)))
    ticks = [tick for tick in of_type(run(matchup, frames), Tick) if tick.handler_id and tick.time in whole]
    errors = [tick.epv - whole[tick.time] for tick in ticks]
    assert len(errors) > 150
    assert abs(np.mean(errors)) < 0.04 and np.mean(np.abs(errors)) < 0.07


@pytest.mark.parametrize("court", ["nba", "fiba"])
def test_an_open_man_is_worth_more_than_a_covered_one(court):
    covered, left = last_tick(court=court), last_tick({"B": [(0, -36, 4)]}, court)
    assert 0.85 < covered.epv < 1.15
    assert option(left, "b") > option(covered, "b") + 0.05
    assert (
        option(last_tick({"A": [(0, -30, 0)], "a": [(0, -17, 0)]}, court), "a") > option(covered, "a") + 0.2
    )


@pytest.mark.parametrize(("left", "found"), [(None, []), (0, [("shot", "a")]), (1, [("pass", "b")])])
def test_a_man_whose_defender_stands_under_the_rim_has_an_opportunity(left, found):
    frames = standing_set(4)
    frames.records["xy"][:, 1, :5] += 0.5 * (frames.records["xy"][:, 0, :5] - frames.records["xy"][:, 1, :5])
    if left is not None:
        frames.records["xy"][:, 1, left] = -38, -3
    events = of_type(run(Matchup(Team("home"), Team("away")), frames), Opportunity)
    assert [(each.kind, each.player_id) for each in events if each.phase == "end"] == found


def test_a_shot_is_worth_less_with_every_step_that_its_defender_takes():
    values = [
        option(last_tick({"a": [(0, -24, 0)], "A": [(0, -24 - gap, 0)]}), "a") for gap in (12, 9, 6, 4, 2)
    ]
    assert values == sorted(values, reverse=True)


def test_a_breakaway_is_nearly_two_points():
    tick = last_tick(BEHIND | {"a": [(0, -22, 0), (1, -37, 0)]})
    assert 1.5 < tick.epv < 2.2 and 1.5 < option(tick, "a") < 2.2


def test_a_pass_through_a_wall_is_worth_less_than_playing_on():
    tick = last_tick({"D": [(0, -25, 8.5)], "B": [(0, -30, 12)], "E": [(0, -35, 16)]})
    assert option(tick, "d") < tick.decision.q_hold - 0.3


def test_a_fronted_man_at_the_rim_is_no_option_and_a_free_one_is_the_best():
    fronted = last_tick({"d": [(0, -38, 3)], "D": [(0, -36, 2.5)]})
    free = last_tick({"d": [(0, -38, 3)], "D": [(0, -25, -12)], "A": [(0, -17, -3)]})
    assert option(fronted, "d") < fronted.decision.q_hold
    assert option(free, "d") == max(each.epv for each in free.eav) > 1.2


def test_a_shot_in_the_air_keeps_about_its_value(events):
    ticks, errors = of_type(events, Tick), []
    for shot in of_type(events, Shot):
        flight = [tick for tick in ticks if shot.start_time < tick.time < shot.time and tick.ball[2] > 11]
        errors += [tick.epv - shot.epv for tick in flight]
    assert len(errors) > 50 and np.mean(np.abs(errors)) < 0.12


def test_a_pass_to_the_far_end_or_out_of_bounds_is_no_gain():
    for spot in ((40, 0), (-30, 32)):
        tick = last_tick({"b": [(0, *spot)], "B": [(0, -30, 8)]})
        assert option(tick, "b") < tick.epv


@pytest.mark.parametrize("clock", ["shot_clock", "game_clock"])
def test_the_value_drains_with_the_clock(clock):
    values = [last_tick(**{clock: left}).epv for left in (14, 6, 3, 1, 0.3)]
    assert values == sorted(values, reverse=True)
    assert values[-1] < 0.75


@pytest.mark.parametrize("clock", ["shot_clock", "game_clock"])
def test_nothing_comes_of_the_ball_at_the_far_end_with_no_time(clock):
    tick = last_tick({"a": [(0, 38, 0)]}, **{clock: 0.4})
    assert max(tick.epv, *(each.epv for each in tick.eav)) < 0.35


def test_left_and_right_are_alike():
    paths = {"a": [(0, -20, 8), (1, -28, 10)], "B": [(0, -33, 6)]}
    spots = {"b": (-24, 19), "c": (-24, -19), "d": (-44, 23), "e": (-44, -23)}
    paths |= {name: [(0, *spot)] for name, spot in spots.items()}
    mirrored = {name: [(time, x, -y) for time, x, y in path] for name, path in paths.items()}
    assert last_tick(mirrored).epv == pytest.approx(last_tick(paths).epv, abs=0.005)


@pytest.mark.parametrize("seed", range(20))
def test_any_scene_at_all_has_values_that_a_possession_can_bring(seed):
    random = np.random.default_rng(seed)
    scenes = stage(seconds=1)
    scenes["xy"] = random.uniform(-1, 1, (2, 5, 2)) * [55, 30] * (seed % 4 > 0)
    scenes["velocity"] = random.normal(0, 12, (2, 5, 2))
    scenes["ball"] = np.nan if seed % 3 == 0 else [*scenes["xy"][0, OFFENSE, 0], random.uniform(0, 20)]
    scenes["shot_clock"], scenes["touch_time"] = random.uniform(0, 35), random.uniform(0, 60)
    if seed % 5 < 2:
        leave_out(scenes, (OFFENSE, DEFENSE)[seed % 5], 4)
    for tick in of_type(valued(scenes), Tick):
        assert all(0 <= value <= 2.5 for value in (tick.epv, *(each.epv for each in tick.eav)))
