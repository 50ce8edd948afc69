import gzip

import polars as pl
import pytest

from weakside.engine.errors import WeaksideError
from weakside.feeds import read_play_by_play
from weakside.feeds.game import PLAY_BY_PLAY
from weakside.feeds.play_by_play.read import NoPlayByPlay

GAME, HOME, AWAY = "0021500001", "1610612737", "1610612765"
NAMES = [
    "EVENTMSGTYPE",
    "PCTIMESTRING",
    "HOMEDESCRIPTION",
    "VISITORDESCRIPTION",
    "PLAYER1_ID",
    "PLAYER1_TEAM_ID",
]
# An entry, and its clock, kind, team, player, made, value and detail.
ENTRIES = [
    ((12, "12:00", None, None, "0", None), (720, "period_start", None, None, None, None, None)),
    ((1, "11:40", "Abe 25' 3PT Jump Shot (3 PTS)", None, "7", HOME), (700, "shot", HOME, "7", True, 3, None)),
    (
        (2, "11:21", "Abe BLOCK (1 BLK)", "MISS Bo Layup", "8", AWAY),
        (681, "shot", AWAY, "8", False, 2, "blocked"),
    ),
    ((4, "11:21", "HAWKS Rebound", None, HOME, None), (681, "rebound", HOME, None, None, None, "defensive")),
    ((6, "11:02", None, "Bo S.FOUL (P1.T1)", "8", AWAY), (662, "foul", AWAY, "8", None, None, "shooting")),
    (
        (3, "11:02", "MISS Abe Free Throw 1 of 2", None, "7", HOME),
        (662, "free_throw", HOME, "7", False, 1, None),
    ),
    (
        (3, "11:02", "Abe Free Throw 2 of 2 (4 PTS)", None, "7", HOME),
        (662, "free_throw", HOME, "7", True, 1, "last"),
    ),
    (
        (5, "9:05", "Abe STEAL (1 STL)", "Cy Bad Pass Turnover", None, None),
        (545, "turnover", AWAY, None, None, None, "bad_pass"),
    ),
    ((6, "0:09", "Abe OFF.Foul (P1)", None, "7", HOME), (9, "foul", HOME, "7", None, None, "offensive")),
    (
        (5, "0:09", "Abe Foul Turnover", None, "7", HOME),
        (9, "turnover", HOME, "7", None, None, "offensive_foul"),
    ),
    (
        (3, "0:09", None, "Bo Free Throw Technical", "8", AWAY),
        (9, "free_throw", AWAY, "8", True, 1, "technical"),
    ),
    ((18, "0:00", None, None, "278", None), (0, "other", None, None, None, None, None)),
]
LOG = pl.DataFrame([entry for entry, _ in ENTRIES], NAMES, orient="row").with_columns(
    GAME_ID=pl.lit(GAME), EVENTNUM=pl.int_range(pl.len()), PERIOD=1, SCOREMARGIN=pl.lit("TIE")
)
OTHER = LOG[:3].with_columns(GAME_ID=pl.lit("0021500002"))
CLOCK = pl.col("PCTIMESTRING")


def assert_right(log):
    assert log.schema == PLAY_BY_PLAY
    assert log.select("game_id", "period").unique().rows() == [(GAME, 1)]
    assert log.drop("game_id", "period", "description", "other_player_id").rows() == [
        expected for _, expected in ENTRIES
    ]


def save(path, table):
    path.write_text(table if isinstance(table, str) else table.write_csv())
    return path


