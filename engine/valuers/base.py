"""What a valuer is, and what it is given."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from weakside.engine.events import Event, Tick
from weakside.engine.events.value import ActionValue
from weakside.engine.matchup import Matchup, Player
from weakside.engine.measures import Nets
from weakside.engine.spans import SpanIds, Stamp, known
from weakside.kernels.batch.record import Facts, HoleFacts
from weakside.kernels.records import Records


class Setting(NamedTuple):
    """What all of a game's valuers share."""

    matchup: Matchup
    nets: Nets
    threshold: float
    players: list[Player]  # by code; the same list, growing, for the whole game
    ids: SpanIds


class Reading(Facts, gc=False):
    """One of the tracker's readings, with the events that it has caused so far."""

    team_id: str = ""
    events: list[Event] = []  # noqa: RUF012 (msgspec copies it). a tick, pass, shot or the like comes first
    tick: Tick | None = None
    options: Sequence[ActionValue] = ()  # by slot, at a tick with a handler, a pass or a shot
    outlook: Any = None  # an `Outlook`, at any tick, pass or shot
    holes: Sequence[HoleFacts] = ()
    watches: Sequence[Records] = ()  # each a WATCH that has just found actions
    doubling: Sequence[float] = ()  # if it `defends`: the double-team net's answer
    q_leave: Sequence[float] = ()  # and from it, the value of doubling off each of the handler's teammates
    outcome: int = 0  # of a touch or a stoppage, as in a READING
    duration: float = 0.0

    @property
    def stamp(self) -> Stamp:
        return {
            "time": self.time,
            "period": self.period or None,
            "game_clock": known(self.game_clock),
            "possession": self.possession,
            "chance": self.chance,
            "team_id": self.team_id,
            "attack_direction": self.direction,
        }


class Valuer(Protocol):
    """Adds to a reading's events. A STOPPAGE closes every run of live play, so what is open ends there."""

    def follow(self, reading: Reading) -> None: ...

    def snapshot(self) -> object:
        """All that must survive a restart: `State`s, `SavedArray`s and plain data."""

    def restore(self, state: object) -> None:
        """Read a snapshot with `msgspec.convert`, so that one of another shape raises ValueError."""
