"""The logs in a file's content, whichever format it has."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.feeds.nba import game_id_of
from weakside.feeds.play_by_play import fiba, nba_live, nba_v2, nba_v3, plain
from weakside.feeds.play_by_play.descriptions import count_rebounds, void_free_throws
from weakside.feeds.play_by_play.entries import Entry, tell_rebounds
from weakside.feeds.play_by_play.named_players import name_players, people_in
from weakside.feeds.tabular.cells import LINE, Sheet, column_name
from weakside.feeds.tabular.read import read_sheet

# The first to recognise a table reads it: V3's sign is liveData's too, and hoopR's V2 has both.
TABLES = (nba_v2, nba_live, nba_v3, plain)
COLUMNS = tuple(dict.fromkeys(("GAME_ID", *(name for table in TABLES for name in table.COLUMNS))))
FORMATS = "play-by-play (the NBA's V2, V3 or liveData, FIBA LiveStats, or Weakside's own form)"
JSON_START = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*[\[{]")
MOST_PLAYERS = 80  # of one game: twice two full benches
MOST_ENTRIES = 3000  # of one game: four times a long one's


@dataclass(frozen=True)
class Logs:
    """The play-by-play of one game or many, each read when it is asked for."""

    path: Path
    sheet: Sheet | None = None
    games: pl.Series | None = None  # of each row of the sheet
    entries: tuple[Entry, ...] = ()  # where there is no sheet
    is_json: bool = False

    @property
    def game_ids(self) -> list[str]:
        """Empty if the content does not say whose it is."""
        return [] if self.games is None else self.games.drop_nulls().unique(maintain_order=True).to_list()

    def of(self, game_id: str | None) -> list[Entry]:
        """The entries of one of `game_ids`, or of the only game."""
        if self.sheet is None:
            return list(self.entries)
        many = self.games is not None and len(self.game_ids) > 1
        sheet = self.sheet.where(self.games == game_id) if many and self.games is not None else self.sheet
        refuse_too_long(len(sheet), self.path)
        blank = pl.all_horizontal(pl.exclude(LINE).cast(pl.String).str.strip_chars().fill_null("") == "")
        sheet = sheet.where(~sheet.cells.select(blank).to_series())
        table = next(table for table in TABLES if table.recognises(self.sheet))
        try:
            entries: list[Entry] = table.read(sheet)
        except WeaksideError as error:
            told = str(error).replace(", line ", ", entry ", 1).replace("no column", "no field")
            raise WeaksideError(told if self.is_json else str(error)) from None
        refuse_crowd(entries, self.path)
        if table is not plain:
            name_players(entries, people_in(entries))
        if table in (nba_v2, nba_v3):
            void_free_throws(entries)
            count_rebounds(entries)
        tell_rebounds(entries)
        return entries


def logs_in(content: bytes, path: Path) -> Logs:
    if not content or content.isspace():
        raise WeaksideError(f"{path} is empty, where play-by-play was expected.")
    if not JSON_START.match(content):
        return logs_of(read_sheet(content, path, COLUMNS, FORMATS), None, is_json=False)
    try:
        document = decoded(content)
        if fiba.recognises(document):
            refuse_too_long(len(document["pbp"]) if isinstance(document["pbp"], list) else 0, path)
            entries = fiba.read(document, path)
            refuse_crowd(entries, path)
            return Logs(path, entries=tuple(entries))
        game_id, records = records_of(document)
        if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
            raise WeaksideError(f"{path} is not {FORMATS}: it has no list of entries.")
        game_id = game_id_of(str(game_id)) if game_id else None
        if not records:
            return Logs(path, games=pl.Series([game_id], dtype=pl.String))
        return logs_of(sheet_of(records, path), game_id, is_json=True)
    except (ValueError, RecursionError) as error:
        raise WeaksideError(f"{path} is not whole JSON: {str(error)[:120]}") from None


def logs_of(sheet: Sheet, game_id: str | None, *, is_json: bool) -> Logs:
    if not len(sheet) and not is_json:
        raise WeaksideError(f"{sheet.path} has a header and no play-by-play.")
    if not any(table.recognises(sheet) for table in TABLES):
        raise WeaksideError(f"{sheet.path} is not {FORMATS}: it has no EVENTMSGTYPE, actionType or kind.")
    games = sheet.ids("GAME_ID", game_id_of).forward_fill().backward_fill()
    return Logs(sheet.path, sheet, games.fill_null(game_id) if game_id else games, is_json=is_json)


def refuse_too_long(entries: int, path: Path) -> None:
    if entries > MOST_ENTRIES:
        raise WeaksideError(f"{path} has more than {MOST_ENTRIES:,} entries for one game.")


def refuse_crowd(entries: list[Entry], path: Path) -> None:
    if len({(entry.team_id, entry.player_id) for entry in entries}) > MOST_PLAYERS:
        raise WeaksideError(
            f"{path} has more than {MOST_PLAYERS} players: if it holds many games, add game_id."
        )


def decoded(content: bytes) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        return [json.loads(line) for line in error.doc.split("\n") if line.strip()]


def records_of(document: Any) -> tuple[Any, Any]:
    """The game's id and its entries, out of whatever a reply wraps them in."""
    match document:
        case {"game": {"actions": actions} as game} | ({"actions": actions} as game):
            return game.get("gameId"), actions
        case {"resultSets": [{"headers": list(names), "rowSet": list(rows)}, *_]} | {
            "headers": list(names),
            "data": list(rows),
        }:
            names = list(map(str, names))
            return None, [
                dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in rows
            ]
        case {"entries": entries} | {"PlayByPlay": entries}:
            return document.get("game_id"), entries
        case {"kind": _}:
            return None, [document]
    return None, document


def sheet_of(records: list[dict[str, Any]], path: Path) -> Sheet:
    wanted = set(map(column_name, COLUMNS))
    columns: defaultdict[str, list[str | None]] = defaultdict(lambda: [None] * len(records))
    for row, record in enumerate(records):
        for key, cell in record.items():
            if (name := column_name(key)) in wanted:
                columns[name][row] = None if cell is None else str(cell)
    cells = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
    return Sheet(path, cells.with_row_index(LINE, 1))
