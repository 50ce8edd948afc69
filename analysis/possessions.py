"""The record of a game: the one fold from events to possessions.

The summary, REST, the tables, the report, what-if and the tablet all read it. So it alone says who was
involved and in what role, which plays count, and where each threshold lies.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from weakside.analysis.assignments import Pairing, pairings
from weakside.analysis.play_by_play.corrections import log_in
from weakside.analysis.play_by_play.join import Counts, Entry, Scored, join
from weakside.analysis.plays import Play, plays_of
from weakside.analysis.score_sheet import Line, lines_of, unnamed_turnover
from weakside.engine.events import (
    Action,
    Assignments,
    Attempt,
    DoubleTeam,
    Event,
    Hole,
    Opportunity,
    Possession,
    Shot,
    Tick,
    Touch,
)
from weakside.engine.events.base import Span
from weakside.engine.events.defense import Defense
from weakside.engine.matchup import Matchup

# The outcomes of the possessions that rates are taken over. The others were cut short, or not seen to end.
PLAYED_OUT = ("made", "missed", "free_throws", "turnover")
LASTING_HOLE_SECONDS = 1.0  # a shorter one closes before a cut and a pass can reach it
# The lead at which a fourth period is decided, with so many seconds or more to go.
GARBAGE_LEADS = ((540, 25), (360, 20), (180, 16), (60, 12), (0, 10))
HURRIED_SECONDS = 4.0  # left on either clock, when any shot beats none
TRIP_POINTS = 1.55  # from a trip to the line
LEAD_UP_SECONDS = 2.0
ENDING_SLACK = 6.0  # s of game clock between the end of tracking and an entry that it all but saw


@dataclass(slots=True)
class PossessionRecord:
    """One possession, with what is over of the things that began in it."""

    possession: Possession  # its latest event, with the scorer's marks
    period: int | None  # of its start: the end can be settled in the next
    garbage_time: bool = False
    lines: list[Line] = field(default_factory=list)
    touches: list[Touch] = field(default_factory=list)
    opportunities: list[Opportunity] = field(default_factory=list)
    holes: list[Hole] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    double_teams: list[DoubleTeam] = field(default_factory=list)
    assignments: list[Assignments] = field(default_factory=list)
    plays: list[Play] = field(default_factory=list)

    @property
    def number(self) -> int:
        return self.possession.id

    @property
    def team_id(self) -> str:
        return self.possession.team_id

    @property
    def telling(self) -> bool:
        """Whether it belongs in patterns and rankings: garbage time and a period's last heave do not."""
        clock = self.possession.start_clock
        return not self.garbage_time and (clock is None or clock >= HURRIED_SECONDS)

    @property
    def attempts(self) -> list[Line]:
        """The field-goal attempts that count, tracked or not."""
        return [line for line in self.lines if line.kind == "shot"]

    @property
    def shots(self) -> list[Shot]:
        """Those of the attempts that were tracked."""
        return [line.event for line in self.lines if isinstance(line.event, Shot)]

    @property
    def missed(self) -> list[Opportunity]:
        return [opportunity for opportunity in self.opportunities if opportunity.missed]

    @property
    def player_ids(self) -> set[str]:
        """The attackers who had the ball or were open."""
        acted = {
            line.player_id for line in self.lines if line.kind != "foul" and line.team_id == self.team_id
        }
        held = {touch.player_id for touch in self.touches}
        return {id for id in acted if id} | held | involved_in(self.opportunities)

    @property
    def matchups(self) -> list[Pairing]:
        return pairings(self.assignments, self.touches, self.actions, self.shots, self.plays)

    @property
    def defense(self) -> Defense | None:
        return next((each.defense for each in self.assignments if each.defense), None)

    def play_after(self, action: Action) -> Play | None:
        """The play that an action led to, at once or in the end."""
        own = (play for play in self.plays if play.action_id == action.id)
        later = (play for play in self.plays if play.time is not None and play.time >= action.start_time)
        return next(own, None) or next(later, None)

    def touch_before(self, line: Line) -> Touch | None:
        """The spell with the ball that led to a play, if it was tracked."""
        if line.time is None and not self.ending_tracked:
            return None
        earlier = [each for each in self.touches if line.time is None or each.start_time <= line.time]
        # A pass that the scorer blames on its passer may have been fumbled by its catcher.
        return next((each for each in earlier[:-3:-1] if line.player_id in (None, each.player_id)), None)

    def time_of(self, line: Line) -> float:
        """Where a replay of a play should aim: for a turnover, at the last seconds of the touch."""
        if touch := self.touch_before(line) if line.kind == "turnover" or line.time is None else None:
            return touch.start_time + max(touch.duration - LEAD_UP_SECONDS, 0)
        return self.possession.end_time or self.possession.start_time if line.time is None else line.time

    @property
    def ending_tracked(self) -> bool:
        """False if only the scorer knows how it ended, because the tracking had stopped."""
        clocks = [line.game_clock for line in self.lines if line.kind != "rebound" and line.time is None]
        end = self.possession.end_clock
        return end is None or all(clock is None or clock >= end - ENDING_SLACK for clock in clocks)


