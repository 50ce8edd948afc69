"""Any number of recorded games to one analysis folder.

Heavy imports wait until a game is being unpacked: each takes about a second, and they can overlap.
"""

from __future__ import annotations

import logging
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from weakside import feeds
from weakside.analysis.pipeline.safe_output import PRIVATE, Output
from weakside.analysis.progress import Progress, silently
from weakside.engine.errors import WeaksideError
from weakside.feeds.archives import read_bytes
from weakside.feeds.discovery import Unpack

if TYPE_CHECKING:
    from weakside.analysis.pipeline.run import Outcome
    from weakside.analysis.tables.build import Tables

StrPath = str | PathLike[str]

WRITTEN_SUFFIXES = (".parquet", ".csv", ".xlsx", ".zip")  # of the output that could pass for a game


def analyze(
    *games: StrPath | Iterable[StrPath],
    out: StrPath | None = None,
    pbp: StrPath | None = None,
    models: str | Path = "default",
    threshold: float | None = None,
    players: StrPath | None = None,
    jobs: int | None = None,
    replace: bool = False,
) -> Tables:
    """The tables of `weakside analyze`, by name, for game files and folders of them.

    With `out` they are also written there, and games that it already holds are not analysed again.
    A bad file among good ones is skipped with a warning.
    """
    from weakside.analysis.tables.build import TABLE_NAMES
    from weakside.analysis.tables.read import read_table

    paths = [path for given in games for path in ([given] if isinstance(given, str | PathLike) else given)]
    with tempfile.TemporaryDirectory(prefix="weakside-") as temporary:
        folder = Path(out or temporary)
        outcome = analyze_into(
            folder,
            paths,
            pbp=pbp,
            models=models,
            threshold=threshold,
            players=players,
            jobs=jobs,
            replace=replace,
        )
        if outcome.players:
            logging.getLogger("weakside").warning(outcome.players)
        for problem in outcome.problems():
            warnings.warn(problem, stacklevel=2)
        return {name: read_table(folder, name) for name in TABLE_NAMES}


def analyze_into(
    out: Path,
    games: Sequence[StrPath],
    *,
    pbp: StrPath | None = None,
    models: str | Path = "default",
    threshold: float | None = None,
    players: StrPath | None = None,
    jobs: int | None = None,
    replace: bool = False,
    shard: tuple[int, int] = (0, 1),
    progress: Progress = silently,
) -> Outcome:
    """Add games to the folder `out`. A `shard` (index, count) takes every count-th file from that index."""
    extras = [Path(path) for path in (pbp, players) if path]
    everything = _game_files(games, extras)
    paths = sorted(everything)[shard[0] :: shard[1]]
    unpack = _unpack_early(paths[0]) if len(paths) == 1 and paths[0].suffix.lower() == ".7z" else read_bytes
    progress("Loading the engine", 0, len(paths))
    from weakside.analysis.pipeline.one_game import Settings
    from weakside.analysis.pipeline.run import run
    from weakside.feeds.play_by_play.read import LogFiles
    from weakside.feeds.players import players_for

    known = players_for(players, sorted({path.parent for path in everything}))
    settings = Settings(models, threshold, known, LogFiles(pbp) if pbp else None)
    outcome = run(out, paths, everything, settings, jobs, progress, unpack, replace)
    outcome.players = known.summary
    return outcome


def _unpack_early(path: Path) -> Unpack:
    """Start on an archive in a thread, as LZMA needs no GIL. The result can be taken once."""
    # The thread must import no package: two threads that import one can see it half made.
    for package in ("py7zr", "psutil"):
        import_module(package)
    thread = ThreadPoolExecutor(1)
    pending = [thread.submit(read_bytes, path)]
    thread.shutdown(wait=False)
    return lambda _: pending.pop().result()


def _game_files(games: Sequence[StrPath], extras: list[Path]) -> list[Path]:
    """The games named, less the other inputs and earlier output that may share their folder."""
    for extra in extras:
        if not extra.exists():
            raise WeaksideError(f"{extra} does not exist.")
    others = {extra.resolve() for extra in extras}
    paths = [
        path for path in feeds.find_games(games) if path.resolve() not in others and not _is_output(path)
    ]
    if not paths:
        raise WeaksideError(f"No games in {', '.join(map(str, games)) or 'an empty list'}")
    return paths


def _is_output(path: Path) -> bool:
    if path.suffix.lower() not in WRITTEN_SUFFIXES:  # to be sure of the rest, it must be read
        return False
    return any((folder / PRIVATE).is_dir() and Output(folder).owns(path) for folder in path.parents[:2])
