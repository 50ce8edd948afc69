"""All that `weakside report` writes: the pages, the workbook, the CSV files and the video timelines."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from urllib.parse import quote

import polars as pl

from weakside.analysis.pipeline.safe_output import Output
from weakside.analysis.progress import Progress, silently, tracked
from weakside.analysis.query.search import find_plays
from weakside.analysis.query.sportscode import Offsets, parse_offsets, sportscode_xml
from weakside.analysis.report import pages
from weakside.analysis.report.addresses import FOLDER, HOME
from weakside.analysis.report.blocks import Page, Table
from weakside.analysis.report.box_scores import season_table
from weakside.analysis.report.page import render_page
from weakside.analysis.report.spreadsheets import SHEET_ROWS, write_csv
from weakside.analysis.report.tracks import clips_on, tracks_of
from weakside.analysis.report.workbook import write_workbook
from weakside.analysis.tables.build import TABLE_NAMES
from weakside.analysis.tables.read import Analysis

WORKBOOK, CSV, VIDEO = "report.xlsx", "csv", "sportscode"


def write_report(folder: Path, offsets: Iterable[str] = (), progress: Progress = silently) -> list[str]:
    """Write into an analysis folder. Returns the tables that were too long for a spreadsheet."""
    analysis, output = Analysis(folder, progress), Output(folder)
    video_offsets = parse_offsets(analysis, offsets)
    output.refuse_to_overwrite([HOME, WORKBOOK])
    makers = pages.makers(analysis).items()
    made = {address: make() for address, make in tracked(makers, "Making the pages", progress)}
    tables = [block for address in pages.TOPICS for block in made[address].blocks if isinstance(block, Table)]
    too_long = [name for name in TABLE_NAMES if _is_too_long(analysis.scan(name))]

    with output.publishing() as draft:
        _write_pages(analysis, made, draft)
        write_workbook([tables[0], season_table(analysis), *tables[1:]], draft / WORKBOOK)
        _write_csv(analysis, set(TABLE_NAMES) - set(too_long), tables, draft / CSV)
        _write_timelines(analysis, video_offsets, draft / VIDEO)
        fresh = {folder / path.relative_to(draft) for path in draft.rglob("*")}

    # A page or table of an earlier run must not pass for one of this run.
    earlier = [*folder.glob(f"{FOLDER}/**/*.html"), *folder.glob(f"{CSV}/report_*.csv")]
    for path in {*earlier, *(folder / CSV / f"{name}.csv" for name in too_long)} - fresh:
        if output.owns(path):
            path.unlink()
    return too_long


def _is_too_long(rows: pl.LazyFrame) -> bool:
    return not rows.select("game_id").slice(SHEET_ROWS, 1).collect(engine="streaming").is_empty()


def _write_pages(analysis: Analysis, made: dict[str, Page], folder: Path) -> None:
    tracks = tracks_of(analysis, (clip for page in made.values() for clip in clips_on(page)))
    for address, page in tracked(made.items(), "Writing the pages", analysis.progress):
        (folder / address).parent.mkdir(parents=True, exist_ok=True)
        html = render_page(analysis, page, pages.site_of(analysis, address), tracks)
        (folder / address).write_text(html, encoding="utf-8")


def _write_csv(analysis: Analysis, names: Collection[str], tables: Sequence[Table], folder: Path) -> None:
    folder.mkdir()
    for name in tracked(names, "Writing CSV", analysis.progress):
        write_csv(analysis.with_names(analysis.scan(name, whole=True)), folder / f"{name}.csv")
    for table in tables:
        write_csv(table.rows, folder / f"report_{table.name}.csv")


def _write_timelines(analysis: Analysis, offsets: Offsets, folder: Path) -> None:
    folder.mkdir()
    opportunities = find_plays(analysis, of="opportunities")
    for games in analysis.batches("Writing the timelines"):
        for game_id in games.games["game_id"]:
            timeline = sportscode_xml(games, opportunities.filter(game_id=game_id), offsets, "opportunities")
            (folder / f"{quote(game_id, safe='')}.xml").write_bytes(timeline)
