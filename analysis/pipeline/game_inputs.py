"""What a user gives beside a game's tracking: its log and its players. Training reads them here too."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import polars as pl

from weakside import feeds
from weakside.engine.matchup import Player
from weakside.feeds.play_by_play.read import LogFiles, NoPlayByPlay, read_play_by_play
from weakside.feeds.play_by_play.roster import with_roster


def log_of(game_id: str, *sources: LogFiles | None) -> pl.DataFrame | None:
    """The game's log, from the first of these files and folders that has it."""
    for source in filter(None, sources):
        with suppress(NoPlayByPlay):
            return read_play_by_play(source, game_id)
    return None


def with_inputs(game: feeds.Game, log: pl.DataFrame | None, players: Mapping[str, Player]) -> feeds.Game:
    """The game with its rosters filled in from `players`, and with `log` in place of its own."""
    matchup = feeds.with_players(game.matchup, players, game.id)
    log = game.play_by_play if log is None else log
    return replace(game, matchup=matchup, play_by_play=None if log is None else with_roster(log, matchup))
