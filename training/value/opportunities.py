"""Opportunities over many games: how many there are, how many are taken, and whether taking one pays."""

import polars as pl

from weakside.analysis.measures.bootstrap import Column, mean
from weakside.engine.events import Opportunity
from weakside.training.eav.scores import Figures, estimate
from weakside.training.value.judge import OUTCOMES
from weakside.training.value.played import Played

TEAM_GAME_TICKS = 6600  # a team's share of the live play in a whole NBA game
SCHEMA = {"reading": int, "kind": str, "outcome": str, "cost": float}


def opportunity_rows(played: Played) -> pl.DataFrame:
    """A row for each, with the reading of its first tick."""
    readings = {tick.time: index for index, tick in played.ticks.items()}
    rows = [
        (readings[each.start_time], each.kind, each.outcome, each.cost)
        for each in played.events
        if isinstance(each, Opportunity) and each.phase == "end"
    ]
    return pl.DataFrame(rows, SCHEMA, orient="row").with_columns(game_id=pl.lit(played.game.id))


def gap(taken: Column, points: Column) -> float:
    return mean(points[taken == 1]) - mean(points[taken == 0])


def opportunity_figures(found: pl.DataFrame, ticks: int) -> Figures:
    """`found` need their ticks' outcomes. `ticks` is how many were searched."""
    outcome = pl.col("outcome")
    taken = outcome == "taken"

    def figures(rows: pl.DataFrame) -> Figures:
        decided = rows.filter(outcome != "interrupted")
        return {
            "per_team_game": round(len(rows) * TEAM_GAME_TICKS / max(ticks, 1), 1),
            "outcomes": dict(sorted(rows["outcome"].value_counts().iter_rows())),
            "share_taken": estimate(mean, rows, taken),
            "taken_less_missed": {
                name: estimate(gap, rows.filter(taken | (outcome == "missed")), taken, name)
                for name in OUTCOMES
            },
            # Leaving out those that were unclear or made up for widens the gap, so it is given with them too.
            "taken_less_not_taken": {name: estimate(gap, decided, taken, name) for name in OUTCOMES},
            "cost_of_a_miss": estimate(mean, rows.filter(outcome="missed").drop_nulls("cost"), "cost"),
        }

    return {"all": figures(found)} | {kind: figures(found.filter(kind=kind)) for kind in ("shot", "pass")}
