"""What each possession created, took and left, and those counts as rates for teams and lineups."""

from functools import lru_cache

import polars as pl
import polars.selectors as cs

from weakside.analysis.measures.costly_plays import POSSESSION, TELLING, costly_plays, priced
from weakside.analysis.measures.ratings import TEAM_GAME, rating_counts
from weakside.analysis.measures.repeats import Repeats, agreements, halves
from weakside.analysis.possessions import LASTING_HOLE_SECONDS, PLAYED_OUT
from weakside.analysis.tables.read import Analysis

KINDS = ("shot", "pass")
COSTS = {"left": "missed", "poor": "poor_shot"}  # a column of the ledger, and the fault that it prices
FEWEST_POSSESSIONS = 25  # in each half of the games, to count in the check that a rate repeats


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
    the points of the `possessions` that count in a rating. The COSTS are null where they are unknown, and in
    garbage time.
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
        TELLING,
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
        analysis.table("opportunities").group_by(owner).agg(opportunity_counts()),
        costly_plays(analysis)
        .group_by(owner)
        .agg(pl.col("cost").filter(fault=fault).sum().alias(name) for name, fault in COSTS.items()),
        shots.group_by(owner).agg(
            pl.sum("made"),
            shots=pl.len(),
            field_points=pl.sum("points"),
            tracked_shots=pl.count("expected"),
            tracked_expected=pl.sum("expected"),
        ),
        analysis.scan("holes")
        .filter(pl.col("lifetime") >= LASTING_HOLE_SECONDS)
        .group_by(owner)
        .len("holes")
        .collect(engine="streaming"),
    ]
    for part in parts:
        rows = rows.join(part, on=owner, how="left", nulls_equal=True, maintain_order="left")
    counts = (cs.numeric() - cs.by_name("possession")).fill_null(0)
    rows = rows.with_columns(counts, pl.col("played_out").fill_null(False))
    return analysis.with_defense(rows.with_columns(pl.when(priced(analysis), "telling").then(pl.col(*COSTS))))


def rates(possessions: pl.DataFrame, *by: str) -> pl.DataFrame:
    """Rows of the ledger summed for each group, with rates per shot and per 100 possessions.

    The totals have everything. The rates per 100 leave out possessions whose end is unknown and, but for
    points, garbage time.
    """
    per_100 = ("opportunities", "shot_opportunities", "pass_opportunities", *COSTS, "holes")
    totals = (
        (cs.numeric() - cs.by_name("possession", *COSTS, *by)).sum(),
        *(pl.when(pl.count(name) > 0).then(pl.sum(name)) for name in COSTS),
        pl.n_unique("game_id").alias("games"),
        (pl.col(per_100).filter("played_out", "telling").mean() * 100).name.suffix("_per_100"),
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


def rate_repeats(analysis: Analysis, possessions: pl.DataFrame, team: str, *by: str) -> Repeats:
    """Whether each of the `rates` repeats, for the offense (`team_id`) or the defense (`defense_id`)."""

    def figures(rows: pl.DataFrame) -> pl.DataFrame:
        return rates(rows, team, *by).filter(pl.col("possessions") >= FEWEST_POSSESSIONS)

    return agreements(halves(analysis, possessions, figures, [team, *by], team))
