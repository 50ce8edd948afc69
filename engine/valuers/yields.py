"""What each action did to the possession's value, and what that was before each pass."""

import msgspec

from weakside.engine.events import Action, Touch
from weakside.engine.matchup import Matchup
from weakside.engine.models.sets import ModelSet
from weakside.engine.play_types import end_of
from weakside.engine.valuers.base import Batch
from weakside.kernels.records import STOPPAGE

BEFORE_ACTION = 1.0  # s: by the moment of an action, the value net has seen it coming
TICKS_KEPT = 40  # a touch can be told 5 s after it ends
SLACK = 1e-3  # s: times are whole milliseconds


class Yields:
    """Fills `Action.epv_change` and `Touch.epv_before`."""

    def __init__(
        self, matchup: Matchup, models: ModelSet | None = None, threshold: float | None = None
    ) -> None:
        self._values: list[tuple[float, float]] = []  # the time and `epv` of the latest ticks
        self._thrown: float | None = None  # the value as the last touch ended, if it did in a pass

    def value(self, batch: Batch) -> None:
        for index, events in enumerate(batch.events):
            if (tick := batch.ticks.get(index)) and tick.epv is not None:
                self._values.append((tick.time, tick.epv))
                del self._values[:-TICKS_KEPT]
            for event in events:
                if isinstance(event, Action) and self._values:
                    before = self._value_at(event.start_time - BEFORE_ACTION)
                    event.epv_change = round(self._values[-1][1] - before, 3)
                elif isinstance(event, Touch):
                    passed = event.outcome == "pass" and self._values
                    event.epv_before, self._thrown = (
                        self._thrown,
                        self._value_at(end_of(event)) if passed else None,
                    )
            if batch.kinds[index] == STOPPAGE:
                self._values, self._thrown = [], None

    def _value_at(self, time: float) -> float:
        return next((epv for at, epv in reversed(self._values) if at <= time + SLACK), self._values[0][1])

    def snapshot(self) -> object:
        return self._values, self._thrown

    def restore(self, state: object) -> None:
        self._values, self._thrown = msgspec.convert(state, tuple[list[tuple[float, float]], float | None])
