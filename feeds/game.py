"""A recorded game, whichever provider it came from."""

from dataclasses import dataclass, field

import polars as pl

from weakside.engine.frames import Frames
from weakside.engine.matchup import Matchup

# One row for each entry of a game's log, in the scorer's order.
PLAY_BY_PLAY = pl.Schema(
    {
        "game_id": pl.String,
        "period": pl.Int32,
        "game_clock": pl.Float64,
        # shot, free_throw, rebound, turnover, foul, violation, jump_ball, substitution, timeout,
        # period_start, period_end or other
        "kind": pl.String,
        "team_id": pl.String,  # of the player, or the team itself for a team rebound or turnover
        "player_id": pl.String,
        "made": pl.Boolean,  # shots and free throws
        "value": pl.Int32,  # 1, 2 or 3, made or not
        # shot: blocked; turnover: bad_pass, lost_ball, offensive_foul, shot_clock; foul: shooting,
        # offensive, technical, flagrant; free_throw: technical, last (of its trip); rebound: offensive,
        # defensive, dead_ball (a team's, that only keeps the books). Else null.
        "detail": pl.String,
        "other_player_id": pl.String,  # who assisted, blocked, stole the ball or drew the foul
        "description": pl.String,
    }
)

# One row for each action that a provider has labelled. The columns mean what an `action` event's fields
# do, in its words where it has them. `time` is the frames', and `x`, `y` is in the attack frame.
ACTION_LABELS = pl.Schema(
    {
        "kind": pl.String,
        "time": pl.Float64,
        "period": pl.Int32,
        "game_clock": pl.Float64,
        "team_id": pl.String,  # the offense
        "player_id": pl.String,
        "defender_id": pl.String,
        "screener_id": pl.String,
        "screener_defender_id": pl.String,
        "x": pl.Float64,
        "y": pl.Float64,
        "location": pl.String,
        "coverage": pl.String,
        "screener_coverage": pl.String,
    }
)


@dataclass(frozen=True)
class Game:
    id: str
    matchup: Matchup
    frames: Frames
    dropped: dict[str, int] = field(default_factory=dict)  # frames left out, by reason
    play_by_play: pl.DataFrame | None = None  # where the provider's files carry their own
    actions: pl.DataFrame | None = None  # likewise
    notes: tuple[str, ...] = ()  # what had to be converted or left unknown, to be told to the user
