"""From tables to plays, and from plays to a model whose truth is known."""

import numpy as np
import polars as pl
import pytest
from polars import col

from tests.support.scripted_events import MATCHUP
from weakside.analysis.tables.build import game_tables
from weakside.analysis.whatif.comparison import compare
from weakside.analysis.whatif.league import League
from weakside.analysis.whatif.makes import MakeModel
from weakside.analysis.whatif.policy import Policy
from weakside.analysis.whatif.shrinkage import best_strength, best_tilt_strength, shrunk
from weakside.analysis.whatif.states import ARC_THREE, CORNER_THREE, HEAVE, MIDRANGE, PAINT, RIM
from weakside.analysis.whatif.steps import Plays, read_plays
from weakside.analysis.whatif.validation import fit_to_games
from weakside.engine.matchup import Player
from weakside.kernels.whatif.simulator import FOULED, KEEP, PASS, SHOOT, SPOTS, TURNOVER

PLACE = {"game_id": "g", "possession": 1, "chance": 1, "team_id": "t"}
TOP, CORNER = (-16.0, 0.0), (-43.0, 23.0)


def one_possession(outcome, shots, points=0, shot_clock=lambda time: 20.1 - time, a_at=TOP, court="nba"):
    """A holds the ball for 1.5 s, guarded from 3.2 ft; a second later B, alone in the corner, for 1 s."""
    times = np.arange(0, 4, 0.2)
    places = {"a": a_at, "b": CORNER, "guard": (a_at[0] - 3.2, a_at[1])}
    touches = [("a", 0.0, 1.5, "pass"), ("b", 2.5, 1.0, "shot" if shots else "turnover")]
    shot = {"player_id": "b", "time": 3.5, "x": CORNER[0], "y": CORNER[1], "value": 3}
    shot |= {"made": False, "outcome_source": "tracking"}
    tables = {
        "games": [{"court": court}],
        "players": [{}],
        "possessions": [{"outcome": outcome, "points": points, "ending_tracked": True}],
        "touches": [
            dict(zip(("player_id", "time", "duration", "outcome"), row, strict=True)) for row in touches
        ],
        "shots": [shot | each for each in shots or [{}]],
        "ticks": [{"time": time, "game_clock": 300 - time, "shot_clock": shot_clock(time)} for time in times],
        "positions": [
            {"time": time, "player_id": id, "x": x, "y": y, "is_offense": id != "guard"}
            for time in times
            for id, (x, y) in places.items()
        ],
    }

    def scan(name):
        if name not in tables:
            return game_tables("g", MATCHUP, [])[name].lazy()
        rows = pl.LazyFrame([PLACE | row for row in tables[name]]).cast({pl.Null: pl.Float64})
        return rows.clear() if name == "shots" and not shots else rows

    return Plays.of(scan).steps


def test_a_possession_becomes_half_second_steps():
    steps = one_possession("made", [{"made": True}], points=3)
    top, corner = 2 * ARC_THREE + 1, 2 * CORNER_THREE
    assert steps.select("player_id", "step", "spot", "action", "lapse", "first", "made").rows() == [
        ("a", 39, top, KEEP + top, None, True, None),
        ("a", 38, top, KEEP + top, None, False, None),
        ("a", 37, top, PASS + corner, 3, False, None),
        ("b", 34, corner, KEEP + corner, None, False, None),
        ("b", 33, corner, SHOOT, None, False, True),
    ]


@pytest.mark.parametrize(
    ("outcome", "shots", "points", "ending"),
    [
        ("missed", [{}], 0, (SHOOT, False, None)),
        ("turnover", [], 0, (TURNOVER, None, None)),
        ("free_throws", [], 1, (FOULED, None, 1)),
        ("free_throws", [{}], 3, (SHOOT, None, 3)),  # a miss with a foul is no attempt
        ("free_throws", [{"outcome_source": "play_by_play"}], 2, (SHOOT, False, None)),
        ("made", [{"made": True}], 4, (SHOOT, True, None)),
    ],
)
def test_how_a_play_ends(outcome, shots, points, ending):
    assert one_possession(outcome, shots, points).select("action", "made", "trip_points").row(-1) == ending


def test_a_play_whose_end_was_not_seen_is_left_out():
    assert one_possession("cut", []).is_empty()


