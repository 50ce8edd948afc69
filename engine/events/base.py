"""What every event carries. Positions are in fixed court coordinates, and an unknown value is None."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Phase = Literal["start", "end"]
OutcomeSource = Literal["tracking", "play_by_play"]
# Along the court or across it, as a position or a velocity. The tables turn these into the attack frame.
Coordinate = Annotated[float, Meta(extra={"coordinate": True})]


class Stamped(Struct, kw_only=True, gc=False, tag_field="type"):
    """`time`, `period` and `game_clock` are those of the frame that caused the event."""

    seq: int = 0
    time: float
    period: int | None
    game_clock: float | None
    possession: int | None


class Play(Stamped, kw_only=True):
    """Something that happened in a possession: the one it began in. `team_id` is the offense."""

    possession: int
    chance: int
    team_id: str
    attack_direction: int


class Span(Play, kw_only=True):
    """Something that takes time. Its `start` and `end` events share an `id`, unique within the type.

    What can only be recognised once it is over, such as a shot, has an `end` event alone.
    """

    id: int
    phase: Phase
    start_time: float
    start_clock: float | None


class End(Stamped, kw_only=True, tag="end"):
    """The game is over."""
