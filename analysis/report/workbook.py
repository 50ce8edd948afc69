"""The report's tables as one Excel workbook, with a sheet for each."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl
import polars.selectors as cs
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from weakside.analysis.report.blocks import Column, Table
from weakside.analysis.report.spreadsheets import SHEET_ROWS

LONGEST_NAME = 31  # of a sheet
WIDEST = 60  # letters


def write_workbook(tables: Sequence[Table], path: Path) -> None:
    names = [table.name[:LONGEST_NAME] for table in tables]
    about = pl.DataFrame(
        {"sheet": names, "table": [each.title for each in tables], "note": [each.caption for each in tables]}
    )
    contents = Table(
        "contents", "Contents", about, [Column(name, name.capitalize()) for name in about.columns]
    )
    with Workbook(path, {"nan_inf_to_errors": True}) as book:
        for name, table in zip([contents.name, *names], [contents, *tables], strict=True):
            _write_sheet(book, book.add_worksheet(name), table)


def _write_sheet(book: Workbook, sheet: Worksheet, table: Table) -> None:
    """The page's columns, each with its interval, and then the ids."""
    columns = []
    for each in table.columns:
        columns.append(Column(each.full or each.name, each.label + " †" * each.noisy, each.format))
        if each.spread:
            columns.append(Column(each.spread, f"{each.label} ±", each.format))
    shown = {each.name for each in columns}
    columns += [
        Column(name, name) for name in table.rows.select(cs.ends_with("_id")).columns if name not in shown
    ]
    rows = table.rows.head(SHEET_ROWS)
    heading = book.add_format({"bold": True, "text_wrap": True, "bottom": 1})
    for place, column in enumerate(columns):
        values = rows[column.name]
        is_text = values.dtype == pl.String
        width = min(max(map(len, values.drop_nulls()), default=0) + 2, WIDEST) if is_text else 0
        style = book.add_format({"num_format": "@" if is_text else _number_format(column.format)})
        sheet.set_column(place, place, max(width, 13), style)
        sheet.write_string(0, place, column.label, heading)
        for row, value in enumerate(values, 1):
            if value is None:
                continue
            if not is_text:
                sheet.write_number(row, place, value)
            elif value.startswith("<r>"):  # which XlsxWriter would take for its own markup
                sheet.write_rich_string(row, place, "<", "r", value[2:])
            else:  # never `write`, which finds formulas and links in text
                sheet.write_string(row, place, value)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), len(columns) - 1)


def _number_format(spec: str | None) -> str:
    digits = int(found[1]) if (found := re.search(r"\.(\d)", spec or "")) else 0
    return ("0." + "0" * digits).rstrip(".") + "%" * (spec or "").endswith("%")
