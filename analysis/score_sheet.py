"""The plays that a scorer counts, as best they are known. Where there is a log, the scorer wins."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from weakside.analysis.play_by_play.join import Entry, Links, Scored
from weakside.engine.events import FreeThrow, Possession, Rebound, Shot, Turnover
from weakside.engine.events.base import OutcomeSource
from weakside.engine.matchup import Matchup

KINDS = ("shot", "free_throw", "rebound", "turnover", "foul")


class Line(Struct, kw_only=True, gc=False):
    """One shot, free throw, rebound, turnover or foul. `team_id` is its player's.

    `time` is None if tracking missed it. `event` is what tracking saw, with the scorer's marks. An attempt
    that tracking gave to the wrong man has none, since its position and its odds were that man's.
    """

    kind: str
    possession: int | None
    period: int | None
    game_clock: float | None
    time: float | None = None
    team_id: str | None
    player_id: str | None
    made: bool | None = None
    value: int | None = None
    detail: str | None = None
    other_player_id: str | None = None
    made_tracked: bool | None = None
    outcome_source: OutcomeSource
    event: Scored | None = None

    @property
    def points(self) -> int:
        return (self.value or 0) if self.made else 0

    @property
    def confirmed(self) -> bool:
        return self.outcome_source == "play_by_play"

    @property
    def expected(self) -> float | None:
        """The points that a field-goal attempt was worth as it left the hand, if it was tracked."""
        return self.event.p_make * self.event.value if isinstance(self.event, Shot) else None


def lines_of(matchup: Matchup, entries: Sequence[Entry], links: Links) -> list[Line]:
    """In order of play: the log's, then whatever was tracked beyond it."""
    plays = (entry for entry in entries if entry.kind in KINDS and entry.detail != "dead_ball")
    logged = [_logged(entry, _player_of(entry, matchup, links), links) for entry in plays]
    awaited = sorted(_counted(links.awaited), key=lambda event: event.start_time)
    return logged + [_tracked(matchup, event) for event in awaited]


def _counted(events: list[Scored]) -> Iterable[Scored]:
    """A game stored in format 1 has no corrections. Its log marked the attempts that count."""
    marked = {type(event) for event in events if event.outcome_source == "play_by_play"}
    return (event for event in events if event.outcome_source == "play_by_play" or type(event) not in marked)


def _tracked(matchup: Matchup, event: Scored) -> Line:
    line = Line(
        kind=str(event.__struct_config__.tag),
        possession=event.possession,
        period=event.period,
        game_clock=event.start_clock,
        time=event.start_time,
        team_id=event.team_id,
        player_id=event.player_id,
        outcome_source=event.outcome_source,
        event=event,
    )
    if isinstance(event, Shot | FreeThrow):
        line.made, line.value = event.made, event.value if isinstance(event, Shot) else 1
        line.made_tracked = event.made if event.made_tracked is None else event.made_tracked
    elif isinstance(event, Turnover):
        line.detail = event.kind
    elif event.offensive:
        line.detail = "offensive"
    else:
        line.detail, line.team_id = "defensive", opponent(matchup, event.team_id)
    return line


def _player_of(entry: Entry, matchup: Matchup, links: Links) -> str | None:
    """Where the log says only "Johnson" and the team has two, tracking tells which."""
    if entry.player_id:
        return entry.player_id
    event = links.tracked.get(entry.order)
    if not entry.description:
        return event.player_id if isinstance(event, Shot | FreeThrow) else None
    named = entry.description.removeprefix("MISS ")
    roster = matchup.home.players if entry.team_id == matchup.home.id else matchup.away.players
    namesakes = {
        each.id for each in roster if named.startswith(f"{(each.name or '?').split(maxsplit=1)[-1]} ")
    }
    on_floor = namesakes & links.floors.get(links.homes.get(entry.order, 0), set())
    if len(on_floor) == 1:
        return on_floor.pop()
    return event.player_id if event and event.player_id in namesakes else None


def _logged(entry: Entry, player_id: str | None, links: Links) -> Line:
    line = Line(
        kind=entry.kind,
        possession=links.homes.get(entry.order),
        period=entry.period,
        game_clock=entry.game_clock,
        team_id=entry.team_id,
        player_id=player_id,
        made=entry.made,
        value=entry.value,
        detail=entry.detail,
        other_player_id=entry.other_player_id,
        outcome_source="play_by_play",
    )
    if (event := links.tracked.get(entry.order)) is None:
        return line
    marks: dict[str, Any] = {}
    if isinstance(event, Shot | FreeThrow):
        # Where the log leaves something out, tracking fills it in.
        line.made_tracked = event.made
        line.made = event.made if entry.made is None else entry.made
        line.value = entry.value or (event.value if isinstance(event, Shot) else 1)
        marks = {"made": line.made, "made_tracked": event.made}
        marks |= {"value": line.value} if isinstance(event, Shot) else {}
    elif isinstance(event, Rebound):
        marks = {"offensive": entry.detail == "offensive"}
    else:
        marks = {"kind": entry.detail}
    line.time, line.game_clock = event.start_time, event.start_clock
    line.possession = line.possession or event.possession
    line.team_id = line.team_id or event.team_id
    if line.player_id == event.player_id or not isinstance(event, Shot | FreeThrow):
        place = {"possession": line.possession, "player_id": line.player_id}
        line.event = replace(event, **place, **marks, outcome_source="play_by_play")
    return line


def unnamed_turnover(possession: Possession, period: int | None) -> Line:
    """A game stored in format 1 has turnovers only as the outcomes of possessions."""
    return Line(
        kind="turnover",
        possession=possession.id,
        period=period,
        game_clock=possession.end_clock,
        time=possession.end_time,
        team_id=possession.team_id,
        player_id=None,
        outcome_source=possession.outcome_source,
    )


def opponent(matchup: Matchup, team_id: str | None) -> str:
    return matchup.away.id if team_id == matchup.home.id else matchup.home.id
