"""The events that a scorer would write down."""

from weakside.engine.events.advice import Decision
from weakside.engine.events.base import Span


class Possession(Span, kw_only=True, tag="possession"):
    """One team's unbroken control. `id` is its number, from 1.

    `outcome` is `made`, `missed`, `free_throws`, `turnover`, `cut` or `period_end`.
    """

    offense_ids: list[str]  # on the floor at its start
    defense_ids: list[str]
    end_time: float | None = None
    end_clock: float | None = None
    outcome: str | None = None
    points: int | None = None


class Touch(Span, kw_only=True, tag="touch"):
    """One player holding the ball.

    `outcome` is `pass`, `shot`, `turnover`, `loose_ball`, `dead_ball`, `cut` or `period_end`.
    """

    player_id: str
    duration: float
    dribbles: int
    outcome: str


class Pass(Span, kw_only=True, tag="pass"):
    """A live-ball pass. `target_id` is who caught it or, if it failed, where it was heading."""

    passer_id: str
    target_id: str | None
    duration: float
    p_complete: float | None = None
    completed: bool


class Shot(Span, kw_only=True, tag="shot"):
    """A field-goal attempt. `start_time`, `x`, `y` and `shot_clock` are those of the release."""

    player_id: str
    x: float
    y: float
    shot_clock: float | None
    value: int
    p_make: float = 0.0  # the engine fills it in
    made: bool
    decision: Decision | None = None  # the advice at the release


class FreeThrow(Span, kw_only=True, tag="free_throw"):
    player_id: str
    made: bool
