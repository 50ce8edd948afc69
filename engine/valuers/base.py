"""What the tracker hands to the valuers, and what a valuer is."""

from dataclasses import dataclass, field
from typing import Protocol

from weakside.engine.events import Event, Tick
from weakside.engine.events.value import ActionValue
from weakside.engine.matchup import Player
from weakside.engine.models.value import Outlook
from weakside.engine.spans import SpanIds, Stamp
from weakside.kernels.actions.assignments import Slots
from weakside.kernels.records import Floats, Records


@dataclass(slots=True)
class Batch:
    """The readings from one chunk of frames, in order, with the events that each has caused so far."""

    readings: Records  # READING
    scenes: Records  # SCENE, one for each reading
    players: list[Player]  # by code; the same list, growing, for the whole game
    ids: SpanIds  # the game's
    kinds: list[int] = field(default_factory=list)  # of each reading
    stamps: list[Stamp] = field(default_factory=list)  # of each reading
    events: list[list[Event]] = field(default_factory=list)  # for each reading; a TICK's first is its `Tick`
    ticks: dict[int, Tick] = field(default_factory=dict)  # by the index of the reading
    profiles: Records = field(init=False)  # PROFILE, by reading, side and slot: the first valuer fills it
    guards: Slots = field(init=False)  # at ticks, by reading and attacker: the slot of his defender
    options: dict[int, list[ActionValue]] = field(default_factory=dict)  # at ticks, passes and shots, by slot
    states: Floats = field(init=False)  # what the value net was told, a row for each tick
    outlooks: dict[int, Outlook] = field(default_factory=dict)  # what it made of ticks, and of shots
    # Where a tick has `double`: the value of doubling off each of the handler's teammates.
    q_leave: dict[int, list[float]] = field(default_factory=dict)


class Valuer(Protocol):
    """Adds to a batch's ticks and events. The result must not depend on how frames were chunked.

    A STOPPAGE reading closes every run of live play, so whatever is still open ends there.
    """

    def value(self, batch: Batch) -> None: ...

    def snapshot(self) -> object:
        """All that must survive a restart: `State`s, `SavedArray`s and plain data."""

    def restore(self, state: object) -> None:
        """Read a snapshot with `msgspec.convert`, so that one of another shape raises ValueError."""
