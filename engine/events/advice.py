"""Learned advice, and double teams."""

from typing import Literal

from msgspec import Struct

from weakside.engine.events.base import Span


class Decision(Struct, gc=False):
    """The points to expect from each of the handler's choices; `q_pass` is that of the best pass."""

    q_shoot: float
    q_pass: float
    q_hold: float
    advice: Literal["shoot", "pass", "hold"]


class DoubleAdvice(Struct, gc=False):
    advice: Literal["stay", "double"]
    leave_id: str | None


class DoubleTeam(Span, kw_only=True, tag="double_team"):
    handler_id: str
    open_player_id: str | None
    duration: float | None = None
