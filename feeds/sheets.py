"""Tables as people and spreadsheets save them: found by their header, and read column by column."""

import csv
import io
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import polars as pl

from weakside.engine.errors import WeaksideError

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # lines
LONGEST_HEADER = 20_000  # characters
UNKNOWN = [
    "",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "null",
    "none",
    "nil",
    "<na>",
    "\\n",
    "-",
    "--",
    "–",
    "—",
    "?",
    ".",
]
LINE = "line number"  # no column can have this name, since `column_name` leaves no spaces
PARQUET = b"PAR1"


def column_name(text: str) -> str:
    """`Player ID`, `player_id` and `playerId` are one name."""
    return re.sub(r"[\W_]+", "", text).casefold()


@dataclass(frozen=True)
class Sheet:
    """A table whose cells are as the file gave them. Any spelling of a column's name finds it."""

    path: Path
    cells: pl.DataFrame
    decimal_comma: bool = False

    def __len__(self) -> int:
        return len(self.cells)

    def __contains__(self, name: str) -> bool:
        return column_name(name) in self.cells.columns

    def first_of(self, *names: str) -> str:
        """The first of these columns that the table has, or else the first name."""
        return next((name for name in names if name in self), names[0])

    def require(self, *names: str) -> None:
        if missing := [name for name in names if name not in self]:
            raise WeaksideError(f"{self.path} has no column {', '.join(missing)}.")

    def where(self, keep: pl.Series) -> "Sheet":
        return Sheet(self.path, self.cells.filter(keep), self.decimal_comma)

    def column(self, name: str) -> pl.Series:
        if name not in self:
            return pl.repeat(None, len(self), dtype=pl.String, eager=True).alias(name)
        return self.cells[column_name(name)].alias(name)

    def texts(self, name: str) -> pl.Series:
        return by_distinct(self.column(name), tidy)

    def ids(self, name: str) -> pl.Series:
        """Ids as text, undoing what a spreadsheet does to one that looks like a number."""

        def restore(cells: pl.Series) -> pl.Series:
            grouped = r"^(-?\d{1,3})[,.'’\s](\d{3})(?:[,.'’\s](\d{3}))?(?:[,.'’\s](\d{3}))?$"
            ids = tidy(cells).str.replace("−", "-").str.replace(r"^(.*\d)[.,]00?$", "$1")
            return ids.str.replace(grouped, "$1$2$3$4")

        ids = by_distinct(self.column(name), restore)
        rounded = by_distinct(ids, lambda cells: cells.str.contains(r"^\d[.,]\d+[eE]\+?\d+$"))
        self.refuse(
            name, rounded, "an id that a spreadsheet rounded; export it again with the column as text"
        )
        return ids

    def numbers(self, name: str) -> pl.Series:
        cells = self.column(name)
        if cells.dtype == pl.Float32:
            return cells.cast(pl.Float64).round_sig_figs(7).fill_nan(None)
        if cells.dtype.is_numeric():
            return cells.cast(pl.Float64).fill_nan(None)
        cells = cells.cast(pl.String)
        plain = cells.cast(pl.Float64, strict=False)
        if plain.null_count() == cells.null_count():
            return plain.fill_nan(None)
        texts = tidy(cells).str.replace("−", "-").str.replace_all(r"['’\s]", "")
        if self.decimal_comma or texts.str.contains(r"^-?(\d*,(\d{1,2}|\d{4,})|(0|\d{4,}),\d+)$").any():
            texts = texts.str.replace_all(r"\.(\d{3})\b", "$1").str.replace(",", ".", literal=True)
        else:
            texts = texts.str.replace_all(r",(\d{3})\b", "$1")
        values = texts.cast(pl.Float64, strict=False)
        self.refuse(name, values.is_null() & texts.is_not_null(), "not a number")
        return values.fill_nan(None)

    def clocks(self, name: str) -> pl.Series:
        """Seconds, from `700`, `11:40`, `PT11M40S`, or a spreadsheet's `11:40:00` and `0:11:40`."""
        texts = self.texts(name) if not self.column(name).dtype.is_numeric() else None
        if texts is None or not texts.str.contains(r":|^PT").any():
            return self.numbers(name)
        pattern = r"^(?:PT)?(?:(\d+):)??(?:(\d+)[:M])?(\d+(?:[.,]\d+)?)S?(?: ?([AP]M))?$"
        parts = texts.str.to_uppercase().str.extract_groups(pattern).struct.unnest()
        first, minutes, seconds = (
            parts[group].str.replace(",", ".", literal=True).cast(pl.Float64) for group in "123"
        )
        self.refuse(name, seconds.is_null() & texts.is_not_null(), "not a clock such as 11:40")
        first = first.set(((first == 12) & (parts["4"] == "AM")).fill_null(False), 0)
        if (first > 0).any():  # minutes and seconds were taken for hours and minutes
            self.refuse(name, first.is_not_null() & (seconds > 0), "not a clock such as 11:40")
            return (first * 60 + minutes).fill_null(minutes * 60 + seconds).alias(name)
        return (minutes.fill_null(0) * 60 + seconds).alias(name)

    def refuse(self, name: str, wrong: pl.Series, why: str) -> None:
        if wrong.any():
            row = wrong.arg_true()[0]
            cell = repr(str(self.column(name)[row])[:40]) if self.column(name)[row] is not None else "empty"
            raise WeaksideError(f"{self.path}, line {self.cells[LINE][row]}: {name} is {cell}, {why}.")


