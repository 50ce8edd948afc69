"""Holes in the defense and the actions that make them."""

from typing import Literal

from msgspec import Struct

from weakside.engine.events.base import Span

ActionKind = Literal["pick", "drive", "closeout", "handoff", "off_ball_screen", "isolation"]


class OpenHole(Struct, gc=False):
    """A hole as it stands at one tick. `player_id` is the attacker who gets there first."""

    id: int
    x: float
    y: float
    mass: float
    player_id: str | None = None
    p_pass: float | None = None
    points: float | None = None


class Hole(Span, kw_only=True, tag="hole"):
    x: float
    y: float
    lifetime: float | None = None
    peak_mass: float | None = None
    used: bool | None = None


class Action(Span, kw_only=True, tag="action"):
    kind: ActionKind
    player_id: str
