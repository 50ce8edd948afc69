import numpy as np
import polars as pl
import pytest

from tests.support.scripted_events import analysis_of, opportunity, possession, shot, tick, touch
from weakside.analysis.measures.player_rates import (
    handlers,
    shrunk_rate,
    split_halves,
    with_adjusted_mor,
)
from weakside.analysis.measures.repeats import agreement
from weakside.analysis.measures.team_rates import ledger, rates
from weakside.analysis.report.costliest import costliest
from weakside.analysis.report.lineups import lineup_rates
from weakside.analysis.report.scoring import with_adjusted_points


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    five = ["h0", "h1", "h2", "h3", "h5"]
    events = [
        possession(1, 0, points=2),
        *(tick(n / 5) for n in range(150)),
        opportunity(1, delta=0.5, cost=0.2, mov=2.0),
        opportunity(4, delta=0.3, cost=0.1, mov=1.0),
        opportunity(7, delta=None, mov=3.0),
        opportunity(9, delta=0.9, missed=False),
        shot(11, p_make=0.6),
        possession(2, 30, offense_ids=five),
        opportunity(31, possession=2, delta=-0.2, kind="shot", handler_id="h1"),
        shot(33, possession=2, value=3, p_make=0.4, made=False),
        possession(3, 50, team_id="A", offense_ids=[f"a{n}" for n in range(5)], defense_ids=five, points=3),
    ]
    return analysis_of(tmp_path_factory.mktemp("figures"), events)


def test_points_left_count_once_a_possession_and_never_by_delta(analysis):
    assert ledger(analysis).drop_nulls("possession")["left"].to_list() == [0.2, 0, 0]
    assert costliest(analysis).select("possession", "cost").rows() == [(1, 0.2)]


def test_a_rating_leaves_out_possessions_whose_end_is_unknown(tmp_path):
    endings = [("made", 2), ("turnover", 0), ("cut", 0), ("unknown", 0), ("period_end", 0)]
    events = [possession(n, n, outcome=end, points=points) for n, (end, points) in enumerate(endings, 1)]
    assert rates(ledger(analysis_of(tmp_path, events))).select("possessions", "points_per_100").row(0) == (
        2,
        100,
    )


def test_a_defense_concedes_what_its_opponent_creates(analysis):
    conceded = {row["defense_id"]: row for row in rates(ledger(analysis), "defense_id").to_dicts()}
    expected = {
        "opportunities_per_100": 250,
        "pass_mor": 0.75,
        "expected_per_shot": 1.2,
        "points_per_shot": 1,
    }
    assert {name: conceded["A"][name] for name in expected} == pytest.approx(expected)
    assert (conceded["H"]["mor"], conceded["H"]["points_per_100"]) == (None, 300)


def test_a_lineup_has_its_own_offense_and_defense(analysis):
    rows = lineup_rates(analysis).filter(team_id="H")
    assert rows.select("points_per_100", "points_per_100_conceded").rows() == [(200, None), (0, 300)]


def test_an_opportunity_is_the_handlers(analysis):
    players = {row["player_id"]: row for row in handlers(analysis).to_dicts()}
    expected = {"pass_mor": 0.75, "pass_mov": 2.0, "pass_delta": 0.4, "pass_opportunities_per_minute": 8}
    assert {name: players["h0"][name] for name in expected} == pytest.approx(expected)
    assert (players["h1"]["pass_mor_shrunk"], players["h1"]["shot_mor"]) == (None, 1)


@pytest.mark.parametrize("spread", [0, 0.1])
def test_shrunk_rates_are_nearer_the_truth_than_raw_ones_or_the_mean(spread):
    random = np.random.default_rng(0)
    truth, tries = random.normal(0.6, spread, 400).clip(0, 1), random.integers(1, 60, 400)
    hits = random.binomial(tries, truth)
    error = np.std(shrunk_rate(pl.Series(hits), pl.Series(tries)).to_numpy() - truth)
    assert error < 0.7 * np.std(hits / tries - truth)
    assert error < max(0.01, 0.8 * np.std(truth))


def test_the_adjustment_counts_a_missed_pass_more_against_a_poor_shooter():
    players = pl.DataFrame(
        {"pass_opportunities": [10, 10, 10, 9], "pass_mor": [0.6, 0.7, 0.8, 0], "ft_rate": [0.7, 0.9, 0.8, 0]}
    )
    # z is -1, 1 and 0, and MOR's deviation 0.1: equation 8 gives 0.7, 0.6 and 0.8.
    *adjusted, too_few = with_adjusted_mor(players)["pass_mor_adjusted"]
    assert (adjusted, too_few) == (pytest.approx([0.5, 0, 1]), None)
    unknown = with_adjusted_mor(players.with_columns(ft_rate=pl.lit(None, pl.Float64)))
    assert unknown["pass_mor_adjusted"][:3].to_list() == pytest.approx([0, 0.5, 1])


def test_a_game_is_adjusted_by_the_teams_shooting_in_its_other_games():
    games = pl.DataFrame(
        {"team_id": list("aab"), "made": [30, 50, 40], "shots": 80, "expected": [80, 90, 100]}
    )
    cold_night, hot_night, only_game = with_adjusted_points(games)["expected_adjusted"] - games["expected"]
    assert (cold_night, hot_night, only_game) == pytest.approx((10 / 2**0.5, -10 / 2**0.5, 0))


@pytest.mark.parametrize("skill", [True, False])
def test_split_halves_tell_skill_from_noise(tmp_path, skill):
    random = np.random.default_rng(1)
    miss_rates = np.linspace(0.2, 0.9, 40) if skill else np.full(40, 0.6)

    def game():
        return [touch(0, player_id=str(player)) for player in range(40)] + [
            opportunity(0, handler_id=str(player), missed=bool(missed))
            for player, rate in enumerate(miss_rates)
            for missed in random.random(20) < rate
        ]

    found = agreement(split_halves(analysis_of(tmp_path, game(), game()), "pass"), "mor")
    assert found.compared == 40
    assert found.low > 0.5 if skill else found.low < 0 < found.high
