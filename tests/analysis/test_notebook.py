import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot
from msgspec.structs import replace
from PIL import Image
from polars.testing import assert_frame_equal

from tests.support.scripted_events import analysis_of, tick
from tests.support.tablet_games import played
from weakside.analysis import analyze, read_tables
from weakside.analysis.plot import animate_possession, draw_court, draw_possession
from weakside.engine import WeaksideError


@pytest.fixture(autouse=True)
def no_figure_left():
    yield
    pyplot.close("all")


def test_the_manuals_notebook_runs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/notebook.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    cells = {}
    for cell in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(cell, cells)
    assert cells["by_type"]["points"].sum() == cells["tables"]["box_score"]["points"].sum() > 0
    with Image.open(tmp_path / "play.gif") as gif:
        assert gif.n_frames > 20


def test_tables_are_those_of_analyze_and_are_read_only_when_used(short_games, tmp_path):
    made = analyze(short_games / "0021500001.json", out=tmp_path)
    tables = read_tables(tmp_path)
    assert set(tables) == set(made)
    (tmp_path / "positions.parquet").write_text("damaged")
    for name in made.keys() - {"positions"}:
        assert_frame_equal(tables[name], made[name])
    with pytest.raises(WeaksideError, match="not a Parquet file"):
        tables["positions"]
    assert tables.get("rumours") is None


def test_names_stand_beside_their_ids(short_season):
    opportunities = read_tables(short_season, names=True)["opportunities"]
    assert "handler_id handler player_id player" in " ".join(opportunities.columns)
    assert opportunities.select("team", "handler", "player").row(0) == (
        "Miami Heat",
        "Dwyane Wade",
        "Tyler Johnson",
    )


@pytest.mark.parametrize(("court", "hoop", "arc"), [("nba", -41.75, 23.75), ("fiba", -40.77, 22.15)])
def test_a_tables_spots_land_on_the_court_as_they_are(court, hoop, arc):
    lines = draw_court(court=court).collections[0].get_segments()
    rim, three = min(lines, key=lambda line: np.ptp(line, axis=0).sum()), max(lines, key=len)
    assert rim[:-1].mean(axis=0) == pytest.approx((hoop, 0), abs=0.05)
    assert three[:, 0].max() == pytest.approx(hoop + arc, abs=0.05)


def test_a_possession_is_drawn_with_its_value(analysed_game):
    tables = read_tables(analysed_game)
    figure = draw_possession(tables, "0021500009", 2)
    curve = figure.axes[1].lines[0].get_ydata()
    assert list(curve[np.isfinite(curve)]) == tables["ticks"].filter(possession=2)["epv"].to_list()
    assert figure._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(WeaksideError, match="has no possession 999"):
        draw_possession(tables, "0021500009", 999)


@pytest.mark.parametrize("x", [-44.0, 44.0])
def test_the_ball_stays_in_the_picture_however_far_it_is_from_the_others(tmp_path, x):
    behind = [replace(player, x=-0.7 * x) for player in tick(0).players]
    ticks = [tick(step / 5, ball=(x, 0.0, 4.0), players=behind) for step in range(3)]
    left, right = draw_possession(analysis_of(tmp_path, played(1, 0, ticks=ticks)), "1", 1).axes[0].get_xlim()
    assert left < x < right


def test_an_animation_plays_inline_and_is_saved_only_on_request(short_season, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert 'src="data:image/gif;base64,R0lG' in animate_possession(short_season, "1", 4)._repr_html_()
    with pytest.raises(WeaksideError, match=r"ends in \.gif or \.mp4"):
        animate_possession(short_season, "1", 4, "play.avi")
    assert not list(tmp_path.iterdir())


def test_an_mp4_is_made_where_there_is_ffmpeg(short_season, tmp_path):
    path = tmp_path / "play.mp4"
    if not shutil.which("ffmpeg"):
        with pytest.raises(WeaksideError, match="needs ffmpeg"):
            animate_possession(short_season, "1", 1, path)
        return
    assert "<video" in animate_possession(short_season, "1", 1, path)._repr_html_()
    frames = subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, "-f", "framecrc", "-"], text=True)
    assert len(re.findall("^0,", frames, re.MULTILINE)) == 19
