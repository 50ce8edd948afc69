"""A table's cells as people and spreadsheets write them, read column by column."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from weakside.engine.errors import WeaksideError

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
SCIENTIFIC = r"(\d)[.,](\d+)[eE]\+?(\d\d?)"


@lru_cache(maxsize=1024)
def column_name(text: str) -> str:
    """`Player ID`, `player_id` and `playerId` are one name."""
    return re.sub(r"[\W_]+", "", text.replace("%", "pct")).casefold()


@dataclass(frozen=True)
class Sheet:
    """A table whose cells are as the file gave them. Any spelling of a column's name finds it."""

    path: Path
    cells: pl.DataFrame
    decimal_comma: bool = False
    headings: tuple[str, ...] = ()  # all of the file's, as written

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
        return self if keep.all(ignore_nulls=False) else replace(self, cells=self.cells.filter(keep))

    def blanked(self, name: str, blank: pl.Series) -> "Sheet":
        cells = self.column(name).set(blank, None).alias(column_name(name))
        return replace(self, cells=self.cells.with_columns(cells))

    def column(self, name: str) -> pl.Series:
        if name not in self:
            return pl.repeat(None, len(self), dtype=pl.String, eager=True).alias(name)
        return self.cells[column_name(name)].alias(name)

    def distinct(self, *names: str) -> tuple["Sheet", pl.Series]:
        """The first row with each combination of these columns, and which of those each row is like.

        Tracking repeats ids and clocks millions of times; this way each is converted once.
        """
        present = [self.column(name) for name in dict.fromkeys(names) if name in self]
        if not len(self) or all(column.eq_missing(column[:1]).all() for column in present):
            return replace(self, cells=self.cells.head(1)), pl.zeros(len(self), pl.Int32, eager=True)
        firsts, codes = factorize(pl.DataFrame(present))
        return replace(self, cells=self.cells[firsts]), codes

    def converted(self, name: str, convert: Callable[["Sheet", str], pl.Series]) -> pl.Series:
        """`convert(self, name)`, done once for each distinct text."""
        if name not in self:
            return pl.repeat(None, len(self), dtype=pl.Float64, eager=True)
        if self.column(name).dtype == pl.Float64:
            return convert(self, name)
        firsts, codes = self.distinct(name)
        return convert(firsts, name)[codes]

    def texts(self, name: str) -> pl.Series:
        return tidy(self.column(name)) if name in self else self.column(name)

    def ids(self, name: str, convert: Callable[[str], str] = str) -> pl.Series:
        """Ids as text, undoing what a spreadsheet does to one that looks like a number."""
        texts = self.texts(name)
        restored = {text: convert(restore_id(text)) for text in texts.drop_nulls().unique()}
        ids = texts.replace(restored) if restored else texts
        rounded = ids.str.contains(f"^{SCIENTIFIC}$")
        self.refuse(name, rounded, "an id that a spreadsheet rounded: export the column as text")
        return ids

    def counts(self, name: str) -> pl.Series:
        """Numbers that are expected to be whole, so that `1.313` among semicolons is over a thousand."""
        values = self.numbers(name)
        if not self.decimal_comma:
            return values
        grouped = self.texts(name).str.contains(r"^[1-9]\d{0,2}\.\d{3}$") & (values < 1000)
        return (values * 1000).round().zip_with(grouped.fill_null(False), values)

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
        odd = (plain.is_null() & cells.is_not_null()).arg_true()
        values = plain.scatter(odd, local_numbers(tidy(cells[odd]), self.decimal_comma))
        unread = pl.repeat(False, len(self), eager=True)
        unread.scatter(odd, values[odd].is_null() & tidy(cells[odd]).is_not_null())
        self.refuse(name, unread, "not a number")
        return values.fill_nan(None)

    def periods(self, name: str) -> pl.Series:
        """From `3`, `Q3` or `3rd`, and `OT` or `OT2` for 5 and 6."""
        cells = self.column(name)
        if cells.dtype == pl.Float64 and (cells == cells.abs().floor()).all() and cells.is_finite().all():
            return cells
        texts = self.texts(name)
        pattern = r"(?i)^(?:q|p|ot)? ?(\d+)(?:[.,]0*|st|nd|rd|th|q| ?ot)?$"
        periods = texts.str.replace("(?i)^ot$", "OT1").str.extract(pattern).cast(pl.Float64)
        periods += 4 * texts.str.contains("(?i)ot").cast(pl.Float64)
        self.refuse(name, periods.is_null() & texts.is_not_null(), "not a period")
        return periods

    def clocks(self, name: str) -> pl.Series:
        """Seconds, from `700`, `11:40`, `PT11M40S`, or a spreadsheet's `11:40:00` and `0:11:40`."""
        cells = self.column(name)
        if cells.dtype.is_numeric() or not cells.cast(pl.String).str.contains(":|PT").any():
            return self.numbers(name)
        texts = self.texts(name)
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


def local_numbers(texts: pl.Series, decimal_comma: bool) -> pl.Series:
    """Numbers with a decimal comma or grouped digits. One `1,5` shows what a column's `1,234` means."""
    texts = texts.str.replace("−", "-").str.replace_all(r"['’ ](\d{3})", "$1")
    if texts.str.contains(r",\d{3}[,.]").any():  # a comma that is followed by more groups is no decimal one
        return texts.str.replace_all(r",(\d{3})\b", "$1").cast(pl.Float64, strict=False)
    if decimal_comma or texts.str.contains(r"^-?([\d.]*,(\d{1,2}|\d{4,})|(0|\d{4,}),\d+)$").any():
        grouped = texts.str.contains(r"\..*[.,]").fill_null(False)
        texts = texts.str.replace_all(r"\.(\d{3})\b", "$1").zip_with(grouped, texts).str.replace(",", ".")
    else:
        texts = texts.str.replace_all(r",(\d{3})\b", "$1")
    return texts.cast(pl.Float64, strict=False)


def restore_id(text: str) -> str:
    text = text.replace("−", "-")
    if re.fullmatch(r"-?[1-9]\d{0,2}([,.'’\s]\d{3})+([.,]00?)?", text):  # 1,610,612,737
        return re.sub(r"[.,]00?$|[^-\d]", "", text)
    if found := re.fullmatch(SCIENTIFIC, text):  # whole only while it keeps every digit
        return found[1] + found[2][: int(found[3])] if len(found[2]) >= int(found[3]) else text
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", text)


def tidy(cells: pl.Series) -> pl.Series:
    """Text without stray spaces or a spreadsheet's quoting, and null where it means unknown."""
    text = (
        pl.first()
        .cast(pl.String)
        .str.normalize("NFKC")
        .str.replace_all(r"[\s\p{Cc}]+", " ")
        .str.strip_chars()
    )
    texts = cells.to_frame().select(text.str.replace(r'^="(.*)"$|^\'(\d+)$', "$1$2"))
    return texts.select(pl.when(~pl.first().str.to_lowercase().is_in(UNKNOWN)).then(pl.first())).to_series()


def factorize(rows: pl.DataFrame) -> tuple[pl.Series, pl.Series]:
    """Where each distinct row first occurs, and each row's index among those."""
    from weakside.kernels.files.distinct import number_keys  # the players file is read without numba

    keys = rows.hash_rows().to_numpy(writable=True)
    slots = np.zeros(1 << (len(keys) + len(keys) // 2).bit_length(), np.int32)
    firsts, codes = np.empty((2, len(keys)), np.int32)
    count = number_keys(keys, slots, firsts, codes)
    return pl.Series(firsts[:count]), pl.Series(codes)
