"""Players as decision makers: the opportunities that arose with the ball in their hands."""

import math
from typing import NamedTuple

import numpy as np
import polars as pl

from weakside.analysis.measures.bootstrap import correlation
from weakside.analysis.measures.team_rates import KINDS, opportunity_counts, ratio
from weakside.analysis.tables.read import Analysis

ENOUGH = 10  # opportunities: with fewer, a rate's standard error is over ten percentage points
PRIOR_TRIES = (10.0, 500.0)  # the least and most that the pooled rate counts for, in tries
LONGEST_STEP = 0.7  # s from tick to tick within a play: a slow feed has fewer than five a second
FEWEST_TO_CORRELATE = 10  # players


def shrunk_rate(hits: pl.Series, tries: pl.Series) -> pl.Series:
    """Each rate pulled toward the pooled one, the more so the less that players really differ.

    The prior is a beta distribution whose variance is what the rates have beyond binomial noise.
    """
    seen = tries > 0
    hit, tried = hits.filter(seen).to_numpy(), tries.filter(seen).to_numpy().astype(float)
    if not len(tried):
        return pl.repeat(None, len(tries), dtype=pl.Float64, eager=True)
    pooled = hit.sum() / tried.sum()
    noise = pooled * (1 - pooled)
    excess = (tried * (hit / tried - pooled) ** 2).sum() - (len(tried) - 1) * noise
    weight = tried.sum() - (tried**2).sum() / tried.sum() - (len(tried) - 1)
    prior = float(np.clip(noise * weight / excess - 1 if excess > 0 else math.inf, *PRIOR_TRIES))
    return (hits + prior * float(pooled)) / (tries + prior)


def handlers(analysis: Analysis) -> pl.DataFrame:
    """A row for each player who was on the floor on offense. MOV and delta are means over missed chances."""
    step = pl.col("time").diff()
    steps = analysis.scan("ticks").group_by("game_id").agg(step=step.filter(step < LONGEST_STEP).mean())
    minutes = (
        analysis.scan("positions")
        .filter("is_offense")
        .group_by("game_id", "player_id")
        .len()
        .join(steps, on="game_id")
        .group_by("player_id")
        .agg(minutes=(pl.col("len") * pl.col("step")).sum() / 60)
        .collect(engine="streaming")
    )
    chances = (
        analysis.table("opportunities")
        .group_by(player_id="handler_id")
        .agg(
            *opportunity_counts(),
            *(
                pl.col(name).filter("missed", pl.col("kind") == kind).mean().alias(f"{kind}_{name}")
                for kind in KINDS
                for name in ("mov", "delta")
            ),
        )
    )
    table = (
        minutes.join(_profiles(analysis), on="player_id")
        .join(chances, on="player_id", how="left")
        .with_columns(pl.col("^.*_(opportunities|missed)$").fill_null(0))
        .sort("player_id")
    )
    for kind in KINDS:
        missed, count = f"{kind}_missed", f"{kind}_opportunities"
        shrunk = pl.when(pl.col(count) > 0).then(shrunk_rate(table[missed], table[count]))
        table = table.with_columns(
            ratio(missed, count).alias(f"{kind}_mor"), shrunk.alias(f"{kind}_mor_shrunk")
        )
    return table.with_columns(
        ft_rate=shrunk_rate(table["ft_made"], table["ft_attempts"]),
        pass_opportunities_per_minute=ratio("pass_opportunities", "minutes"),
    )


def _profiles(analysis: Analysis) -> pl.DataFrame:
    """Name, team and position; free throws from the players file or, failing that, from these games."""
    seen = (
        analysis.table("free_throws")
        .group_by("player_id")
        .agg(seen_made=pl.sum("made"), seen_attempts=pl.len())
    )
    on_file = pl.col("ft_made").is_not_null() & (pl.col("ft_attempts") > 0)
    return (
        analysis.table("players")
        .group_by("player_id")
        .agg(pl.col("team_id", "position", "ft_made", "ft_attempts").drop_nulls().last())
        .join(seen, on="player_id", how="left")
        .select(
            "player_id",
            analysis.player_name().alias("player"),
            analysis.team_name(short=True).alias("team"),
            "position",
            ft_made=pl.when(on_file).then("ft_made").otherwise("seen_made").fill_null(0),
            ft_attempts=pl.when(on_file).then("ft_attempts").otherwise("seen_attempts").fill_null(0),
        )
    )


def with_adjusted_mor(table: pl.DataFrame, fewest: int = ENOUGH) -> pl.DataFrame:
    """Add `pass_mor_adjusted`: equations 8 and 9 of the EAV paper, over those with `fewest` opportunities."""
    counted = pl.col("pass_opportunities") >= fewest
    mor, shooting = pl.when(counted).then("pass_mor"), pl.when(counted).then("ft_rate")
    varied = shooting.max() > shooting.min()
    z = pl.when(varied).then((shooting - shooting.mean()) / shooting.std()).otherwise(0)
    adjusted = mor - z * mor.std()
    return table.with_columns(
        pass_mor_adjusted=ratio(adjusted - adjusted.min(), adjusted.max() - adjusted.min())
    )


class Agreement(NamedTuple):
    """The correlation between players' figures in two halves of the games, with its 95% interval."""

    players: int
    r: float
    low: float
    high: float

    def __str__(self) -> str:
        figures = f"r = {self.r:.2f} (95% interval {self.low:.2f} to {self.high:.2f})".replace("-", "−")
        return f"{figures} over {self.players} players"

    @property
    def verdict(self) -> str:
        if self.low <= 0:
            return "these games cannot tell it from noise"
        # Below a third, the two halves together are less than half signal.
        return "it is mostly noise" if self.r < 1 / 3 else "it is mostly the player and his role"


def split_halves(analysis: Analysis, kind: str, fewest: int = ENOUGH // 2) -> pl.DataFrame:
    """`mor` and `per_touch` in each team's odd games, and with the suffix `_even` in its even games."""
    half = analysis.sides.select("game_id", "team_id", odd=pl.col("game_id").rank().over("team_id") % 2 == 1)
    keys = ["player_id", "odd"]
    touches = analysis.table("touches").join(half, on=["game_id", "team_id"]).group_by(keys).len("touches")
    figures = (
        analysis.table("opportunities")
        .filter(kind=kind)
        .join(half, on=["game_id", "team_id"])
        .group_by("odd", player_id="handler_id")
        .agg(opportunities=pl.len(), mor=pl.mean("missed"))
        .filter(pl.col("opportunities") >= fewest)
        .join(touches, on=keys)
        .with_columns(per_touch=ratio("opportunities", "touches"))
    )
    odd, even = (figures.filter(odd=which).drop("odd") for which in (True, False))
    return odd.join(even, on="player_id", suffix="_even").sort("player_id")


def agreement(halves: pl.DataFrame, figure: str) -> Agreement | None:
    r = correlation(halves[figure].to_numpy(), halves[f"{figure}_even"].to_numpy())
    if len(halves) < FEWEST_TO_CORRELATE or math.isnan(r):
        return None
    z, margin = math.atanh(min(max(r, -0.9999), 0.9999)), 1.96 / math.sqrt(len(halves) - 3)  # Fisher's z
    return Agreement(len(halves), r, math.tanh(z - margin), math.tanh(z + margin))
