"""The scorer's log as `correction` events, and back.

A correction is keyed by its instant and its place among that instant's entries. So the same play has the same
key in any format, and an edit changes only the entries of its own second.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from msgspec.structs import astuple, replace

from weakside.analysis.play_by_play import join
from weakside.engine.errors import WeaksideError
from weakside.engine.events import Correction, Event, Shot
from weakside.engine.events.scorer import ScorerEntry

if TYPE_CHECKING:
    import polars as pl

FEWEST_SHOTS, LEAST_MATCHED = 10, 1 / 3  # a game's own log matches nine shots in ten


def entries_of(play_by_play: "pl.DataFrame") -> list[ScorerEntry]:
    """A log's entries, in order of play."""
    return [ScorerEntry(*entry[1:]) for entry in join.entries_of(play_by_play)]


def corrections_for(entries: Sequence[ScorerEntry], events: Sequence[Event]) -> list[Correction]:
    """What to append to a game's events, ticks or not, for them to say what this log says.

    They are stamped like the last event, and the caller numbers them. Plays with no clock cannot show that
    a log is wrong, and to refuse it part of the way would leave the bench a score that stands still.
    """
    check_fit(join.join([event for event in events if event.game_clock is not None], _numbered(entries)))
    return _differences(entries, events)


def _differences(entries: Sequence[ScorerEntry], events: Sequence[Event]) -> list[Correction]:
    wanted: dict[str, ScorerEntry] = {}
    for (period, clock), group in groupby(entries, lambda entry: (entry.period, entry.game_clock)):
        wanted |= {f"{period}/{clock:g}/{place}": entry for place, entry in enumerate(group)}
    held = _held(events)
    time, period, clock = (
        (events[-1].time, events[-1].period, events[-1].game_clock) if events else (0, None, None)
    )
    return [
        Correction(
            time=time, period=period, game_clock=clock, possession=None, key=key, entry=wanted.get(key)
        )
        for key in held | wanted
        if held.get(key) != wanted.get(key)
    ]


def with_log(events: Sequence[Event], play_by_play: "pl.DataFrame") -> list[Event]:
    """A finished game's events, with its log's corrections before its `end`."""
    entries = entries_of(play_by_play)
    check_fit(join.join(events, _numbered(entries)))
    tail = [*_differences(entries, events), events[-1]]
    return [*events[:-1], *(replace(event, seq=seq) for seq, event in enumerate(tail, events[-1].seq))]


def log_in(events: Iterable[Event]) -> list[join.Entry]:
    """The log as a game's corrections leave it."""
    held = sorted(
        _held(events).items(), key=lambda item: (item[1].period, -item[1].game_clock, len(item[0]), item[0])
    )
    return _numbered([entry for _, entry in held])


def _held(events: Iterable[Event]) -> dict[str, ScorerEntry]:
    latest = {event.key: event.entry for event in events if isinstance(event, Correction)}
    return {key: entry for key, entry in latest.items() if entry}


def _numbered(entries: Iterable[ScorerEntry]) -> list[join.Entry]:
    """A rebound that does not say whose it was is told by the miss before it."""
    numbered, shooting = [], None
    for order, given in enumerate(entries):
        entry = join.Entry(order, *astuple(given))
        if entry.kind in ("shot", "free_throw"):
            shooting = entry.team_id
        elif entry.kind == "rebound" and entry.detail is None:
            entry = entry._replace(detail="offensive" if entry.team_id == shooting else "defensive")
        numbered.append(entry)
    return numbered


def check_fit(links: join.Links) -> None:
    """A log that does not fit would quietly take the points out of every possession."""
    counts = links.counts
    denied = counts.shots_only_tracked - sum(isinstance(event, Shot) for event in links.awaited)
    possible = counts.shots_matched + min(denied, counts.shots_only_logged)
    if possible >= FEWEST_SHOTS and counts.shots_matched < LEAST_MATCHED * possible:
        raise WeaksideError(
            f"the play-by-play fits only {counts.shots_matched} of {possible} shots: it is another game's, "
            "its team ids differ, or the tracking has no game clock"
        )
