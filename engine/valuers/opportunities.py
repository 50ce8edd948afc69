"""Shot and pass opportunities: definitions 3 and 4, and equations 3, 5 and 6, of the EAV paper."""

from typing import Literal

import msgspec

from weakside.engine.events import Opportunity, Pass
from weakside.engine.events.value import ActionValue
from weakside.engine.saved_state import State
from weakside.engine.spans import SpanStamp, Stamp, closed, opened
from weakside.engine.valuers.base import Batch
from weakside.kernels.records import (
    CUT,
    DEAD_BALL,
    ON_COURT,
    PASS,
    PASSED,
    SHOT,
    SHOT_TAKEN,
    STOPPAGE,
    TICK,
    TICK_SECONDS,
    TOUCH,
)

MIN_SECONDS = 1.0 - 5e-4  # elapsed time is in whole milliseconds


class Sample(State, array_like=True):
    elapsed: float
    eav: float
    x: float
    y: float


class Window(State):
    """A stretch of one touch in which a player's EAV is over the threshold. It may yet prove too short."""

    kind: Literal["shot", "pass"]
    touch: int
    handler_id: str
    player_id: str
    began: Stamp
    samples: list[Sample]
    closed: float | None = None  # the first tick that was not part of it
    fell: bool = False  # whether his EAV closed it, and not the ball leaving the handler
    id: int | None = None  # given once its start has been announced
    announced: float = 0.0

    def seconds_until(self, elapsed: float) -> float:
        return elapsed - self.samples[0].elapsed


class Opportunities:
    """Follows readings in order. A window is judged when its touch ends, which is known a little later."""

    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self._windows: list[Window] = []

    def follow(self, batch: Batch, index: int, options: list[ActionValue]) -> None:
        """Take in one reading, with the handler's options in its scene."""
        kind = batch.kinds[index]
        if kind == TICK:
            self._tick(batch, index, options)
        elif not self._windows:
            return
        elif kind in (PASS, SHOT):
            self._decision(batch, index, options)
        elif kind == STOPPAGE or (
            kind == TOUCH and batch.readings[index]["outcome"] not in (PASSED, SHOT_TAKEN)
        ):
            self._no_decision(batch, index)

    def _tick(self, batch: Batch, index: int, options: list[ActionValue]) -> None:
        over = [option for option in options if option.eav > self._threshold]
        if not over and not self._windows:
            return
        tick, scene = batch.ticks[index], batch.scenes[index]
        elapsed, touch = float(scene["elapsed"]), int(scene["touch"])
        # A defender whom the cameras lost has not left his man open.
        if len(tick.players) - len(options) < ON_COURT:
            over = []
        best = max(over, key=lambda option: option.eav, default=None)
        offered = {each.player_id: each for each in over if each is best or each.player_id == tick.handler_id}

        def sample(option: ActionValue) -> Sample:
            player = next(player for player in tick.players if player.id == option.player_id)
            return Sample(elapsed, option.eav, player.x, player.y)

        for window in [window for window in self._windows if window.closed is None]:
            same_touch = bool(options) and window.touch == touch
            if same_touch and window.player_id in offered:
                window.samples.append(sample(offered.pop(window.player_id)))
            else:
                window.closed, window.fell = elapsed, same_touch
            if window.seconds_until(elapsed) < MIN_SECONDS:
                if window.closed is not None:
                    self._windows.remove(window)
            elif same_touch:
                self._announce(window, batch, index, elapsed)
        for option in offered.values():
            assert tick.handler_id is not None
            kind: Literal["shot", "pass"] = "shot" if option.player_id == tick.handler_id else "pass"
            stamp = batch.stamps[index]
            self._windows.append(
                Window(kind, touch, tick.handler_id, option.player_id, stamp, [sample(option)])
            )

    def _decision(self, batch: Batch, index: int, options: list[ActionValue]) -> None:
        scene = batch.scenes[index]
        release = float(scene["elapsed"])
        thrown = next((event for event in batch.events[index] if isinstance(event, Pass)), None)
        for window in self._take(int(scene["touch"])):
            chosen = thrown.target_id if thrown else window.handler_id
            actual = next((option.eav for option in options if option.player_id == chosen), None)
            in_time = not window.fell or window.closed is None or release <= window.closed
            lost = thrown is not None and not thrown.completed
            missed = not (in_time and chosen == window.player_id)
            self._end(window, batch, index, release, missed, None if lost else actual)

    def _no_decision(self, batch: Batch, index: int) -> None:
        reading, scene = batch.readings[index], batch.scenes[index]
        of_touch = batch.kinds[index] == TOUCH
        end = float(scene["elapsed"] + (reading["duration"] if of_touch else 0))
        for window in self._take(int(scene["touch"]) if of_touch else None):
            # A whistle or a cut took the opportunity away from the handler; he did not let it go by.
            interrupted = reading["outcome"] in (DEAD_BALL, CUT) and not window.fell
            # The far side of a cut says nothing of how long the window lasted.
            seen = min(end, window.samples[-1].elapsed + TICK_SECONDS) if window.closed is None else end
            self._end(window, batch, index, seen, not interrupted, None)

    def _take(self, touch: int | None) -> list[Window]:
        taken = [window for window in self._windows if touch in (None, window.touch)]
        self._windows = [window for window in self._windows if touch not in (None, window.touch)]
        return taken

    def _announce(self, window: Window, batch: Batch, index: int, elapsed: float) -> int:
        """Tell its start, unless that has been done, and return its id."""
        if window.id is None:
            window.id, window.announced = batch.ids.next(Opportunity), elapsed
            span = opened(window.id, window.began, batch.stamps[index])
            batch.events[index].append(opportunity(window, span, window.samples))
        return window.id

    def _end(
        self, window: Window, batch: Batch, index: int, decided: float, missed: bool, actual: float | None
    ) -> None:
        end = decided if window.closed is None else min(decided, window.closed)
        if window.id is None and window.seconds_until(end) < MIN_SECONDS:
            return
        id = self._announce(window, batch, index, end)
        end = max(end, window.announced)  # a release can be dated a little before the tick that announced it
        samples = [sample for sample in window.samples if sample.elapsed <= end]
        until = [sample.elapsed for sample in samples[1:]] + [end]
        area = sum(
            (each.eav - self._threshold) * (to - each.elapsed)
            for each, to in zip(samples, until, strict=True)
        )
        event = opportunity(window, closed(id, window.began, batch.stamps[index]), samples)
        event.duration = round(window.seconds_until(end), 3)
        event.missed = missed
        event.mov = round(area / TICK_SECONDS, 6)
        event.delta = None if actual is None else round(event.peak_eav - actual, 8)
        batch.events[index].append(event)

    def snapshot(self) -> object:
        return self._windows

    def restore(self, state: object) -> None:
        self._windows = msgspec.convert(state, list[Window])


def opportunity(window: Window, span: SpanStamp, samples: list[Sample]) -> Opportunity:
    peak = max(samples, key=lambda sample: sample.eav)
    return Opportunity(
        **span,
        kind=window.kind,
        handler_id=window.handler_id,
        player_id=window.player_id,
        x=peak.x,
        y=peak.y,
        peak_eav=peak.eav,
    )
