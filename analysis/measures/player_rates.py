"""The EAV paper's measures of a player: the opportunities that arose with the ball in his hands."""

import math

import numpy as np
import polars as pl

from weakside.analysis.measures.repeats import halves
from weakside.analysis.measures.team_rates import KINDS, opportunity_counts, ratio
from weakside.analysis.tables.read import Analysis

ENOUGH = 10  # opportunities: with fewer, a rate's standard error is over ten percentage points
PRIOR_TRIES = (10.0, 500.0)  # the least and most that the pooled rate counts for, in tries
LONGEST_STEP = 0.7  # s from tick to tick within a play: a slow feed has fewer than five a second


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
    """A row for each player who was on the floor on offense. MOV and delta are means over the missed ones."""
    minutes = (
        analysis.by_games("Counting minutes", _seconds)
        .group_by("player_id")
        .agg(minutes=pl.sum("seconds") / 60)
    )
    counts = (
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
        .join(counts, on="player_id", how="left")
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


def _seconds(analysis: Analysis) -> pl.DataFrame:
    """Each player's on offense in each game."""
    step = pl.col("time").diff()
    steps = analysis.scan("ticks").group_by("game_id").agg(step=step.filter(step < LONGEST_STEP).mean())
    return (
        analysis.scan("positions")
        .filter("is_offense")
        .group_by("game_id", "player_id")
        .len()
        .join(steps, on="game_id")
        .select("player_id", seconds=pl.col("len") * pl.col("step"))
        .collect(engine="streaming")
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
            "team_id",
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


def split_halves(analysis: Analysis, kind: str, fewest: int = ENOUGH // 2) -> pl.DataFrame:
    """`mor`, `mov`, `delta` and `per_touch` in each team's odd games and, as `_even`, in its even games."""
    keys = ["game_id", "team_id", "player_id"]
    opportunities = analysis.table("opportunities").filter(kind=kind).with_columns(player_id="handler_id")
    touches = analysis.scan("touches").group_by(keys).len("touches").collect()
    rows = pl.concat([opportunities.select(*keys, "missed", "mov", "delta"), touches], how="diagonal")

    def figures(half: pl.DataFrame) -> pl.DataFrame:
        return (
            half.group_by("player_id")
            .agg(
                pl.col("mov", "delta").filter("missed").mean(),
                pl.sum("touches"),
                opportunities=pl.count("missed"),
                mor=pl.mean("missed"),
            )
            .filter(pl.col("opportunities") >= fewest)
            .with_columns(per_touch=ratio("opportunities", "touches"))
        )

    return halves(analysis, rows, figures, ["player_id"])
