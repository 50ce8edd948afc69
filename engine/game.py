"""Who is playing, and on which court."""

from typing import Literal

from msgspec import Struct

CourtName = Literal["nba", "fiba"]


class Player(Struct, frozen=True, omit_defaults=True):
    """A roster entry. Height is in inches and weight in pounds; shooting is counted by zone."""

    id: str
    name: str | None = None
    jersey: str | None = None
    height: float | None = None
    weight: float | None = None
    position: str | None = None
    rim_made: float | None = None
    rim_attempts: float | None = None
    short_made: float | None = None
    short_attempts: float | None = None
    mid_made: float | None = None
    mid_attempts: float | None = None
    long_made: float | None = None
    long_attempts: float | None = None
    three_made: float | None = None
    three_attempts: float | None = None
    ft_made: float | None = None
    ft_attempts: float | None = None


class Team(Struct, frozen=True):
    id: str
    name: str | None = None
    abbreviation: str | None = None
    players: tuple[Player, ...] = ()


class Matchup(Struct, frozen=True, tag_field="type", tag="game"):
    """What is known before tip-off: the first message of a feed. A roster may lack players who appear."""

    home: Team
    away: Team
    court: CourtName = "nba"
    synthetic: bool = False
