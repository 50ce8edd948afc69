"""The half of the engine that values the game: readings in, events out."""

from collections.abc import Callable, Iterator, Sequence

import msgspec

from weakside.engine.batch import Batch
from weakside.engine.matchup import Matchup, Player
from weakside.engine.measures import Measures, Nets, Share
from weakside.engine.play_events import PlayEvents
from weakside.engine.saved_state import State
from weakside.engine.spans import SpanIds
from weakside.engine.valuers.actions import Actions
from weakside.engine.valuers.advice import AdviceValuer
from weakside.engine.valuers.assignments import AssignmentValuer
from weakside.engine.valuers.base import Reading, Setting, Valuer
from weakside.engine.valuers.double_teams import DoubleTeams
from weakside.engine.valuers.epv import EpvValuer
from weakside.engine.valuers.holes import Holes
from weakside.engine.valuers.opportunities import opportunity_rule
from weakside.engine.valuers.plays import Plays
from weakside.engine.valuers.yields import Yields
from weakside.kernels.records import Records

# In this order, since each may use what those before it found.
VALUERS: tuple[Callable[[Setting], Valuer], ...] = (
    Holes,
    AssignmentValuer,
    Actions,
    EpvValuer,
    opportunity_rule,
    AdviceValuer,
    DoubleTeams,
    Yields,
    Plays,
)


class Saved(State):
    measures: object
    valuers: list[object]  # in the order of VALUERS


class Valuation:
    """One game's. `players` is the tracker's list, by code."""

    def __init__(
        self,
        matchup: Matchup,
        nets: Nets,
        threshold: float,
        players: list[Player],
        valuers: Sequence[Callable[[Setting], Valuer]] = VALUERS,
    ) -> None:
        self.nets, self.ids = nets, SpanIds()
        self.measures = Measures(matchup.court, nets.models, players)
        setting = Setting(matchup, nets, threshold, players, self.ids)
        self._plays = PlayEvents(matchup, players, self.ids)
        self._valuers = [valuer(setting) for valuer in valuers]
        self._follows = [valuer.follow for valuer in self._valuers]

    def tell(self, batch: Batch, index: int) -> Reading:
        """The game's next reading, from a batch that the nets have answered."""
        reading = self._plays.reading(batch, index)
        if self.measures.watches:
            reading.watches = self.measures.watches.pop(index, ())
        for follow in self._follows:
            follow(reading)
        return reading

    def replay(self, readings: Records, scenes: Records) -> Iterator[tuple[Reading, Batch]]:
        """Value readings that were stored. The batch holds a reading's row until the next is asked for."""
        for batch, count in self.measures.batches(readings, scenes):
            self.nets.answer(batch, [Share(self.measures, 0, count)])
            for index in range(count):
                yield self.tell(batch, index), batch

    def snapshot(self) -> object:
        return Saved(self.measures.snapshot(), [valuer.snapshot() for valuer in self._valuers])

    def restore(self, state: object) -> None:
        saved = msgspec.convert(state, Saved)
        self.measures.restore(saved.measures)
        for valuer, remembered in zip(self._valuers, saved.valuers, strict=True):
            valuer.restore(remembered)
