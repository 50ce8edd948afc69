"""Fetching many games: one that fails is told, and does not cost the rest."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from weakside.engine.errors import WeaksideError
from weakside.feeds.download.catalog import NoTracking, Progress, PublicGame
from weakside.feeds.download.retries import ComeBackLater, Passing

FAILURES_IN_A_ROW = 3  # then it is the network, or the server


@dataclass
class Fetched:
    games: int = 0
    failures: list[str] = field(default_factory=list)


def matches(name: str, text: str) -> bool:
    """Letters match only whole words, so that a team's code finds that team."""
    start, end = (r"(?<![a-z])" * text[:1].isalpha(), r"(?![a-z])" * text[-1:].isalpha())
    return bool(re.search(start + re.escape(text) + end, name, re.IGNORECASE))


def fetch_games(
    games: Iterable[PublicGame], folder: Path, progress: Progress, tell: Callable[[str], None]
) -> Fetched:
    fetched, in_a_row = Fetched(), 0
    for game in games:
        try:
            if remark := game.save(folder, progress):
                tell(f"{game.name}: {remark}.")
            fetched.games, in_a_row = fetched.games + 1, 0
        except NoTracking as error:
            tell(f"{game.name}: {error}.")
        except WeaksideError as error:
            fetched.failures.append(f"{game.name}: {error}")
            in_a_row += isinstance(error, Passing)
            if isinstance(error, ComeBackLater) or in_a_row == FAILURES_IN_A_ROW:
                fetched.failures.append("The remaining games were not tried.")
                break
    return fetched


def add_players_file(folder: Path, logs: Path, tell: Callable[[str], None]) -> None:
    from weakside.feeds.players.from_logs import shooting_in, write_players

    shooting = shooting_in([logs] if logs.is_dir() else [])
    for problem in shooting.problems:
        tell(problem)
    if shooting.rows:
        try:
            write_players(shooting, folder / "players.csv")
            tell(f"{folder / 'players.csv'} has the shooting of {shooting.players:,} players.")
        except WeaksideError as error:
            tell(str(error))
