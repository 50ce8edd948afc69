"""All that `weakside report` writes: the page, the CSV files and the video timelines."""

from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

import polars as pl

from weakside.analysis.pipeline.safe_output import Output
from weakside.analysis.report.blocks import Table
from weakside.analysis.report.page import build_sections, render
from weakside.analysis.report.sportscode import parse_offsets, sportscode_xml
from weakside.analysis.report.spreadsheets import SHEET_ROWS, with_names, write_csv
from weakside.analysis.tables.build import TABLE_NAMES
from weakside.analysis.tables.read import Analysis

PAGE, CSV, VIDEO = "report.html", "csv", "sportscode"


def write_report(folder: Path, offsets: Iterable[str] = ()) -> list[str]:
    """Write into an analysis folder. Returns the tables that were too long for a spreadsheet."""
    analysis, output = Analysis(folder), Output(folder)
    video_offsets = parse_offsets(analysis, offsets)
    output.refuse_to_overwrite([PAGE])
    sections = build_sections(analysis)
    too_long = [
        name for name in TABLE_NAMES if analysis.scan(name).select(pl.len()).collect().item() > SHEET_ROWS
    ]

    with output.publishing() as draft:
        (draft / PAGE).write_text(render(analysis, sections), encoding="utf-8")
        (draft / CSV).mkdir()
        for name in set(TABLE_NAMES) - set(too_long):
            write_csv(with_names(analysis, analysis.scan(name).collect()), draft / CSV / f"{name}.csv")
        for block in (block for section in sections for block in section.blocks):
            if isinstance(block, Table):
                write_csv(block.rows, draft / CSV / f"report_{block.name}.csv")
        (draft / VIDEO).mkdir()
        for game_id in analysis.games["game_id"]:
            timeline = sportscode_xml(analysis, game_id, video_offsets.get(game_id, {}))
            (draft / VIDEO / f"{quote(game_id, safe='')}.xml").write_bytes(timeline)
        fresh = {path.name for path in (draft / CSV).iterdir()}

    # A table of an earlier, smaller run must not pass for one of this run.
    for path in (folder / CSV).iterdir():
        ours = path.stem in too_long or path.stem.startswith("report_")
        if ours and path.name not in fresh and output.owns(path):
            path.unlink()
    return too_long
