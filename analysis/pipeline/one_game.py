"""One recorded game through the engine, to tables."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import polars as pl
from msgspec.structs import replace

from weakside import feeds
from weakside.analysis.pipeline.code_digest import code_digest
from weakside.analysis.pipeline.game_cache import StoredGame
from weakside.analysis.pipeline.game_inputs import log_of, with_inputs
from weakside.analysis.pipeline.safe_output import digest_of
from weakside.analysis.play_by_play.corrections import with_log
from weakside.analysis.tables.build import Provenance, Tables, game_tables
from weakside.engine.engine import Engine
from weakside.engine.events import Event
from weakside.engine.matchup import Matchup, Player
from weakside.engine.models.sets import SETS, load_models
from weakside.feeds.play_by_play.read import LogFiles

QUARTER_SECONDS = {"nba": 720, "fiba": 600}
OVERTIME_SECONDS = 300
CHUNK_FRAMES = 4096  # between reports of progress


@dataclass(frozen=True)
class Settings:
    models: str | Path = "default"
    threshold: float | None = None
    players: Mapping[str, Player] = field(default_factory=dict)
    pbp: LogFiles | None = None

    @cached_property  # and so it travels to the workers
    def recipe(self) -> str:
        models = load_models(self.models)
        threshold = models.threshold if self.threshold is None else self.threshold
        return f"{code_digest()} {models.digest} {threshold:g}"

    def suits(self, game: StoredGame) -> bool:
        """Whether `game` may share tables with this run's: an upgrade is no bar, but another choice is."""
        models, made = load_models(self.models), game.provenance
        upgraded = made.models == models.name and (models.name in SETS or not game.of_this_version)
        return (
            not game.exported
            and made.threshold == (models.threshold if self.threshold is None else self.threshold)
            and (made.models_digest == models.digest or upgraded)
        )

    def players_digest(self, game_id: str, matchup: Matchup) -> str:
        """Of the players file, only this game's players count: a new night leaves other teams' games done."""
        home, away = (
            replace(team, players=tuple(Player(player.id, player.name) for player in team.players))
            for team in (matchup.home, matchup.away)
        )
        return _digest(feeds.with_players(Matchup(home, away), self.players, game_id))


def log_digest(log: pl.DataFrame | None) -> str:
    return _digest(None if log is None else log.rows())


def _digest(content: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(content, order="deterministic")).hexdigest()[:32]


def analyze_game(
    path: Path, game: feeds.Game, settings: Settings, progress: Callable[[float], None]
) -> tuple[StoredGame, Tables, list[Event]]:
    """The record, tables and events of `game`, which was read from `path`."""
    given_log = log_of(game.id, settings.pbp)
    game = with_inputs(game, given_log, settings.players)
    matchup = game.matchup
    engine = Engine(matchup, load_models(settings.models), settings.threshold)
    events: list[Event] = []
    for start in range(0, len(game.frames), CHUNK_FRAMES):
        progress(start / len(game.frames))
        events += engine.feed(game.frames[start : start + CHUNK_FRAMES])
    events += engine.finish()
    if game.play_by_play is not None:
        events = with_log(events, game.play_by_play)

    provenance = Provenance(
        source=path.name,
        models=engine.models.name,
        models_digest=engine.models.digest,
        threshold=engine.threshold,
        caveat=engine.models.caveat(matchup.court),
        frames=len(game.frames),
        coverage=_coverage(game),
        frames_dropped=sum(game.dropped.values()),
        dropped_reasons=game.dropped,
        notes=list(game.notes),
    )
    stored = StoredGame(
        game_id=game.id,
        matchup=matchup,
        provenance=provenance,
        recipe=settings.recipe,
        path=str(path.resolve()),
        source_digest=digest_of(*feeds.files_of(path)),
        players_digest=settings.players_digest(game.id, matchup),
        log_digest=log_digest(given_log),
        has_log=game.play_by_play is not None,
    )
    tables = game_tables(game.id, matchup, events, provenance, game.actions)
    return stored, tables, events


def _coverage(game: feeds.Game) -> float | None:
    """The share of the game's seconds that have a frame, or None without clocks."""
    period, clock = game.frames.records["period"].astype(np.int64), game.frames.records["game_clock"]
    timed = (period > 0) & (clock > 0)
    if not timed.any():
        return None
    quarter = QUARTER_SECONDS[game.matchup.court]
    seconds = len(np.unique(period[timed] * 3600 + np.ceil(clock[timed])))
    return min(1.0, seconds / (4 * quarter + max(0, int(period.max()) - 4) * OVERTIME_SECONDS))
