"""Reading a players file, and finding one beside the games."""

import glob
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Player
from weakside.feeds.archives import TABLE_SUFFIXES, read_bytes
from weakside.feeds.discovery import StrPath, glance
from weakside.feeds.nba import game_id_of
from weakside.feeds.players.headings import KNOWN, Headings
from weakside.feeds.players.listing import Players, total
from weakside.feeds.players.measures import heights, shooting, weights
from weakside.feeds.tabular.cells import Sheet
from weakside.feeds.tabular.read import read_sheet

MAX_BYTES = 32 << 20
MOST_IN_A_GAME = 70  # shots of one kind: the record is 63 field goals
NAME = "players"  # of the file that is used without being asked for
ALL_TEAMS = r"(?i)^(TOT|total|\dTM)$"  # the team on a traded player's line for his whole season
NOBODY = r"(?i)^(league average|team totals?|player)$"
AFTER_NAME = r"\\.*|\*$| \(TW\)$"  # Basketball-Reference's id, Hall of Fame star and two-way mark
LINE_OF = ("key", "other_id", "season", "game")  # whose line, and for which games


def read_players(path: StrPath) -> Players:
    """Each player's size, position and shooting, added up over his teams, seasons or games."""
    path = Path(path)
    sheet = read_sheet(read_bytes(path, MAX_BYTES), path, KNOWN, "a players file")
    columns = Headings(sheet)
    columns.refuse_misspelt()
    sheet = sheet.where(~names(sheet, columns).str.contains(NOBODY).fill_null(False))
    lines = lines_of(sheet, columns)
    whose: defaultdict[str, list[Player]] = defaultdict(list)
    players = Players()
    for row in lines.iter_rows(named=True):
        line = player_of(row)
        whose[line.id].append(line)
        if row["game"]:
            players.games.setdefault(row["game"], {})[line.id] = line
    players.update((key, total(each)) for key, each in whose.items())
    by = "" if "id" in columns else ", matched by name"
    players.summary = f"{path}: {len(players):,} players{by}. {columns.summary()}"
    return players


def player_of(row: dict[str, Any]) -> Player:
    return Player(row["key"], **{name: row[name] for name in Player.__struct_fields__[1:] if name in row})


def names(sheet: Sheet, columns: Headings) -> pl.Series:
    if "name" in columns or not ("first_name" in columns and "last_name" in columns):
        return sheet.texts(columns["name"]).str.replace(AFTER_NAME, "")
    parts = (sheet.texts(columns[part]) for part in ("first_name", "last_name"))
    return pl.select(pl.concat_str(*parts, separator=" ", ignore_nulls=True).replace("", None)).to_series()


def lines_of(sheet: Sheet, columns: Headings) -> pl.DataFrame:
    """The rows to add up: each once, and a traded player's total in place of its parts."""
    height = heights(sheet, columns["height"])
    facts = pl.DataFrame(
        {
            "name": names(sheet, columns),
            "jersey": sheet.ids(columns["jersey"]),
            "position": sheet.texts(columns["position"]),
            "height": height,
            "weight": weights(sheet, columns["weight"], height),
            **shooting(sheet, columns),
        }
    )
    if "id" not in columns and (facts["name"].is_null().all()):
        raise WeaksideError(f"{sheet.path} has no column player_id, nor one of names.")
    told = facts.columns if "id" in columns else facts.columns[1:]
    informative = facts.select(pl.any_horizontal(pl.col(told).is_not_null())).to_series()
    if not informative.any():
        raise WeaksideError(
            f"{sheet.path} gives no player a name, height, weight, position or shooting count."
        )
    # Counts too large for one game are a season's, repeated for each: an analysis folder's table is so.
    most = [facts[name].fill_null(0) > MOST_IN_A_GAME for name in facts.columns if name.endswith("_attempts")]
    by_game = "game" in columns and not any(each.any() for each in most)
    ids = sheet.ids(columns["id"])
    # A scorer who knows players by their shirts leaves only their names to go by.
    keys = ids if "id" in columns and not by_game else ids.fill_null(facts["name"])
    key_column = columns["id" if "id" in columns else "name"]
    sheet.refuse(key_column, informative & keys.is_null(), "so the row is nobody's")
    table = facts.with_columns(key=keys, game=sheet.ids(columns["game"] if by_game else "", game_id_of))
    repeated = keys.filter(informative).is_duplicated().any()
    for field in ("other_id", "season", "team"):
        table = table.with_columns(sheet.texts(columns[field] if repeated else "").alias(field))
    fresh = table.select(pl.struct(pl.all()).is_first_distinct()).to_series() & informative
    again = table.select(~pl.struct(*LINE_OF, "team").is_first_distinct()).to_series()
    sheet.refuse(key_column, again & fresh, "as on an earlier line with other values")
    is_total = pl.col("team").str.contains(ALL_TEAMS).fill_null(False)
    namesakes = pl.col("other_id").n_unique().over("key") > 1
    return (
        table.filter(fresh)
        .filter(is_total | ~is_total.any().over(LINE_OF))
        .with_columns(key=pl.when(namesakes).then(pl.format("{} {}", "key", "other_id")).otherwise("key"))
    )


def is_players_file(path: Path) -> bool:
    return path.name.lower().startswith(f"{NAME}.") or "three_attempts" in glance(path)


def players_for(given: StrPath | None, games: Iterable[StrPath]) -> Players:
    """The file that was given, or else those that lie beside these games or in these folders."""
    if given:
        return read_players(given)
    found, notes = Players(), []
    for path in dict.fromkeys(path for game in games for path in files_beside(Path(game))):
        try:
            players = read_players(path)
        except WeaksideError as error:  # nobody asked for it, so it stops nothing
            notes.append(f"{error} It is not used.")
            continue
        notes.append(players.summary)
        new = players.keys() - found.keys()
        found.update((key, player) for key, player in players.items() if key in new)
        for game_id, lines in players.games.items():
            found.games.setdefault(game_id, {}).update((key, lines[key]) for key in lines if key in new)
    found.summary = "\n".join(notes)
    return found


def files_beside(game: Path) -> Iterator[Path]:
    folder = game if game.is_dir() else game.parent
    # SkillCorner's games have a folder each, named as their files begin.
    own_folder = folder.resolve().name and any(
        folder.glob(f"{glob.escape(folder.resolve().name)}_tracking_*")
    )
    for place in (folder, folder.resolve().parent) if own_folder else (folder,):
        for path in filter(Path.is_file, (place / f"{NAME}{suffix}" for suffix in TABLE_SUFFIXES)):
            if path.suffix != ".parquet" or not (place / "games.parquet").exists():  # an analysis wrote it
                yield path
