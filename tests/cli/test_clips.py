import csv
import io
import shutil

import pytest
from kloppy import sportscode
from PIL import Image

from tests.support.commands import weakside
from tests.support.short_season import ODD
from weakside.engine import WeaksideError


def codes_in(path):
    return sportscode.load(io.BytesIO(path.read_bytes())).codes


@pytest.fixture
def folder(short_season, tmp_path):
    return shutil.copytree(short_season, tmp_path / "season")


def test_a_timeline_reads_back_lined_up_with_the_video(folder, tmp_path):
    out = tmp_path / "wade.xml"
    said = weakside(
        *("clips", folder, "--out", out, "--game", "2", "--team", "Miami"),
        *("--outcome", "made", "--offset", "1=1:00", "--offset", "2=31:05"),
    )
    assert said == f"Wrote 2 plays to {out}.\nLeft out 1 that tracking did not see.\n"
    first, second = codes_in(out)
    assert (first.code, second.code) == ("Miami Heat: pick, handler", "Miami Heat: spot-up")
    spans = [(each.timestamp.total_seconds(), each.end_timestamp.total_seconds()) for each in (first, second)]
    assert spans == [(57, 64), (1862, 1869)]
    wanted = {"Player": "Dwyane Wade", "Screener": "Hassan Whiteside", "Screener coverage": "drop"}
    assert (wanted | {"Outcome": "made"}).items() <= first.labels.items()


def test_each_game_gets_a_timeline_of_its_own(folder, tmp_path):
    for out, names in (("odd.xml", "odd_{}.xml"), ("video", "video/{}.xml")):
        weakside("clips", folder, "--out", tmp_path / out, "--team", "POR")
        for game in (1, 2, 3):
            assert [code.labels["Player"] for code in codes_in(tmp_path / names.format(game))] == [ODD]


def test_a_spreadsheet_has_every_play_and_names_stay_text(folder, tmp_path):
    weakside("clips", folder, "--out", tmp_path / "all.csv", "--game", "1", "--game", "3")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["game_id"] for row in rows] == ["1"] * 6 + ["3"] * 6
    assert (rows[2]["player"], rows[3]["player"]) == ("Goran Dragić", f"'{ODD}")


def test_animations_come_one_a_play_or_as_one_reel(folder, tmp_path):
    chosen = "--game", "1", "--outcome", "made", "--period", "1,3"
    weakside("clips", folder, "--out", tmp_path / "each", "--format", "gif", *chosen)
    weakside("clips", folder, "--out", tmp_path / "reel.gif", *chosen)

    def seconds(path):
        with Image.open(path) as gif:
            return sum(gif.seek(frame) or gif.info["duration"] for frame in range(gif.n_frames)) / 1000

    each = sorted((tmp_path / "each").iterdir())
    assert [path.name for path in each] == ["001_1_1.gif", "002_1_4.gif"]
    assert [seconds(path) for path in (*each, tmp_path / "reel.gif")] == [1.9, 1.9, 3.8]


def test_only_its_own_files_are_replaced(folder, tmp_path):
    out = tmp_path / "video"
    for player in ("Wade", "Whiteside"):
        weakside("clips", folder, "--out", out, "--player", player)
    (out / "3.xml").write_text("the coach's own")
    before = {path: path.read_bytes() for path in out.iterdir()}
    assert b"Whiteside" in before[out / "1.xml"]
    for target in (out, out / "3.xml"):
        with pytest.raises(WeaksideError, match=r"3\.xml was not written by Weakside"):
            weakside("clips", folder, "--out", target, *(("--game", "3") if target.suffix else ()))
    with pytest.raises(WeaksideError, match="must be a folder, or end in"):
        weakside("clips", folder, "--out", folder / "plays.parquet")
    assert {path: path.read_bytes() for path in out.iterdir()} == before
