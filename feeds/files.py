"""Recorded games on disk: finding them, and telling their format from their content."""

import re
from collections.abc import Iterable
from itertools import chain
from os import PathLike
from pathlib import Path

from weakside.engine.errors import WeaksideError
from weakside.feeds.archives import ARCHIVE_SUFFIXES, inner_suffix, read_bytes
from weakside.feeds.game import Game

StrPath = str | PathLike[str]
JSON_START = re.compile(rb"(\xef\xbb\xbf)?\s*[\[{]")


def read_game(path: StrPath, *, mapping: StrPath | None = None, game_id: str | None = None) -> Game:
    """Read a game in any format that Weakside knows.

    `mapping` describes a long table of another layout; by default it is looked for beside the table.
    `game_id` picks one game from a table of several.
    """
    from weakside.feeds.assembly import NoTracking

    path = Path(path)
    content = read_bytes(path)
    if not content:
        raise NoTracking(path)
    if JSON_START.match(content):
        from weakside.feeds.sportvu import read_sportvu

        return read_sportvu(content, path)

    from weakside.feeds.long_table import SPORTVU_COLUMNS, read_long_table, sportvu_mapping
    from weakside.feeds.mapping import mapping_beside, read_mapping
    from weakside.feeds.sheets import read_sheet

    if mapping := mapping or mapping_beside(path):
        layout = read_mapping(Path(mapping))
        return read_long_table(read_sheet(content, path, layout.columns.names(), "a table"), layout, game_id)
    sheet = read_sheet(content, path, list(chain(*SPORTVU_COLUMNS.values())), "tracking")
    return read_long_table(sheet, sportvu_mapping(sheet), game_id)


def find_games(paths: Iterable[StrPath]) -> list[Path]:
    """The files named, and the tracking files in the folders named, each once."""
    games: dict[Path, Path] = {}
    for path in map(Path, paths):
        if not path.exists():
            raise WeaksideError(f"{path} does not exist.")
        found = [path] if not path.is_dir() else sorted(filter(may_be_game, path.iterdir()))
        if not found:
            raise WeaksideError(f"No games in {path}")
        for game in found:
            games.setdefault(game.resolve(), game)
    return list(games.values())


def may_be_game(path: Path) -> bool:
    packed = path.suffix.lower() in ARCHIVE_SUFFIXES
    return path.is_file() and not path.name.startswith(".") and (packed or bool(inner_suffix(path)))
