"""A game's events, sorted into its possessions, and the stretches of them that a timeout looks back on."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from weakside.analysis.spots import Spot, spot_of
from weakside.analysis.summary.shapes import WindowName
from weakside.engine.events import Action, DoubleTeam, Event, Hole, Opportunity, Possession, Shot, Touch

RECENT_SECONDS = 300.0  # of the game clock
LASTING_HOLE_SECONDS = 1.0  # a shorter one closes before a cut and a pass can reach it


@dataclass(slots=True)
class Trip:
    """One possession, with what is over of the things that began in it."""

    possession: Possession  # its latest event
    period: int | None  # of its start: the end can be settled in the next
    last_handler: str | None = None
    shots: list[Shot] = field(default_factory=list)
    opportunities: list[Opportunity] = field(default_factory=list)
    holes: list[Hole] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    double_teams: list[DoubleTeam] = field(default_factory=list)


def trips_of(events: Iterable[Event]) -> list[Trip]:
    trips: dict[int | None, Trip] = {}
    for event in events:
        trip = trips.get(event.possession)
        if trip is None:
            if isinstance(event, Possession):
                trips[event.possession] = Trip(event, event.period)
        elif isinstance(event, Hole):
            if (event.lifetime or 0.0) >= LASTING_HOLE_SECONDS:
                trip.holes.append(event)
        elif isinstance(event, Touch):
            trip.last_handler = event.player_id
        elif isinstance(event, Action):
            trip.actions.append(event)
        elif isinstance(event, Possession):
            trip.possession = event
        elif isinstance(event, Shot):
            trip.shots.append(event)
        elif isinstance(event, Opportunity) and event.phase == "end":
            trip.opportunities.append(event)
        elif isinstance(event, DoubleTeam) and event.phase == "end":
            trip.double_teams.append(event)
    return list(trips.values())


def windows_of(trips: list[Trip], game_clock: float | None) -> dict[WindowName, list[Trip]]:
    """Between periods, "period" is the one just played. `game_clock` is the latest of live play."""
    return {
        "last_5_minutes": _recent(trips, game_clock),
        "period": [trip for trip in trips if trip.period == trips[-1].period],
        "game": trips,
    }


def _recent(trips: list[Trip], later_clock: float | None) -> list[Trip]:
    """The possessions that began within `RECENT_SECONDS` of play.

    Time is summed backwards, so the length of a period need not be known. With no clock, it is the feed's.
    """
    age = 0.0
    later_period = trips[-1].period if trips else None
    for index in reversed(range(len(trips))):
        period, possession = trips[index].period, trips[index].possession
        clock = possession.start_clock
        if clock is not None and period != later_period:
            age += clock
        elif clock is not None and later_clock is not None:
            age += max(clock - later_clock, 0.0)
        elif possession.end_time is not None:
            age += possession.end_time - possession.start_time
        if age > RECENT_SECONDS:
            return trips[index + 1 :]
        later_period, later_clock = period, clock
    return trips


def attack_frame(event: Shot | Opportunity | Hole) -> tuple[float, float]:
    return -event.attack_direction * event.x, -event.attack_direction * event.y


def spot_at(court: str, event: Shot | Opportunity | Hole) -> Spot:
    return spot_of(court, *attack_frame(event))
