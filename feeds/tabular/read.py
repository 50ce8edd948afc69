"""CSV, Parquet and Excel files: finding the table in one, and the columns that are wanted."""

import csv
import re
from collections.abc import Collection
from contextlib import suppress
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.feeds.archives import CHUNK, WORKBOOK
from weakside.feeds.tabular.cells import LINE, Sheet, column_name, tidy
from weakside.feeds.tabular.workbook import sheets_as_csv

PARQUET = b"PAR1"
SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # lines
LONGEST_HEADER = 20_000  # bytes
MAX_CELLS = 150_000_000  # in the columns read: six times a whole game's
TOTAL = re.compile(r"\s*(grand )?(totals?|sum|average|mean):?\s*", re.IGNORECASE)  # labels a footer
UNIT = re.compile(
    r"\s*[(\[]?([mcµn]?[ms]|sec|ft|feet|in|lbs?|kg|px|-)?[)\]]?\s*"
)  # in a row under the header
INCH_MARK = re.compile(rb"""(?<=[,;\t|])( *\d' ?[\d.]+)"(?!")""")  # of a typed 6'9", which would open a quote
INCHES = re.compile(rb"' ?[\d.]+\x22")  # its end, which is found many times as fast


class Header(NamedTuple):
    matches: int
    lines_above: int
    names: list[str]
    separator: str
    line_end: str


def read_sheet(
    content: bytes,
    path: Path,
    known: Collection[str],
    what: str,
    stack: bool = False,
    numeric: Collection[str] = (),
) -> Sheet:
    """The `known` columns of a table, which is said to be `what`.

    With `stack`, headings that are repeated across the table, as for each sensor, become further rows.
    The `numeric` columns come as numbers if they hold nothing else, which is much quicker than as text.
    """
    wanted = set(map(column_name, known))
    try:
        if content.startswith(PARQUET):
            return read_parquet(content, path, wanted)
        text = workbook_text(content, path, wanted) if content.startswith(WORKBOOK) else as_utf8(content)
        if b"'" in text and INCHES.search(text):
            text = INCH_MARK.sub(rb"\1", text)
        header = find_header(text, wanted)
        if header is None:
            example = next(iter(known))
            raise WeaksideError(f"{path} is not {what}: no header names a column such as {example}.")
        if numbers := set(map(column_name, numeric)):
            with suppress(pl.exceptions.ComputeError):
                return read_csv(text, header, path, wanted, stack, numbers)
        return read_csv(text, header, path, wanted, stack, set())
    except (pl.exceptions.PolarsError, csv.Error) as error:
        raise WeaksideError(f"{path} is not a readable table: {str(error).splitlines()[0][:120]}") from error


def read_parquet(content: bytes, path: Path, wanted: set[str]) -> Sheet:
    table = pl.scan_parquet(content)
    schema = table.collect_schema()
    names = [name for name, kind in schema.items() if column_name(name) in wanted and not kind.is_nested()]
    refuse_too_large(table.select(pl.len()).collect().item() * len(names), path)
    cells = table.select(pl.col(names)).cast({pl.Binary: pl.String}).collect()
    return Sheet(path, named(cells, names, path).with_row_index(LINE, 1), headings=tuple(schema))


