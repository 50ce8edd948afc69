import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from tests.support.engine_runs import of_type, run
from tests.support.field_formula import formula_field, sampled_field
from tests.support.staged_plays import leave_out, stage, valued
from weakside.engine import control_field
from weakside.engine.events import Hole, Tick
from weakside.engine.field import tick_field
from weakside.engine.models.sets import load_models
from weakside.feeds import read_game
from weakside.kernels.space.grid import cell_centres

# Defender C is drawn to the ball at 1 s and is back at 3 s, leaving his man's wing empty meanwhile.
HELP = {"C": [(0.8, -26, -17), (1.0, -17, 3), (2.8, -17, 3), (3.0, -26, -17)]}


def still(scenes):
    scenes["velocity"] = 0
    return scenes


def first_tick(scenes, court="nba"):
    return of_type(valued(scenes[:1], court), Tick)[0]


@given(st.integers(0, 10**6), st.sampled_from(["nba", "fiba"]), st.sampled_from([1, -1]))
def test_space_and_holes_are_as_defined(seed, court, direction):
    rng, scenes, models = np.random.default_rng(seed), stage(), load_models("default")
    scenes["xy"][0] = rng.uniform((-50, -27), (-5, 27), (2, 5, 2)).round(2)
    scenes["velocity"][0] = rng.normal(0, 6, (2, 5, 2)).round(2)
    scenes["error"][0], scenes["extrapolated"][0, :, 0] = rng.uniform(0, 4, (2, 5)).round(2), 1
    scenes["direction"] = direction
    tick = first_tick(scenes, court)

    (offense, defense), velocity = scenes["xy"][0], scenes["velocity"][0]
    error = scenes["error"][0] * [1.5, 1, 1, 1, 1]
    field = tick_field(tick, models, court)
    formula = formula_field(offense, velocity[0], defense, velocity[1], court, error) * models.value_map(
        court
    )
    assert np.abs(field - formula).max() < 2e-3
    excess = np.maximum(field - 0.5, 0)
    far = np.linalg.norm(cell_centres(court) - offense[..., None, None], axis=1).min(axis=0) > 5
    assert (tick.space_holes, tick.space_open) == pytest.approx(
        (excess[far].sum(), excess[~far].sum()), abs=0.02
    )
    assert tick.space == pytest.approx(tick.space_holes + tick.space_open)
    labels, count = ndimage.label(far & (excess > 0))
    masses = [excess[labels == hole].sum() for hole in range(1, count + 1) if (labels == hole).sum() >= 6]
    assert sorted(hole.mass for hole in tick.holes) == pytest.approx(sorted(masses), abs=0.02)
    for hole in tick.holes:
        row, column = int(-direction * hole.x + len(field)), int(-direction * hole.y + 25)
        assert excess[labels == labels[row, column]].sum() == pytest.approx(hole.mass, abs=0.02)


def test_clark_is_close_to_monte_carlo_on_real_frames(real_data):
    game = read_game(min((real_data / "excerpts").glob("*.7z")))
    ticks = [tick for tick in of_type(run(game.matchup, game.frames), Tick) if len(tick.players) == 10]
    rng, errors = np.random.default_rng(0), []
    for tick in [tick for tick in ticks if tick.half_court][::40]:
        state = -tick.attack_direction * np.array([(p.x, p.y, p.vx, p.vy) for p in tick.players])
        players = state[:5, :2], state[:5, 2:], state[5:, :2], state[5:, 2:]
        errors.append(np.abs(control_field(*players) - sampled_field(*players, rng)).mean())
    assert len(errors) >= 5
    assert np.mean(errors) < 0.02


