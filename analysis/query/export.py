"""The plays that a search found, as files for a video room or a spreadsheet."""

import io
import zipfile
from collections.abc import Iterator
from urllib.parse import quote

import polars as pl

from weakside.analysis import progress
from weakside.analysis.query.search import Search
from weakside.analysis.query.sportscode import Offsets, in_video, sportscode_xml
from weakside.analysis.report.spreadsheets import write_csv


def as_csv(search: Search, offsets: Offsets) -> bytes:
    file = io.BytesIO()
    write_csv(in_video(search.analysis, search.told(search.rows), offsets), file)
    return file.getvalue()


def timelines(search: Search, offsets: Offsets) -> Iterator[tuple[str, bytes]]:
    """One for each game, as each has its own video, with the game's id as a file can be named."""
    plays = search.told(search.rows)
    for game in progress.tracked(
        plays.partition_by("game_id") or [plays], "Timelines", search.analysis.progress
    ):
        name = quote(game["game_id"][0], safe="") if len(game) else "plays"
        yield name, sportscode_xml(search.analysis, game, offsets, search.of)


def zipped(search: Search, offsets: Offsets) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, timeline in timelines(search, offsets):
            archive.writestr(f"{name}.xml", timeline)
    return file.getvalue()


def tracked(plays: pl.DataFrame) -> pl.DataFrame:
    """Those that can be shown. The others are the scorer's alone."""
    return plays.drop_nulls(["possession", "clip_start", "clip_end"])
