"""What each possession created, took and left, and those counts as rates for teams and lineups."""

from functools import lru_cache

import polars as pl
import polars.selectors as cs

from weakside.analysis.tables.read import Analysis

POSSESSION = ["game_id", "possession"]
KINDS = ("shot", "pass")
LASTING_SECONDS = 1.0  # most holes close before anyone could use them


def ratio(part: pl.Expr | str, whole: pl.Expr | str) -> pl.Expr:
    """Unknown, not zero, where there is nothing to divide by."""
    part, whole = (pl.col(each) if isinstance(each, str) else each for each in (part, whole))
    return pl.when(whole > 0).then(part / whole)


def opportunity_counts() -> list[pl.Expr]:
    """Aggregations over rows of `opportunities`: <kind>_opportunities and <kind>_missed."""
    counts = []
    for kind in KINDS:
        of_kind = pl.col("kind") == kind
        counts += [
            of_kind.sum().alias(f"{kind}_opportunities"),
            (of_kind & pl.col("missed")).sum().alias(f"{kind}_missed"),
        ]
    return counts


def scored_shots(analysis: Analysis) -> pl.DataFrame:
    """Field-goal attempts with their `points` and `expected` points.

    Where a game has play-by-play, a shot that the scorer did not record is left out: it was a miss with a
    shooting foul, came after the whistle, or was no shot.
    """
    logged = pl.col("outcome_source") != "tracking"
    return (
        analysis.table("shots")
        .filter(logged | ~logged.any().over("game_id"))
        .with_columns(points=pl.col("value") * pl.col("made"), expected=pl.col("value") * pl.col("p_make"))
    )


@lru_cache(maxsize=1)
def ledger(analysis: Analysis) -> pl.DataFrame:
    """A row for each possession, whose numeric columns can be summed."""
    lost = pl.col("delta").filter("missed")
    parts = [
        analysis.table("opportunities")
        .group_by(POSSESSION)
        # A possession can be ended only once, so only its best missed chance was there for the taking.
        .agg(*opportunity_counts(), left=lost.max().clip(lower_bound=0), left_summed=lost.sum()),
        scored_shots(analysis)
        .group_by(POSSESSION)
        .agg(pl.sum("made", "expected"), shots=pl.len(), field_points=pl.sum("points")),
        analysis.table("holes").group_by(POSSESSION).agg(holes=(pl.col("lifetime") >= LASTING_SECONDS).sum()),
    ]
    rows = analysis.with_defense(analysis.table("possessions").select(*POSSESSION, "team_id", "points"))
    for part in parts:
        rows = rows.join(part, on=POSSESSION, how="left", maintain_order="left")
    return rows.with_columns(cs.numeric().fill_null(0))


def rates(possessions: pl.DataFrame, *by: str) -> pl.DataFrame:
    """Rows of the ledger summed for each group, with rates per 100 possessions and per shot."""
    summed = (cs.numeric() - cs.by_name("possession", *by)).sum()
    totals = (summed, pl.len().alias("possessions"), pl.n_unique("game_id").alias("games"))
    per_100 = ("points", "opportunities", "shot_opportunities", "pass_opportunities", "left", "left_summed")
    return (
        (possessions.group_by(by).agg(totals).sort(by) if by else possessions.select(totals))
        .with_columns(
            opportunities=pl.col("shot_opportunities") + pl.col("pass_opportunities"),
            missed=pl.col("shot_missed") + pl.col("pass_missed"),
        )
        .with_columns(
            *((100 * ratio(name, "possessions")).alias(f"{name}_per_100") for name in (*per_100, "holes")),
            *(ratio(f"{kind}_missed", f"{kind}_opportunities").alias(f"{kind}_mor") for kind in KINDS),
            mor=ratio("missed", "opportunities"),
            expected_per_shot=ratio("expected", "shots"),
            points_per_shot=ratio("field_points", "shots"),
        )
    )
