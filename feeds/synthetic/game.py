"""A synthetic game, whole or play by play."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from weakside.engine.frames import Frames
from weakside.engine.matchup import CourtName, Matchup
from weakside.feeds.synthetic.camera import film
from weakside.feeds.synthetic.floor import Floor
from weakside.feeds.synthetic.flow import play_game
from weakside.feeds.synthetic.lapses import with_lapses
from weakside.feeds.synthetic.rosters import invent_matchup
from weakside.feeds.synthetic.truth import Truth
from weakside.kernels.records import FRAME, Records

if TYPE_CHECKING:
    from weakside.feeds.game import Game

FIRST_SEED = 19  # so that the default game opens with three minutes of live play, then a trip to the line


@dataclass(frozen=True)
class SyntheticGame:
    game: "Game"
    truth: Truth


def synthetic_plays(
    seed: int = 0, court: CourtName = "nba", rate: float = 25
) -> tuple[Matchup, Iterator[Frames]]:
    """The matchup at once, then the frames of `synthetic_game`, made on demand a possession at a time."""
    return scored_plays(seed, court, rate)[:2]


def scored_plays(
    seed: int = 0, court: CourtName = "nba", rate: float = 25
) -> tuple[Matchup, Iterator[Frames], list[dict[str, Any]]]:
    """As `synthetic_plays`, with the scorer's log, which grows as the plays are made."""
    floor = _floor(seed, court)
    return floor.matchup, (Frames(records, floor.lineups) for records, _ in _plays(floor, rate)), floor.log


def synthetic_game(
    seed: int = 0, seconds: float | None = None, court: CourtName = "nba", rate: float = 25
) -> SyntheticGame:
    """The first `seconds` of a game, or all of it, from time 0. `rate` does not change the play."""
    # The demo's first tick should not wait for polars.
    import polars as pl

    from weakside.feeds.game import PLAY_BY_PLAY, Game

    floor, end = _floor(seed, court), math.inf if seconds is None else seconds
    chunks, handlers = [], []
    for records, held_by in _plays(floor, rate):
        chunks.append(records[records["time"] < end])
        handlers += held_by[: len(chunks[-1])]
        if len(chunks[-1]) < len(records):
            break
    game_id = f"synthetic-{seed}"
    rows = [row | {"game_id": game_id} for row in floor.log if row["time"] < end]
    frames = Frames(np.concatenate(chunks, dtype=FRAME), floor.lineups)
    game = Game(game_id, floor.matchup, frames, play_by_play=pl.DataFrame(rows, schema=PLAY_BY_PLAY))
    return SyntheticGame(game, floor.truth.before(end, handlers))


def _floor(seed: int, court: CourtName) -> Floor:
    # The players are the same in every game, so that several games make a season.
    return Floor(invent_matchup(Random(0), court), Random(seed + FIRST_SEED))


def _plays(floor: Floor, rate: float) -> Iterator[tuple[Records, list[str | None]]]:
    for period_over in play_game(floor):
        yield film(with_lapses(floor.steps, floor.lineups, floor.court), rate)
        floor.steps = [] if period_over else floor.steps[-1:]
