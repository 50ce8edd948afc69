"""The stretches of a game that a timeout looks back on."""

from typing import NamedTuple

from weakside.analysis.possessions import PossessionRecord, Record
from weakside.analysis.score_sheet import Line
from weakside.analysis.summary.shapes import WindowName

RECENT_SECONDS = 300.0  # of the game clock


class Window(NamedTuple):
    """`lines` are those of the possessions, and those that the scorer has between them."""

    possessions: list[PossessionRecord]
    lines: list[Line]

    def of(self, team_id: str) -> "Window":
        """One team's attacks."""
        return Window(
            [each for each in self.possessions if each.team_id == team_id],
            [line for line in self.lines if line.team_id == team_id],
        )


def windows_of(record: Record, game_clock: float | None) -> dict[WindowName, Window]:
    """Between periods, "period" is the one just played. `game_clock` is the latest of live play."""
    every = record.possessions
    period = every[-1].period if every else None
    recent = _recent(every, game_clock)
    numbers = {each.number for each in recent}
    since = (recent[0].period or 0, -(recent[0].possession.start_clock or 0)) if recent else None

    def is_recent(line: Line) -> bool:
        if line.possession is None and since:
            return (line.period or 0, -(line.game_clock or 0)) >= since
        return line.possession in numbers

    periods = {each.number: each.period for each in every}
    return {
        "last_5_minutes": Window(recent, list(filter(is_recent, record.lines))),
        "period": Window(
            [each for each in every if each.period == period],
            [line for line in record.lines if periods.get(line.possession or 0, line.period) == period],
        ),
        "game": Window(every, record.lines),
    }


def _recent(records: list[PossessionRecord], later_clock: float | None) -> list[PossessionRecord]:
    """The possessions that began within `RECENT_SECONDS` of play.

    Time is summed backwards, so the length of a period need not be known. With no clock, it is the feed's.
    """
    age = 0.0
    later_period = records[-1].period if records else None
    for index in reversed(range(len(records))):
        period, possession = records[index].period, records[index].possession
        clock = possession.start_clock
        if clock is not None and period != later_period:
            age += clock
        elif clock is not None and later_clock is not None:
            age += max(clock - later_clock, 0.0)
        elif possession.end_time is not None:
            age += possession.end_time - possession.start_time
        if age > RECENT_SECONDS:
            return records[index + 1 :]
        later_period, later_clock = period, clock
    return records
