"""Where shots were taken and what they were worth, and where the missed opportunities stood."""

from functools import lru_cache

import polars as pl

from weakside.analysis.measures.team_rates import scored_shots
from weakside.analysis.report.blocks import CourtMap, Filter, Mark, Width
from weakside.analysis.report.court import DEPTH
from weakside.analysis.report.margin import TRACKED_SHOTS
from weakside.analysis.report.names import WHEN, possession_of
from weakside.analysis.tables.read import Analysis
from weakside.kernels.court import COURTS

MISSED: Filter = {"of": "opportunities", "outcome": "missed", "telling": True}
MOST_DOTS = 150  # beyond which spots are gathered into squares
DOT, CELL = 1.5, 2.0  # ft
SHADE = ((pl.col("expected") - 0.7) * 10).floor().clip(0, 5).cast(pl.Int64)  # about the league's 1.0 a shot


@lru_cache(maxsize=1)
def tracked_shots(analysis: Analysis) -> pl.DataFrame:
    shots = analysis.with_defense(scored_shots(analysis).drop_nulls(["expected", "x", "y"]))
    worth = pl.col("expected").round(2)
    return shots.select(
        *("game_id", "possession", "team_id", "defense_id", "player_id", "x", "y", "expected", "points"),
        shape=pl.when("made").then(pl.lit("dot")).otherwise(pl.lit("ring")),
        tip=pl.format("{}, {}: {} expected", analysis.player_name(), WHEN, worth),
    )


def shot_map(
    analysis: Analysis, shots: pl.DataFrame, title: str, plays: Filter, width: Width = "half"
) -> list[CourtMap]:
    """Of rows of `tracked_shots`; or none, if there are none."""
    if shots.is_empty():
        return []
    expected, points = shots.select(pl.mean("expected", "points")).row(0)
    summary = f"{len(shots):,} tracked, worth {expected:.2f} each; they scored {points:.2f}"
    key = "A larger square has more shots." if len(shots) > MOST_DOTS else "A dot went in; a ring missed."
    marks = marks_of(analysis, shots)
    return [CourtMap(title, analysis.court, marks, summary, key, width, {**plays, **TRACKED_SHOTS})]


def missed_map(analysis: Analysis, missed: pl.DataFrame, plays: Filter, width: Width = "half") -> CourtMap:
    """Of rows of `opportunities`, outside garbage time."""
    tip = pl.format("{}, {}", analysis.player_name(), WHEN)
    spots = missed.with_columns(expected=pl.lit(None, pl.Float64), shape=pl.lit("dot"), tip=tip)
    title, summary = "Missed opportunities", f"{len(missed):,} in all"
    caption = "Where the open man stood."
    return CourtMap(
        title, analysis.court, marks_of(analysis, spots), summary, caption, width, {**plays, **MISSED}
    )


def marks_of(analysis: Analysis, spots: pl.DataFrame) -> list[Mark]:
    shown = spots.filter(pl.col("x") < DEPTH - COURTS[analysis.court].half_length)
    if len(spots) <= MOST_DOTS:
        return [
            Mark(row["x"], row["y"], DOT, row["shape"], row["shade"], row["tip"] or "", possession_of(row))
            for row in shown.with_columns(pl.col("x", "y").round(1), shade=SHADE).to_dicts()
        ]
    # The rim would dwarf all else, so the busiest tenth of the cells are all full.
    filled = (pl.col("len") / pl.quantile("len", 0.9)).clip(0, 1)
    cells = (
        shown.group_by((pl.col("x", "y") / CELL).round() * CELL)
        .agg(pl.mean("expected"), pl.len())
        .sort("x", "y")
        .select("x", "y", size=(0.9 * CELL * filled.sqrt()).round(2), shade=SHADE)
    )
    return [Mark(x, y, size, "square", shade) for x, y, size, shade in cells.iter_rows()]