@dataclass(slots=True)
class Record:
    """`lines` and `plays` have all that counts, even what fell in no tracked possession."""

    matchup: Matchup
    possessions: list[PossessionRecord]
    lines: list[Line]
    spans: list[Span]  # the events as corrected, in order, less what the scorer does not have
    log: list[Entry]  # empty with no scorer
    counts: Counts | None  # how the log matched
    plays: list[Play]

    def scoreboard(self, latest: Tick | None) -> dict[str, int]:
        """Each team's score as the feed sends it. Empty if it sends none, or if there is a scorer."""
        if self.log or latest is None or latest.score is None:
            return {}
        # The basket that ends a game comes after its last tick.
        return {
            team.id: max(score, sum(line.points for line in self.lines if line.team_id == team.id))
            for team, score in zip((self.matchup.home, self.matchup.away), latest.score, strict=True)
        }


def involved_in(opportunities: Iterable[Opportunity]) -> set[str]:
    """An opportunity is both the handler's and the open man's."""
    return {id for each in opportunities for id in (each.handler_id, each.player_id)}


def was_taken(opportunity: Opportunity) -> bool:
    return opportunity.outcome == "taken" if opportunity.outcome else not opportunity.missed


def record_of(matchup: Matchup, events: Iterable[Event]) -> Record:
    """Fold a game's events so far, in order. Ticks may be left out."""
    plays = [event for event in events if not isinstance(event, Tick)]
    log = log_in(plays)
    links = join(plays, log)
    lines = lines_of(matchup, log, links)
    spans: list[Span] = [line.event for line in lines if line.event]
    possessions: dict[int | None, PossessionRecord] = {}
    for event in plays:
        if not isinstance(event, Span) or isinstance(event, Scored | Attempt):
            continue
        if isinstance(event, Possession) and event.phase == "end" and event.id in links.possessions:
            outcome, points = links.possessions[event.id]
            event = replace(event, outcome=outcome, points=points, outcome_source="play_by_play")
        elif isinstance(event, Touch) and log:
            event = replace(event)  # a copy, to take the scorer's marks
        spans.append(event)
        if record := possessions.get(event.possession):
            _add(record, event)
        elif isinstance(event, Possession):
            possessions[event.id] = PossessionRecord(event, event.period)
    for line in lines:
        if record := possessions.get(line.possession):
            record.lines.append(line)
    for record in possessions.values():
        if log and record.possession.outcome_source == "play_by_play":
            _mark_touches(record)
        elif record.possession.outcome == "turnover" and all(
            each.kind != "turnover" for each in record.lines
        ):
            record.lines.append(unnamed_turnover(record.possession, record.period))
            lines.append(record.lines[-1])
    if not log:
        lines.sort(key=lambda line: line.possession or 0)
    _mark_garbage_time(list(possessions.values()), lines)
    spans.sort(key=lambda span: span.seq)
    typed = plays_of(lines, {each.number: (each.touches, each.actions) for each in possessions.values()})
    for play in typed:
        if record := possessions.get(play.possession):
            record.plays.append(play)
    return Record(
        matchup, list(possessions.values()), lines, spans, log, links.counts if log else None, typed
    )


def _add(record: PossessionRecord, event: Span) -> None:
    match event:
        case Possession():
            record.possession = event
        case Touch():
            record.touches.append(event)
        case Action():
            record.actions.append(event)
        case Assignments():
            record.assignments.append(event)
        case Hole() if (event.lifetime or 0.0) >= LASTING_HOLE_SECONDS:
            record.holes.append(event)
        case Opportunity(phase="end"):
            record.opportunities.append(event)
        case DoubleTeam(phase="end"):
            record.double_teams.append(event)


def _mark_touches(record: PossessionRecord) -> None:
    """Only the man whom the scorer names lost the ball, and one who was fouled earned his free throws."""
    ends = {id(touch): (touch, touch.epv_end) for touch in record.touches if touch.outcome == "turnover"}
    for touch, _ in ends.values():
        touch.outcome = "loose_ball"
    for line in record.lines:
        to_the_line = line.kind == "free_throw" and record.possession.outcome == "free_throws"
        if (
            line.player_id
            and (line.kind == "turnover" or to_the_line)
            and (last := record.touch_before(line))
        ):
            last.outcome = "dead_ball" if to_the_line else "turnover"
            ends[id(last)] = last, TRIP_POINTS if to_the_line else 0.0
    for touch, end in ends.values():
        if touch.epv_start is not None and end is not None:
            touch.points_added = round(end - touch.epv_start, 4)


def _mark_garbage_time(records: list[PossessionRecord], lines: list[Line]) -> None:
    scores = [line for line in lines if line.points and line.period and line.game_clock is not None]
    for record in records:
        if record.period == 4 and (clock := record.possession.start_clock) is not None:
            before = [line for line in scores if (line.period or 0, -(line.game_clock or 0)) < (4, -clock)]
            lead = sum(line.points if line.team_id == record.team_id else -line.points for line in before)
            record.garbage_time = abs(lead) >= next(
                lead for left, lead in GARBAGE_LEADS if max(clock, 0) >= left
            )
