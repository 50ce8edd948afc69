"""The games that models learn from. Each is read once and kept on disk, so memory holds one at a time."""

import gzip
import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from loky import ProcessPoolExecutor, cpu_count

from weakside.analysis.pipeline.game_inputs import log_of, with_inputs
from weakside.analysis.play_by_play.corrections import check_fit
from weakside.analysis.play_by_play.join import Links, join_log
from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Matchup, Player
from weakside.engine.models.shooter_types import ShooterTypes, read_types
from weakside.engine.models.shooters import Shooters
from weakside.engine.play_events import PlayEvents
from weakside.engine.spans import SpanIds
from weakside.engine.tracker import Tracker, load_forest
from weakside.feeds import find_games, read_game
from weakside.feeds.game import Game
from weakside.feeds.play_by_play.read import LogFiles
from weakside.kernels.records import Records
from weakside.training.progress import shown
from weakside.training.split import Split, split_of

FULL_RATE = 5.0  # Hz: below this, quick passes fall between frames and a release is up to half a second off
MOST_READERS = 4  # each needs about 1 GB for a whole game


@dataclass(frozen=True)
class TrackedGame:
    """A game as the tracker read it. `links` goes by event id: the nth reading of a kind has id n, from 1."""

    id: str
    matchup: Matchup
    players: list[Player]  # by code
    rate: float
    readings: Records
    scenes: Records
    log: pl.DataFrame
    links: Links
    shooter_types: ShooterTypes | None = None  # the shipped ones, unless given

    @cached_property
    def profiles(self) -> Records:
        """What the live engine would know of each player at each reading."""
        shooters = Shooters(self.matchup.court, self.shooter_types or read_types())
        return shooters.follow(self.readings, self.scenes, self.players)


class Stored(NamedTuple):
    id: str
    rate: float
    frames: int
    path: Path


@dataclass
class Corpus:
    """One recording for each game id, with its log. `skipped` says why each other file is not here."""

    stored: list[Stored]
    skipped: list[str] = field(default_factory=list)
    shooter_types: ShooterTypes | None = None

    def select(self, *splits: Split, min_rate: float = 0.0) -> list[Stored]:
        """The games of these splits, or of all if none is named."""
        wanted = [game for game in self.stored if not splits or split_of(game.id) in splits]
        return [game for game in wanted if game.rate >= min_rate]

    def recordings(self, *splits: Split, min_rate: float = 0.0) -> Iterator[Game]:
        return (load(game.path) for game in shown(self.select(*splits, min_rate=min_rate), "Games"))

    def games(self, *splits: Split, min_rate: float = 0.0) -> Iterator[TrackedGame]:
        """Needs `track` to have been called."""
        for stored in shown(self.select(*splits, min_rate=min_rate), "Games"):
            yield replace(load(stored.path.with_suffix(".tracked")), shooter_types=self.shooter_types)

    def track(self, reading: Path) -> None:
        """Run the tracker over every game, with the classifiers in the folder `reading`."""
        for stored in shown(self.stored, "Tracking"):
            save(
                tracked(load(stored.path), stored.rate, load_forest(reading)),
                stored.path.with_suffix(".tracked"),
            )


def save(game: Game | TrackedGame, path: Path) -> None:
    path.write_bytes(gzip.compress(pickle.dumps(game, pickle.HIGHEST_PROTOCOL), compresslevel=1))


def load(path: Path) -> Any:
    return pickle.loads(gzip.decompress(path.read_bytes()))


def tracked(game: Game, rate: float, forest: Records) -> TrackedGame:
    """Raises WeaksideError if the log does not fit the tracking."""
    assert game.play_by_play is not None
    tracker = Tracker(game.matchup, forest)
    parts = zip(tracker.read(game.frames), tracker.finish(), strict=True)
    readings, scenes = (np.concatenate(part, dtype=part[0].dtype) for part in parts)
    told = PlayEvents(game.matchup, tracker.players, SpanIds()).plays(readings, scenes)
    links = join_log(list(told), game.play_by_play)
    check_fit(links)
    return TrackedGame(
        game.id, game.matchup, tracker.players, rate, readings, scenes, game.play_by_play, links
    )


def store(path: Path, folder: Path, logs: Sequence[LogFiles], players: dict[str, Player]) -> Stored | str:
    """Where the game in a file is now kept, or why it is of no use."""
    try:
        game = read_game(path)
        game = with_inputs(game, log_of(game.id, *logs), players)
        if game.play_by_play is None:
            raise WeaksideError(f"no play-by-play for game {game.id}")
        if len(game.frames) < 2:
            raise WeaksideError("a single frame")
        rate = round(1 / float(np.median(np.diff(game.frames.records["time"]))), 2)
        tracked(game, rate, load_forest())  # before any model can learn from a log that does not fit
    except WeaksideError as error:
        return str(error) if path.name in str(error) else f"{path}: {error}"
    kept = Path(mkdtemp(dir=folder)) / "game"
    save(game, kept)
    return Stored(game.id, rate, len(game.frames), kept)


def gather(data: Sequence[Path], folder: Path, pbp: Path | None, players: dict[str, Player]) -> Corpus:
    """Read the games in `data` into `folder`, with logs from `pbp` or else from the folders of `data`.

    Of two recordings of one game, the one with more frames is kept.
    """
    paths = find_games(data)
    if pbp and not pbp.exists():
        raise WeaksideError(f"{pbp} does not exist.")
    sources = [pbp] if pbp else dict.fromkeys(path if path.is_dir() else path.parent for path in data)
    logs = list(map(LogFiles, sources))
    with ProcessPoolExecutor(min(cpu_count(), MOST_READERS, len(paths))) as readers:
        results = readers.map(partial(store, folder=folder, logs=logs, players=players), paths)
        found = [result for _, result in zip(shown(paths, "Reading"), results, strict=True)]
    skipped = [reason for reason in found if isinstance(reason, str)]
    games = sorted(
        (game for game in found if isinstance(game, Stored)), key=lambda game: (game.id, game.frames)
    )
    if not games:
        raise WeaksideError(f"no game has both tracking and a log (give the logs with --pbp): {skipped[0]}")
    return Corpus(list({game.id: game for game in games}.values()), skipped)
