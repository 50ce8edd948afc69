"""The NBA's play-by-play, in the columns of its statistics site."""

from os import PathLike
from pathlib import Path

import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.feeds.archives import bare_name, read_bytes
from weakside.feeds.game import PLAY_BY_PLAY
from weakside.feeds.nba import NBA_TEAMS, game_id_of
from weakside.feeds.sheets import Sheet, read_sheet

DESCRIPTIONS = ("HOMEDESCRIPTION", "NEUTRALDESCRIPTION", "VISITORDESCRIPTION")
REQUIRED = ("EVENTMSGTYPE", "PERIOD", "PCTIMESTRING", "HOMEDESCRIPTION", "VISITORDESCRIPTION")
COLUMNS = (
    *REQUIRED,
    *DESCRIPTIONS,
    "GAME_ID",
    "EVENTNUM",
    "EVENTMSGACTIONTYPE",
    "PLAYER1_ID",
    "PLAYER1_TEAM_ID",
)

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


def read_play_by_play(source: str | PathLike[str], game_id: str) -> pl.DataFrame:
    """One game's log, from a file of one game or many, or from a folder of files named by game id."""
    path, game_id = Path(source), game_id_of(game_id)
    if path.is_dir():
        path = log_in(path, game_id)
    sheet = read_sheet(read_bytes(path), path, COLUMNS, "NBA play-by-play")
    sheet.require(*REQUIRED)
    if "GAME_ID" in sheet:
        games = sheet.ids("GAME_ID").str.zfill(10)
        sheet = sheet.where(games == game_id.zfill(10))
        if not len(sheet):
            raise WeaksideError(f"{path} is the play-by-play of game {games[0]}, not of {game_id}.")
    return log_of(sheet, game_id)


def log_in(folder: Path, game_id: str) -> Path:
    for path in sorted(folder.iterdir()):
        if game_id_of(bare_name(path)) == game_id:
            return path
    raise WeaksideError(f"No play-by-play for game {game_id} in {folder}")


def log_of(sheet: Sheet, game_id: str) -> pl.DataFrame:
    rows = pl.DataFrame(
        {
            "type": sheet.numbers("EVENTMSGTYPE").cast(pl.Int32, strict=False),
            "period": sheet.numbers("PERIOD"),
            "game_clock": sheet.clocks("PCTIMESTRING"),
            "player": sheet.ids("PLAYER1_ID"),
            "team": sheet.ids("PLAYER1_TEAM_ID"),
            **{name: sheet.texts(name) for name in DESCRIPTIONS},
        }
    )
    kind, words, player = pl.col("kind"), pl.col("description").str.to_lowercase(), pl.col("player")
    is_team = player.is_in(list(NBA_TEAMS))
    return (
        rows.lazy()
        .with_columns(
            kind=pl.col("type").replace_strict(KINDS, default="other"),
            description=pl.concat_str(DESCRIPTIONS, separator="; ", ignore_nulls=True).replace("", None),
        )
        .with_columns(
            game_id=pl.lit(game_id),
            team_id=pl.when(is_team).then(player).otherwise("team"),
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
