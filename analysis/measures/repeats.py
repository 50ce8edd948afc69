"""Whether a measure tells teams or players apart: does it repeat between odd and even games?"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from weakside.analysis.measures.bootstrap import correlation
from weakside.analysis.tables.read import Analysis

FEWEST_TO_CORRELATE = 10
LEAST_R = 1 / 3  # below which the two halves together are less than half signal


class Agreement(NamedTuple):
    """The correlation between a figure in two halves of the games, with its 95% interval."""

    compared: int
    r: float
    low: float
    high: float

    def __str__(self) -> str:
        figures = f"r = {self.r:.2f} (95% interval {self.low:.2f} to {self.high:.2f}, n = {self.compared})"
        return figures.replace("-", "−")

    @property
    def verdict(self) -> str:
        if self.low <= 0:
            return "these games cannot tell it from noise"
        return "it repeats" if holds(self) else "it is mostly noise"


Repeats = Mapping[str, Agreement | None]  # by measure; None where it could not be checked


def holds(found: Agreement | None) -> bool:
    return found is not None and found.low > 0 and found.r >= LEAST_R


def halves(
    analysis: Analysis,
    rows: pl.DataFrame,
    figures: Callable[[pl.DataFrame], pl.DataFrame],
    keys: Sequence[str],
    team: str = "team_id",
) -> pl.DataFrame:
    """`figures` of the rows in each `team`'s odd games, and with the suffix `_even` in its even games.

    `figures` gives a row for each value of `keys`, and leaves out those with too small a sample.
    """
    odd = pl.col("game_id").rank().over("team_id") % 2 == 1
    turns = analysis.sides.select("game_id", pl.col("team_id").alias(team), odd=odd)
    first, second = (
        figures(rows.join(turns.filter(odd=which), on=["game_id", team], how="semi"))
        for which in (True, False)
    )
    return first.join(second, on=keys, suffix="_even").sort(keys)


def agreement(both: pl.DataFrame, figure: str) -> Agreement | None:
    pairs = both.select(figure, f"{figure}_even").drop_nulls().to_numpy()
    if len(pairs) < FEWEST_TO_CORRELATE or math.isnan(r := correlation(*pairs.T)):
        return None
    z, margin = math.atanh(min(max(r, -0.9999), 0.9999)), 1.96 / math.sqrt(len(pairs) - 3)  # Fisher's z
    return Agreement(len(pairs), r, math.tanh(z - margin), math.tanh(z + margin))


def agreements(both: pl.DataFrame) -> Repeats:
    """For every column of fractions."""
    measures = (name for name, kind in both.schema.items() if kind.is_float() and f"{name}_even" in both)
    return {name: agreement(both, name) for name in measures}
