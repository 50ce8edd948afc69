"""A folder that version 0.1.0 wrote has no `plays` and no `epv`, and is still searched, drawn and served."""

import numpy as np

from tests.support.short_season import OpenFolder
from weakside.analysis import find_plays, read_tables
from weakside.analysis.plot import animate_possession, draw_possession

GAME = "0021500900"


def test_its_plays_are_found_and_drawn(released):
    tables = read_tables(released / "analysed", names=True)
    plays = find_plays(tables)
    assert plays["points"].sum() == tables["possessions"]["points"].sum() == 3
    assert plays["shot_id"].drop_nulls().to_list() == [1, 2, 4]  # the scorer lacks the third
    assert plays["play_type"].is_null().all()
    _, possession, start, end = plays["game_id", "possession", "clip_start", "clip_end"].row(0)
    curve = draw_possession(tables, GAME, possession).axes[1]
    assert "EAV" in curve.get_ylabel()
    assert np.nanmax(curve.lines[0].get_ydata()) == tables["eav"].filter(possession=possession)["eav"].max()
    assert animate_possession(tables, GAME, possession, start=end - 4).data.startswith(b"GIF")
    assert start < end


def test_it_opens_with_the_scorers_marks(released, tmp_path):
    with OpenFolder(tmp_path, released / "analysed") as site:
        rows = site.http.get(f"/v1/games/{GAME}/possessions").json()["possessions"]
        assert [row["points"] for row in rows] == [0, 0, 0, 3, 0]
        assert site.http.get(f"/v1/games/{GAME}/possessions/4?areas=1").json()["ticks"][0]["areas"]
        assert site.http.get("/v1/plays").json()["points"] == 3
        assert site.http.get("/report.html").is_success
