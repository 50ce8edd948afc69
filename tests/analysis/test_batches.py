"""A season is read a few games at a time. That changes no result, and shows how far it has come."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from weakside.analysis import find_plays, progress
from weakside.analysis.measures import doubling, player_rates, points_added
from weakside.analysis.query import search
from weakside.analysis.report import pages
from weakside.analysis.report.tracks import clips_on, tracks_of
from weakside.analysis.tables import read
from weakside.analysis.tables.read import Analysis
from weakside.analysis.whatif.steps import read_plays

WORK = {
    "touches": points_added.player_games,
    "best touches": points_added.best_touches,
    "minutes": player_rates.handlers,
    "doubling": lambda analysis: doubling.study(analysis).possessions,
    "what-if": lambda analysis: read_plays(analysis).steps,
}


@pytest.fixture(scope="module")
def folder(synthetic_season):
    return synthetic_season[0]


@pytest.mark.parametrize("name", WORK)
def test_smaller_batches_give_the_same_rows(folder, monkeypatch, name):
    at_once, told = WORK[name](Analysis(folder)), []
    monkeypatch.setattr(read, "GAMES_AT_ONCE", 2)
    analysis = Analysis(folder, lambda _, done, total: told.append((done, total)))
    assert len(at_once)
    assert_frame_equal(WORK[name](analysis), at_once)
    batches = (len(analysis.games) + 1) // 2
    assert told == [(done, batches) for done in range(batches + 1)]


def test_clips_of_many_games_are_read_alike_in_any_batches(folder, monkeypatch):
    analysis = Analysis(folder)
    clips = clips_on(pages.page_at(analysis, "report/costliest.html"))
    at_once = tracks_of(analysis, clips)
    monkeypatch.setattr(read, "GAMES_AT_ONCE", 1)
    assert len({clip.game_id for clip in at_once}) > 1
    assert tracks_of(analysis, clips) == at_once


def test_a_searched_table_that_was_let_go_is_read_again(folder, monkeypatch):
    monkeypatch.setattr(search, "MOST_HELD", 0)
    analysis = Analysis(folder)
    first = {of: find_plays(analysis, of=of, period=1) for of in ("plays", "shots", "holes", "touches")}
    for of, rows in first.items():
        assert len(rows)
        assert pl.Categorical not in rows.dtypes
        assert_frame_equal(find_plays(analysis, of=of, period=1), rows)


def test_off_a_terminal_long_work_gets_a_line_every_few_seconds_and_short_work_none(monkeypatch, capsys):
    clock = iter([0, 100, 101, 102, 200, 203, 206, 209, 212])
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    lines = progress.in_lines()
    for text, steps in (("Short", 2), ("Long", 4)):
        list(progress.tracked(range(steps), text, lines))
    monkeypatch.undo()
    assert capsys.readouterr().err == "[2/4] Long\n[4/4] Long\n"
