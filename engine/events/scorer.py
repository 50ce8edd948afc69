"""What the scorer says. The engine never reads it: a game's record joins it to what was tracked."""

from msgspec import Struct

from weakside.engine.events.base import Stamped


class ScorerEntry(Struct, frozen=True, gc=False):
    """One line of the scorer's log. `team_id` is that of the player, whether he attacks or defends.

    `other_player_id` assisted a made shot, blocked a missed one, stole the ball or drew the foul.
    """

    period: int
    game_clock: float
    kind: str
    team_id: str | None = None
    player_id: str | None = None
    made: bool | None = None
    value: int | None = None
    detail: str | None = None
    other_player_id: str | None = None
    description: str | None = None


class Correction(Stamped, kw_only=True, tag="correction"):
    """The scorer's word on a play, tracked or not.

    It replaces any earlier correction with the same `key`. With no `entry`, it withdraws that one.
    """

    key: str
    entry: ScorerEntry | None
