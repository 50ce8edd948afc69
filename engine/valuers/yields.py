"""What each action did to the possession's value, and what that was before each pass."""

import msgspec

from weakside.engine.events import Action, Shot, Touch
from weakside.engine.play_types import end_of
from weakside.engine.valuers.base import Reading, Setting
from weakside.kernels.records import STOPPAGE, TICK, TICK_SECONDS

BEFORE_ACTION = 1.0  # s: by the moment of an action, the value net has seen it coming
TICKS_KEPT = 40  # a touch can be told 5 s after it ends
SLACK = 1e-3  # s: times are whole milliseconds

Values = list[tuple[float, float]]  # the time and `epv` of each


class Yields:
    """Fills `Action.epv_change` and `Touch.epv_before`."""

    def __init__(self, setting: Setting) -> None:
        # Ticks with a handler: while a shot is in the air, it is luck that moves the value.
        self._values: Values = []
        self._shots: Values = []
        self._thrown: float | None = None  # the value as the last touch ended, if it did in a pass

    def follow(self, reading: Reading) -> None:
        if reading.kind == TICK:
            if reading.options:
                self._values.append((reading.time, reading.epv))
                if len(self._values) > TICKS_KEPT:
                    del self._values[0]
            if not reading.watches:
                return
        for event in reading.events:
            if isinstance(event, Action) and self._values:
                shots = (epv for at, epv in self._shots if at >= event.start_time - TICK_SECONDS - SLACK)
                before = self._value_at(event.start_time - BEFORE_ACTION)
                event.epv_change = round(next(shots, self._values[-1][1]) - before, 3)
            elif isinstance(event, Shot) and event.epv is not None:
                self._shots.append((event.start_time, event.epv))
            elif isinstance(event, Touch):
                event.epv_before, passed = self._thrown, event.outcome == "pass" and self._values
                self._thrown = self._value_at(end_of(event)) if passed else None
        if reading.kind == STOPPAGE:
            self._values, self._shots, self._thrown = [], [], None

    def _value_at(self, time: float) -> float:
        return next((epv for at, epv in reversed(self._values) if at <= time + SLACK), self._values[0][1])

    def snapshot(self) -> object:
        return self._values, self._shots, self._thrown

    def restore(self, state: object) -> None:
        self._values, self._shots, self._thrown = msgspec.convert(state, tuple[Values, Values, float | None])
