"""What the default set must get right in any scene, including those that no game contains."""

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.set_pieces import PLAYERS, SPREAD, around_hoop, guarding, odds_of, scene_of, without
from weakside.engine.models.sets import load_models
from weakside.kernels.court import ZONES
from weakside.kernels.records import DEFENSE, OFFENSE

ROUNDING = 1e-5
seeds = st.integers(0, 2**32 - 1)
slots = st.integers(0, 4)
teammates = st.integers(1, 4)


def any_scene(seed, speed=6.0):
    random = np.random.default_rng(seed)
    offense = random.uniform((-45, -24), (-10, 24), (5, 2))
    scene = scene_of(offense, offense + random.normal(0, 6, (5, 2)), random.normal(0, speed, (2, 5, 2)))
    scene["shot_clock"], scene["touch_time"], scene["chance_time"] = random.uniform(0, (24, 6, 20))
    return scene


def walking(scene, defender, to):
    """The scene again and again, with one defender a step nearer to a spot each time."""
    steps = np.repeat(scene, 20)
    steps["xy"][:, DEFENSE, defender] = np.linspace(scene["xy"][0, DEFENSE, defender], to, 21)[:-1]
    return steps


def with_record(slot, **record):
    return [*PLAYERS[:slot], msgspec.structs.replace(PLAYERS[slot], **record), *PLAYERS[slot + 1 :]]


@given(seeds, slots, slots)
def test_a_closer_defender_never_helps_the_shooter(seed, shooter, defender):
    scene = any_scene(seed)
    p_make = odds_of(walking(scene, defender, scene["xy"][0, OFFENSE, shooter])).p_make[:, shooter]
    assert np.diff(p_make).max() <= ROUNDING


@pytest.mark.parametrize("distance", [3, 15, 24.5])
@pytest.mark.parametrize("shooter", [0, 1])
def test_a_hand_in_the_face_costs_the_shooter(distance, shooter):
    spots = [around_hoop(distance, 30), around_hoop(25, -20)][:: -1 if shooter else 1]
    free, covered = (scene_of(spots, [guarding(spots[shooter], gap)]) for gap in (-15, 1.5))
    p_make = odds_of([free, covered]).p_make[:, shooter]
    assert p_make[1] < p_make[0] - 0.06


@given(seeds, teammates, slots)
def test_a_defender_stepping_into_the_lane_never_helps_the_pass(seed, target, defender):
    scene = any_scene(seed)
    scene["velocity"][0, OFFENSE, target] = 0  # so that the lane ends where he stands
    passer, receiver = scene["xy"][0, OFFENSE, [0, target]]
    path = receiver - passer
    foot = passer + path * (scene["xy"][0, DEFENSE, defender] - passer).dot(path) / path.dot(path)
    assert np.diff(odds_of(walking(scene, defender, foot)).p_pass[:, target]).max() <= ROUNDING


def test_each_defender_in_the_lane_makes_a_pass_worse_and_three_make_it_bad():
    passer, receiver = (-22, -12), (-36, 10)
    wall = np.linspace(passer, receiver, 5)[[2, 3, 1]]
    clear, one, two, three = odds_of([scene_of([passer, receiver], wall[:n]) for n in range(4)]).p_pass[:, 1]
    assert clear > 0.98
    assert clear > one > two > three
    assert three < 0.25


def test_a_pass_the_length_of_the_court_is_a_gamble():
    scene = scene_of([(35, 0), (-40, 22)], [(-35, 10), (-20, 0), (0, 5), (10, -5), (25, 0)])
    assert odds_of(scene).p_pass[0, 1] < 0.5


@given(seeds, slots, st.floats(0, 46), st.floats(-24, 24))
def test_a_shot_from_half_court_is_worth_almost_nothing(seed, shooter, x, y):
    scene = any_scene(seed, speed=1.0)
    scene["xy"][0, OFFENSE, shooter] = x, y
    assert odds_of(scene, with_record(shooter, three_made=290, three_attempts=650)).p_make[0, shooter] < 0.06


@given(seeds, slots, st.floats(-47, -45.75), st.floats(-2, 2))
def test_a_shot_from_behind_the_board_is_worth_almost_nothing(seed, shooter, x, y):
    scene = any_scene(seed, speed=0.0)
    scene["xy"][0, OFFENSE, shooter] = x, y
    assert odds_of(scene).p_make[0, shooter] < 0.06


@pytest.mark.parametrize("shooter", [0, 1])
def test_a_lone_runner_outside_the_arc_is_no_layup(shooter):
    scene = scene_of([around_hoop(26), around_hoop(38, 25)])
    scene["velocity"][0, ..., 0], scene["chance_time"], scene["shot_clock"] = -16, 2, 22
    _, p_make, value = odds_of(scene)
    assert value[0, shooter] == 3
    assert p_make[0, shooter] < 0.46


