"""The events that a scorer would write down."""

from weakside.engine.events.base import Span


class Possession(Span, kw_only=True, tag="possession"):
    """One team's unbroken control. `id` is its number, from 1.

    `outcome` is `made`, `missed`, `free_throws`, `turnover`, `cut` or `period_end`.
    """

    end_time: float | None = None
    end_clock: float | None = None
    outcome: str | None = None
    points: int | None = None


class Touch(Span, kw_only=True, tag="touch"):
    """One player holding the ball.

    `outcome` is `pass`, `shot`, `turnover`, `dead_ball`, `cut` or `period_end`.
    """

    player_id: str
    duration: float
    dribbles: int
    outcome: str


class Pass(Span, kw_only=True, tag="pass"):
    """`target_id` is who caught it or, for a failed pass, where it was heading.

    An inbound pass has no `p_complete`.
    """

    passer_id: str
    target_id: str | None
    duration: float
    p_complete: float | None
    completed: bool
    inbound: bool


class Shot(Span, kw_only=True, tag="shot"):
    """A field-goal attempt. `start_time`, `x`, `y` and `shot_clock` are those of the release."""

    player_id: str
    x: float
    y: float
    shot_clock: float | None
    value: int
    p_make: float
    made: bool


class FreeThrow(Span, kw_only=True, tag="free_throw"):
    player_id: str
    made: bool
