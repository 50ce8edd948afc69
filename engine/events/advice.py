"""Learned advice, and double teams. `validated` is whether the advice passed its test on held-out games."""

from typing import Literal

from msgspec import Struct

from weakside.engine.events.base import Coordinate, Span


class Decision(Struct, gc=False):
    """The points that the possession should yield after each of the handler's choices.

    `q_pass` is that of the best pass, which goes to `target_id`. `advice` is the best of the choices that
    players really make in such a scene, so it need not be the one with the highest value.
    """

    q_shoot: float
    q_pass: float
    q_hold: float
    advice: Literal["shoot", "pass", "hold"]
    target_id: str
    validated: bool


class DoubleAdvice(Struct, gc=False):
    """What the defense should do in the next second. Values are minus the points that it should concede.

    `q_double` is that of the best double, which leaves `leave_id` open. Both are None where defenses hardly
    ever double.
    """

    q_stay: float
    q_double: float | None
    advice: Literal["stay", "double"]
    leave_id: str | None
    validated: bool


class Doubling(Struct, gc=False):
    """Two defenders are on the handler at this instant. `q` is what the last advice made of this double."""

    open_player_id: str
    q: float | None


class DoubleTeam(Span, kw_only=True, tag="double_team"):
    """Two defenders on the handler for over a second. Its players and his spot are those of its start.

    `advised` is whether the last advice before it was to double, if there was any.
    """

    handler_id: str
    open_player_id: str
    defender_ids: list[str]  # the two of them, in order of id
    x: Coordinate
    y: Coordinate
    advised: bool | None
    duration: float | None = None
