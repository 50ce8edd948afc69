"""Joining what the engine saw to the scorer's log, on period and clock. Possessions keep their numbers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

import msgspec
import numpy as np

from weakside.analysis.play_by_play.pairing import cheapest_pairs
from weakside.engine.events import Event, FreeThrow, Pass, Possession, Rebound, Shot, Turnover

if TYPE_CHECKING:
    import polars as pl

# Seconds of game clock by which a scorer trails the play. He shows whole seconds, so he can even lead.
SHOT_LAG, TURNOVER_LAG, REBOUND_LAG, FREE_THROW_LAG = 2.6, 2.0, 1.0, 0.5
EARLIEST, LATEST = -1.5, 8.0
LAG_SPREAD = 2.0
SHOTS_TO_TIME_A_LOG = 5  # with this many, a log's own lag is used: a tracking provider's has none
OTHER_PLAYER, OTHER_RESULT = 3.0, 1.5  # costs, beside one for a lag that is LAG_SPREAD off
STOPPED_CLOCK_SLACK = 2.5  # s
LEAST_OVERLAP = 1.5  # s that a tracked possession must share with a logged one, to be part of it
QUIETEST = 45.0  # s before a period's first entry that the log still speaks for
STOPPAGES = ("timeout", "substitution", "period_end")  # a scorer has caught up by the time he enters one


class Entry(NamedTuple):
    """A `ScorerEntry`, and its place in the order of play."""

    order: int
    period: int
    game_clock: float
    kind: str
    team_id: str | None
    player_id: str | None
    made: bool | None
    value: int | None
    detail: str | None
    other_player_id: str | None = None
    description: str | None = None


class Counts(msgspec.Struct):
    shots_matched: int
    shots_only_tracked: int
    shots_only_logged: int
    free_throws_matched: int
    free_throws_only_tracked: int
    free_throws_only_logged: int
    points_unplaced: int  # logged points that fall in no tracked possession


class Result(NamedTuple):
    outcome: str | None
    points: int


Scored = Shot | FreeThrow | Rebound | Turnover


@dataclass(frozen=True)
class Links:
    """Log entries by the id of the event that they confirm. An event that is absent is unmatched."""

    shots: dict[int, Entry]
    free_throws: dict[int, Entry]
    bad_passes: dict[int, Entry]  # failed passes that were logged as turnovers
    possessions: dict[int, Result]  # those within the part of the game that the log covers
    counts: Counts
    tracked: dict[int, Scored]  # by the entry's order
    homes: dict[int, int]  # likewise, the possession that it belongs to
    floors: dict[int, set[str]]  # the ten who began each possession
    awaited: list[Scored]  # what the log has not reached yet, or does not cover


class Timed(Protocol):
    @property
    def period(self) -> int | None: ...
    @property
    def start_clock(self) -> float | None: ...
    @property
    def team_id(self) -> str: ...


Seen = TypeVar("Seen", bound=Timed)


def entries_of(play_by_play: "pl.DataFrame") -> list[Entry]:
    """The log in order of play: a scorer adds what he missed out of turn."""
    timed = play_by_play.select(Entry._fields[1:]).drop_nulls(["period", "game_clock"])
    rows = timed.sort("period", "game_clock", descending=[False, True], maintain_order=True).iter_rows()
    return [Entry(order, *row) for order, row in enumerate(rows)]


def match(
    seen: Sequence[Seen],
    entries: Sequence[Entry],
    lag: float,
    mismatch: Callable[[Seen, Entry], float],
    latest: float = LATEST,
) -> list[tuple[Seen, Entry]]:
    """Pair the two one to one and in order, by how well the log's lag and the details fit."""
    if not seen or not entries:
        return []
    when = np.array([(each.period, each.start_clock) for each in seen], float)
    logged = np.array([(entry.period, entry.game_clock) for entry in entries], float)
    late = when[:, None, 1] - logged[None, :, 1]
    near = (when[:, None, 0] == logged[None, :, 0]) & (late >= EARLIEST) & (late <= latest)
    costs = {
        (i, j): ((late[i, j] - lag) / LAG_SPREAD) ** 2 + mismatch(seen[i], entries[j])
        for i, j in np.argwhere(near).tolist()
        if entries[j].team_id is None or _offense_is(entries[j], seen[i].team_id)
    }
    return [(seen[i], entries[j]) for i, j in cheapest_pairs(costs)]


def _offense_is(entry: Entry, team_id: str) -> bool:
    return (entry.team_id == team_id) != (entry.kind == "rebound" and entry.detail == "defensive")


