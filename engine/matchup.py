"""Who is playing, and on which court."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

CourtName = Literal["nba", "fiba"]

SHORTEST, TALLEST = 48, 100  # inches
HEAVIEST = 500  # lb
MOST_SHOTS = 1e9
Count = Annotated[float, Meta(ge=0, le=MOST_SHOTS)]


class Player(Struct, frozen=True, omit_defaults=True):
    """A roster entry. Height is in inches and weight in pounds; shooting is counted by zone."""

    id: str
    name: str | None = None
    jersey: str | None = None
    height: Annotated[float, Meta(ge=SHORTEST, le=TALLEST)] | None = None
    weight: Annotated[float, Meta(gt=0, le=HEAVIEST)] | None = None
    position: str | None = None
    rim_made: Count | None = None
    rim_attempts: Count | None = None
    short_made: Count | None = None
    short_attempts: Count | None = None
    mid_made: Count | None = None
    mid_attempts: Count | None = None
    long_made: Count | None = None
    long_attempts: Count | None = None
    three_made: Count | None = None
    three_attempts: Count | None = None
    ft_made: Count | None = None
    ft_attempts: Count | None = None
    two_made: Count | None = None  # twos whose zone is not known, beyond those counted by zone
    two_attempts: Count | None = None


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