def tidy(cells: pl.Series) -> pl.Series:
    texts = cells.cast(pl.String).str.strip_chars().str.replace(r'^="(.*)"$|^\'(\d+)$', "$1$2")
    return texts.set(texts.str.to_lowercase().is_in(UNKNOWN).fill_null(False), None)


def by_distinct(cells: pl.Series, convert: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """`convert(cells)`, at the cost of its few distinct values."""
    distinct = cells.drop_nulls().unique()
    converted = convert(distinct)
    if converted.dtype == distinct.dtype and converted.equals(distinct):
        return cells
    return cells.replace_strict(distinct, converted, default=None, return_dtype=converted.dtype)


def read_sheet(content: bytearray, path: Path, known: Collection[str], what: str) -> Sheet:
    """A CSV or Parquet table. Its header is the early line with the most `known` column names."""
    try:
        if content.startswith(PARQUET):
            cells = pl.read_parquet(bytes(content))
            return Sheet(path, named(cells, cells.columns, known, path).with_row_index(LINE, 1))
        return read_text(content, path, known, what)
    except (pl.exceptions.PolarsError, csv.Error) as error:
        raise WeaksideError(f"{path} is not a readable table: {str(error).splitlines()[0][:120]}") from error


def read_text(content: bytearray, path: Path, known: Collection[str], what: str) -> Sheet:
    from charset_normalizer import from_bytes

    decoded = from_bytes(content, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    text = io.StringIO(str(decoded or ""), newline=None)
    wanted = set(map(column_name, known))
    candidates = [
        (len(wanted.intersection(map(column_name, names))), -number, separator, names)
        for number, line in enumerate(islice(text, HEADER_WITHIN), 1)
        for separator in SEPARATORS
        for names in csv.reader([line[:LONGEST_HEADER]], delimiter=separator, skipinitialspace=True)
    ]
    matches, number, separator, names = max(candidates, key=lambda c: c[:2], default=(0, 0, "", []))
    if not matches:
        raise WeaksideError(f"{path} is not {what}: no header names a column such as {next(iter(known))}.")
    text.seek(0)
    for _ in range(-number):
        text.readline()
    # One column more than the header's catches a row that a stray separator has shifted.
    cells = pl.read_csv(
        (separator * len(names) + "\n" + text.read()).encode(),
        has_header=False,
        separator=separator,
        infer_schema=False,
        truncate_ragged_lines=True,
    )[1:]
    lines = pl.int_range(1 - number, 1 - number + len(cells), eager=True)
    if (overflowing := tidy(cells[:, -1]).is_not_null()).any():
        line = lines.filter(overflowing)[0]
        raise WeaksideError(
            f"{path}, line {line}: more cells than the header has. Is a {separator!r} unquoted?"
        )
    cells = named(cells[:, :-1], names, known, path)
    read = [name for name in cells.columns if name in wanted]
    blank = pl.all_horizontal(pl.col(read).str.strip_chars().fill_null("") == "")
    header = next(name for name in names if column_name(name) == read[0])
    cells = cells.with_columns(lines.alias(LINE)).filter(~blank & pl.col(read[0]).ne_missing(header))
    return Sheet(path, cells, decimal_comma=separator == ";")


def named(cells: pl.DataFrame, names: list[str], known: Collection[str], path: Path) -> pl.DataFrame:
    """The `known` columns, under their plain names."""
    wanted, columns = set(map(column_name, known)), dict[str, pl.Series]()
    for name, column in zip(names, cells, strict=True):
        plain = column_name(name)
        if plain in wanted and not columns.setdefault(plain, column).equals(column):
            raise WeaksideError(f"{path} has two different columns named {name}.")
    return pl.DataFrame(columns)
