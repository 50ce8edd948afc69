"""A players file made from play-by-play: a row for each player and game, so that a game can be left out."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.feeds.archives import bare_name
from weakside.feeds.discovery import data_files, files_of, may_be_tracking, read_game
from weakside.feeds.play_by_play.entries import JERSEY, Entry, entries_in
from weakside.feeds.play_by_play.read import is_log, named_game, read_logs, unread_logs
from weakside.feeds.players.listing import COUNTS
from weakside.kernels.court import ZONES, shot_zone

SCHEMA = pl.Schema(
    dict.fromkeys(("player_id", "name", "game_id"), pl.String) | dict.fromkeys(COUNTS, pl.Int32)
)
FORMULA = r"^([=+@]|-\D)"  # as a spreadsheet would take it


@dataclass
class Shooting:
    """What some logs say of each player's shots."""

    rows: list[dict[str, str | int | None]] = field(default_factory=list)
    games: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)  # files that could not be read

    @property
    def players(self) -> int:
        return len({row["player_id"] or row["name"] for row in self.rows})

    def add(self, game_id: str, entries: Iterable[Entry]) -> None:
        if game_id in self.games:  # the same game in another format
            return
        self.games.add(game_id)
        counts: defaultdict[tuple[str | None, str], Counter[str]] = defaultdict(Counter)
        names = {}
        for entry in entries:
            if entry.player_id and (zone := zone_of(entry)):
                who = entry.team_id, entry.player_id
                counts[who].update([f"{zone}_attempts", *[f"{zone}_made"] * bool(entry.made)])
                names[who] = entry.full_name
        for who, count in counts.items():
            player_id = None if who[1].startswith(JERSEY) else who[1]
            if player_id or names[who]:
                row = {"player_id": player_id, "name": names[who], "game_id": game_id}
                self.rows.append({**row, **{name: count[name] for name in COUNTS}})


def zone_of(entry: Entry) -> str | None:
    if entry.kind != "shot":
        return "ft" if entry.kind == "free_throw" else None
    if entry.feet is None and entry.value != 3:
        return "two"
    return ZONES[shot_zone.py_func(entry.feet or 0, entry.value)]  # type: ignore[attr-defined]


def shooting_in(sources: Iterable[Path], shown: Callable[[list[Path]], Iterable[Path]] = iter) -> Shooting:
    """From logs, and folders of them. A file that was named and cannot be read is an error."""
    shooting = Shooting()
    for source in sources:
        if not source.exists():
            raise WeaksideError(f"{source} does not exist.")
        shooting.problems += unread_logs(source)
        for path in shown(logs_under(source)) if source.is_dir() else [source]:
            try:
                for game_id, entries in games_in(path):
                    shooting.add(game_id, entries)
            except WeaksideError as error:
                if path == source:
                    raise
                if str(error) not in shooting.problems:
                    shooting.problems.append(str(error))
    return shooting


def logs_under(folder: Path) -> list[Path]:
    files = list(data_files(folder))
    games = list(filter(carries_log, files))
    of_games = {part for game in games for part in files_of(game)}
    return games + [path for path in files if path not in of_games and is_log(path)]


def carries_log(path: Path) -> bool:
    return any("dynamic_events" in part.name for part in files_of(path)[1:]) and may_be_tracking(path)


def games_in(path: Path) -> Iterator[tuple[str, list[Entry]]]:
    if carries_log(path):
        game = read_game(path)
        names = {player.id: player.name for player in game.matchup.home.players + game.matchup.away.players}
        entries = [] if game.play_by_play is None else entries_in(game.play_by_play)
        for entry in entries:
            entry.full_name = names.get(entry.player_id or "")
        yield game.id, entries
        return
    logs = read_logs(path)
    name = path.resolve().parent.name if bare_name(path) == "data" else bare_name(path)
    for game_id in logs.game_ids or [named_game(path) or name]:
        yield game_id, logs.of(game_id)


def write_players(shooting: Shooting, path: Path) -> None:
    """Replaces only a file with the very headings that it writes: one that a user added to is his."""
    table = pl.DataFrame(shooting.rows, schema=SCHEMA).sort("player_id", "name", "game_id")
    text = table.with_columns(pl.col(pl.String).str.replace(FORMULA, "'$1")).write_csv().encode()
    if path.suffix.lower() != ".csv":
        raise WeaksideError(f"A players file is written as CSV: give {path} a name that ends in .csv.")
    if path.exists():
        with path.open("rb") as file:
            if file.readline(1000) not in (b"", text[: text.index(b"\n") + 1]):
                raise WeaksideError(f"{path} was not written by `weakside players`, so it is left as it is.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        part = Path(folder, path.name)
        part.write_bytes(text)
        part.replace(path)
