import copy
import io

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from tests.support.game_files import assert_same_frames, long_table, moments_of, sportvu_json, wide_table
from weakside.engine.errors import WeaksideError
from weakside.feeds import read_game
from weakside.feeds.synthetic import synthetic_game


@pytest.fixture
def read(tmp_path):
    def read(table, **options):
        path = tmp_path / "table.csv"
        content = table.write_csv() if isinstance(table, pl.DataFrame) else table
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_game(path, **options)

    return read


@pytest.mark.parametrize("wall_time", [False, True])
def test_overlapping_events_out_of_order_give_the_same_game(read, clip, moments, wall_time):
    game = read(long_table(moments[45:], moments[:60], moments[10:30], wall_time=wall_time))
    assert_same_frames(game.frames, clip.frames)
    assert (game.id, game.dropped) == ("0021500001", {"repeated": 35})
    assert (game.matchup.home.id, game.matchup.away.id) == (clip.matchup.home.id, clip.matchup.away.id)


def test_parquet_in_single_precision_keeps_the_clock_exact(tmp_path, clip, moments):
    long_table(moments).cast({pl.Float64: pl.Float32}).write_parquet(tmp_path / "table.parquet")
    game = read_game(tmp_path / "table.parquet")
    assert_same_frames(game.frames, clip.frames)
    assert game.frames.records["game_clock"].tolist() == [moment[2] for moment in moments]


def workbook(table):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        book.add_worksheet("Notes").write(0, 0, "Team and quarter")
        formats = {"game_clock": "[mm]:ss.00"}
        table.with_columns(pl.col("game_clock") / 86_400).write_excel(
            book, "Tracking", position="B3", column_formats=formats
        )
    return content.getvalue()


