"""Recorded games on disk: finding them, and telling their format from their content."""

import gzip
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from weakside.engine.errors import WeaksideError
from weakside.feeds.archives import (
    ARCHIVE_SUFFIXES,
    JSON_SUFFIXES,
    TABLE_SUFFIXES,
    WORKBOOK_SUFFIXES,
    bare_name,
    no_tracking,
    read_bytes,
    unpacked_name,
)
from weakside.feeds.play_by_play.recognise import looks_like_log

if TYPE_CHECKING:
    from weakside.feeds.game import Game

StrPath = str | os.PathLike[str]
Unpack = Callable[[Path], bytearray]
JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*["}]|\[\s*[\[{\]])')
SKILLCORNER_NAME = re.compile(r"(.*)_(tracking_data|game_data|dynamic_events)")
X_COLUMN = re.compile(r"(?i:(?<![a-z])x(?![a-z])|x_?(loc|pos)|(loc|pos|ball)_?x)|[a-z]X\b")
GLANCE = 4096  # bytes in which a file shows what it is
GLANCE_ROWS = 10  # of each sheet of a workbook


def read_game(
    path: StrPath, *, mapping: StrPath | None = None, game_id: str | None = None, unpack: Unpack = read_bytes
) -> "Game":
    """Read a game in any format that Weakside knows, from its file or from a folder that holds only it.

    `mapping` describes a long table of another layout; by default it is looked for beside the table.
    `game_id` picks one game from a table of several. `unpack` gives the file's content.
    """
    games = find_games([path])
    if len(games) > 1:
        raise WeaksideError(f"{path} holds {len(games)} games: name one of them.")
    path = games[0]
    content = unpack(path)
    if not content or content.isspace():
        raise no_tracking(path)
    is_json = JSON_START.match(content) or unpacked_name(path).suffix.lower() in JSON_SUFFIXES
    if is_json and b'"frameIdx"' in content[:GLANCE]:
        from weakside.feeds.providers.skillcorner import read_skillcorner

        return read_skillcorner(content, path, skillcorner_files(path))
    if is_json:
        from weakside.feeds.providers.sportvu import read_sportvu

        return read_sportvu(content, path)
    if mapping := mapping or mapping_beside(path):
        from weakside.feeds.providers.mapped_table import read_long_table
        from weakside.feeds.providers.mapping import read_mapping
        from weakside.feeds.tabular.read import read_sheet

        layout = read_mapping(Path(mapping))
        sheet = read_sheet(content, path, layout.columns.names(), f"the table that {mapping} describes")
        return read_long_table(sheet, layout, game_id)
    from weakside.feeds.providers.sportvu_tables import read_sportvu_table

    return read_sportvu_table(content, path, game_id)


def find_games(paths: Iterable[StrPath]) -> list[Path]:
    """The files named, and the tracking files in and under the folders named, each once."""
    games: dict[Path, Path] = {}
    for path in map(Path, paths):
        if not path.exists():
            raise WeaksideError(f"{path} does not exist.")
        found = list(filter(may_be_tracking, data_files(path))) if path.is_dir() else [tracking_file(path)]
        if not found:
            raise WeaksideError(f"No tracking files in {path}")
        for game in found:
            games.setdefault(game.resolve(), game)
    return list(games.values())


def files_of(path: StrPath) -> list[Path]:
    """Every file that goes into the game at `path`, that one first."""
    path = Path(path)
    mapping = mapping_beside(path)
    return [path, *skillcorner_files(path).values(), *([mapping] if mapping else [])]


def mapping_beside(table: Path) -> Path | None:
    return first_file(table.with_name(f"{bare_name(table)}.mapping.toml"), table.with_name("mapping.toml"))


def skillcorner_files(tracking: Path) -> dict[str, Path]:
    """Those of its `game_data`, `dynamic_events` and `aliases` that a tracking file has."""
    name = SKILLCORNER_NAME.fullmatch(bare_name(tracking))
    if not name:
        return {}
    found = {
        part: first_file(*(tracking.with_name(f"{name[1]}_{part}.json{packed}") for packed in ("", ".gz")))
        for part in ("game_data", "dynamic_events")
    }
    found["aliases"] = first_file(
        *(folder / "player_id_aliases.csv" for folder in tracking.resolve().parents[:3])
    )
    return {part: path for part, path in found.items() if path}


def tracking_file(path: Path) -> Path:
    """Any of a SkillCorner game's three files stands for the game."""
    name = SKILLCORNER_NAME.fullmatch(bare_name(path))
    if not name or name[2] == "tracking_data":
        return path
    candidates = [path.with_name(f"{name[1]}_tracking_data.jsonl{packed}") for packed in (".gz", "")]
    if not (tracking := first_file(*candidates)):
        raise WeaksideError(f"No tracking in {path}: {candidates[0].name} should be beside it.")
    return tracking


def first_file(*candidates: Path) -> Path | None:
    return next((path for path in candidates if path.is_file()), None)


def data_files(folder: Path, containing: str = "") -> Iterator[Path]:
    """The files in and under a folder that have a data file's suffix, and `containing` in their name."""
    with os.scandir(folder) as entries:
        visible = sorted((entry.name, entry) for entry in entries if not entry.name.startswith((".", "~$")))
    for name, entry in visible:
        if entry.is_dir(follow_symlinks=False):
            yield from data_files(folder / name, containing)
        elif containing in name and name.lower().endswith(
            (*ARCHIVE_SUFFIXES, *JSON_SUFFIXES, *TABLE_SUFFIXES)
        ):
            yield folder / name


def may_be_tracking(path: Path) -> bool:
    """False only for what is plainly something else: a damaged game must be reported, not passed over."""
    name = SKILLCORNER_NAME.fullmatch(bare_name(path))
    if name:
        return name[2] == "tracking_data"
    start = glance(path)
    if bare_name(path).lower() == "players" or "three_attempts" in start:
        return False
    if not start.strip() or "git-lfs" in start or "<!doctype" in start.lower():
        return True
    if looks_like_log(start):
        return False
    if unpacked_name(path).suffix.lower() in JSON_SUFFIXES:
        return bool(re.search('"(gameid|eventId|moments|visitor|frameIdx)"', start))
    return bool(X_COLUMN.search(start) or mapping_beside(path))


def glance(path: Path) -> str:
    """The start of a text file, or a Parquet file's column names; nothing where that takes more work."""
    suffix = path.suffix.lower()
    try:
        if suffix == ".parquet":
            import polars as pl

            try:
                return "\n".join(pl.read_parquet_schema(path))
            except pl.exceptions.PolarsError:
                return ""
        if suffix in WORKBOOK_SUFFIXES:
            from weakside.feeds.tabular.workbook import sheets_as_csv

            return b"".join(sheets_as_csv(bytes(read_bytes(path)), path, rows=GLANCE_ROWS)).decode()
        with gzip.open(path) if suffix == ".gz" else path.open("rb") as file:
            return "" if suffix in (".7z", ".zip") else file.read(GLANCE).decode("latin-1").replace("\0", "")
    except (OSError, EOFError, zlib.error, WeaksideError):
        return ""
