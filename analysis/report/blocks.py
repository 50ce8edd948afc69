"""What a page is made of. All text is plain: the page escapes it.

A block says which plays are behind a number with a `Filter`, and names a page by its address.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import polars as pl

Width = Literal["full", "half", "third"]
Filter = Mapping[str, Any]  # keywords of `find_plays`
Row = Mapping[str, Any]
UNKNOWN = "–"


@dataclass(frozen=True)
class Note:
    text: str
    width: Width = "full"


@dataclass(frozen=True)
class Stat:
    value: str
    label: str
    detail: str = ""
    plays: Filter | None = None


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
class Bar:
    label: str
    value: float
    text: str
    detail: str = ""
    spread: float = 0.0  # half the width of its interval
    plays: Filter | None = None
    page: str | None = None
    muted: bool = False


@dataclass(frozen=True)
class Bars:
    """Bars to either side of zero. `sides` name the left and the right."""

    title: str
    bars: Sequence[Bar]
    caption: str = ""
    subtitle: str = ""
    sides: tuple[str, str] | None = None
    least: float = 0.0  # the shortest range of the axis, so that small values look small
    width: Width = "half"

    def extent(self, start: float, end: float) -> tuple[float, float]:
        """Where a stretch of the axis begins, and its length, as percentages."""
        low = min([0, *(bar.value - bar.spread for bar in self.bars)])
        high = max([0, *(bar.value + bar.spread for bar in self.bars)])
        whole = max(high - low, self.least) or 1
        low -= (whole - (high - low)) / 2
        return round(100 * (min(start, end) - low) / whole, 1), round(100 * abs(end - start) / whole, 1)


class Mark(NamedTuple):
    """At `x`, `y` of the attack frame, `size` feet across. `shade` runs from 0 (cold) to 5, or is None."""

    x: float
    y: float
    size: float
    shape: Literal["dot", "ring", "square"]
    shade: int | None
    tip: str = ""
    plays: Filter | None = None


@dataclass(frozen=True)
class CourtMap:
    title: str
    court: str
    marks: Sequence[Mark]
    subtitle: str = ""
    caption: str = ""
    width: Width = "half"
    plays: Filter | None = None


@dataclass(frozen=True)
class Clip:
    """The seconds around `time`. `player_id` and `other_id` are picked out; `worth` marks the curve."""

    game_id: str
    possession: int
    time: float
    title: str
    detail: str = ""
    player_id: str | None = None
    other_id: str | None = None
    worth: float | None = None
    plays: Filter | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Clips:
    """Plays that run on a small court in the page."""

    clips: Sequence[Clip]
    title: str = ""


@dataclass(frozen=True)
class Column:
    """`format` is a format spec such as `.0%` or `+.2f`; without one, the column is text."""

    name: str
    label: str
    format: str | None = None
    help: str = ""
    bar: bool = False  # draw each value as a bar behind it
    # Keywords that narrow the table's filter, a filter of the column's own, or None for no plays.
    plays: Filter | Callable[[Row], Filter | None] | None = field(default_factory=dict)
    page: Callable[[Row], str | None] | None = None
    spread: str | None = None  # a column with half the width of the value's interval
    order: str | None = None  # a column of numbers to sort by
    full: str | None = None  # a column with the text in full, to search
    noisy: bool = False  # a measure that may rank nobody: it has no bar and does not sort

    def show(self, value: object) -> str:
        if self.format is None:
            return UNKNOWN if value is None else str(value)
        return number(value, self.format)


@dataclass(frozen=True)
class Table:
    """Sortable on the page, and saved whole, with every column of `rows`, under its `name`."""

    name: str
    title: str
    rows: pl.DataFrame
    columns: Sequence[Column]
    caption: str = ""
    width: Width = "full"
    faint: str | None = None  # a boolean column that marks rows with too small a sample
    opens: str | None = None  # a column of lists of lines, shown when a row's first cell is opened
    plays: Callable[[Row], Filter] | None = None  # those behind a row's numbers
    sorts: bool = True
    most: int | None = None  # rows on the page, which says so if there are more

    def plays_of(self, column: Column, row: Row) -> Filter | None:
        if column.plays is None or column.format is None:
            return None
        if callable(column.plays):
            return column.plays(row)
        return {**self.plays(row), **column.plays} if self.plays else None


class OwnBlock:
    """A block of one page alone, drawn by the macro that has its class's name."""


Block = Note | Stats | Chart | Bars | CourtMap | Clips | Table | OwnBlock


@dataclass(frozen=True)
class Section:
    title: str
    intro: str
    blocks: Sequence[Block]
    more: tuple[str, str] | None = None  # a link's words, and the address of the page that has the rest


@dataclass(frozen=True)
class Page:
    title: str
    sections: Sequence[Section]
    kicker: str = "Weakside report"
    extra: str | None = None  # the stem of an .html and a .css template for the page's `OwnBlock`s

    @property
    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks]


def number(value: object, spec: str) -> str:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return UNKNOWN
    text = format(value, spec)
    return text.replace("-", "−") if text.strip("+-0.%") else text.lstrip("+-")  # zero has no sign
