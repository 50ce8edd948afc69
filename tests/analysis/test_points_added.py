import numpy as np
import polars as pl
import pytest

from tests.support.scripted_events import analysis_of, possession, shot, span, tick, touch
from weakside.analysis.measures.points_added import player_games, shrunk_means
from weakside.analysis.report import addresses
from weakside.analysis.report.blocks import Bars, Table
from weakside.analysis.report.pages import page_at
from weakside.engine.events import Turnover


def valued(start, player, before, added, **fields):
    return touch(start, player_id=player, epv_start=before, points_added=added, **fields)


def test_a_touch_is_split_where_he_lets_go_and_a_heave_stays_out(tmp_path):
    events = [
        possession(1, 0, outcome="made", points=2),
        *(tick(time, epv=epv) for time, epv in ((1, 1.0), (1.8, 1.1), (2.4, 9.0))),
        valued(1, "h0", 1.0, 0.3),
        tick(3.8, epv=1.25, handler_id="h1"),
        valued(3, "h1", 1.3, 0.1, outcome="shot"),
        shot(4, player_id="h1", p_make=0.6, epv=1.4, epv_before=1.25),
        possession(2, 20, outcome="turnover"),
        tick(21.8, possession=2, epv=0.9, handler_id="h2"),
        valued(21, "h2", 1.0, -1.0, outcome="turnover", possession=2),
        span(Turnover, 23, possession=2, player_id="h2", kind="bad_pass"),
        possession(3, 30, outcome="turnover"),
        valued(31, "h3", 1.0, -1.0, outcome="turnover", possession=3),
        span(Turnover, 32, possession=3, player_id="h3", kind="lost_ball"),
        possession(4, 718),
        valued(718, "h0", 0.5, -0.4, outcome="shot", possession=4),
        shot(719, possession=4, made=False),
    ]
    rows = player_games(analysis_of(tmp_path, events))
    assert rows["possessions"].to_list() == [3] * 5
    assert rows.select(
        "player_id", pl.col("added", "passer", "driver", "chooser", "making").round(6)
    ).rows() == [
        ("h0", 0.3, 0.2, 0.1, 0, None),
        ("h1", 0.1, 0, -0.05, 0.15, 0.8),
        ("h2", -1, -0.9, -0.1, 0, None),
        ("h3", -1, 0, -1, 0, None),
        ("h4", 0, 0, 0, 0, None),
    ]


@pytest.mark.parametrize(("players", "spread"), [(400, 0.03), (20, 0.03), (20, 0.0)])
def test_shrunk_means_are_nearer_the_truth_and_their_intervals_hold_it(players, spread):
    random, errors, raw_errors, inside = np.random.default_rng(0), [], [], []
    for _ in range(1200 // players):
        truth, counts = random.normal(0.01, spread, players), random.integers(1, 200, players)
        values = [random.normal(mean, 0.3, count) for mean, count in zip(truth, counts, strict=True)]
        sums, squares = (np.array([(each**power).sum() for each in values]) for power in (1, 2))
        mean, deviation = shrunk_means(counts, sums, squares)
        errors += [mean - truth]
        raw_errors += [sums / counts - truth]
        inside += [abs(mean - truth) < 1.96 * deviation]
    assert np.std(errors) < 0.6 * np.std(raw_errors)
    assert 0.92 < np.mean(inside) < (0.98 if spread else 1.01)


@pytest.mark.parametrize(("skill", "games"), [(True, 2), (False, 2), (True, 1)])
def test_players_are_ranked_only_by_what_repeats(tmp_path, skill, games):
    random = np.random.default_rng(1)

    by_touches = [f"p{n:02}" for n in range(15)]

    def game():
        """The better a player, if there is skill, the fewer his touches."""
        return [possession(number, number, offense_ids=by_touches) for number in range(1, 151)] + [
            valued(number, player, 1.0, float(added), possession=number)
            for n, player in enumerate(by_touches)
            for number, added in enumerate(random.normal(0.02 * n * skill, 0.03, 150 - n), 1)
        ]

    analysis = analysis_of(tmp_path, *(game() for _ in range(games)))
    table = page_at(analysis, addresses.PLAYERS).blocks[0]
    ranks = skill and games > 1
    assert table.rows["player_id"].to_list() == (by_touches[::-1] if ranks else by_touches)
    assert {each.name: each.noisy for each in table.columns}["added"] != ranks
    assert ("In order of touches." in table.caption) != ranks
    last = page_at(analysis, addresses.HOME).blocks[-1]
    assert isinstance(last, Bars if ranks else Table)
