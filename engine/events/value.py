"""Expected Action Value and the opportunities that it shows."""

from typing import Literal

from msgspec import Struct

from weakside.engine.events.base import Coordinate, Span

OpportunityOutcome = Literal["taken", "missed", "matched", "unclear", "interrupted"]


class ActionValue(Struct, gc=False):
    """`eav` = `p_pass` × `p_make` × `value`, where `p_pass` is 1 for the handler.

    `epv` is the points that the possession will bring if this option is taken now: the handler's shot, or the
    pass to this man.
    """

    player_id: str
    p_pass: float
    p_make: float
    value: int
    eav: float
    epv: float | None = None


class Opportunity(Span, kw_only=True, tag="opportunity"):
    """A stretch in which a shot by `player_id`, or a pass to him, was on. His EAV peaked at `x`, `y`.

    `epv` is what the possession was worth with it taken. `cost` is the points given up by missing it, and 0
    unless it was `missed`. `outcome` is `taken`, `missed`, `matched` (the play found something as good),
    `unclear` (it was not plain enough to blame anyone) or `interrupted` (by a whistle or a cut). `mov` and
    `delta` are the paper's measures, and not points lost. After a turnover, foul or cut, `delta` is None.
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
    epv: float | None = None
    cost: float | None = None
    outcome: OpportunityOutcome | None = None
