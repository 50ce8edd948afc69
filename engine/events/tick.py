"""The court, five times a second."""

from msgspec import Struct

from weakside.engine.events.advice import Decision, DoubleAdvice, Doubling
from weakside.engine.events.base import Coordinate, Play
from weakside.engine.events.space import OpenHole
from weakside.engine.events.value import ActionValue


class PlayerState(Struct, gc=False):
    id: str
    team_id: str
    x: Coordinate
    y: Coordinate
    vx: Coordinate
    vy: Coordinate
    error: float | None
    detected: bool


class Tick(Play, kw_only=True, tag="tick"):
    """`players` holds the offense, then the defense, each by id. `eav` is empty with no handler.

    `epv` is the points that the possession will still bring. `guards` has, for each attacker, the index in
    `players` of his defender; it is empty unless all ten are seen. `helper` is that of a defender who has
    left his man to stop the ball.
    """

    shot_clock: float | None
    score: tuple[int, int] | None
    ball: tuple[Coordinate, Coordinate, float | None] | None
    players: list[PlayerState]
    handler_id: str | None
    half_court: bool
    guards: list[int] = []  # noqa: RUF012
    helper: int | None = None
    eav: list[ActionValue] = []  # noqa: RUF012 (msgspec copies it)
    epv: float | None = None
    space: float | None = None
    space_holes: float | None = None
    space_open: float | None = None
    space_ball: float | None = None
    holes: list[OpenHole] = []  # noqa: RUF012
    decision: Decision | None = None
    doubling: Doubling | None = None
    double: DoubleAdvice | None = None