@pytest.mark.parametrize(
    ("shot_clock", "steps"),
    [
        (lambda time: 20.1 - time if time < 3.1 else 24.0, [39, 38, 37, 34, 33]),  # reset before the release
        (lambda time: None if time < 2 else 20.1 - time, [39, 38, 37, 34, 33]),
        (lambda time: None, [47, 46, 45, 42, 41]),
        (lambda time: (5.1 if time < 1.7 else 16.1) - time, [26, 25]),  # back to 14 after a foul
    ],
)
def test_the_clock_survives_what_feeds_do_to_it(shot_clock, steps):
    assert one_possession("missed", [{}], shot_clock=shot_clock)["step"].to_list() == steps


@pytest.mark.parametrize(
    ("place", "court", "region", "contested"),
    [
        ((-38, 2), "nba", RIM, False),
        ((-31, -5), "nba", PAINT, True),
        ((-40, 12), "nba", MIDRANGE, True),
        ((-18.3, 0), "nba", MIDRANGE, True),
        ((-18.3, 0), "fiba", ARC_THREE, True),
        ((-40, -22.5), "nba", CORNER_THREE, True),
        ((10, 0), "nba", HEAVE, True),
    ],
)
def test_regions_and_pressure(place, court, region, contested):
    assert one_possession("missed", [{}], a_at=place, court=court)["spot"][0] == 2 * region + contested


def test_a_strength_of_one_is_the_papers_equation_5():
    assert shrunk(np.array([3.0, 0, 1]), np.array([0.5, 0.3, 0.2]), 1) == pytest.approx([0.7, 0.06, 0.24])


@pytest.mark.parametrize("strength", [4, 60])
def test_the_counts_tell_how_hard_to_shrink(strength):
    random, prior = np.random.default_rng(0), np.array([0.5, 0.3, 0.2])
    counts = random.multinomial(50, random.dirichlet(strength * prior, 2000))
    assert best_strength(counts, prior) == pytest.approx(strength, rel=0.3)
    tilted = random.poisson(40 * random.gamma(strength, 1 / strength, 2000))
    assert best_tilt_strength(tilted, np.full(2000, 40.0)) == pytest.approx(strength, rel=0.3)


def test_make_intervals_cover_true_skill_and_beat_raw_percentages():
    random, count = np.random.default_rng(0), 300
    skill = np.repeat(random.normal(-0.3, 0.25, (count, SPOTS // 2)), 2, axis=1) - np.tile(
        [0, 0.3], SPOTS // 2
    )
    truth, attempts = 1 / (1 + np.exp(-skill)), random.integers(1, 40, (count, SPOTS))
    made = random.binomial(attempts, truth)
    model, everyone = MakeModel([Player(str(id)) for id in range(count)], attempts, made), np.arange(count)
    error = model.mean(everyone)[0] - truth
    assert np.mean(np.abs(error) < 1.96 * model.draws(everyone, 300, random).std(axis=0)) == pytest.approx(
        0.95, abs=0.03
    )
    assert error.std() < 0.5 * (made / attempts - truth).std()


def test_the_players_file_tells_a_shooter_that_no_game_has():
    players = [Player("sharp", three_made=250, three_attempts=500), Player("unknown")]
    sharp, unknown = MakeModel(players, *np.zeros((2, 2, SPOTS))).mean(np.arange(2))[0, :, 2 * ARC_THREE]
    assert sharp > unknown + 0.05


def test_the_plays_of_a_folder_are_those_that_happened(synthetic_season):
    folder, truths = synthetic_season
    steps, shots = read_plays(folder).steps, [shot for truth in truths for shot in truth.shots]
    turnovers = sum(each.outcome == "turnover" for truth in truths for each in truth.possessions)
    assert steps["made"].sum() == pytest.approx(sum(shot.made for shot in shots), rel=0.07)
    assert (steps["action"] == SHOOT).sum() == pytest.approx(len(shots), rel=0.07)
    assert (steps["action"] == TURNOVER).sum() == pytest.approx(turnovers, rel=0.2)


def test_the_model_replays_the_games_it_was_fitted_on(synthetic_season):
    fit = fit_to_games(read_plays(synthetic_season[0])).filter(col("measure") != "points", games="fitted")
    assert fit["simulated"].to_list() == pytest.approx(fit["observed"].to_list(), abs=4)


def test_fewer_games_give_wider_intervals(synthetic_season):
    plays = read_plays(synthetic_season[0])
    few, many = (
        compare(League(each).offense("HAR"), Policy(), 0).before
        for each in (plays.only(["synthetic-0"]), plays)
    )
    assert few.high.points_per_100 - few.points_per_100 > 1.3 * (
        many.high.points_per_100 - many.points_per_100
    )
