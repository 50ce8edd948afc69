"""What is known of a shooter: before the game, and as it goes on."""

import shutil

import numpy as np
import pytest
from msgspec.structs import replace

from tests.support.engine_runs import of_type, run
from tests.support.odds import options_of
from tests.support.set_pieces import PLAYERS, SPREAD, around_hoop, guarding, odds_of, scene_of
from weakside.engine import WeaksideError
from weakside.engine.events import Tick
from weakside.engine.matchup import Matchup, Player
from weakside.engine.models.sets import SHIPPED, load_models
from weakside.engine.models.shooter_types import position_of
from weakside.engine.models.shooters import Shooters
from weakside.engine.tracker import Tracker
from weakside.feeds import read_game, read_players
from weakside.kernels.records import READING, SHOT, TICK
from weakside.training.corpus import TrackedGame

CORNER = 3  # a slot
OPEN_CORNER = scene_of(SPREAD, guarding(SPREAD, 8))
VETERAN = {"rim_made": 180, "rim_attempts": 300, "three_made": 105, "three_attempts": 300}


def team_with(others=None, **entry):
    return [replace(each, **(entry if slot == CORNER else others or {})) for slot, each in enumerate(PLAYERS)]


def three(others=None, models="default", **entry):
    return odds_of(OPEN_CORNER, team_with(others, **entry), models).p_make[0, CORNER]


def three_after(kind, spot, count, made=False, **entry):
    """His open corner three, after so many shots from `spot`, or so many ticks of waiting there."""
    earlier = scene_of([*SPREAD[:CORNER], spot], handler=CORNER if kind == SHOT else 0)
    scenes = np.concatenate([earlier.repeat(count), OPEN_CORNER], dtype=earlier.dtype)
    scenes["half_court"][:-1] = True
    readings = np.zeros(len(scenes), READING)
    readings["kind"][:-1], readings["success"] = kind, made
    readings["value"] = odds_of(earlier).value[0, CORNER]
    profiles = Shooters("nba", load_models().shooter_types).follow(readings, scenes, team_with(**entry))
    return options_of(load_models(), scenes, [count], profiles).p_make[0, CORNER]


@pytest.mark.parametrize(
    ("number", "spellings"),
    [
        (1, ["PG", "Point Guard", "point-guard", "1", "1.0"]),
        (1.5, ["G", " guard "]),
        (4, ["PF", "Power Forward", "F-C", "Forward-Center", "F/C"]),
        (4.5, ["C-F", "FC"]),
        (5, ["C", "Center", "centre", "5"]),
        (None, [None, "", "coach", "N/A", "23"]),
    ],
)
def test_positions_as_rosters_write_them(number, spellings):
    assert {position_of(Player("1", position=spelling)) for spelling in spellings} == {number}


@pytest.mark.parametrize(
    ("big", "small"), [({"position": "C"}, {"position": "G"}), ({"height": 84}, {"height": 75})]
)
def test_an_unknown_centre_is_no_shooter_and_an_unknown_guard_is(big, small):
    assert three(**big) < three(**small) - 0.07
    assert 0.33 < three(**small) < 0.39


def test_a_newcomer_is_marked_down_only_beside_players_who_have_a_record():
    star = three(VETERAN, position="PG", **VETERAN | {"three_made": 286, "three_attempts": 646})
    assert three(VETERAN, position="PG") < three(position="PG") - 0.01
    assert three(VETERAN, position="PG") < star - 0.05  # a 44% shooter, and rookies make about 33%


def test_a_record_outweighs_a_position():
    marksman = {"three_made": 160, "three_attempts": 400, "height": 80}
    assert three(position="C", **marksman) == pytest.approx(three(position="G", **marksman), abs=0.01)


def test_twos_of_no_known_zone_show_who_avoids_threes():
    few = {"position": "F", "three_made": 1, "three_attempts": 4}
    assert three(**few, two_made=450, two_attempts=900) < three(**few) - 0.04


def test_where_he_shoots_from_moves_his_threes_and_whether_he_scores_does_not():
    layups, threes = (three_after(SHOT, spot, 8, position="F") for spot in (around_hoop(3), SPREAD[CORNER]))
    assert layups + 0.05 < three(position="F") < threes - 0.02
    assert three_after(SHOT, SPREAD[CORNER], 8, made=True, position="F") == threes


def test_where_he_waits_moves_them_too():
    post, corner = (three_after(TICK, spot, 300) for spot in (around_hoop(8, 60), SPREAD[CORNER]))
    assert post + 0.05 < three() < corner


def test_a_centre_who_keeps_taking_threes_is_believed():
    assert three_after(SHOT, SPREAD[CORNER], 4, position="C") > three(position="C") + 0.07


def test_the_paper_set_knows_no_position():
    assert three(models="paper", position="C") == three(VETERAN, "paper", position="G")


def test_training_is_told_what_the_live_engine_was(synthetic):
    rosters = (
        replace(team, players=()) for team in (synthetic.game.matchup.home, synthetic.game.matchup.away)
    )
    matchup, frames = Matchup(*rosters), synthetic.game.frames[:3000]
    tracker = Tracker(matchup)
    game = TrackedGame("1", matchup, tracker.players, 25, *tracker.read(frames), None, None)
    ticks = np.flatnonzero((game.readings["kind"] == TICK) & (game.scenes["handler"] >= 0))
    trained = options_of(load_models(), game.scenes, ticks, game.profiles).p_make
    live = [[each.p_make for each in tick.eav] for tick in of_type(run(matchup, frames), Tick) if tick.eav]
    assert np.ptp(game.profiles["skill"][..., -1]) > 0.2
    np.testing.assert_allclose(live[: len(trained)], trained, atol=1e-4)


def test_a_folder_from_before_there_were_types_runs_on_the_shipped_ones(tmp_path):
    shutil.copytree(SHIPPED / "default", tmp_path / "old", ignore=shutil.ignore_patterns("shooters.json"))
    assert three(models=tmp_path / "old", position="C") == three(position="C")
    shutil.copytree(SHIPPED / "default", tmp_path / "damaged")
    (tmp_path / "damaged" / "shooters.json").write_text('{"types": []}')
    with pytest.raises(WeaksideError, match=r"shooters\.json"):
        load_models(tmp_path / "damaged")


def test_with_no_shot_clock_a_second_chance_has_fourteen_seconds():
    def p_make(chance, shot_clock):
        scene = OPEN_CORNER.copy()
        scene["chance"], scene["chance_time"], scene["shot_clock"] = chance, 2, shot_clock
        return odds_of(scene).p_make[0, 0]

    assert p_make(1, np.nan) == p_make(1, 22) != p_make(2, 12) == p_make(2, np.nan)


@pytest.mark.parametrize("path", ["games/0041400132.7z", "thinned/0021500079.7z"])
def test_with_no_players_file_real_non_shooters_are_rated_well_below_shooters(real_data, path):
    game, records = read_game(real_data / path), read_players(real_data / "players.csv")
    rated = []
    for tick in of_type(run(game.matchup, game.frames), Tick):
        for option, player in zip(tick.eav, tick.players, strict=False):
            record = records.get(player.id)
            in_range = np.hypot(player.x - 41.75 * tick.attack_direction, player.y) < 27
            if option.value == 3 and in_range and record and (record.rim_attempts or 0) > 30:
                rated.append((record.three_attempts, option.p_make))
    threes, p_make = np.array(rated).T
    assert p_make[threes <= 10].mean() < p_make[threes >= 150].mean() - 0.07
