"""What the worker makes of a whole game's events: its summary and its list of possessions."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import msgspec
from msgspec import Struct

from weakside.engine.events import Event, Opportunity, Possession, Shot, Touch
from weakside.service.jobs.stored_games import CACHED_GAMES, StoredGames

# A game's epoch and last seq, by which results are cached: at a timeout they stand still, and all ask.
Version = tuple[str, int]


class ShotRow(Struct):
    player_id: str
    value: int
    p_make: float
    made: bool


class PossessionRow(Struct):
    """`player_ids` touched the ball or had an opportunity; `missed_value` is the largest MOV missed."""

    possession: int
    team_id: str
    period: int | None
    attack_direction: int
    start_time: float
    start_clock: float | None
    end_time: float | None
    end_clock: float | None
    outcome: str | None
    points: int | None
    player_ids: list[str]
    missed_player_ids: list[str]
    opportunities: int
    missed: int
    missed_value: float | None
    shots: list[ShotRow]


class PossessionList(Struct):
    possessions: list[PossessionRow]


def possession_row(events: Iterable[Event]) -> PossessionRow | None:
    """The row for the events of one possession."""
    events = list(events)
    marks = [event for event in events if isinstance(event, Possession)]
    if not marks:
        return None
    first, last = marks[0], marks[-1]
    chances = [event for event in events if isinstance(event, Opportunity) and event.phase == "end"]
    missed = [chance for chance in chances if chance.missed]
    involved = {event.player_id for event in events if isinstance(event, Touch | Shot | Opportunity)}
    shots = [event for event in events if isinstance(event, Shot)]
    return PossessionRow(
        possession=first.possession,
        team_id=first.team_id,
        period=first.period,
        attack_direction=first.attack_direction,
        start_time=first.start_time,
        start_clock=first.start_clock,
        end_time=last.end_time,
        end_clock=last.end_clock,
        outcome=last.outcome,
        points=last.points,
        player_ids=sorted(involved),
        missed_player_ids=sorted({chance.player_id for chance in missed}),
        opportunities=len(chances),
        missed=len(missed),
        missed_value=max((chance.mov for chance in missed if chance.mov is not None), default=None),
        shots=[ShotRow(shot.player_id, shot.value, shot.p_make, shot.made) for shot in shots],
    )


@lru_cache(CACHED_GAMES)
def _rows(stored: StoredGames, game_id: str, version: Version) -> list[PossessionRow]:
    by_possession = defaultdict(list)
    for event in stored.plays(stored.game(game_id)):
        by_possession[event.possession].append(event)
    return [row for row in map(possession_row, by_possession.values()) if row]


def list_possessions(
    stored: StoredGames,
    game_id: str,
    version: Version,
    team_id: str | None,
    player_id: str | None,
    period: int | None,
    missed: bool,
) -> bytes:
    rows = [
        row
        for row in _rows(stored, game_id, version)
        if team_id in (None, row.team_id)
        and period in (None, row.period)
        and player_id in (None, *(row.missed_player_ids if missed else row.player_ids))
        and (row.missed or not missed)
    ]
    return msgspec.json.encode(PossessionList(rows))


@lru_cache(CACHED_GAMES)
def summary(stored: StoredGames, game_id: str, version: Version, proven: tuple[str, ...]) -> bytes:
    from weakside.analysis.summary import SUMMARY_TYPES, summarize

    record = stored.game(game_id)
    events = [event for event in stored.plays(record) if event.__struct_config__.tag in SUMMARY_TYPES]
    return msgspec.json.encode(summarize(record.matchup, events, stored.last_tick(record), proven))
