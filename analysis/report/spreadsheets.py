"""Tables as CSV that a spreadsheet opens safely."""

from pathlib import Path
from typing import IO

import polars as pl
import polars.selectors as cs

SHEET_ROWS = 1_048_575  # what Excel and LibreOffice hold under a header; they drop the rest
FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r\n])"


def write_csv(table: pl.DataFrame | pl.LazyFrame, path: Path | IO[bytes]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table.lazy().with_columns(
        cs.list().cast(pl.List(pl.String)).list.join("; "), cs.float().round(4)
    ).with_columns(cs.string().str.replace(FORMULA, "'$1")).sink_csv(
        path, include_bom=True, quote_style="non_numeric"
    )  # Excel needs the BOM to read UTF-8
