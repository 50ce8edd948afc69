"""Expected Action Value and the opportunities that it shows."""

from typing import Literal

from msgspec import Struct

from weakside.engine.events.base import Coordinate, Span


class ActionValue(Struct, gc=False):
    """`eav` = `p_pass` × `p_make` × `value`, where `p_pass` is 1 for the handler."""

    player_id: str
    p_pass: float
    p_make: float
    value: int
    eav: float


class Opportunity(Span, kw_only=True, tag="opportunity"):
    """A second or more in which `player_id`'s EAV was over the threshold, peaking at `x`, `y`.

    The end waits for the handler's next decision. After a turnover, foul or cut, `delta` is None.
    """

    kind: Literal["shot", "pass"]
    handler_id: str
    player_id: str
    x: Coordinate
    y: Coordinate
    peak_eav: float
    duration: float | None = None
    missed: bool | None = None
    mov: float | None = None
    delta: float | None = None
