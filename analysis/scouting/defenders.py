"""What is measured of a defender, and whether each measure repeats over the folder's defenders."""

from collections.abc import Callable

import polars as pl
from polars import col

from weakside.analysis.measures.repeats import Repeats, agreement, halves
from weakside.analysis.scouting.evidence import FEWEST_PLAYS
from weakside.analysis.scouting.team import Scouted


def defender_repeats(team: Scouted) -> Repeats:
    """`guarded` is the luck-free points of his man's plays beyond that man's usual, and `picks` the same of
    the picks that his man set. `rim` is the points of the shots at the rim that he met."""
    beyond = col("worth") - col("usual")
    measures = {
        "guarded": (team.plays, "defender_id", beyond),
        "picks": (team.plays.filter(action="pick"), "screener_defender_id", beyond),
        "rim": (team.shots.filter("rim", "met"), "defender_id", col("points")),
    }
    found = {}
    for name, (rows, defender, value) in measures.items():
        keys = ["defense_id", defender]
        rows = rows.select("game_id", *keys, value=value).drop_nulls()
        found[name] = agreement(halves(team.analysis, rows, _means(keys), keys, "defense_id"), "value")
    return found


def _means(keys: list[str]) -> Callable[[pl.DataFrame], pl.DataFrame]:
    def means(rows: pl.DataFrame) -> pl.DataFrame:
        # A table compares teammates, so what a whole team has in common must not pass for a man's.
        beside_team = rows.with_columns(col("value") - col("value").mean().over("defense_id"))
        return beside_team.group_by(keys).agg(pl.mean("value"), pl.len()).filter(col("len") >= FEWEST_PLAYS)

    return means
