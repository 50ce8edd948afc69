import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from tests.support.game_files import UNIX_START, assert_same_frames, players_in
from weakside.engine.errors import WeaksideError
from weakside.feeds import files_of, read_game
from weakside.feeds.providers.balls import ball_in_play
from weakside.feeds.synthetic import synthetic_game

MANUAL = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
EXAMPLE, MAPPING = (re.search(rf"```{kind}\n(.*?)```", MANUAL, re.DOTALL)[1] for kind in ("csv", "toml"))
TIME, GROUP, X, Y, Z = "ts in ms", "group name", "x in m", "y in m", "z in m"


@pytest.fixture(scope="module")
def played():
    game = synthetic_game(seconds=4, court="fiba", rate=20).game
    return game, game.frames[:80]


@pytest.fixture(scope="module")
def export(played):
    """The manual's worked example: metres, 20 Hz, no clocks."""
    game, frames = played
    roster = {player.id: player for player in (*game.matchup.home.players, *game.matchup.away.players)}
    rows = []
    for number, record in enumerate(frames.records):
        time = UNIX_START + 50 * number
        for side, _, _, player, x, y in reversed(list(players_in(game, record))):
            rows.append(
                (
                    time,
                    player,
                    roster[player].name,
                    roster[player].jersey,
                    ("Harbor", "Summit")[side],
                    x,
                    y,
                    None,
                )
            )
        rows.append((time, "900", "Ball 1", None, "Ball", *record["ball"].tolist()))
    table = pl.DataFrame(rows, EXAMPLE.splitlines()[0].split(";"), orient="row")
    return table.with_columns((pl.col(X, Y, Z) * 0.3048).round(4))


@pytest.fixture
def read(tmp_path):
    def read(table, mapping=MAPPING):
        table.write_csv(tmp_path / "practice.csv", separator=";")
        (tmp_path / "mapping.toml").write_text(mapping)
        return read_game(tmp_path / "practice.csv")

    return read


def assert_same_play(game, played):
    assert_same_frames(game.frames, played[1], fields=("ball", "xy"))


def test_the_manuals_example(read, export, played, tmp_path):
    game = read(export)
    assert_same_play(game, played)
    assert (game.id, game.matchup.court, game.matchup.home.id) == ("practice", "fiba", "Harbor")
    names = {(player.id, player.name, player.jersey) for player in played[0].matchup.home.players}
    assert len({(player.id, player.name, player.jersey) for player in game.matchup.home.players} & names) == 5
    assert np.isnan(game.frames.records["game_clock"]).all()
    assert not game.frames.records["period"].any()
    assert files_of(tmp_path / "practice.csv") == [tmp_path / "practice.csv", tmp_path / "mapping.toml"]