def test_a_hole_opens_behind_a_helping_defender_and_closes_when_he_is_back():
    tight = {"c": [(0, -30, -23)], "C": [(0.8, -30.5, -22), *HELP["C"][1:3], (3.0, -30.5, -22)]}
    events = valued(still(stage(tight)))
    holes, ticks = of_type(events, Hole), of_type(events, Tick)
    largest = max((hole for hole in holes if hole.phase == "end"), key=lambda hole: hole.peak_mass)
    assert largest.y < 0 and not largest.used
    assert largest.peak_mass == max(hole.mass for tick in ticks for hole in tick.holes)
    assert ticks[10].space > ticks[2].space + 30
    assert ticks[20].space == ticks[2].space
    for end in (hole for hole in holes if hole.phase == "end"):
        seen = [tick.time for tick in ticks if end.id in [hole.id for hole in tick.holes]]
        assert (end.start_time, end.lifetime) == pytest.approx((seen[0], 0.2 * len(seen)))
    assert sorted(hole.id for hole in holes) == sorted(2 * list(range(1, len(holes) // 2 + 1)))


def test_a_hole_keeps_its_id_while_it_drifts():
    drifting = {"c": [(0, -24, -19), (5, -32, -19)], "C": [(0, -17, 3)]}
    ticks = of_type(valued(stage(drifting)), Tick)
    assert len({max(tick.holes, key=lambda hole: hole.mass).id for tick in ticks}) == 1


def test_a_lifetime_is_in_seconds_whatever_the_rate():
    ends = [hole for hole in of_type(valued(stage(seconds=3.1, step=0.5)), Hole) if hole.phase == "end"]
    assert {hole.lifetime for hole in ends} == {3.2}


@pytest.mark.parametrize(("height", "used"), [(5, True), (14, False)])
def test_a_pass_through_a_hole_uses_it_and_a_shot_over_it_does_not(height, used):
    scenes = still(stage({"C": [(0, -17, 3)]}, seconds=1))
    hole = max(first_tick(scenes).holes, key=lambda hole: hole.mass)
    scenes["ball"][2] = hole.x, hole.y, height
    ends = {each.id: each.used for each in of_type(valued(scenes), Hole)}
    assert ends.pop(hole.id) is used
    assert not any(ends.values())


def test_a_missing_defender_is_not_a_hole():
    scenes = stage()
    leave_out(scenes, 1, 2)
    tick = first_tick(scenes)
    assert (tick.space, tick.space_holes, tick.space_ball, tick.holes) == (None, None, None, [])
    assert not tick_field(tick, load_models("default"), "nba").any()


def test_a_missing_attacker_takes_his_space_with_him():
    scenes = stage()
    whole = first_tick(scenes)
    leave_out(scenes, 0, 2)
    tick = first_tick(scenes)
    assert 0 < tick.space < whole.space
    assert "c" in {hole.player_id for hole in whole.holes} - {hole.player_id for hole in tick.holes}


@pytest.mark.parametrize(("field", "value"), [("half_court", False), ("extrapolated", 1), ("error", 4.1)])
def test_no_holes_in_transition_or_from_blind_tracking(field, value):
    scenes = still(stage({"C": [(0, -17, 3)]}))
    assert first_tick(scenes).holes
    scenes[field] = value
    tick = first_tick(scenes)
    assert tick.space > 0 and tick.holes == []


def test_the_best_hole_is_the_one_left_open_with_its_cutter():
    holes = first_tick(still(stage({"C": [(0, -30, 12)], "A": [(0, -14.5, 0)], "c": [(0, -22, -12)]}))).holes
    assert holes[0].player_id == "c" and holes[0].y < 0
    assert [hole.points for hole in holes] == sorted((hole.points for hole in holes), reverse=True)
    assert all(0 <= hole.p_pass <= 1 and hole.points < 2 for hole in holes)
    assert all(hole.p_pass == 1 for hole in holes if hole.player_id == "a")


def test_with_the_ball_in_the_air_or_unseen_holes_have_a_cutter_and_no_pass():
    scenes = stage(holders=((0, None), (1, "a")))
    scenes["ball"][0] = np.nan
    tick = first_tick(scenes)
    assert tick.space_ball is None
    assert tick.holes and all(hole.player_id and hole.p_pass is hole.points is None for hole in tick.holes)


def test_a_skip_pass_into_an_open_corner_is_credited_by_the_ball_aware_measure_alone():
    ticks = of_type(valued(still(stage({"E": [(0, -40, 3)]}, holders=((0, "b"), (1, None), (2, "e"))))), Tick)
    assert ticks[-1].space == ticks[0].space
    assert ticks[-1].space_ball > ticks[0].space_ball + 0.5


@pytest.mark.parametrize("tick", [1, 7, 16])
def test_a_restart_changes_nothing(tick):
    scenes = still(stage(HELP))
    assert valued(scenes, restart_at=tick) == valued(scenes)