SAVED_AS = {
    "semicolons and decimal commas": lambda t: t.write_csv(separator=";", decimal_comma=True),
    "tabs in UTF-16": lambda t: t.write_csv(separator="\t").encode("utf-16"),
    "BOM and CRLF": lambda t: t.write_csv(include_bom=True, line_terminator="\r\n"),
    "old Mac lines": lambda t: t.write_csv(line_terminator="\r"),
    "other case": lambda t: t.rename(lambda name: name.replace("_", " ").title()),
    "title rows": lambda t: "Team, quarter and x\n\n" + t.write_csv(),
    "index column": lambda t: t.with_row_index("").write_csv(),
    "NA": lambda t: t.with_columns(radius=pl.col("radius").replace(0, None)).write_csv(null_value="NA"),
    "semicolons, points and NA": lambda t: t.with_columns(
        pl.col("radius").round(3).replace(0, None)
    ).write_csv(separator=";", null_value="NA"),
    "quoted decimal commas": lambda t: t.with_columns(
        pl.col(pl.Float64).cast(pl.String).str.replace(r"\.", ",")
    ),
    "float ids": lambda t: t.cast({"team_id": pl.Float64, "player_id": pl.Float64, "quarter": pl.Float64}),
    "no leading zeros": lambda t: t.cast({"game_id": pl.Int64}),
    "two exports joined": lambda t: t[:550].write_csv() + "\n" + t[550:].write_csv(),
    "a row of totals": lambda t: t.write_csv() + "Total,,9,9,9,9,9,9,,\n",
    "every row twice": lambda t: t[np.repeat(np.arange(len(t)), 2)],
    "sorted by player": lambda t: t.sort("player_id", maintain_order=True),
    "minutes and seconds": lambda t: t.with_columns(
        game_clock=pl.format(
            "{}:{}", (pl.col("game_clock") // 60).cast(int), (pl.col("game_clock") % 60).round(2)
        )
    ),
    "times that a spreadsheet rounded": lambda t: t.with_columns(unix_ms=pl.lit("1.45E+12")),
    "sorted by the clock, rising": lambda t: t.sort("game_clock", maintain_order=True),
    "shuffled": lambda t: t.sample(fraction=1, shuffle=True, seed=0).sort(
        pl.col("team_id") != 1, maintain_order=True
    ),
    "the game clock again as time": lambda t: t.with_columns(time="game_clock"),
    "a workbook with a cover sheet": workbook,
    "frame numbers as time": lambda t: t.with_columns(time=pl.int_range(pl.len()) // 11),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_as_people_save_it_gives_the_clean_result(read, clip, moments, form):
    game = read(SAVED_AS[form](long_table(moments)))
    assert_same_frames(game.frames, clip.frames)
    assert game.id == "0021500001"


def test_a_stopped_clock_keeps_frames_apart_through_a_lost_ball_and_a_substitution(read, moments):
    for moment in moments[30:70]:
        moment[2:4] = moments[30][2:4]
    for moment in moments[70:]:
        moment[2] += 2  # and the scorer puts some time back
    for moment in moments[50:]:
        moment[5][3][1] = 999
    del moments[40][5][0]
    timed = read(long_table(moments, wall_time=True))
    assert len(timed.frames) == 100
    assert_same_frames(read(long_table(moments[:60], moments[35:])).frames, timed.frames)


@pytest.mark.parametrize("rising", [False, True])
@pytest.mark.parametrize("then_by", [["x_loc"], ["player_id", "y_loc"]])
def test_frames_whose_order_a_sort_lost_are_dropped_and_counted(read, moments, then_by, rising):
    for moment in moments[30:60]:
        moment[2:4] = moments[30][2:4]
    table = long_table(moments).sort("game_clock", *then_by, descending=[not rising, *[False] * len(then_by)])
    game, whole = read(table), read(long_table(moments))
    assert game.dropped == {"unordered": 30}
    players = [np.sort(each.frames.records["xy"].reshape(-1, 64)) for each in (game, whole)]
    np.testing.assert_array_equal(players[0], np.delete(players[1], range(30, 60), axis=0))


def test_rows_sorted_by_clock_and_player_keep_their_order(read, moments):
    for moment in moments[30:60]:
        moment[2:4] = moments[30][2:4]
    table = long_table(moments)
    found = read(table.sort("game_clock", "player_id", descending=[True, False], maintain_order=True))
    assert_same_frames(found.frames, read(table).frames)


@pytest.mark.parametrize("form", ["table", "shuffled table", "table with no period", "json"])
def test_time_that_starts_again_at_each_period(read, clip, moments, form):
    for number, moment in enumerate(moments):
        moment[:2] = 1 + number // 50, number % 50 * 40 + number % 3
    table = long_table(moments, wall_time=True)
    game = read(
        {
            "table": table,
            "shuffled table": table.sample(fraction=1, shuffle=True, seed=0),
            "table with no period": table.drop("quarter"),
            "json": sportvu_json(clip, moments),
        }[form]
    )
    records = game.frames.records
    np.testing.assert_allclose(records["ball"], clip.frames.records["ball"], atol=0.001)
    assert np.flatnonzero(np.diff(records["time"]) > 0.05).tolist() == [49]


def test_a_table_in_metres_is_converted_once_it_has_enough_play(read):
    played = synthetic_game(seconds=15).game
    game = read(long_table(moments_of(played)).with_columns(pl.col("x_loc", "y_loc", "radius") * 0.3048))
    assert_same_frames(game.frames, played.frames)
    assert game.notes == ("the positions look like metres, not feet from the corner, and were converted",)


def test_a_wide_table_names_its_teams_beside_each_player(read, moments):
    teams = {
        f"{side}{slot}_team": team for side, team in (("h", 1610612761), ("a", 7)) for slot in range(1, 6)
    }
    matchup = read(wide_table(moments).with_columns(**teams)).matchup
    assert (matchup.home.abbreviation, matchup.away.id) == ("TOR", "7")


def test_missing_frames_and_a_new_period_take_time(read, moments):
    later = copy.deepcopy(moments[:10])
    for moment in later:
        moment[0] = 2
    steps = np.diff(read(long_table(later, moments[:20] + moments[70:])).frames.records["time"])
    assert {index: round(step, 2) for index, step in enumerate(steps) if step > 0.05} == {19: 2.04, 49: 60}


@pytest.mark.parametrize("rate", [20, 30, 60])
def test_the_rate_is_measured_from_a_clock_in_tenths(read, rate):
    game = synthetic_game(seconds=4, rate=rate).game
    table = long_table(moments_of(game)[: 4 * rate]).with_columns(pl.col("game_clock", "shot_clock").round(1))
    assert_same_frames(read(table).frames, game.frames[: 4 * rate], fields=("ball", "xy"))


@pytest.mark.parametrize(
    "layout",
    [
        lambda table: table,
        lambda table: table.drop("time"),
        lambda table: table.rename(
            lambda name: (
                {"x": "ball_x", "y": "ball_y", "z": "ball_z"}.get(name)
                or (name.replace("h", "home_", 1).replace("ent", "id") if name[0] == "h" else name)
            )
        ),
    ],
    ids=["timed", "untimed", "other names"],
)
def test_a_wide_table(read, clip, moments, layout):
    game = read(layout(wide_table(moments)))
    assert_same_frames(game.frames, clip.frames)
    assert (game.id, game.matchup.home.id, game.matchup.away.id) == ("table", "home", "away")


def test_nba_teams_get_their_names(read, moments):
    table = long_table(moments).with_columns(pl.col("team_id").replace({1: 1610612761, 2: 1610612737}))
    matchup = read(table).matchup
    assert (matchup.home.name, matchup.away.abbreviation) == ("Toronto Raptors", "ATL")


def test_one_game_of_several_must_be_chosen(read, clip, moments):
    table = pl.concat(
        [long_table(moments[:20]).with_columns(game_id=pl.lit("21500002")), long_table(moments)]
    )
    with pytest.raises(WeaksideError, match=r"holds 2 games \(0021500002, 0021500001"):
        read(table)
    assert_same_frames(read(table, game_id="21500001").frames, clip.frames)


def cell(column, row, value):
    return lambda t: t.with_columns(t[column].cast(pl.String).scatter(row, value))


REFUSED = {
    "look like metres": lambda t: t.with_columns(pl.col("x_loc", "y_loc", "radius") * 0.3048),
    "off a court measured in ft from the corner": lambda t: t.with_columns(
        pl.col("x_loc") - 47, pl.col("y_loc") - 25
    ),
    "off a court": lambda t: t.with_columns(pl.col("x_loc", "y_loc") * 30.48),
    "line 5: x_loc is '#DIV/0!', not a number": cell("x_loc", 3, "#DIV/0!"),
    "line 4: team_id is '1.61E.09', an id that a spreadsheet rounded": cell("team_id", 2, "1.61E+09"),
    "line 6: player_id is empty": cell("player_id", 4, None),
    "has 3 teams": cell("team_id", 2, "77"),
    "no column y_loc.*mapping.toml": lambda t: t.drop("y_loc"),
    "counts up": lambda t: t.with_columns(game_clock=720 - pl.col("game_clock")),
    "their order is lost": lambda t: t.with_columns(pl.col("game_clock", "shot_clock").round()).sort("x_loc"),
    "not the seconds left": lambda t: t.with_columns(pl.col("game_clock") * 1000),
    "line 2: more cells than the header": lambda t: t.write_csv().replace(".", ","),
    "two different columns named X LOC": lambda t: t.with_columns(pl.col("y_loc").alias("X LOC")),
    "^No tracking in": lambda t: t.clear(),
    "is not SportVU tracking": lambda t: "Dear coach,\nhere is the game.\n",
    "more than 150,000,000 cells": lambda t: t.write_csv() + "\n" * 13_000_000,
    "not a readable table": lambda t: b"PAR1 and nothing more",
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_read_is_named(read, moments, message):
    with pytest.raises(WeaksideError, match=message):
        read(REFUSED[message](long_table(moments)))


def test_a_real_table_agrees_with_the_same_games_json(real_data):
    table = read_game(real_data / "first_quarters" / "0021500018.parquet")
    archive = read_game(real_data / "thinned" / "0021500018.7z")
    assert table.matchup.home.name == archive.matchup.home.name
    coarse, fine = table.frames.records, archive.frames.records[archive.frames.records["period"] == 1]
    assert np.median(np.diff(coarse["time"])) == pytest.approx(0.52, rel=0.01)
    _, first, second = np.intersect1d(coarse["game_clock"], fine["game_clock"], return_indices=True)
    assert len(first) > 100
    assert np.nanmedian(np.abs(coarse["xy"][first] - fine["xy"][second])) < 0.1