@pytest.mark.parametrize(
    ("old", "new", "columns"),
    [
        ('"centre"', '"corner"', [pl.col(X) + 14, pl.col(Y) + 7.5]),
        ('"centre"', "[20, -3]", [pl.col(X) + 20, pl.col(Y) - 3]),
        ('"centre"', '"centre"\nmirrored = true', [-pl.col(Y)]),
        ('unit = "m"', 'unit = "cm"', [pl.col(X, Y, Z) * 100]),
        ('unit = "m"', "unit = 0.1", [pl.col(X, Y, Z) / 0.03048]),
        ('unit = "m"', 'unit = "m"\nrate = 20', [(pl.col(TIME) - UNIX_START) // 50]),
        ("", "", [pl.col(TIME) / 1000]),
        ("", "", [pl.col(TIME) * 1000]),
        ("", "", [pl.from_epoch(TIME, "ms")]),
        ("", "", [pl.from_epoch(TIME, "ms").dt.strftime("%H:%M:%S%.3f")]),
        ("", "", [pl.from_epoch(pl.col(TIME) - UNIX_START - 2000, "ms").dt.strftime("%H:%M:%S%.3f")]),
    ],
    ids=[
        "corner",
        "offset",
        "mirrored",
        "cm",
        "pixels",
        "frames",
        "s",
        "µs",
        "dates",
        "time of day",
        "midnight",
    ],
)
def test_other_units_and_origins(read, export, played, old, new, columns):
    assert_same_play(read(export.with_columns(columns), MAPPING.replace(old, new)), played)


def test_rows_in_any_order_and_referees(read, export, played):
    referee = export.filter(pl.col(GROUP) == "Ball").with_columns(pl.lit("Referees").alias(GROUP))
    assert_same_play(read(pl.concat([export, referee]).sample(fraction=1, shuffle=True, seed=0)), played)


def test_sensors_out_of_step_are_brought_to_common_frames_but_not_across_a_dropout(read):
    def sensor(player, group, times):
        x, y = (times / 1000 - 2) * 3 + player, player * 1.0 - 4
        return pl.DataFrame({TIME: times, "mapped id": player, GROUP: group, X: x, Y: y, Z: 1.0})

    times = np.arange(0, 4000, 50)
    sensors = [sensor(n, ("Harbor", "Summit")[n % 2], times + 7 * n) for n in range(1, 6)]
    sensors += [
        sensor(6, "Harbor", times[(times < 1000) | (times > 2000)]),
        sensor(0, "Ball", np.arange(0, 4000, 20)),
    ]
    game = read(pl.concat(sensors), re.sub("(name|jersey) = .*", "", MAPPING))
    records = game.frames.records[1:80]
    np.testing.assert_allclose(records["time"], times[1:] / 1000)
    np.testing.assert_allclose(records["xy"][:, 1, 1, 0] * 0.3048, (records["time"] - 2) * 3 + 3, atol=1e-4)
    np.testing.assert_allclose(records["ball"][:, 0] * 0.3048, (records["time"] - 2) * 3, atol=1e-4)
    silent = [
        time for time, n in records[["time", "lineup"]].tolist() if "6" not in game.frames.lineups[n].home
    ]
    assert (silent[0], silent[-1], len(silent)) == (1.0, 2.0, 21)


def test_a_row_for_each_instant_with_the_headings_repeated_for_each_sensor(export, played, tmp_path):
    lines = [f"{TIME}" + f";{';'.join(export.columns[1:])}" * 11]
    for (time,), rows in export.group_by(TIME, maintain_order=True):
        lines.append(";".join([str(time), *rows.drop(TIME).write_csv(separator=";").splitlines()[1:]]))
    (tmp_path / "practice.csv").write_text("\n".join(lines))
    (tmp_path / "mapping.toml").write_text(MAPPING)
    assert_same_play(read_game(tmp_path / "practice.csv"), played)


@pytest.mark.parametrize("spare_id", ["899", "900"], ids=["its own id", "the same id"])
@pytest.mark.parametrize("jitter", [0, 0.05])
def test_the_ball_in_play_is_followed_past_one_that_lies_still(read, export, played, spare_id, jitter):
    noise = np.random.default_rng(0).normal(0, jitter, (2, 80))
    place = {"mapped id": pl.lit(spare_id), X: 0.5 + noise[0], Y: -8.5 + noise[1], Z: 0.12}
    spare = export.filter(pl.col(GROUP) == "Ball").with_columns(**place)
    assert_same_play(read(pl.concat([spare, export]).sort(TIME, maintain_order=True)), played)


def test_balls_that_change_places_are_each_followed_while_in_play():
    time = np.arange(0, 60, 0.1)
    in_play, rack = np.stack([20 * np.sin(time / 3), 10 * np.cos(time)], axis=1), np.array([0.0, -28.0])
    first_half = (time < 30)[:, None]
    balls = np.stack([np.where(first_half, in_play, rack), np.where(first_half, rack, in_play)])
    chosen = ball_in_play(time, balls, in_play + 5)
    assert (set(chosen[time < 28]), set(chosen[time > 32])) == ({0}, {1})


def test_frame_numbers_are_not_taken_for_milliseconds(read, export):
    every_fifth = export.with_columns((pl.col(TIME) - UNIX_START) // 10)
    longer = pl.concat(every_fifth.with_columns(pl.col(TIME) + 400 * lap) for lap in range(3))
    with pytest.raises(WeaksideError, match="give its mapping a `rate`"):
        read(longer)


def test_a_team_in_other_spellings_a_row_of_units_and_grouped_digits(read, export, played):
    table = export.with_columns(
        export[GROUP].scatter([0, 5], ["SUMMIT", "Harbor."]),
        export[TIME].map_elements("{:,}".format, pl.String),
    ).cast(pl.String)
    units = pl.DataFrame({TIME: "[ms]", X: "[m]", Y: "[m]"})
    assert_same_play(read(pl.concat([units, table], how="diagonal")), played)


def test_jersey_numbers_as_ids_stay_two_players(read, export):
    table = export.with_columns(pl.col("mapped id").rank("dense").over(GROUP))
    lineup = read(table).frames.lineups[0]
    assert lineup == (tuple("12345"), tuple(f"Summit-{number}" for number in "12345"))
    assert [player.id for player in read(table).matchup.away.players] == list(lineup.away)


def test_position_errors_become_feet(read, export):
    game = read(export.with_columns(spread=0.3048), MAPPING + 'error = "spread"\n')
    np.testing.assert_allclose(game.frames.records["error"][:, :, :5], 1)


def test_a_tables_own_mapping_comes_before_the_folders(read, export, played, tmp_path):
    (tmp_path / "practice.mapping.toml").write_text(MAPPING)
    assert_same_play(read(export, "not a mapping"), played)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('unit = "m"', 'unit = "ft"', "look like metres"),
        ('unit = "m"', 'unit = "cm"', "look like metres, not centimetres"),
        ('unit = "m"', 'unit = "yards"', r"not a valid mapping.*\$.unit.*ft, in, m, cm, mm, or a scale"),
        ('unit = "m"', "", "missing required field `unit`"),
        ("origin", "orign", "unknown field `orign`"),
        ('"centre"', '"corner"', "off a court"),
        ('"Harbor"', '"Harbour"', "no team Harbour.*Summit, Harbor"),
        ('"x in m"', '"x"', "has no column x"),
        ('time = "ts in ms"', "", "no game clock, and no times"),
        ("[columns]", "[columns", "not a valid mapping"),
    ],
)
def test_a_wrong_mapping_is_named(read, export, old, new, message):
    with pytest.raises(WeaksideError, match=message):
        read(export, MAPPING.replace(old, new))


def test_a_ball_under_another_name_is_not_passed_over(read, export):
    with pytest.raises(WeaksideError, match=r"no row for the ball 'Ball'\. Is it 'Balls'"):
        read(export.with_columns(pl.col(GROUP).replace("Ball", "Balls")))
