"""The studies of "Holes in the Defense", over an analysis folder."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import loky
import polars as pl

from weakside.analysis.pipeline.safe_output import Output
from weakside.analysis.pipeline.workers import ONE_THREAD
from weakside.analysis.report.blocks import Section, Table
from weakside.analysis.report.page import render
from weakside.analysis.report.spreadsheets import write_csv
from weakside.analysis.studies.agreement import agreement_section
from weakside.analysis.studies.choice import choice_table, gather_choices
from weakside.analysis.studies.controls import CONTROLS, survey_game
from weakside.analysis.studies.effects import effects_section, passes_table
from weakside.analysis.studies.game import StudiedGame
from weakside.analysis.studies.lifetimes import gather_holes, lifetimes_section
from weakside.analysis.studies.moments import gather_moments
from weakside.analysis.studies.outlook import gather_outlook
from weakside.analysis.studies.prediction import FAMILIES, OUTCOMES, prediction_section
from weakside.analysis.studies.robustness import gather_variants, robustness_section
from weakside.analysis.tables.read import Analysis
from weakside.engine.errors import WeaksideError

PAGE, CSV = "studies.html", "studies"
FEWEST_TO_SHARE = 6  # games: for fewer, starting workers takes longer than the work

Progress = Callable[[str, float, int], None]


class Gathered(NamedTuple):
    """What the studies keep of one game, or of all. Each table has `game_id`."""

    moments: pl.DataFrame
    holes: pl.DataFrame
    choices: pl.DataFrame
    outlook: pl.DataFrame
    variants: pl.DataFrame


def gather(folder: Path, detected: bool, game_id: str) -> Gathered | None:
    game = StudiedGame(Analysis(folder), game_id, detected)
    if not len(game.sampled):
        return None
    surveys = {name: survey_game(game, movement) for name, movement in CONTROLS.items()}
    tables = (
        gather_moments(game, surveys),
        gather_holes(game),
        gather_choices(game),
        gather_outlook(game, surveys),
        gather_variants(game),
    )
    return Gathered(*(table.with_columns(game_id=pl.lit(game_id)) for table in tables))


def _gather_all(analysis: Analysis, detected: bool, jobs: int | None) -> Iterator[Gathered | None]:
    work, ids = partial(gather, analysis.folder, detected), analysis.games["game_id"].to_list()
    workers = jobs or loky.cpu_count()
    if workers == 1 or len(ids) < FEWEST_TO_SHARE:
        yield from map(work, ids)
        return
    pool = loky.ProcessPoolExecutor(min(workers, len(ids)), env=ONE_THREAD)
    try:
        yield from pool.map(work, ids)
    finally:
        pool.shutdown(kill_workers=True)


def run_studies(
    analysis: Analysis, detected: bool = False, jobs: int | None = None, progress: Progress = lambda *_: None
) -> list[Section]:
    """With `detected`, Weakside's own actions are studied even in games that have a provider's labels."""
    total, done = len(analysis.games) + len(FAMILIES) * len(OUTCOMES), itertools.count(1)
    games = []
    for game in _gather_all(analysis, detected, jobs):
        games += [game] if game else []
        progress("Surveying games", next(done), total)
    if not games:
        raise WeaksideError(f"{analysis.folder} has no half-court play to study")
    found = Gathered(*map(pl.concat, zip(*games, strict=True)))
    prediction, open_shots = prediction_section(found.outlook, lambda: progress("Fitting", next(done), total))
    using = Section(
        "Which hole to use",
        "Holes are ranked in a field in which the ball must get there too. The ball-aware measure is "
        "the best open shot within the ball's reach.",
        [choice_table(found.choices), passes_table(found.moments), open_shots],
    )
    sections = (
        effects_section(found.moments),
        lifetimes_section(found.holes),
        prediction,
        using,
        robustness_section(found.variants),
        agreement_section(analysis),
    )
    return [section for section in sections if section]


def write_studies(folder: Path, detected: bool, jobs: int | None, progress: Progress) -> None:
    analysis, output = Analysis(folder), Output(folder)
    output.refuse_to_overwrite(
        [PAGE, *(path.relative_to(folder) for path in (folder / CSV).glob("study_*.csv"))]
    )
    sections = run_studies(analysis, detected, jobs, progress)
    tables = {
        f"study_{block.name}.csv": block
        for section in sections
        for block in section.blocks
        if isinstance(block, Table)
    }
    with output.publishing() as draft:
        (draft / PAGE).write_text(render(analysis, sections, kicker="Holes in the defense"), encoding="utf-8")
        (draft / CSV).mkdir()
        for name, block in tables.items():
            write_csv(block.rows, draft / CSV / name)
    for path in (folder / CSV).glob("study_*.csv"):  # a table of an earlier run must not pass for one of this
        if path.name not in tables and output.owns(path):
            path.unlink()
