"""Stamping, numbering, opening and closing spans: `Hole(**opened(ids.next(Hole), began, now), x=x, y=y)`."""

from typing import TypedDict

import msgspec

from weakside.engine.events.base import Phase, Span


class Stamp(TypedDict):
    """An instant of play, as the keywords of a `Play` event."""

    time: float
    period: int | None
    game_clock: float | None
    possession: int
    chance: int
    team_id: str
    attack_direction: int


class SpanStamp(Stamp):
    """The keywords that every `Span` event takes."""

    id: int
    phase: Phase
    start_time: float
    start_clock: float | None


class SpanIds(msgspec.Struct, forbid_unknown_fields=True):
    """Numbers each type of span by itself, from `floor` + 1."""

    floor: int = 0
    last: dict[str, int] = {}

    def next(self, kind: type[Span]) -> int:
        id = self.last[kind.__name__] = self.last.get(kind.__name__, self.floor) + 1
        return id


def opened(id: int, began: Stamp, now: Stamp) -> SpanStamp:
    """For a `start` event, told `now`. A span belongs to the possession in which it `began`."""
    return _span(id, "start", began, now)


def closed(id: int, began: Stamp, now: Stamp) -> SpanStamp:
    """For an `end` event, which is the only one of a span that is recognised once it is over."""
    return _span(id, "end", began, now)


def dated(stamp: Stamp, time: float, game_clock: float) -> Stamp:
    """The same play at another instant, whose clock may be NaN."""
    return {**stamp, "time": float(time), "game_clock": known(float(game_clock))}


def known(value: float) -> float | None:
    return value if value == value else None


def _span(id: int, phase: Phase, began: Stamp, now: Stamp) -> SpanStamp:
    return {
        **began,
        "time": now["time"],
        "period": now["period"],
        "game_clock": now["game_clock"],
        "id": id,
        "phase": phase,
        "start_time": began["time"],
        "start_clock": began["game_clock"],
    }