SAVED_AS = {
    "clean": LOG,
    "float ids": LOG.cast({"PLAYER1_ID": pl.Float64, "PLAYER1_TEAM_ID": pl.Float64}),
    "grouped ids": LOG.with_columns(pl.col("PLAYER1_TEAM_ID").str.replace("^1610612", "1,610,612,")),
    "scientific ids": LOG.with_columns(pl.col("PLAYER1_TEAM_ID").str.replace(r"^1(\d+)", "1.${1}E+09")),
    "no leading zeros": LOG.cast({"GAME_ID": pl.Int64}),
    "no game id": LOG.drop("GAME_ID"),
    "semicolons, lower case, NA": LOG.rename(str.lower).write_csv(separator=";", null_value="NA"),
    "clock taken for hours": LOG.with_columns(CLOCK + ":00"),
    "clock with hours": LOG.with_columns("00:" + CLOCK),
    "clock as time of day": LOG.with_columns(
        (CLOCK + ":00 AM").str.replace("^(12.*)AM", "${1}PM").str.replace("^0:", "12:")
    ),
    "ISO clock": LOG.with_columns("PT" + CLOCK.str.replace(":", "M") + ".00S"),
    "periods as quarters": LOG.with_columns(PERIOD=pl.lit("Q1")),
    "newest first": LOG.reverse(),
    "pasted twice": pl.concat([LOG, LOG]),
    "a season": pl.concat([OTHER, LOG]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_log_as_people_save_it(tmp_path, form):
    assert_right(read_play_by_play(save(tmp_path / "log.csv", SAVED_AS[form]), GAME))


def test_a_folder_is_searched_by_name_and_then_by_content(tmp_path):
    save(tmp_path / f"{GAME}.csv", "team_id,player_id,x_loc\n1,2,3\n")
    (tmp_path / "pbp_21500001.csv.gz").write_bytes(gzip.compress(LOG.drop("GAME_ID").write_csv().encode()))
    save(tmp_path / "nameless.csv", LOG.drop("GAME_ID"))
    save(tmp_path / "season.csv", OTHER)
    assert_right(read_play_by_play(tmp_path, GAME))
    assert len(read_play_by_play(tmp_path, "21500002")) == 3
    with pytest.raises(NoPlayByPlay, match="No play-by-play for game 0021500003"):
        read_play_by_play(tmp_path, "0021500003")


@pytest.mark.parametrize(("name", "table"), [("log.csv", OTHER), ("0021500002.csv", OTHER.drop("GAME_ID"))])
def test_another_games_log_is_refused_by_name(tmp_path, name, table):
    with pytest.raises(
        WeaksideError, match=f"{name} is the play-by-play of game 0021500002, not of {GAME}"
    ) as refusal:
        read_play_by_play(save(tmp_path / name, table), GAME)
    assert not isinstance(refusal.value, NoPlayByPlay)


REFUSED = {
    "has no column PERIOD": LOG.drop("PERIOD"),
    "line 3: PCTIMESTRING is 'soon', not a clock": LOG.with_columns(CLOCK.replace("11:40", "soon")),
    "line 3: PCTIMESTRING is empty": LOG.with_columns(CLOCK.replace("11:40", None)),
    "a fraction of a day": LOG.with_columns(PCTIMESTRING=0.486),
    "a spreadsheet rounded": LOG.with_columns(pl.col("PLAYER1_TEAM_ID").replace(HOME, "1.61E+09")),
    "a header and no play-by-play": LOG.clear(),
    "is not play-by-play": "player_id,name\n1,Abe\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_read_is_named(tmp_path, message):
    with pytest.raises(WeaksideError, match=message):
        read_play_by_play(save(tmp_path / "log.csv", REFUSED[message]), GAME)


@pytest.mark.parametrize("game", ["0041400132", "0021500002", "0021500009"])
def test_a_real_logs_points_add_up_to_its_final_score(real_data, game):
    final = pl.read_csv(real_data / "play_by_play" / f"{game}.csv.gz", infer_schema=False)[
        "SCORE"
    ].drop_nulls()[-1]
    points = (
        read_play_by_play(real_data / "play_by_play", game)
        .filter("made")
        .group_by("team_id")
        .agg(pl.sum("value"))
    )
    assert sorted(points["value"]) == sorted(map(int, final.split("-")))
