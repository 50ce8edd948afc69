"""A folder's tables are joined from parts, and only the parts that have changed are made again."""

import io
import shutil

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from polars.testing.parametric import dataframes

from tests.support.scripted_events import MATCHUP, possession, tick
from weakside.analysis.pipeline import merging, resuming
from weakside.analysis.pipeline.game_cache import TABLE_FILES, Store, save_games
from weakside.analysis.pipeline.row_groups import MAGIC, ending, split
from weakside.analysis.pipeline.season import analyze_into
from weakside.analysis.tables.build import Provenance
from weakside.engine import WeaksideError

KINDS = [pl.Int64, pl.Float64, pl.String, pl.Boolean, pl.List]


def encoded(rows, **options):
    file = io.BytesIO()
    rows.write_parquet(file, **options)
    return file.getvalue()


@settings(max_examples=30, deadline=None, derandomize=True)
@given(dataframes(min_cols=1, max_size=40, allowed_dtypes=KINDS, allow_chunks=False), st.integers(0, 40))
def test_joined_files_read_as_their_rows_one_after_another(rows, cut):
    parts = [split(encoded(each, row_group_size=2)) for each in (rows[cut:], rows.clear(), rows[:cut])]
    end = ending(encoded(rows.clear(), metadata={"note": "kept"}), [groups for _, groups in parts])
    joined = MAGIC + b"".join(data for data, _ in parts) + end
    assert_frame_equal(pl.read_parquet(joined), pl.concat([rows[cut:], rows[:cut]]))
    assert pl.read_parquet_metadata(joined)["note"] == "kept"


def save(folder, numbers, ticks=1):
    events = [*(tick(0.2 * n) for n in range(1, ticks + 1)), possession(1, 0)]
    save_games(
        folder, [(f"g{n:02}", MATCHUP, events, Provenance(frames=ticks)) for n in numbers], replace=True
    )


def assert_tables_hold_the_games(folder):
    store = Store(folder)
    for name in TABLE_FILES:
        games = [pl.read_parquet(store.folder_of(game.game_id) / name) for game in store.games()]
        assert_frame_equal(pl.read_parquet(folder / name), pl.concat(games))


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(merging, "GAMES_IN_PART", 3)
    monkeypatch.setattr(merging, "GAMES_IN_TICK_PART", 2)


def test_games_added_anywhere_or_replaced_leave_every_table_whole_and_in_order(tmp_path, small_parts):
    for ticks, numbers in enumerate(([10, 20, 30, 40], [50], [5], [25, 26], [30], [60, 1, 10]), 1):
        save(tmp_path, numbers, ticks)
        assert_tables_hold_the_games(tmp_path)


def test_adding_a_game_reads_no_game_of_another_part(tmp_path, small_parts):
    save(tmp_path, range(7))
    before = pl.read_parquet(tmp_path / "ticks.parquet")
    for number in range(6):
        for path in Store(tmp_path).folder_of(f"g{number:02}").glob("*.parquet"):
            path.unlink()
    save(tmp_path, [7])
    after = pl.read_parquet(tmp_path / "ticks.parquet")
    assert_frame_equal(after, pl.concat([before, before[-1].with_columns(game_id=pl.lit("g07"))]))


def test_a_table_that_was_deleted_or_is_left_from_a_stopped_run_is_made_again(tmp_path, small_parts):
    save(tmp_path, range(4))
    earlier = (tmp_path / "ticks.parquet").read_bytes()
    save(tmp_path, [1], ticks=5)
    (tmp_path / "ticks.parquet").write_bytes(earlier)
    (tmp_path / "games.parquet").unlink()
    (tmp_path / ".weakside-analysis/layouts/possessions").write_bytes(b"\x93")
    save(tmp_path, [4])
    assert_tables_hold_the_games(tmp_path)


def test_a_large_table_is_ours_in_a_copy_of_the_folder_but_not_once_edited(tmp_path, monkeypatch):
    monkeypatch.setattr("weakside.analysis.pipeline.safe_output.LARGE", 0)
    save(tmp_path / "first", range(2))
    folder = shutil.copytree(tmp_path / "first", tmp_path / "copy")
    save(folder, [2])
    pl.read_parquet(folder / "ticks.parquet").head(1).write_parquet(folder / "ticks.parquet")
    with pytest.raises(WeaksideError, match="was changed since"):
        save(folder, [3])


def test_a_run_reads_only_the_files_that_have_changed(short_games, tmp_path, monkeypatch):
    games, out, read = shutil.copytree(short_games, tmp_path / "games"), tmp_path / "out", []
    digest_of = resuming.digest_of
    monkeypatch.setattr(resuming, "SETTLED_SECONDS", 0)
    monkeypatch.setattr(resuming, "digest_of", lambda *paths: read.extend(paths) or digest_of(*paths))
    analyze_into(out, [games], jobs=1)
    written = (out / "ticks.parquet").stat().st_mtime_ns
    assert (analyze_into(out, [games], jobs=1).resumed, read) == (3, [])
    assert (out / "ticks.parquet").stat().st_mtime_ns == written

    changed, like = games / "0021500002.json", shutil.copy2(games / "0021500002.json", tmp_path)
    changed.write_text(changed.read_text().replace("2016-01-01", "2016-01-02"))
    shutil.copystat(like, changed)  # of the same size and date
    assert (analyze_into(out, [games], jobs=1).analysed, read) == (1, [changed])
