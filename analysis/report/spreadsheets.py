"""Tables as CSV that a spreadsheet opens safely."""

from pathlib import Path

import polars as pl
import polars.selectors as cs

from weakside.analysis.tables.read import Analysis

SHEET_ROWS = 1_048_575  # what Excel and LibreOffice hold under a header; they drop the rest
FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r\n])"
TEAM_COLUMNS = ("team_id", "player_team_id")
NOT_PLAYERS = ("game_id", "home_id", "away_id", *TEAM_COLUMNS)


def with_names(analysis: Analysis, table: pl.DataFrame) -> pl.DataFrame:
    """A name beside each id: `handler` after `handler_id`, `team` after `team_id`."""
    columns = []
    for column, kind in table.schema.items():
        columns.append(pl.col(column))
        name = column.removesuffix("_id")
        if kind == pl.List(pl.String) and column.endswith("_ids"):
            names = pl.col(column).list.eval(pl.element().replace(analysis.player_names))
            columns.append(names.alias(column.removesuffix("_ids") + "_names"))
        if kind != pl.String or name in table:
            continue
        if column in TEAM_COLUMNS:
            columns.append(analysis.team_name(column).alias(name))
        elif column not in NOT_PLAYERS and "name" not in table:
            columns.append(analysis.player_name(column).alias(name))
    return table.select(columns)


def write_csv(table: pl.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table.with_columns(cs.list().cast(pl.List(pl.String)).list.join("; "), cs.float().round(4)).with_columns(
        cs.string().str.replace(FORMULA, "'$1")
    ).write_csv(path, include_bom=True, quote_style="non_numeric")  # Excel needs the BOM to read UTF-8
