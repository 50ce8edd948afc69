"""The summary as it goes on the wire. Every figure comes with the plays behind it."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from weakside.analysis.measures.points_account import PartName

WindowName = Literal["last_5_minutes", "period", "game"]


class Moment(Struct, gc=False):
    """A possession and, where one instant of it is the point, that instant."""

    possession: int
    time: float | None = None


class AccountLine(Struct):
    """A part of a team's score, which comes of `count` plays. The parts add up to the score."""

    part: PartName
    label: str
    points: float
    count: int
    plays: list[Moment]


class Finding(Struct):
    """Something that happened `count` times and cost `points` in all."""

    kind: str
    text: str
    points: float
    count: int
    sample: str
    plays: list[Moment]


class ActionLine(Struct):
    """`count` plays of a kind, and the `points` that they brought in all.

    It is the `action` that scores most, the `matchup` that is gone at most, or a `change` from the opponent's
    stored games. A change has no points, and `count` is then of its plays or picks.
    """

    kind: Literal["action", "matchup", "change"]
    text: str
    count: int
    points: int | None
    sample: str
    plays: list[Moment]


class AdviceLine(Struct):
    """How play compared with the learned advice of this `name`."""

    name: str
    text: str
    sample: str
    plays: list[Moment]


class FloorEnd(Struct):
    """A team's offense or its defense. Without `enough` possessions, `costs` is empty."""

    plays: list[Moment]
    enough: bool
    costs: list[Finding]
    actions: list[ActionLine]
    advice: list[AdviceLine]


class Shooting(Struct):
    """Field goals: the points they should have brought, and those they did.

    Shots that were not `tracked` are expected to be as good as those that were. Without `enough`
    tracked, `expected` says little.
    """

    shots: int
    tracked: int
    expected: float
    scored: int
    enough: bool
    plays: list[Moment]


class HoleSpot(Struct):
    """A spot where a hole opened in `count` of an offense's possessions, and was `used` in some of those.

    `x`, `y` is the holes' mean, in the attack frame.
    """

    spot: str
    x: float
    y: float
    count: int
    used: int
    plays: list[Moment]


class OnFloor(Struct):
    player_id: str
    shooting: Shooting


class Lineup(Struct):
    """The players on the floor now, and the shots taken and allowed in the `plays` they had together."""

    players: list[OnFloor]
    offense: Shooting
    defense: Shooting
    plays: list[Moment]


class TeamSummary(Struct):
    points_account: list[AccountLine]
    offense: FloorEnd
    defense: FloorEnd
    shooting: Shooting
    holes: list[HoleSpot]
    lineup: Lineup


class Summary(Struct):
    """For each window, each team by its id. `period` and `game_clock` say how far the game had got."""

    period: int | None
    game_clock: float | None
    windows: dict[WindowName, dict[str, TeamSummary]]


def moments(instants: Iterable[tuple[int | None, float | None]]) -> list[Moment]:
    """The first instant given for each tracked possession, in the game's order."""
    times: dict[int, float | None] = {}
    for possession, time in instants:
        if possession is not None:
            times.setdefault(possession, time)
    return [Moment(possession, time and round(time, 2)) for possession, time in sorted(times.items())]