def other_player(player_id: str | None, entry: Entry) -> float:
    return OTHER_PLAYER * (player_id is not None and entry.player_id not in (None, player_id))


def other_attempt(attempt: Shot | FreeThrow, entry: Entry) -> float:
    return other_player(attempt.player_id, entry) + OTHER_RESULT * (attempt.made != entry.made)


def other_free_throw(attempt: FreeThrow, entry: Entry) -> float:
    # Tracking usually has only the last of a trip, after which the ball is live.
    return other_player(attempt.player_id, entry) + (entry.detail != "last")


def is_attack(entry: Entry) -> bool:
    """Whether the entry shows that its team had the ball."""
    is_play = entry.kind in ("shot", "free_throw", "turnover")
    return is_play and entry.detail != "technical" and entry.team_id is not None


def join_log(events: Iterable[Event], play_by_play: "pl.DataFrame") -> Links:
    return join(events, entries_of(play_by_play))


def join(events: Iterable[Event], entries: Sequence[Entry]) -> Links:
    """Link a game's events, of which ticks may be left out, to its log."""
    seen: dict[type, list] = defaultdict(list)  # type: ignore[type-arg]
    spans: dict[int, Stretch] = {}
    for event in events:
        seen[type(event)].append(event)
        if isinstance(event, Possession) and event.id not in spans:
            spans[event.id] = Stretch(event, event.period, event.start_clock)
        if span := spans.get(event.possession or 0):
            span.follow(event)
    logged: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        logged[entry.kind].append(entry)

    shots = match(seen[Shot], logged["shot"], SHOT_LAG, other_attempt)
    lag = SHOT_LAG
    if len(shots) >= SHOTS_TO_TIME_A_LOG:
        lag = median(shot.start_clock - entry.game_clock for shot, entry in shots)
        shots = match(seen[Shot], logged["shot"], lag, other_attempt)
    pace = max(lag, 0) / SHOT_LAG

    def by_player(kind: type, rows: list[Entry], lag: float) -> list[tuple[Scored, Entry]]:
        return match(seen[kind], rows, lag * pace, lambda event, entry: other_player(event.player_id, entry))

    throws = match(
        seen[FreeThrow], logged["free_throw"], FREE_THROW_LAG, other_free_throw, STOPPED_CLOCK_SLACK
    )
    rebounds = by_player(
        Rebound, [each for each in logged["rebound"] if each.detail != "dead_ball"], REBOUND_LAG
    )
    turnovers = by_player(Turnover, logged["turnover"], TURNOVER_LAG)
    bad_passes = match(
        [thrown for thrown in seen[Pass] if not thrown.completed],
        [entry for entry in logged["turnover"] if entry.detail == "bad_pass"],
        TURNOVER_LAG * pace,
        lambda thrown, entry: other_player(thrown.passer_id, entry),
    )
    tracked = {entry.order: event for event, entry in (*shots, *throws, *rebounds, *turnovers)}
    reach = Reach(entries, lag)
    homes, results = _possessions(list(spans.values()), entries, tracked, reach, TURNOVER_LAG * pace)
    confirmed = set(map(id, tracked.values()))
    return Links(
        {shot.id: entry for shot, entry in shots},
        {throw.id: entry for throw, entry in throws},
        {thrown.id: entry for thrown, entry in bad_passes},
        results,
        Counts(
            *(len(shots), len(seen[Shot]) - len(shots), len(logged["shot"]) - len(shots)),
            *(len(throws), len(seen[FreeThrow]) - len(throws), len(logged["free_throw"]) - len(throws)),
            sum(_points(entry) for entry in entries if entry.order not in homes),
        ),
        tracked,
        homes,
        {id: {*each.possession.offense_ids, *each.possession.defense_ids} for id, each in spans.items()},
        [
            event
            for kind in (Shot, FreeThrow, Rebound, Turnover)
            for event in seen[kind]
            if id(event) not in confirmed and not reach.covers(event.period, event.start_clock)
        ],
    )


class Reach:
    """The part of the game that a log speaks for. A live one stops a little short of the play."""

    def __init__(self, entries: Sequence[Entry], lag: float) -> None:
        self._clocks: dict[int | None, tuple[float, float]] = {}
        for period, group in groupby(entries, lambda entry: entry.period):
            rows = list(group)
            until = min(
                row.game_clock + (EARLIEST if row.kind in STOPPAGES else lag + LAG_SPREAD) for row in rows
            )
            self._clocks[period] = rows[0].game_clock + QUIETEST, until if period == entries[-1].period else 0

    def covers(self, period: int | None, clock: float | None) -> bool:
        if clock is None:  # a play that no entry could be matched to must not count beside its entry
            return bool(self._clocks)
        since, until = self._clocks.get(period, (-1, 0))
        return until <= clock <= since


