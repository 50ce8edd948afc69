"""The scouting page's own blocks, and its tables, in which each number brings its own plays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from weakside.analysis.report.blocks import Column, OwnBlock, Row, Table, Width
from weakside.analysis.scouting.diagram import Frame
from weakside.analysis.scouting.keys import Key, Words
from weakside.analysis.scouting.tallies import Filter, Tally

FEWEST_FOR_A_MEAN = 5


@dataclass(frozen=True)
class Keys(OwnBlock):
    keys: Sequence[Key]
    note: str


@dataclass(frozen=True)
class Diagram(OwnBlock):
    """`form` is where a new name is posted, if the page is served."""

    id: str
    name: str
    given_name: str
    court: str
    frames: Sequence[Frame]
    figures: Words
    moves: str
    men: str
    form: str | None


@dataclass(frozen=True)
class Aside(OwnBlock):
    text: str
    printed: bool = True


@dataclass(frozen=True)
class Teams(OwnBlock):
    """Each one's name, and the last part of its page's address."""

    teams: Sequence[tuple[str, str]]


class Cell(NamedTuple):
    value: str | float | None = None
    plays: Filter | None = None


def size(tally: Tally | None) -> Cell:
    return Cell(tally.size, tally.plays) if tally else Cell(0)


def share(tally: Tally | None) -> Cell:
    return Cell(tally.share, tally.plays) if tally else Cell()


def points(tally: Tally | None) -> Cell:
    return Cell(tally.points, tally.plays) if tally and tally.size >= FEWEST_FOR_A_MEAN else Cell()


def worth(tally: Tally | None) -> Cell:
    return Cell(tally.worth, tally.plays) if tally and tally.size >= FEWEST_FOR_A_MEAN else Cell()


def text(name: str, label: str) -> Column:
    return Column(name, label)


def count(name: str, label: str, help: str = "") -> Column:
    return Column(name, label, ",d", help)


def mean(name: str, label: str, help: str = "") -> Column:
    return Column(name, label, ".2f", help)


def percent(name: str, label: str, help: str = "") -> Column:
    return Column(name, label, ".0%", help)


def table(
    name: str,
    title: str,
    columns: Sequence[Column],
    rows: Sequence[Sequence[Cell]],
    caption: str = "",
    width: Width = "half",
) -> Table:
    def plays_of(place: int, row: Row) -> Filter | None:
        return rows[row["row"]][place].plays

    kinds: dict[str | None, Any] = {None: pl.String, ",d": pl.Int64}
    schema = {each.name: kinds.get(each.format, pl.Float64) for each in columns}
    frame = pl.DataFrame([[cell.value for cell in row] for row in rows], schema, orient="row").with_row_index(
        "row"
    )
    linked = [replace(each, plays=partial(plays_of, place)) for place, each in enumerate(columns)]
    return Table(name, title, frame, linked, caption, width, sorts=False)


YIELD = (
    count("plays", "Plays"),
    mean("points", "Points", "A play"),
    mean("worth", "Luck-free", "Points a play, with each shot's odds in place of its result"),
)


def yields(tally: Tally | None) -> list[Cell]:
    return [size(tally), points(tally), worth(tally)]
