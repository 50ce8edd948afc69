"""Analysis folders that version 0.1.0 wrote, opened by this version."""

import json
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tests.support.commands import weakside
from weakside.analysis.pipeline.season import analyze_into
from weakside.analysis.tables.read import Analysis, read_table, table_schemas
from weakside.engine import WeaksideError

GAME = "0021500900"
POLICY = Path(__file__).parents[2] / "docs/policies/no-midrange.toml"
MARKS = ["made", "made_tracked", "outcome_source"]
SHOTS = [
    (False, False, "play_by_play"),
    (False, True, "play_by_play"),
    (True, True, "tracking"),
    (True, True, "play_by_play"),
]


@pytest.mark.parametrize("name", ["analysed", "exported"])
def test_the_report_has_every_row(released, name):
    folder = released / name
    weakside("report", folder)
    assert "<svg" in (folder / "report.html").read_text(encoding="utf-8")
    for table in folder.glob("*.parquet"):
        assert len(pl.read_csv(folder / "csv" / f"{table.stem}.csv")) == len(pl.read_parquet(table))


def test_what_if_and_the_studies_run(released):
    folder = released / "analysed"
    answer = json.loads(weakside("whatif", folder, "--team", "2", "--policy", POLICY, "--json"))
    assert answer["before"]["points_per_100"] > 0
    weakside("studies", folder)
    assert len(pl.concat(map(pl.read_csv, folder.glob("studies/*.csv")), how="diagonal_relaxed"))


def test_load_carries_the_scorers_marks_onto_the_events(released, server):
    weakside("load", released / "analysed", "--url", server.url)
    events = server.events(GAME)
    server.http.delete(f"/v1/games/{GAME}")

    def marks(kind, names):
        ends = [event for event in events if event["type"] == kind and event["phase"] == "end"]
        return [tuple(event[name] for name in names) for event in ends]

    assert marks("shot", MARKS) == SHOTS
    assert marks("free_throw", MARKS) == [(True, False, "play_by_play")]
    assert marks("possession", ["points", "outcome_source"]) == [(n, "play_by_play") for n in (0, 0, 0, 3, 0)]


def test_tables_read_with_todays_columns_and_an_incomplete_folder_is_refused(released):
    folder = released / "analysed"
    for name, schema in table_schemas().items():
        assert dict(schema).items() <= dict(read_table(folder, name).schema).items()
    assert read_table(folder, "turnovers").is_empty()
    assert set(read_table(folder, "ticks")["epv"]) == {None}
    assert read_table(folder, "shots")[MARKS].rows() == SHOTS
    assert Analysis(folder).table("shots")["id"].to_list() == [1, 2, 4]  # the scorer lacks the third
    assert set(read_table(folder, "possessions")["outcome_source"]) == {"play_by_play"}
    assert set(read_table(released / "exported", "possessions")["outcome_source"]) == {"tracking"}
    (folder / "shots.parquet").unlink()
    with pytest.raises(WeaksideError, match=r"has no shots\.parquet"):
        read_table(folder, "shots")


def test_games_are_added_and_the_old_one_keeps_every_value(released, short_games):
    folder = released / "analysed"
    before = {path.stem: pl.read_parquet(path) for path in folder.glob("*.parquet")}
    with pytest.raises(WeaksideError, match=f"{GAME}: --models default --threshold 1"):
        analyze_into(folder, [short_games / "0021500001.json"], threshold=1.4)

    for number in (1, 2):
        outcome = analyze_into(folder, [short_games / f"002150000{number}.json"])
        assert (outcome.held, outcome.older) == (1 + number, [GAME])
    assert f"another version of Weakside analysed them: {GAME}" in outcome.problems()[-1]
    assert read_table(folder, "games")["threshold"].to_list() == [1, 1, 1]
    for name, table in before.items():
        kept = pl.read_parquet(folder / f"{name}.parquet").filter(game_id=GAME)
        assert_frame_equal(kept[table.columns], table, check_dtypes=False)
    assert Analysis(folder).table("shots").filter(game_id=GAME)["id"].to_list() == [1, 2, 4]
    weakside("report", folder)