@dataclass(slots=True)
class Stretch:
    """The game clock that a tracked possession has covered so far."""

    possession: Possession
    period: int | None  # of its start: the end can be settled in the next
    end: float | None

    def follow(self, event: Event) -> None:
        if isinstance(event, Possession) and event.phase == "end":
            self.possession, self.end = event, event.end_clock
        elif self.possession.phase == "start" and event.period == self.period:
            self.end = event.game_clock

    def shares(self, start: float, end: float) -> bool:
        """Whether it is part of a logged possession, given by the clock of its two ends."""
        began = self.possession.start_clock
        if began is None or self.end is None:
            return False
        shared = min(began, start) - max(self.end, end)
        return shared >= min(LEAST_OVERLAP, (began - self.end) / 2, (start - end) / 2)


def _points(entry: Entry) -> int:
    return (entry.value or 0) if entry.made else 0


def _possessions(
    stretches: Sequence[Stretch],
    entries: Sequence[Entry],
    tracked: dict[int, Scored],
    reach: Reach,
    lag: float,
) -> tuple[dict[int, int], dict[int, Result]]:
    """Each entry's possession, and each possession's result.

    In the log, a possession is a run of one team's attacks. Tracking may have it whole, in pieces or not at
    all. Only the piece that has the run's last entry has an ending.
    """
    by_side: dict[tuple[int | None, str | None], list[Stretch]] = defaultdict(list)
    for stretch in stretches:
        by_side[stretch.period, stretch.possession.team_id].append(stretch)
    homes: dict[int, int] = {}
    outcomes: dict[int, str] = {}
    began: dict[int, float] = {}
    for side, group in groupby(filter(is_attack, entries), lambda entry: (entry.period, entry.team_id)):
        run = list(group)
        start, end = began.get(side[0], np.inf), run[-1].game_clock + lag * (run[-1].kind != "free_throw")
        began[side[0]] = min(end, run[-1].game_clock + lag)
        pieces = [each.possession for each in by_side[side] if each.shares(start, end)]
        home, outcome = None, ""
        for entry in run:
            event = tracked.get(entry.order)
            # A free throw is seen after a break in play, and so often in a piece of its own.
            if event and not (entry.kind == "free_throw" and (home or pieces)):
                home = event.possession
            elif pieces and not (outcome in ("made", "free_throws") and home):
                earlier = [each for each in pieces if (each.start_clock or 0) >= entry.game_clock + lag]
                home = max(home or 0, (earlier or pieces[:1])[-1].id)
            if home:
                homes[entry.order] = home
            if entry.kind != "free_throw":
                outcome = "turnover" if entry.kind == "turnover" else "made" if entry.made else "missed"
            elif outcome != "made":
                outcome = "free_throws"
        if home:
            outcomes[home] = outcome
    _place_the_rest(stretches, entries, homes)

    points: dict[int, int] = defaultdict(int)
    for entry in entries:
        points[homes.get(entry.order, 0)] += _points(entry)
    results = {}
    for stretch in stretches:
        number, as_tracked = stretch.possession.id, stretch.possession.outcome
        if as_tracked and (number in outcomes or reach.covers(stretch.period, stretch.end)):
            unseen = as_tracked if as_tracked in ("cut", "period_end") else "unknown"
            results[number] = Result(outcomes.get(number, unseen), points[number])
    return homes, results


def _place_the_rest(stretches: Sequence[Stretch], entries: Sequence[Entry], homes: dict[int, int]) -> None:
    """A rebound goes with its miss, and a foul with the play that it stopped. Technicals belong to none."""
    by_period: dict[int | None, list[Stretch]] = defaultdict(list)
    for stretch in stretches:
        by_period[stretch.period].append(stretch)
    last_attack = None
    for entry in entries:
        home = None
        if is_attack(entry):
            last_attack = homes.get(entry.order)
        elif entry.kind == "rebound":
            home = last_attack
        elif entry.kind == "foul" and entry.detail != "technical":
            during = [
                each.possession.id
                for each in by_period[entry.period]
                if each.shares(entry.game_clock + STOPPED_CLOCK_SLACK, entry.game_clock + 1)
            ]
            home = during[0] if during else None
        if home:
            homes[entry.order] = home
