"""Recorded games on disk: finding them, and telling their format from their content."""

import gzip
import os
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
)
from weakside.feeds.play_by_play.recognise import looks_like_log
from weakside.feeds.providers import MAPPED_TABLE, PROVIDERS, provider_of
from weakside.feeds.providers.base import Source

if TYPE_CHECKING:
    from weakside.feeds.game import Game

StrPath = str | os.PathLike[str]
Unpack = Callable[[Path], bytes]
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
    provider = MAPPED_TABLE if mapping else provider_of(path, as_text(content[:GLANCE]))
    companions = {"mapping": Path(mapping)} if mapping else provider.companions(path)
    return provider.read(Source(path, content, companions, game_id))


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
    return [path, *(each for provider in PROVIDERS for each in provider.companions(path).values())]


def tracking_of(path: Path) -> Path | None:
    """Where the tracking should be, if this is only a companion of it."""
    return next(filter(None, (provider.tracking_of(path) for provider in PROVIDERS)), None)


def tracking_file(path: Path) -> Path:
    tracking = tracking_of(path) or path
    if not tracking.exists():
        raise WeaksideError(f"No tracking in {path}: {tracking.name} should be beside it.")
    return tracking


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
    if tracking_of(path) or bare_name(path).lower() == "players":
        return False
    start = glance(path)
    if not start.strip() or "git-lfs" in start or "<!doctype" in start.lower():
        return True
    if looks_like_log(start) or "three_attempts" in start:
        return False
    return any(provider.recognises(path, start) for provider in PROVIDERS)


def as_text(start: bytes) -> str:
    """Good enough to find names in, whatever the encoding."""
    return start.decode("latin-1").replace("\0", "")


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
            return "" if suffix in (".7z", ".zip") else as_text(file.read(GLANCE))
    except (OSError, EOFError, zlib.error, WeaksideError):
        return ""
