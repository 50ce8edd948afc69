"""Holes in the defense and the actions that make them."""

from typing import Literal

from msgspec import Struct

from weakside.engine.events.base import Coordinate, Span

ActionKind = Literal[
    "pick", "drive", "closeout", "handoff", "off_ball_screen", "isolation", "post_up", "cut", "transition"
]
Location = Literal["middle", "wing", "step_up"]
Coverage = Literal["over", "under", "switch", "ice", "blitz", "trailed", "whipped"]
ScreenerCoverage = Literal["show", "drop", "switch", "blitz"]
ScreenerMove = Literal["roll", "pop"]
Mismatch = Literal["bigger", "smaller"]  # the attacker, beside his defender

# The ticks whose mean space is compared: the second up to an action, and the 1.5 s after it.
BEFORE, AFTER = range(-5, 1), range(1, 8)


class OpenHole(Struct, gc=False):
    """A hole as it stands at one tick, where the best comes first. `x`, `y` is the spot to attack.

    `player_id` is the attacker who gets there first, and `p_pass` the odds that a pass reaches him there
    (1 if he has the ball already). `epv` is the possession's value if the ball goes there, and `points` is
    that times the odds that it does. With no handler, the last three are None.
    """

    id: int
    x: Coordinate
    y: Coordinate
    mass: float
    player_id: str | None = None
    p_pass: float | None = None
    points: float | None = None
    epv: float | None = None


class Hole(Span, kw_only=True, tag="hole"):
    """`x`, `y` is its most valuable spot: at birth in the start event, at its peak mass in the end event."""

    x: Coordinate
    y: Coordinate
    lifetime: float | None = None
    peak_mass: float | None = None
    used: bool | None = None


class Action(Span, kw_only=True, tag="action"):
    """Told once, as an `end` event, when its effect is known. `start_time` is the moment of the action.

    `player_id` is the attacker it is about: the cutter of an off-ball screen, or else the man who has or
    gets the ball. `defender_id` guards him, and `helper_id` left another man to stop him. `screener_id` sets
    the screen or gives the handoff. `coverage` is how the defender played a pick (over, under, switch, ice,
    blitz) or an off-ball screen (trailed, whipped, switch). A pick is `rejected` if the handler went the
    other way. `mismatch` marks a drive, isolation or post-up against a man of another size or position.

    `space_change` is the mean `space` in the 1.5 s after the action less that in the second before, and
    `holes_change` the part of it in holes. `epv_change` runs from a second before it until it is told,
    or until a shot is released, whose result is not counted.
    """

    kind: ActionKind
    player_id: str
    x: Coordinate
    y: Coordinate
    defender_id: str | None = None
    screener_id: str | None = None
    screener_defender_id: str | None = None
    location: Location | None = None
    coverage: Coverage | None = None
    screener_coverage: ScreenerCoverage | None = None
    space_change: float | None = None
    holes_change: float | None = None
    epv_change: float | None = None
    screener_move: ScreenerMove | None = None
    rejected: bool | None = None
    mismatch: Mismatch | None = None
    helper_id: str | None = None