def as_utf8(content: bytes) -> bytes:
    if content.isascii() and b"\0" not in content[:CHUNK]:  # UTF-16 has zeros
        return content

    from charset_normalizer import from_bytes

    decoded = from_bytes(content, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    return decoded.output() if decoded else b""


def workbook_text(content: bytes, path: Path, wanted: set[str]) -> bytes:
    """The first of the sheets that have the most of the wanted names."""
    starts = list(sheets_as_csv(content, path, rows=HEADER_WITHIN))
    matches = [header.matches if (header := find_header(start, wanted)) else 0 for start in starts]
    return next(sheets_as_csv(content, path, only=matches.index(max(matches)))) if starts else b""


def find_header(text: bytes, wanted: set[str]) -> Header | None:
    """The early line, and the separator, that give the most of the wanted names."""
    lines = text[: HEADER_WITHIN * LONGEST_HEADER].splitlines(keepends=True)[:HEADER_WITHIN]
    candidates = (
        Header(matches, above, names, separator, "\r" if line.endswith(b"\r") else "\n")
        for above, line in enumerate(lines)
        for separator in SEPARATORS
        for names in csv.reader([line[:LONGEST_HEADER].decode(errors="replace")], delimiter=separator)
        if (matches := len(wanted.intersection(map(column_name, names))))
    )
    return max(candidates, key=itemgetter(0), default=None)


def read_csv(
    text: bytes, header: Header, path: Path, wanted: set[str], stack: bool, numbers: set[str]
) -> Sheet:
    places = [place for place, name in enumerate(header.names) if column_name(name) in wanted]
    names = [header.names[place] for place in places]
    refuse_too_large(count_lines(text, header.line_end) * (len(places) + 2), path)
    # The first column may label a footer. One more than the header has catches a stray separator.
    columns = [f"column_{place + 1}" for place in range(len(header.names) + 1)]
    first, extra, read = columns[0], columns[-1], [columns[place] for place in places]
    typed = [column for column, name in zip(read, names, strict=True) if column_name(name) in numbers]
    cells = (
        pl.scan_csv(
            text,
            has_header=False,
            skip_lines=header.lines_above + 1,
            separator=header.separator,
            eol_char=header.line_end,
            schema=dict.fromkeys(columns, pl.String) | dict.fromkeys(typed, pl.Float64),
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
            raise_if_empty=False,
        )
        .select(list(dict.fromkeys([first, *read, extra])))
        .collect()
        .with_row_index(LINE, header.lines_above + 2)
    )
    overflowing = cells.drop_nulls(extra)
    if len(lines := overflowing[LINE].filter(tidy(overflowing[extra]).is_not_null())):
        raise WeaksideError(
            f"{path}, line {lines[0]}: more cells than the header has. Is a {header.separator!r} unquoted?"
        )
    last_rows = cells.tail(3).cast(dict.fromkeys(typed, pl.String)).iter_rows()
    labels = [line for line, *row in last_rows if TOTAL.fullmatch(next(filter(None, row), ""))]
    first_row = cells.head(1).select(read).cast(pl.String).iter_rows()
    labels += [cells[LINE][0] for row in first_row if all(UNIT.fullmatch(cell or "") for cell in row)]
    if labels or not any(cells[column].null_count() == 0 for column in typed):  # or every row has a number
        texts = [column for column in read if column not in typed]
        blank = pl.all_horizontal(pl.col(texts).fill_null("").is_in(["", " "]), pl.col(typed).is_null())
        heading = pl.col(read[0]).eq_missing(names[0]) if read[0] in texts else False
        keep = cells.select(~(blank | heading | pl.col(LINE).is_in(labels))).to_series()
        cells = cells if keep.all() else cells.filter(keep)
    blocks = repeated_blocks(names) if stack else []
    parts = [
        named(cells.select(read[at] for at in block), [names[at] for at in block], path).with_columns(
            cells[LINE]
        )
        for block in blocks or [list(range(len(read)))]
    ]
    table = pl.concat(parts).sort(LINE, maintain_order=True) if blocks else parts[0]
    return Sheet(path, table, header.separator == ";", tuple(header.names))


def count_lines(text: bytes, line_end: str) -> int:
    """Four times as fast as `bytes.count`."""
    letters = np.frombuffer(text, np.uint8)
    chunks = (letters[at : at + CHUNK] for at in range(0, len(text), CHUNK))
    return sum(int(np.count_nonzero(chunk == ord(line_end))) for chunk in chunks)


def repeated_blocks(names: list[str]) -> list[list[int]]:
    """The places of each repeat of a group of names, with the names that stand once."""
    places: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        places.setdefault(column_name(name), []).append(place)
    repeats = [len(found) for found in places.values() if len(found) > 1]
    if len(repeats) < 3 or len(set(repeats)) > 1:
        return []
    return [[found[block % len(found)] for found in places.values()] for block in range(repeats[0])]


def refuse_too_large(cells: int, path: Path) -> None:
    if cells > MAX_CELLS:
        raise WeaksideError(f"{path} has more than {MAX_CELLS:,} cells: give one game at a time.")


def named(cells: pl.DataFrame, names: list[str], path: Path) -> pl.DataFrame:
    columns: dict[str, pl.Series] = {}
    for name, column in zip(names, cells, strict=True):
        first = columns.setdefault(column_name(name), column)
        if first is not column and not first.equals(column):
            raise WeaksideError(f"{path} has two different columns named {name}.")
    return pl.DataFrame(columns)
