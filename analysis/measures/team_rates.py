"""What each possession created, took and left, and those counts as rates for teams and lineups."""

from functools import lru_cache

import polars as pl
import polars.selectors as cs

from weakside.analysis.measures.ratings import TEAM_GAME, rating_counts
from weakside.analysis.possessions import LASTING_HOLE_SECONDS, PLAYED_OUT
from weakside.analysis.tables.read import Analysis

POSSESSION = ["game_id", "possession"]
KINDS = ("shot", "pass")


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
    """Field-goal attempts with their `points` and, if they were tracked, their `expected` points."""
    value = pl.col("value")
    return analysis.table("shots").with_columns(
        points=value * pl.col("made"), expected=value * pl.col("p_make")
    )


@lru_cache(maxsize=1)
def ledger(analysis: Analysis) -> pl.DataFrame:
    """A row for each possession, whose numeric columns can be summed.

    What the scorer has outside the tracked possessions is in one more row for each team and game. `rated` is
    the points of the `possessions` that count in a rating.
    """
    owner = [*POSSESSION, "team_id"]
    shots = scored_shots(analysis)
    throws = analysis.table("free_throws").with_columns(points=pl.col("made").cast(pl.Int64))
    outside = pl.concat(
        each.filter(pl.col("possession").is_null()).select(*owner, "points") for each in (shots, throws)
    )
    played_out = pl.col("outcome").is_in(PLAYED_OUT).fill_null(False)
    tracked = analysis.table("possessions").select(
        *owner,
        "points",
        played_out=played_out,
        possessions=played_out.cast(pl.Int64),
        rated=pl.col("points") * played_out,
    )
    whole = rating_counts(analysis.scan).select(*TEAM_GAME, "possessions", rated="points")
    untracked = [outside, whole, tracked.select(*TEAM_GAME, -pl.col("possessions", "rated"))]
    rest = (
        pl.concat(untracked, how="diagonal").group_by(TEAM_GAME).agg(pl.sum("points", "possessions", "rated"))
    )
    rows = pl.concat([tracked, rest.sort(TEAM_GAME)], how="diagonal")
    parts = [
        analysis.table("opportunities")
        .group_by(owner)
        # A possession can be ended only once, so only its best missed opportunity was there for the taking.
        .agg(*opportunity_counts(), left=pl.col("cost").filter("missed").max()),
        shots.group_by(owner).agg(
            pl.sum("made"),
            shots=pl.len(),
            field_points=pl.sum("points"),
            tracked_shots=pl.count("expected"),
            tracked_expected=pl.sum("expected"),
        ),
        analysis.table("holes").group_by(owner).agg(holes=(pl.col("lifetime") >= LASTING_HOLE_SECONDS).sum()),
    ]
    for part in parts:
        rows = rows.join(part, on=owner, how="left", nulls_equal=True, maintain_order="left")
    counts = (cs.numeric() - cs.by_name("possession")).fill_null(0)
    return analysis.with_defense(rows.with_columns(counts, pl.col("played_out").fill_null(False)))


def rates(possessions: pl.DataFrame, *by: str) -> pl.DataFrame:
    """Rows of the ledger summed for each group, with rates per shot and per 100 possessions.

    The totals have everything. The rates per 100 leave out possessions whose end is unknown.
    """
    per_100 = ("opportunities", "shot_opportunities", "pass_opportunities", "left", "holes")
    totals = (
        (cs.numeric() - cs.by_name("possession", *by)).sum(),
        pl.n_unique("game_id").alias("games"),
        (pl.col(per_100).filter("played_out").mean() * 100).name.suffix("_per_100"),
    )
    possessions = possessions.with_columns(
        opportunities=pl.col("shot_opportunities") + pl.col("pass_opportunities"),
        missed=pl.col("shot_missed") + pl.col("pass_missed"),
    )
    quality = ratio("tracked_expected", "tracked_shots")
    return (possessions.group_by(by).agg(totals).sort(by) if by else possessions.select(totals)).with_columns(
        *(ratio(f"{kind}_missed", f"{kind}_opportunities").alias(f"{kind}_mor") for kind in KINDS),
        points_per_100=100 * ratio("rated", "possessions"),
        mor=ratio("missed", "opportunities"),
        expected=(quality * pl.col("shots")).fill_null(0),  # an untracked shot is taken to be like the rest
        expected_per_shot=quality,
        points_per_shot=ratio("field_points", "shots"),
    )
