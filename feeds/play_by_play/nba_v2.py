"""The NBA's play-by-play, in the columns of its statistics site."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Matchup
from weakside.feeds.archives import bare_name, read_bytes
from weakside.feeds.discovery import StrPath, data_files, is_play_by_play
from weakside.feeds.game import PLAY_BY_PLAY
from weakside.feeds.nba import NBA_TEAMS, SHORT_GAME_ID, game_id_of
from weakside.feeds.tabular.cells import Sheet
from weakside.feeds.tabular.read import read_sheet

DESCRIPTIONS = ("HOMEDESCRIPTION", "NEUTRALDESCRIPTION", "VISITORDESCRIPTION")
REQUIRED = ("EVENTMSGTYPE", "PERIOD", "PCTIMESTRING", "HOMEDESCRIPTION", "VISITORDESCRIPTION")
COLUMNS = (*REQUIRED, *DESCRIPTIONS, "GAME_ID", "EVENTNUM", "PLAYER1_ID", "PLAYER1_TEAM_ID")

HOME, AWAY = "(home)", "(away)"  # the teams of a log that gives no ids
MADE_SHOT = 1
KINDS = {
    MADE_SHOT: "shot",
    2: "shot",
    3: "free_throw",
    4: "rebound",
    5: "turnover",
    6: "foul",
    7: "violation",
    8: "substitution",
    9: "timeout",
    10: "jump_ball",
    12: "period_start",
    13: "period_end",
}
# A kind, its detail, and the words of the description that show it. The first match holds.
DETAILS = (
    ("shot", "blocked", r"\bblock\b"),
    ("free_throw", "technical", "technical"),
    ("free_throw", "last", "1 of 1|2 of 2|3 of 3"),
    ("turnover", "bad_pass", "bad pass"),
    ("turnover", "lost_ball", "lost ball"),
    ("turnover", "offensive_foul", "foul turnover|illegal screen|swinging elbows"),
    ("turnover", "shot_clock", "shot clock"),
    ("foul", "shooting", r"\bs\.foul|shooting"),
    ("foul", "offensive", r"\boff\.foul|offensive"),
    ("foul", "technical", r"\bt\.foul|\btech|\bdelay|taunting|unsports"),
    ("foul", "flagrant", "flagrant"),
)


class NoPlayByPlay(WeaksideError):
    """A folder of logs, or a file of many games, lacks the one asked for."""


def read_play_by_play(source: StrPath, game_id: str) -> pl.DataFrame:
    """One game's log, from a file of one game or many, or from a folder of such files."""
    source, game_id = Path(source), game_id_of(game_id)
    for path in logs_in(source, game_id) if source.is_dir() else [source]:
        sheet, games = read_log(path, path.stat().st_mtime_ns)
        if games.is_null().all():  # the file does not say whose it is
            if path == source or bare_name(path) == game_id:
                return log_of(sheet, game_id)
        elif (games == game_id).any():
            return log_of(sheet.where(games == game_id), game_id)
        elif games.drop_nulls().n_unique() == 1 and (path == source or named_game(path) == game_id):
            advice = "" if game_id.isdigit() else " If it is, name the tracking file after the game's id."
            raise WeaksideError(
                f"{path} is the play-by-play of game {games.max()!s}, not of {game_id}.{advice}"
            )
    raise NoPlayByPlay(f"No play-by-play for game {game_id} in {source}")


def named_game(path: Path) -> str | None:
    found = re.search(rf"(?<!\d)(00)?{SHORT_GAME_ID}(?!\d)", path.name)
    return game_id_of(found[0]) if found else None


def logs_in(folder: Path, game_id: str) -> Iterator[Path]:
    """The logs named after this game, and then those named after none."""
    for path in data_files(folder, containing=game_id.lstrip("0")):
        if game_id in (named_game(path), bare_name(path)) and is_play_by_play(path):
            yield path
    yield from (path for path in data_files(folder) if not named_game(path) and is_play_by_play(path))


@lru_cache(maxsize=2)  # a season's file is asked for once for each game
def read_log(path: Path, modified: int) -> tuple[Sheet, pl.Series]:
    """The entries of a file, and the game of each."""
    sheet = read_sheet(read_bytes(path), path, COLUMNS, "NBA play-by-play")
    sheet.require(*REQUIRED)
    sheet = sheet.where(sheet.texts("EVENTMSGTYPE").is_not_null() | sheet.texts("PCTIMESTRING").is_not_null())
    if not len(sheet):
        raise WeaksideError(f"{path} has a header and no play-by-play.")
    games = sheet.ids("GAME_ID", game_id_of).forward_fill()
    return sheet, games.fill_null(game) if (game := named_game(path)) else games