def test_a_corner_level_with_the_board_is_a_fair_shot_and_out_of_bounds_is_none():
    p_make = odds_of([scene_of([SPREAD[0], (-44, y)], guarding(SPREAD, 7)) for y in (23, 28)]).p_make[:, 1]
    assert 0.28 < p_make[0] < 0.45
    assert p_make[1] < 0.02


@given(seeds, slots)
def test_a_better_shooter_is_worth_more(seed, shooter):
    def p_make(made):
        record = {f"{zone}_{count}": n for zone in ZONES for count, n in (("made", made), ("attempts", 200))}
        return odds_of(any_scene(seed), with_record(shooter, **record)).p_make[0, shooter]

    assert p_make(50) < p_make(80) < p_make(110)


def test_an_open_centre_who_never_shoots_threes_is_not_the_pass():
    scene = scene_of(SPREAD, guarding(SPREAD, np.array([[4], [4], [4], [14], [4]])))

    def eav(**record):
        return np.prod(odds_of(scene, with_record(3, **record)), axis=0)[0, 3]

    centre = eav(
        rim_made=370, rim_attempts=500, short_made=15, short_attempts=40, three_made=0, three_attempts=1
    )
    marksman = eav(
        rim_made=30, rim_attempts=50, short_made=8, short_attempts=20, three_made=220, three_attempts=450
    )
    assert centre < 0.85 < 1.0 < eav() < 1.3 < marksman


def test_a_covered_centre_is_worth_no_more_than_an_ordinary_possession_and_a_free_one_far_more():
    # Both bounds come from real play, so no retraining moves them. If a covered centre beat the ordinary
    # possession (1.04 points on held-out games, 1.00 to 1.08), teams would throw it to him every time. A free
    # one makes at least 70%, where all shots at the rim make 60%, and gets 19 passes in 20.
    ordinary, free = 1.08, 0.95 * 0.70 * 2
    offense = [around_hoop(25, 40), around_hoop(5, 50), *SPREAD[2:]]
    behind = guarding(offense, np.array([[4], [1.5], [6], [8], [8]]))
    fronted, lost = behind.copy(), behind.copy()
    fronted[1], lost[1] = guarding(offense[1], -2), (-20, -8)
    eav = np.prod(odds_of([scene_of(offense, defense) for defense in (behind, fronted, lost)]), axis=0)[:, 1]
    assert max(eav[:2]) < ordinary < load_models().threshold < free < eav[2]


def test_a_teammate_is_valued_where_the_pass_meets_him_unless_the_set_freezes_him():
    cutting = scene_of([SPREAD[0], around_hoop(25, 50)], guarding(SPREAD, 5))
    cutting["velocity"][0, OFFENSE, 1] = guarding(around_hoop(25, 50), 16) - around_hoop(25, 50)
    assert odds_of(cutting).value[0, 1] == 2
    assert odds_of(cutting, models="paper").value[0, 1] == 3


@pytest.mark.parametrize("models", ["default", "paper"])
@given(seed=seeds)
def test_left_and_right_are_worth_the_same(models, seed):
    scene = any_scene(seed)
    mirrored = scene.copy()
    for field in ("xy", "velocity"):
        mirrored[field][..., 1] *= -1
    np.testing.assert_allclose(odds_of(scene, models=models), odds_of(mirrored, models=models), atol=ROUNDING)


@pytest.mark.parametrize("models", ["default", "paper"])
def test_unknown_clocks_missing_players_and_shared_spots_still_give_probabilities(models):
    scene = any_scene(1)
    no_clocks, huddle = scene.copy(), scene.copy()
    no_clocks["shot_clock"] = no_clocks["game_clock"] = np.nan
    huddle["xy"] = around_hoop(0)
    short = [without(scene, DEFENSE, 4), without(scene, OFFENSE, 4)]
    p_pass, p_make, value = odds_of([no_clocks, huddle, *short], models=models)
    assert (np.minimum(p_pass, p_make) >= 0).all() and (np.maximum(p_pass, p_make) <= 1).all()
    assert np.argwhere(value == 0).tolist() == [[3, 4]]


def test_the_arc_is_that_of_the_court():
    scene = scene_of([around_hoop(23.4)])
    assert (odds_of(scene).value[0, 0], odds_of(scene, court="fiba").value[0, 0]) == (2, 3)


def test_the_paper_set_does_not_know_who_is_shooting():
    players = with_record(0, height=86, three_made=290, three_attempts=650)
    np.testing.assert_array_equal(
        odds_of(any_scene(2), players, "paper"), odds_of(any_scene(2), models="paper")
    )


@pytest.mark.parametrize("models", ["default", "paper"])
def test_a_scene_has_the_same_values_to_the_bit_in_any_batch(models):
    scenes = [any_scene(seed) for seed in range(67)]
    one_by_one = np.concatenate([odds_of(scene, models=models) for scene in scenes], axis=1)
    np.testing.assert_array_equal(odds_of(scenes, models=models), one_by_one)
