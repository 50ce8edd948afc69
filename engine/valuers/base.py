"""What the tracker hands to the valuers, and what a valuer is."""

from dataclasses import dataclass
from typing import Any, Protocol

from weakside.engine.events import Event, Tick
from weakside.engine.matchup import Player
from weakside.kernels.records import Records


@dataclass(slots=True)
class Batch:
    """The readings from one chunk of frames, in order, with the events that each has caused so far."""

    readings: Records  # READING
    scenes: Records  # SCENE, one for each reading
    kinds: list[int]  # of each reading
    players: list[Player]  # by code; the same list, growing, for the whole game
    events: list[list[Event]]  # for each reading; a TICK's first is its `Tick`
    ticks: dict[int, Tick]  # by the index of the reading
    # For each reading, the fields of `Play` as keywords: time, period, game_clock, possession, chance,
    # team_id and attack_direction.
    stamps: list[dict[str, Any]]


class Valuer(Protocol):
    """Adds to a batch's ticks and events. The result must not depend on how frames were chunked.

    A STOPPAGE reading closes every run of live play, so whatever is still open ends there.
    """

    def value(self, batch: Batch) -> None: ...

    def snapshot(self) -> Any:
        """All that must survive a restart, as data that msgpack can hold."""

    def restore(self, state: Any) -> None: ...

    def number_from(self, last_id: int) -> None:
        """Give later spans higher ids: the game goes on, but its snapshot was of no use."""
