"""A log's entries while they are read, and what every format does with them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import polars as pl
from msgspec import Struct

from weakside.feeds.game import PLAY_BY_PLAY
from weakside.feeds.tabular.cells import Sheet

HOME, AWAY = "home", "away"  # the teams of a log that gives no ids
JERSEY = "#"  # before the number of a player who has no id
LAST_PERIOD = 20
LONGEST_PERIOD = 1200  # s: a college half
LONGEST_TEXT = 300  # characters: thrice a long description
RESORTED = 0.1  # the share of steps back in time past which a file is not in order of play


class Entry(Struct):
    """A row of PLAY_BY_PLAY, and what else a players file wants of it."""

    period: int
    game_clock: float
    kind: str
    team_id: str | None = None
    player_id: str | None = None
    made: bool | None = None
    value: int | None = None
    detail: str | None = None
    other_player_id: str | None = None
    description: str | None = None
    full_name: str | None = None
    feet: float | None = None  # from a shot to the hoop


def frame_of(entries: Sequence[Entry], game_id: str | None) -> pl.DataFrame:
    columns = {name: [getattr(entry, name) for entry in entries] for name in PLAY_BY_PLAY.names()[1:]}
    return pl.DataFrame({"game_id": [game_id] * len(entries), **columns}, schema=PLAY_BY_PLAY)


def entries_in(log: pl.DataFrame) -> list[Entry]:
    return [Entry(*row) for row in log.select(PLAY_BY_PLAY.names()[1:]).iter_rows()]


def rows_of(sheet: Sheet, period: str, clock: str, **columns: pl.Series) -> list[dict[str, Any]]:
    """`columns` with the `period` and `game_clock`, in order of play.

    A column `number` tells repeated rows, and puts a sorted file back in order.
    """
    periods, clocks = sheet.periods(period), sheet.clocks(clock)
    sheet.refuse(period, periods.is_null(), "but every entry needs one")
    sheet.refuse(clock, clocks.is_null(), "but every entry needs one")
    sheet.refuse(period, ~periods.is_between(1, LAST_PERIOD), "not a period")
    sheet.refuse(clock, ~clocks.is_between(0, LONGEST_PERIOD), "not the time left in a period")
    if len(clocks) > 1 and (clocks < 1).all():
        sheet.refuse(clock, clocks > 0, "a fraction of a day: export the column as text")
    table = pl.DataFrame({"period": periods.cast(pl.Int32), "game_clock": clocks, **columns})
    table = table.with_columns(pl.col(pl.String).str.head(LONGEST_TEXT))
    if "number" in columns:
        table = table.filter(pl.struct(pl.all()).is_first_distinct() | pl.col("number").is_null())
    rows = table.to_dicts()
    back = sum(moment(a) > moment(b) for a, b in pairwise(rows))
    # The file's order breaks ties, since late corrections get high numbers, unless it has been re-sorted.
    if back > RESORTED * len(rows):
        if all(row.get("number") is not None for row in rows):
            rows.sort(key=lambda row: row["number"])
        elif back > sum(moment(a) < moment(b) for a, b in pairwise(rows)):
            rows.reverse()
    return sorted(rows, key=moment)


def actions_of(sheet: Sheet) -> pl.Series:
    return sheet.texts("actionType").str.to_lowercase().str.strip_chars(".")


def moment(row: dict[str, Any]) -> tuple[int, float]:
    return row["period"], -row["game_clock"]


def other_team(team_id: str | None, teams: Iterable[str | None]) -> str | None:
    others = set(teams) - {team_id, None}
    return others.pop() if team_id and len(others) == 1 else None


def tell_rebounds(entries: Iterable[Entry]) -> None:
    """Give each rebound that lacks one its detail, from the miss before it."""
    miss = None
    for entry in entries:
        if entry.made is False:
            miss = entry
        elif entry.kind == "rebound" and entry.detail is None and miss and miss.team_id and entry.team_id:
            unplayable = entry.game_clock == 0 or (miss.kind == "free_throw" and miss.detail != "last")
            if unplayable and entry.player_id is None:
                entry.detail = "dead_ball"
            else:
                entry.detail = "offensive" if entry.team_id == miss.team_id else "defensive"


def pair_substitutions(entries: Iterable[Entry]) -> list[Entry]:
    """One entry for each change, where the log has one for who leaves and another for who enters."""
    kept: list[Entry] = []
    waiting: dict[tuple[int, float, str | None, bool], list[Entry]] = {}
    for entry in entries:
        if entry.kind == "substitution":
            stoppage, leaves = (entry.period, entry.game_clock, entry.team_id), entry.player_id is not None
            if halves := waiting.get((*stoppage, not leaves)):
                half = halves.pop(0)
                first, second = (entry, half) if leaves else (half, entry)
                half.description = "; ".join(filter(None, (first.description, second.description))) or None
                half.player_id, half.other_player_id = first.player_id, second.other_player_id
                half.full_name = first.full_name
                continue
            waiting.setdefault((*stoppage, leaves), []).append(entry)
        kept.append(entry)
    return kept
