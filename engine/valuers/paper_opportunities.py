"""Shot and pass opportunities: definitions 3 and 4, and equations 3, 5 and 6, of the EAV paper."""

import msgspec

from weakside.engine.events import Pass, Tick, Touch
from weakside.engine.events.value import OpportunityOutcome
from weakside.engine.spans import SpanIds
from weakside.engine.valuers.base import Reading
from weakside.engine.valuers.windows import Sample, Window
from weakside.kernels.records import (
    CUT,
    DEAD_BALL,
    ON_COURT,
    PASS,
    PASSED,
    SHOT,
    SHOT_TAKEN,
    STOPPAGE,
    TICK_SECONDS,
    TOUCH,
)

MIN_SECONDS = 1.0 - 5e-4  # elapsed time is in whole milliseconds


class PaperOpportunities:
    """Follows readings in order. A window is judged when its touch ends, which is known a little later."""

    def __init__(self, ids: SpanIds, threshold: float) -> None:
        self._ids, self._threshold = ids, threshold
        self._windows: list[Window] = []

    def follow(self, reading: Reading) -> None:
        kind = reading.kind
        if reading.tick is not None:
            self._tick(reading, reading.tick)
        elif not self._windows:
            return
        elif kind in (PASS, SHOT):
            self._decision(reading)
        elif kind == STOPPAGE or (kind == TOUCH and reading.outcome not in (PASSED, SHOT_TAKEN)):
            self._no_decision(reading)

    def _tick(self, reading: Reading, tick: Tick) -> None:
        options, elapsed, touch = reading.options, reading.elapsed, reading.touch
        over = [option for option in options if option.eav > self._threshold]
        if not over and not self._windows:
            return
        # A defender whom the cameras lost has not left his man open.
        if len(tick.players) - len(options) < ON_COURT:
            over = []
        best = max(over, key=lambda option: option.eav, default=None)
        offered = {each.player_id: each for each in over if each is best or each.player_id == tick.handler_id}

        for window in [window for window in self._windows if window.closed is None]:
            same_touch = bool(options) and window.touch == touch
            if same_touch and window.player_id in offered:
                window.samples.append(Sample.of(offered.pop(window.player_id), tick, elapsed))
            else:
                window.closed, window.fell = elapsed, same_touch
            if window.seconds_until(elapsed) < MIN_SECONDS:
                if window.closed is not None:
                    self._windows.remove(window)
            elif same_touch:
                window.announce(self._ids, reading, elapsed)
        for option in offered.values():
            assert tick.handler_id is not None
            samples = [Sample.of(option, tick, elapsed)]
            self._windows.append(Window(touch, tick.handler_id, option.player_id, reading.stamp, samples))

    def _decision(self, reading: Reading) -> None:
        options, release = reading.options, reading.elapsed
        thrown = next((event for event in reading.events if isinstance(event, Pass)), None)
        for window in self._take(reading.touch):
            chosen = thrown.target_id if thrown else window.handler_id
            actual = next((option for option in options if option.player_id == chosen), None)
            in_time = not window.fell or window.closed is None or release <= window.closed
            lost = thrown is not None and not thrown.completed
            outcome: OpportunityOutcome = "taken" if in_time and chosen == window.player_id else "missed"
            eav = None if lost or actual is None else actual.eav
            self._end(window, reading, release, outcome, eav, actual.epv if actual else None)

    def _no_decision(self, reading: Reading) -> None:
        of_touch = reading.kind == TOUCH
        end = reading.elapsed + (reading.duration if of_touch else 0)
        instead = next((event.epv_end for event in reading.events if isinstance(event, Touch)), None)
        for window in self._take(reading.touch if of_touch else None):
            # A whistle or a cut took the opportunity away from the handler; he did not let it go by.
            interrupted = reading.outcome in (DEAD_BALL, CUT) and not window.fell
            # The far side of a cut says nothing of how long the window lasted.
            seen = min(end, window.samples[-1].elapsed + TICK_SECONDS) if window.closed is None else end
            self._end(window, reading, seen, "interrupted" if interrupted else "missed", None, instead)

    def _take(self, touch: int | None) -> list[Window]:
        taken = [window for window in self._windows if touch in (None, window.touch)]
        self._windows = [window for window in self._windows if touch not in (None, window.touch)]
        return taken

    def _end(
        self,
        window: Window,
        reading: Reading,
        decided: float,
        outcome: OpportunityOutcome,
        actual: float | None,
        instead: float | None,
    ) -> None:
        end = decided if window.closed is None else min(decided, window.closed)
        if window.id is not None or window.seconds_until(end) >= MIN_SECONDS:
            window.end(self._ids, reading, end, self._threshold, outcome, actual, instead)

    def snapshot(self) -> object:
        return self._windows

    def restore(self, state: object) -> None:
        self._windows = msgspec.convert(state, list[Window])
