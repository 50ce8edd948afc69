"""Does the model replay the games it was fitted on, and foretell those it was not?"""

import math

import numpy as np
import polars as pl
from polars import col

from weakside.analysis.whatif.chain import Chain, Tallies, points_per_play, simulate
from weakside.analysis.whatif.comparison import compare
from weakside.analysis.whatif.league import League
from weakside.analysis.whatif.policy import Policy
from weakside.analysis.whatif.shrinkage import Array
from weakside.analysis.whatif.states import CORNER_THREE, POINTS
from weakside.analysis.whatif.steps import Plays
from weakside.engine.errors import WeaksideError
from weakside.kernels.whatif.simulator import FOULED, POINTS_SCORED, SHOOT, TURNOVER, TURNOVERS

MEASURES = ("twos", "threes", "turnovers", "points")
FOLDS = 5
SEASONS = 50
DRAWS = 25  # enough for a variance that is mostly luck


def fit_to_games(plays: Plays) -> pl.DataFrame:
    """For each measure, observed against simulated: by team on all games, and by team and fold when held out.

    Rates are per 100 plays. `error` is their root mean square error, and `league_error` that of giving every
    team the league's rate. `covered` is the share inside the 95% interval of model doubt and luck together.
    """
    game_ids = plays.games["game_id"].sort().to_list()
    if len(game_ids) < FOLDS:
        raise WeaksideError(
            f"holding games out takes at least {FOLDS} of them, and there are {len(game_ids)}"
        )
    rows = [_forecasts(plays, plays).with_columns(games=pl.lit("fitted"))]
    for fold in range(FOLDS):
        held_out = game_ids[fold::FOLDS]
        fitted = plays.only(sorted(set(game_ids) - set(held_out)))
        rows.append(_forecasts(fitted, plays.only(held_out)).with_columns(games=pl.lit("held out")))
    count, observed, simulated = col("plays"), 100 * col("observed"), 100 * col("simulated")

    def mean(rate: pl.Expr) -> pl.Expr:
        return (rate * count).sum() / count.sum()

    return (
        pl.concat(rows)
        .group_by("games", "measure", maintain_order=True)
        .agg(
            observed=mean(observed),
            simulated=mean(simulated),
            count_r=pl.corr(observed * count, simulated * count),
            rate_r=pl.corr(observed, simulated),
            error=mean((observed - simulated) ** 2).sqrt(),
            league_error=mean((observed - 100 * col("league")) ** 2).sqrt(),
            covered=((observed - simulated).abs() <= 196 * col("variance").sqrt()).mean(),
        )
    )


def across_teams(plays: Plays, policies: list[Policy]) -> pl.DataFrame:
    """Each policy's mean change over the teams, how many gain, and how many intervals exclude zero."""
    league, rows = League(plays), []
    for team in league.team_ids:
        for number, policy in enumerate(policies, 1):
            change = compare(league.offense(team), policy, seasons=0).change
            rows += [
                (
                    policy.name or f"policy {number}",
                    name,
                    *(getattr(each, name) for each in (change, change.low, change.high)),
                )
                for name in ("points_per_shot", "points_per_100", "turnovers_per_100")
            ]
    return (
        pl.DataFrame(rows, ["policy", "measure", "change", "low", "high"], orient="row")
        .group_by("policy", "measure", maintain_order=True)
        .agg(
            change=col("change").mean(),
            margin=(col("high") - col("change")).mean(),
            teams=pl.len(),
            up=(col("change") > 0).sum(),
            surely_up=(col("low") > 0).sum(),
            surely_down=(col("high") < 0).sum(),
        )
    )


def across_halves(plays: Plays, policies: list[Policy]) -> pl.DataFrame:
    """Each policy's change in points per 100 plays on half of the games, and on the other half.

    A search is run on the first half only, so `second` is what its rules are worth on games it never saw.
    `agree` is the share of teams whose two answers are as close as their intervals say.
    """
    game_ids = plays.games["game_id"].sort().to_list()
    halves, rows = [League(plays.only(game_ids[start::2])) for start in (0, 1)], []
    for team in sorted(set(halves[0].team_ids) & set(halves[1].team_ids)):
        seen, unseen = (half.offense(team) for half in halves)
        for number, policy in enumerate(policies, 1):
            first = compare(seen, policy, seasons=0)
            found = [each.rule for each in first.found or [] if set(each.rule.player) <= set(unseen.labels)]
            settled = policy.model_copy(update={"shots": [*policy.shots, *found], "search": None})
            changes = first.change, compare(unseen, settled, seasons=0).change
            one, other = (change.points_per_100 for change in changes)
            margin = math.hypot(*(change.high.points_per_100 - change.points_per_100 for change in changes))
            rows.append((policy.name or f"policy {number}", one, other, abs(one - other) <= margin))
    table = pl.DataFrame(rows, {"policy": str, "first": float, "second": float, "agree": bool}, orient="row")
    return table.group_by("policy", maintain_order=True).mean()


def _forecasts(fitted: Plays, judged: Plays) -> pl.DataFrame:
    league, overall = League(fitted, DRAWS), _outcomes(fitted).select(MEASURES).to_numpy()
    rows = []
    for (team,), outcomes in _outcomes(judged).group_by("team_id", maintain_order=True):
        if team in league.team_ids:
            offense = league.offense(team)
            columns = {
                "measure": MEASURES,
                "plays": len(outcomes),
                "observed": outcomes.select(MEASURES).to_numpy().mean(axis=0),
                "simulated": _measures(simulate(offense.mean, SEASONS), offense.mean).mean(axis=0),
                "league": overall.mean(axis=0),
                "variance": _measures(offense.drawn_tallies, offense.draws).var(axis=0)
                + overall.var(axis=0) / len(outcomes),
            }
            rows.append(pl.DataFrame(columns))
    return pl.concat(rows) if rows else pl.DataFrame()


def _outcomes(plays: Plays) -> pl.DataFrame:
    attempt, region = col("made").is_not_null(), col("spot") // 2
    value = region.replace_strict(dict(enumerate(POINTS)))
    return plays.steps.filter(col("action").is_in([TURNOVER, FOULED, SHOOT])).select(
        "team_id",
        twos=attempt & (value == 2),
        threes=attempt & (value == 3),
        turnovers=col("action") == TURNOVER,
        points=pl.coalesce("trip_points", value * col("made"), 0),
    )


def _measures(tallies: Tallies, chain: Chain) -> Array:
    twos, threes = tallies[:, :CORNER_THREE].sum(axis=1), tallies[:, CORNER_THREE:POINTS_SCORED].sum(axis=1)
    return np.column_stack([twos, threes, tallies[:, TURNOVERS], points_per_play(tallies, chain.trip_points)])
