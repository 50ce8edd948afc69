"""A game's play-by-play, from bytes, a file or a folder."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path

import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.feeds.archives import bare_name, read_bytes, unpack
from weakside.feeds.discovery import GLANCE, StrPath, data_files, files_of, glance, may_be_tracking
from weakside.feeds.nba import SHORT_GAME_ID, game_id_of, is_game_id
from weakside.feeds.play_by_play.entries import frame_of
from weakside.feeds.play_by_play.formats import Logs, logs_in
from weakside.feeds.play_by_play.recognise import looks_like_log
from weakside.feeds.players import is_players_file

MAX_BYTES = 8 << 20  # of one game's log, unpacked: ten times the longest
SENT = Path("The log")


class NoPlayByPlay(WeaksideError):
    """A folder of logs, or a file of many games, lacks the one asked for."""


def parse_play_by_play(data: bytes, game_id: str | None = None) -> pl.DataFrame:
    """One game's log, in any format and packed or not. Its `game_id` is the log's own, or null.

    `game_id` picks the game from a log of several. Where both it and the log's are NBA ids, they must agree.
    """
    logs = logs_in(unpack(io.BytesIO(data), SENT, MAX_BYTES), SENT)
    wanted, games = game_id_of(game_id or ""), logs.game_ids
    if wanted in games:
        return frame_of(logs.of(wanted), wanted)
    if len(games) > 1:
        raise WeaksideError(f"The log holds {len(games)} games, and none is {game_id}: send one game's.")
    if games and is_game_id(games[0]) and is_game_id(wanted):
        raise WeaksideError(f"The log is the play-by-play of game {games[0]}, not of {wanted}.")
    return frame_of(logs.of(None), games[0] if games else None)


class LogFiles:
    """A file of logs, or a folder of such files that is listed once however many games are looked up."""

    def __init__(self, source: StrPath) -> None:
        self.source = Path(source)
        self._is_folder = self.source.is_dir()
        self._files = list(data_files(self.source)) if self._is_folder else []
        self._by_name = defaultdict(list)
        for path in self._files:
            for name in {bare_name(path), *games_named(path)}:
                self._by_name[name].append(path)

    @cached_property
    def _unnamed(self) -> list[Path]:
        return [path for path in self._files if not named_game(path) and is_log(path)]

    def candidates(self, game_id: str) -> Iterator[Path]:
        """The logs named after this game, those named after none, and then what has just its id as a name."""
        if not self._is_folder:
            yield self.source
            return
        named = self._by_name.get(game_id, [])
        yield from (path for path in named if game_id in games_named(path) and is_log(path))
        yield from self._unnamed
        yield from (path for path in named if bare_name(path) == game_id and not is_tracking(path))

    def bearing_on(self, game_id: str) -> list[Path]:
        """While these files stay as they are, so does the game's log."""
        return (
            self._by_name.get(game_id_of(game_id), []) + self._unnamed if self._is_folder else [self.source]
        )


def read_play_by_play(source: StrPath | LogFiles, game_id: str) -> pl.DataFrame:
    """One game's log, from a file of one game or many, or from a folder of such files."""
    files = source if isinstance(source, LogFiles) else LogFiles(source)
    source, game_id, unread = files.source, game_id_of(game_id), ""
    for path in files.candidates(game_id):
        meant = path == source or game_id in games_named(path)
        try:
            logs = read_logs(path)
        except WeaksideError as error:
            if meant:
                raise
            unread += f" {error}"  # it may well be another game's, and must not cost this one its own
            continue
        games = logs.game_ids or list(filter(None, [named_game(path)]))
        if game_id in games or (meant and not games):
            if not (entries := logs.of(game_id)):
                raise WeaksideError(f"{path} has no play-by-play yet.")
            return frame_of(entries, game_id)
        if meant and len(games) == 1:
            advice = "" if game_id.isdigit() else " If it is, name the tracking file after the game's id."
            raise WeaksideError(f"{path} is the play-by-play of game {games[0]}, not of {game_id}.{advice}")
    raise NoPlayByPlay(f"No play-by-play for game {game_id} in {source}{unread and '.'}{unread}")


def read_logs(path: Path) -> Logs:
    status = path.stat()
    return read_once(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=2)  # a season's file is asked for once for each game
def read_once(path: Path, modified: int, size: int) -> Logs:
    return logs_in(read_bytes(path), path)


def named_game(path: Path) -> str | None:
    found = re.search(rf"(?<!\d)(00)?{SHORT_GAME_ID}(?!\d)", path.name)
    return game_id_of(found[0]) if found else None


def games_named(path: Path) -> tuple[str | None, str]:
    """LiveStats calls every game's file `data.json`, in a folder with its number."""
    return named_game(path), path.parent.name if (name := bare_name(path)) == "data" else name


def unread_logs(source: StrPath) -> list[str]:
    """Why each file of a folder of logs is passed over, but for the games and players files among them."""
    files = list(data_files(Path(source))) if Path(source).is_dir() else []
    # A log that is named after a game is reported with that game.
    files = [path for path in files if not (named_game(path) and is_log(path))]
    of_games = {part.resolve() for path in files if is_tracking(path) for part in files_of(path)}
    reasons = []
    for path in files:
        if path.resolve() in of_games or is_players_file(path):
            continue
        try:
            read_logs(path)
            reasons += [f"{path} does not start like play-by-play: name it by itself."] * (not is_log(path))
        except (WeaksideError, OSError) as error:
            reasons.append(str(error))
    return reasons


def is_log(path: Path) -> bool:
    if path.suffix.lower() != ".zip":
        return looks_like_log(glance(path))
    try:
        return looks_like_log(read_bytes(path, MAX_BYTES)[:GLANCE].decode("latin-1"))
    except WeaksideError:  # too large for a game's log
        return False


def is_tracking(path: Path) -> bool:
    """Logs may lie among the games. An empty file or a web page is no game."""
    shown = re.match(r"\s*(?!version https)[^<\s]", glance(path))
    packed = path.suffix.lower() in (".7z", ".zip") and not is_log(path)
    return bool(shown or packed) and may_be_tracking(path)
