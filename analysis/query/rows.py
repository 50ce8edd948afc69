"""A table made ready to search: with its possession, the opponent, and the span of each clip."""

from typing import NamedTuple

import polars as pl
from polars import col, lit, when

from weakside.analysis.query.kinds import KINDS, LAG_SECONDS
from weakside.analysis.tables.read import Analysis

POSSESSION = ["game_id", "possession"]
LINEUPS = ("offense_ids", "defense_ids")
PLACE = "_possession"  # the number of its row in `possessions`, which alone has the LINEUPS
LEFT_ON_DISK = ("holes",)  # a season has five million


class Searchable(NamedTuple):
    """`rows` have PLACE, and may be coded. `schema` is that of the rows as they are handed out."""

    rows: pl.LazyFrame
    schema: pl.Schema
    size: int  # bytes held


def coded(rows: pl.LazyFrame) -> pl.LazyFrame:
    """In half the memory, and several times as quick to filter and count."""
    return rows.cast({pl.String: pl.Categorical})


def searchable(analysis: Analysis, name: str) -> Searchable:
    rows = _with_context(analysis, name)
    schema = pl.Schema({column: kind for column, kind in rows.collect_schema().items() if column != PLACE})
    if name in LEFT_ON_DISK:
        return Searchable(rows, schema, 0)
    held = coded(rows).collect(engine="streaming").rechunk()
    return Searchable(held.lazy(), schema, int(held.estimated_size()))


def _with_context(analysis: Analysis, name: str) -> pl.LazyFrame:
    kind = KINDS[name]
    # Version 0.1.0 did not mark these.
    marked = col("telling", "ending_tracked").fill_null(True)
    possessions = analysis.scan("possessions").with_row_index(PLACE).with_columns(marked)
    start, end = kind.start, kind.end
    if name == "possessions":
        rows = possessions.with_columns(time="start_time", game_clock="start_clock")
        end = end.fill_null(col("start_time"))
    else:
        seen = when("ending_tracked")
        context = possessions.select(
            *POSSESSION,
            PLACE,
            "telling",
            "defense",
            first=seen.then("start_time"),
            last=seen.then("end_time"),
        )
        context = context.collect().lazy()
        rows = _table(analysis, name).join(context, on=POSSESSION, how="left", maintain_order="left")
        # What only the scorer has is somewhere in its possession.
        start, end = start.fill_null(col("first")), end.fill_null(col("last"))
    opponents = analysis.sides.lazy().select("game_id", "team_id", "opponent_id")
    return (
        rows.join(opponents, on=["game_id", "team_id"], how="left", maintain_order="left")
        .with_columns(col("telling").fill_null(True), clip_start=start, clip_end=end + LAG_SECONDS)
        .drop("first", "last", strict=False)
    )


def fives(analysis: Analysis) -> dict[str, pl.DataFrame]:
    """For each of the LINEUPS, a row for each possession's PLACE and `player_id`."""
    places = analysis.scan("possessions").with_row_index(PLACE)
    men = {
        column: places.select(PLACE, player_id=column).explode("player_id", empty_as_null=False)
        for column in LINEUPS
    }
    return {column: coded(rows).collect(engine="streaming") for column, rows in men.items()}


def _table(analysis: Analysis, name: str) -> pl.LazyFrame:
    rows = analysis.scan(name)
    if name == "actions":
        led_to = analysis.scan("plays").select(
            "game_id", "ending", "play_type", play_id="id", play_time="time"
        )
        return rows.join(led_to, on=["game_id", "play_id"], how="left", maintain_order="left")
    if name == "plays":
        typed = rows.select("game_id").unique().collect()["game_id"]
        if older := set(analysis.games["game_id"]) - set(typed):
            both = [rows, _untyped_plays(analysis, list(older))]
            return pl.concat(both, how="diagonal_relaxed").sort("game_id", maintain_order=True)
    return rows


def _untyped_plays(analysis: Analysis, game_ids: list[str]) -> pl.LazyFrame:
    """The shots, trips to the line and turnovers of games that were analysed before there were `plays`."""

    def scan(name: str) -> pl.LazyFrame:
        return analysis.scan(name).filter(col("game_id").is_in(game_ids))

    his = [*POSSESSION, "player_id"]
    place = ["period", "team_id", "game_clock", "outcome_source"]
    touches = scan("touches").with_columns(time=col("time") + col("duration"))
    trips = scan("free_throws").group_by(his).agg(col(*place).first(), thrown=col("made").sum())
    and_one = (col("made") & col("made").is_last_distinct().over(his)) * col("thrown").fill_null(0)
    shots = (
        scan("shots")
        .join(trips.select(*his, "thrown"), on=his, how="left", maintain_order="left")
        .select(
            *his,
            *place,
            "chance",
            "time",
            shot_id="id",
            ending=lit("shot"),
            points=col("value") * col("made") + and_one,
        )
    )
    trips = (
        trips.join(scan("shots").filter("made"), on=his, how="anti")
        .join(touches.group_by(his).agg(pl.max("time")), on=his, how="left")
        .select(*his, *place, "time", ending=lit("free_throws"), points="thrown")
    )
    lost = touches.filter(outcome="turnover").group_by(POSSESSION).agg(col("player_id", "time").last())
    turnovers = (
        scan("possessions")
        .filter(outcome="turnover")
        .with_columns(game_clock="end_clock")
        .join(lost, on=POSSESSION, how="left")
        .select(*his, *place, time=pl.coalesce("time", "end_time"), ending=lit("turnover"), points=0)
    )
    return (
        pl.concat([shots, trips, turnovers], how="diagonal_relaxed")
        .sort("game_id", "period", -col("game_clock"), "time", nulls_last=True)
        .with_columns(id=pl.int_range(1, pl.len() + 1).over("game_id"))
    )
