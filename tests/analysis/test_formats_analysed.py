"""One stretch of play gives one analysis, whichever format it comes in."""

import dataclasses

import polars as pl
import pytest

from tests.support.game_files import (
    long_table,
    moments_of,
    skillcorner_lines,
    sportvu_json,
    wide_table,
    write_skillcorner,
)
from weakside.analysis import analyze

MAPPING = """court = "nba"\nunit = "m"\norigin = "corner"\nmirrored = true\nball = -1
columns = {time = "unix_ms", team = "team_id", player = "player_id", x = "x_loc", y = "y_loc", z = "radius"}
"""


@pytest.fixture(scope="module")
def play(synthetic):
    return dataclasses.replace(synthetic.game, frames=synthetic.game.frames[:1500])


def analysed(folder):
    """SkillCorner's layout is usually FIBA's, so an NBA game in it is remarked on."""
    with pytest.warns(UserWarning, match="those of the nba court"):
        return analyze(folder, jobs=1)


def test_every_format_gives_the_same_shots(tmp_path, play):
    moments = moments_of(play)
    (tmp_path / "json.json").write_text(sportvu_json(play, moments, game_id="json"))
    long_table(moments[:900], moments[600:]).drop("game_id").write_csv(tmp_path / "long.csv")
    wide_table(moments).write_csv(tmp_path / "wide.csv")
    metres = long_table(moments, wall_time=True).with_columns(pl.col("x_loc", "y_loc", "radius") * 0.3048)
    metres.write_parquet(tmp_path / "mapped.parquet")
    (tmp_path / "mapped.mapping.toml").write_text(MAPPING)
    write_skillcorner(tmp_path / "skillcorner", play, skillcorner_lines(play))

    shots = analysed(tmp_path)["shots"].partition_by("game_id", as_dict=True)
    expected = shots.pop(("json",))
    assert len(expected) >= 3
    assert sorted(shots) == [("114000",), ("long",), ("mapped",), ("wide",)]
    for found in shots.values():
        assert found["player_id"].equals(expected["player_id"])
        assert found.select("x", "y").to_numpy() == pytest.approx(
            expected.select("x", "y").to_numpy(), abs=0.5
        )


def test_skillcorners_errors_reach_the_field_and_its_outcomes_the_shots(tmp_path, play):
    lines = list(skillcorner_lines(play))
    write_skillcorner(tmp_path / "sharp", play, lines)
    sharp = analysed(tmp_path / "sharp")
    shot = sharp["shots"].row(0, named=True)
    logged = {"period": 1, "startGameClock": shot["game_clock"], "offTeamId": int(shot["team_id"])}
    logged |= {"shooterId": int(shot["player_id"]), "outcome": not shot["made"], "three": shot["value"] == 3}
    for line in lines:
        for player in line["homePlayers"] + line["awayPlayers"]:
            player["predError"] = 3.5
    write_skillcorner(tmp_path / "blurred", play, lines, {"shots": [logged]})
    blurred = analysed(tmp_path / "blurred")

    assert blurred["positions"]["error"].unique().to_list() == [3.5]
    assert blurred["ticks"]["space"].mean() < 0.95 * sharp["ticks"]["space"].mean()
    assert blurred["shots"].select("made", "made_tracked").row(0) == (not shot["made"], shot["made"])
