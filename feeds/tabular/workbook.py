"""A spreadsheet's sheets as CSV, so that they are read by the same rules."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from weakside.engine.errors import WeaksideError

NO_DATE = r"^1899-12-3[01] "  # what a time of day, or a clock such as 11:40, is dated


def sheets_as_csv(
    content: bytes, path: Path, *, only: int | None = None, rows: int | None = None
) -> Iterator[bytes]:
    """Each sheet, or `only` one, up to a number of `rows`. Lines are numbered as the sheet's rows are."""
    import fastexcel

    try:
        workbook = fastexcel.read_excel(content)
        for index in range(len(workbook.sheet_names)) if only is None else [only]:
            sheet = workbook.load_sheet(index, header_row=None, skip_rows=0, n_rows=rows, dtypes="string")
            cells = sheet.to_polars().select(
                pl.all().str.replace(NO_DATE, "").str.replace_all(r"[\r\n]+", " ")
            )
            yield cells.write_csv(include_header=False).encode() if cells.width else b""
    except fastexcel.FastExcelError as error:
        raise WeaksideError(
            f"{path} is not a readable workbook: {str(error).splitlines()[0][:120]}"
        ) from error