def entries_of(sheet: Sheet) -> pl.DataFrame:
    """The columns that matter, with each entry once and in order of play."""
    rows = pl.DataFrame(
        {
            "number": sheet.numbers("EVENTNUM"),
            "type": sheet.numbers("EVENTMSGTYPE").cast(pl.Int32, strict=False),
            "period": sheet.periods("PERIOD").cast(pl.Int32, strict=False),
            "game_clock": sheet.clocks("PCTIMESTRING"),
            "player": sheet.ids("PLAYER1_ID"),
            "team": sheet.ids("PLAYER1_TEAM_ID"),
            **{name: sheet.texts(name) for name in DESCRIPTIONS},
        }
    )
    for name, column in (("EVENTMSGTYPE", "type"), ("PERIOD", "period"), ("PCTIMESTRING", "game_clock")):
        sheet.refuse(name, rows[column].is_null(), "but every entry needs one")
    if (rows["game_clock"] < 1).all():
        sheet.refuse("PCTIMESTRING", rows["game_clock"] > 0, "a fraction of a day: export the column as text")
    rows = rows.filter(pl.struct(pl.all()).is_first_distinct() | pl.col("number").is_null())
    # The file's order breaks ties, since late corrections get high numbers, unless it has been re-sorted.
    resorted = rows.select(((pl.col("period") * 3600 - pl.col("game_clock")).diff() < 0).mean() > 0.1).item()
    return rows.sort("period", -pl.col("game_clock"), *(["number"] if resorted else []), maintain_order=True)


def acting_team() -> pl.Expr:
    """For entries that name no team: the one whose column of descriptions they are in."""
    home, away = (
        pl.col(f"{side}DESCRIPTION").str.contains(r"(?i)\d (stl|blk)\)").not_()
        for side in ("HOME", "VISITOR")
    )
    side = pl.when(pl.col("kind").is_in(["shot", "free_throw", "rebound", "turnover", "foul"])).then(
        home.fill_null(False).cast(pl.Int8) - away.fill_null(False).cast(pl.Int8)
    )
    unnamed = pl.when(side > 0).then(pl.lit(HOME)).otherwise(pl.lit(AWAY))
    return pl.when(side != 0).then(pl.col("team").drop_nulls().mode().first().over(side).fill_null(unnamed))


def with_teams(log: pl.DataFrame, matchup: Matchup) -> pl.DataFrame:
    """The log with the game's own team ids where it knew only the side."""
    return log.with_columns(pl.col("team_id").replace({HOME: matchup.home.id, AWAY: matchup.away.id}))


def log_of(sheet: Sheet, game_id: str) -> pl.DataFrame:
    kind, words, player = pl.col("kind"), pl.col("description").str.to_lowercase(), pl.col("player")
    is_team = player.is_in(list(NBA_TEAMS))
    return (
        entries_of(sheet)
        .lazy()
        .with_columns(
            kind=pl.col("type").replace_strict(KINDS, default="other"),
            description=pl.concat_str(DESCRIPTIONS, separator="; ", ignore_nulls=True).replace("", None),
        )
        .with_columns(
            game_id=pl.lit(game_id),
            other_player_id=None,
            team_id=pl.when(is_team).then(player).otherwise(pl.coalesce("team", acting_team())),
            player_id=pl.when(~is_team & (player != "0") & (kind != "other")).then(player),
            made=pl.when(kind == "shot")
            .then(pl.col("type") == MADE_SHOT)
            .when(kind == "free_throw")
            .then(~words.str.contains(r"\bmiss\b")),
            value=pl.when(kind == "shot")
            .then(2 + words.str.contains("3pt").fill_null(False))
            .when(kind == "free_throw")
            .then(1),
            detail=pl.coalesce(
                pl.when((kind == of) & words.str.contains(pattern)).then(pl.lit(detail))
                for of, detail, pattern in DETAILS
            ),
        )
        .select(PLAY_BY_PLAY.names())
        .cast(PLAY_BY_PLAY)
        .collect()
    )
