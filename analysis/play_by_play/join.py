"""Joining what the engine saw to the scorer's log, on period and clock. Possessions keep their numbers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

import msgspec
import numpy as np
import polars as pl

from weakside.analysis.play_by_play.pairing import cheapest_pairs
from weakside.engine.events import Event, FreeThrow, Pass, Possession, Shot

# Seconds of game clock by which the log trails the play. It shows whole seconds, so it can even lead.
SHOT_LAG, TURNOVER_LAG, FREE_THROW_LAG = 2.6, 2.0, 0.5
EARLIEST, LATEST = -1.5, 8.0
LAG_SPREAD = 2.0
OTHER_PLAYER, OTHER_RESULT = 3.0, 1.5  # costs, beside one for a lag that is LAG_SPREAD off
STOPPED_CLOCK_SLACK = 2.5  # s
NEAREST_POSSESSION = 30.0  # s: a technical free throw belongs to none, so it goes to one nearby


class Entry(NamedTuple):
    """A row of the log; `order` is its place in it."""

    order: int
    period: int
    game_clock: float
    kind: str
    team_id: str | None
    player_id: str | None
    made: bool | None
    value: int | None
    detail: str | None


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


@dataclass(frozen=True)
class Links:
    """Log entries by the id of the event that they confirm. An event that is absent is unmatched."""

    shots: dict[int, Entry]
    free_throws: dict[int, Entry]
    bad_passes: dict[int, Entry]  # failed passes that were logged as turnovers
    possessions: dict[int, Result]  # those within the part of the game that the log covers
    counts: Counts


class Timed(Protocol):
    @property
    def period(self) -> int | None: ...
    @property
    def start_clock(self) -> float | None: ...
    @property
    def team_id(self) -> str: ...


Seen = TypeVar("Seen", bound=Timed)


def entries_of(play_by_play: pl.DataFrame) -> list[Entry]:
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
        if entries[j].team_id in (None, seen[i].team_id)
    }
    return [(seen[i], entries[j]) for i, j in cheapest_pairs(costs)]


def other_player(player_id: str, entry: Entry) -> float:
    return OTHER_PLAYER * (entry.player_id not in (None, player_id))


def other_attempt(attempt: Shot | FreeThrow, entry: Entry) -> float:
    return other_player(attempt.player_id, entry) + OTHER_RESULT * (attempt.made != entry.made)


def other_free_throw(attempt: FreeThrow, entry: Entry) -> float:
    # Tracking usually has only the last of a trip, after which the ball is live.
    return other_player(attempt.player_id, entry) + (entry.detail != "last")


def join_log(events: Iterable[Event], play_by_play: pl.DataFrame) -> Links:
    """Link a game's events, of which ticks may be left out, to its log."""
    spans = [event for event in events if isinstance(event, Shot | FreeThrow | Pass | Possession)]
    shots = [event for event in spans if isinstance(event, Shot)]
    free_throws = [event for event in spans if isinstance(event, FreeThrow)]
    failed = [event for event in spans if isinstance(event, Pass) and not event.completed]
    possessions = [event for event in spans if isinstance(event, Possession) and event.phase == "end"]
    entries = entries_of(play_by_play)
    logged_shots = [entry for entry in entries if entry.kind == "shot"]
    logged_free_throws = [entry for entry in entries if entry.kind == "free_throw"]
    bad_passes = [entry for entry in entries if entry.detail == "bad_pass"]

    shot_pairs = match(shots, logged_shots, SHOT_LAG, other_attempt)
    free_pairs = match(free_throws, logged_free_throws, FREE_THROW_LAG, other_free_throw, STOPPED_CLOCK_SLACK)
    pass_pairs = match(
        failed, bad_passes, TURNOVER_LAG, lambda seen, entry: other_player(seen.passer_id, entry)
    )
    placed = {entry.order: shot.possession for shot, entry in shot_pairs}
    results, unplaced = possession_results(possessions, entries, placed)
    return Links(
        {shot.id: entry for shot, entry in shot_pairs},
        {attempt.id: entry for attempt, entry in free_pairs},
        {thrown.id: entry for thrown, entry in pass_pairs},
        results,
        Counts(
            *(len(shot_pairs), len(shots) - len(shot_pairs), len(logged_shots) - len(shot_pairs)),
            *(len(free_pairs), len(free_throws) - len(free_pairs), len(logged_free_throws) - len(free_pairs)),
            unplaced,
        ),
    )


def home_of(entry: Entry, possessions: Sequence[Possession]) -> int | None:
    """The possession that an entry belongs to, among those of its period."""
    lag = FREE_THROW_LAG if entry.kind == "free_throw" else TURNOVER_LAG
    slack = STOPPED_CLOCK_SLACK if entry.kind == "free_throw" else LATEST - lag - 1
    happened, best = entry.game_clock + lag, None
    if entry.detail == "technical":
        slack = NEAREST_POSSESSION
    for possession in possessions:
        start, end = possession.start_clock, possession.end_clock
        if possession.team_id == entry.team_id and start is not None and end is not None:
            outside = max(happened - start, end - happened)
            if outside < slack:
                best, slack = possession.id, outside
    return best


def possession_results(
    possessions: Sequence[Possession], entries: Sequence[Entry], placed: dict[int, int]
) -> tuple[dict[int, Result], int]:
    by_period = defaultdict(list)
    for possession in possessions:
        by_period[possession.period].append(possession)
    lowest_clock = {entry.period: entry.game_clock for entry in entries}
    results = {
        possession.id: Result(possession.outcome if possession.outcome in ("cut", "period_end") else None, 0)
        for period, clock in lowest_clock.items()
        for possession in by_period[period]
        if possession.start_clock is not None and possession.start_clock >= clock
    }
    unplaced = 0
    for entry in entries:
        if entry.kind not in ("shot", "free_throw", "turnover"):
            continue
        number = placed.get(entry.order) or home_of(entry, by_period[entry.period])
        scored = (entry.value or 0) if entry.made else 0
        if number is None or number not in results:
            unplaced += scored
            continue
        outcome, points = results[number]
        if entry.kind == "shot":
            outcome = "made" if entry.made else "missed"
        elif entry.kind == "turnover":
            outcome = "turnover"
        elif outcome != "made" and entry.detail != "technical":
            outcome = "free_throws"
        results[number] = Result(outcome, points + scored)
    return results, unplaced
