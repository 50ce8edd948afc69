"""Who guarded whom."""

from typing import Literal

from msgspec import Struct

from weakside.engine.events.base import Span

Defense = Literal["man", "zone"]


class Assignment(Struct, gc=False):
    """One defender's time on one attacker.

    `switches` counts the times that he took this man over from a teammate in the half court, and `helps`
    those that he left him to stop the ball.
    """

    defender_id: str
    player_id: str
    seconds: float
    half_court_seconds: float
    switches: int
    helps: int


class Assignments(Span, kw_only=True, tag="assignments"):
    """Told when a run of live play ends. `defense` is None if the offense did not move enough to show it."""

    pairs: list[Assignment]
    defense: Defense | None = None
