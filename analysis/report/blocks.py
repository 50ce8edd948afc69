"""What a section of the report is made of. All text is plain: the page escapes it.

A section is a module with `section(analysis: Analysis) -> Section | None`, listed in `page.SECTIONS`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import polars as pl

Width = Literal["full", "half", "third", "sixth"]
UNKNOWN = "–"


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Stat:
    value: str
    label: str
    detail: str = ""


@dataclass(frozen=True)
class Stats:
    """A row of headline figures."""

    stats: Sequence[Stat]
    title: str = ""


@dataclass(frozen=True)
class Chart:
    """Made by `charts.chart`."""

    title: str
    svg: str
    caption: str
    width: Width
    subtitle: str = ""


@dataclass(frozen=True)
class Column:
    """`format` is a format spec such as `.0%` or `+.2f`; without one, the column is text."""

    name: str
    label: str
    format: str | None = None
    help: str = ""
    bar: bool = False  # draw each value as a bar behind it

    def show(self, value: object) -> str:
        if self.format is None:
            return UNKNOWN if value is None else str(value)
        return number(value, self.format)


@dataclass(frozen=True)
class Table:
    """Sortable on the page, and saved whole, with every column of `rows`, as csv/report_<name>.csv."""

    name: str
    title: str
    rows: pl.DataFrame
    columns: Sequence[Column]
    caption: str = ""
    width: Width = "full"
    faint: str | None = None  # a boolean column that marks rows with too small a sample
    opens: str | None = None  # a column of lists of lines, shown when a row's first cell is opened


Block = Note | Stats | Chart | Table


@dataclass(frozen=True)
class Section:
    title: str
    intro: str
    blocks: Sequence[Block]


def number(value: object, spec: str) -> str:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return UNKNOWN
    text = format(value, spec)
    return text.replace("-", "−") if text.strip("+-0.%") else text.lstrip("+-")  # zero has no sign
