"""A game's play-by-play, from bytes, a file or a folder."""

import io
import re
from collections.abc import Iterator
from functools import lru_cache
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


def read_play_by_play(source: StrPath, game_id: str) -> pl.DataFrame:
    """One game's log, from a file of one game or many, or from a folder of such files."""
    source, game_id, unread = Path(source), game_id_of(game_id), ""
    for path in candidates(source, game_id) if source.is_dir() else [source]:
        meant = path == source or is_named_after(path, game_id)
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


def is_named_after(path: Path, game_id: str) -> bool:
    """LiveStats calls every game's file `data.json`, in a folder with its number."""
    return game_id in (named_game(path), path.parent.name if bare_name(path) == "data" else bare_name(path))


def candidates(folder: Path, game_id: str) -> Iterator[Path]:
    """The logs named after this game, those named after none, and then what has just its id for a name."""
    files = list(data_files(folder))
    yield from (path for path in files if is_named_after(path, game_id) and is_log(path))
    yield from (path for path in files if not named_game(path) and is_log(path))
    yield from (path for path in files if bare_name(path) == game_id and not is_tracking(path))


def unread_logs(source: StrPath) -> list[str]:
    """Why each file of a folder of logs is passed over, but for the games and players files among them."""
    files = list(data_files(Path(source))) if Path(source).is_dir() else []
    of_games = {part.resolve() for path in files if is_tracking(path) for part in files_of(path)}
    reasons = []
    for path in files:
        known = is_log(path)
        if path.resolve() in of_games or is_players_file(path) or (known and named_game(path)):
            continue  # a log that is named after a game is reported with that game
        try:
            read_logs(path)
            reasons += [f"{path} does not start like play-by-play: name it by itself."] * (not known)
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
