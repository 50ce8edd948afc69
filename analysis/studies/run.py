"""The studies of "Holes in the Defense", over an analysis folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import loky
import polars as pl

from weakside.analysis.pipeline.safe_output import Output
from weakside.analysis.pipeline.workers import ONE_THREAD
from weakside.analysis.progress import Progress, silently
from weakside.analysis.report.blocks import Section, Table
from weakside.analysis.report.page import render
from weakside.analysis.report.spreadsheets import write_csv
from weakside.analysis.studies.agreement import agreement_section
from weakside.analysis.studies.choice import Choices, choice_table
from weakside.analysis.studies.controls import CONTROLS, survey_game
from weakside.analysis.studies.effects import effects_section, passes_table
from weakside.analysis.studies.game import studied_games
from weakside.analysis.studies.lifetimes import gather_holes, lifetimes_section
from weakside.analysis.studies.moments import gather_moments
from weakside.analysis.studies.outlook import gather_outlook
from weakside.analysis.studies.prediction import Spread, prediction_section
from weakside.analysis.studies.robustness import gather_variants, robustness_section
from weakside.analysis.tables.read import Analysis
from weakside.engine.errors import WeaksideError

PAGE, CSV = "studies.html", "studies"
FEWEST_TO_SHARE = 6  # games: for fewer, starting workers takes longer than the work
GAMES_AT_ONCE = 6  # in a worker
ENOUGH_TO_FIT = (
    100  # games' worth of sampled ticks: more than the models are given, and a season's are gigabytes
)
SURVEYING = "Surveying games"


class Gathered(NamedTuple):
    """What the studies keep of one game, or of all. Each table has `game_id`."""

    moments: pl.DataFrame
    holes: pl.DataFrame
    choices: pl.DataFrame
    outlook: pl.DataFrame
    variants: pl.DataFrame


def gather(folder: Path, detected: bool, game_ids: Sequence[str]) -> list[Gathered]:
    """Those of a few games that have half-court play."""
    analysis, found = Analysis(folder), []
    ids = pl.Enum(analysis.games["game_id"].sort())
    for game in studied_games(analysis.only(game_ids), detected):
        if not len(game.sampled):
            continue
        choices = Choices(game)
        surveys = {
            name: survey_game(game, movement, choices.asked if name == "probabilistic" else None)
            for name, movement in CONTROLS.items()
        }
        tables = (
            gather_moments(game, surveys).cast({pl.Float64: pl.Float32}),
            gather_holes(game),
            choices.table(),
            gather_outlook(game, surveys).gather_every(max(len(analysis.games) // ENOUGH_TO_FIT, 1)),
            gather_variants(game, len(analysis.games)),
        )
        # A season has millions of these rows, and a text takes 16 bytes in each.
        compact = (table.cast({pl.String: pl.Categorical}) for table in tables)
        found.append(Gathered(*(table.with_columns(game_id=pl.lit(game.id, ids)) for table in compact)))
    return found


@contextmanager
def _shared_among(workers: int) -> Iterator[Spread]:
    if workers == 1:
        yield map
        return
    pool = loky.ProcessPoolExecutor(workers, env=ONE_THREAD)
    try:
        yield pool.map
    finally:
        pool.shutdown(kill_workers=True)


def run_studies(
    analysis: Analysis, detected: bool = False, jobs: int | None = None, progress: Progress = silently
) -> list[Section]:
    """With `detected`, Weakside's own actions are studied even in games that have a provider's labels."""
    ids = sorted(analysis.games["game_id"])
    workers = min(jobs or loky.cpu_count(), len(ids)) if len(ids) >= FEWEST_TO_SHARE else 1
    size = min(len(ids) // (2 * workers) or 1, GAMES_AT_ONCE)
    batches = [ids[start : start + size] for start in range(0, len(ids), size)]
    games: list[Gathered] = []
    with _shared_among(workers) as spread:
        progress(SURVEYING, 0, len(ids))
        for done, batch in enumerate(spread(partial(gather, analysis.folder, detected), batches), 1):
            games += batch
            progress(SURVEYING, min(done * size, len(ids)), len(ids))
        if not games:
            raise WeaksideError(f"{analysis.folder} has no half-court play to study")
        found = Gathered(*map(pl.concat, zip(*games, strict=True)))
        prediction, open_shots = prediction_section(found.outlook, spread, progress)
    progress("Comparing actions", 0, 1)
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
