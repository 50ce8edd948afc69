"""The value of the possession at every tick, of each option, and of touches and shots once they are told."""

import math

import msgspec
import numpy as np

from weakside.engine.events import Pass, Shot, Touch
from weakside.engine.events.value import ActionValue
from weakside.engine.matchup import Matchup
from weakside.engine.models.features import OptionOdds
from weakside.engine.models.sets import ModelSet
from weakside.engine.models.value import (
    EPV,
    FIRST_PASS,
    HABIT,
    HOLD,
    LIKELY,
    Outlook,
    Q,
    ValueModels,
    load_value,
)
from weakside.engine.models.value_inputs import TickStates
from weakside.engine.valuers.base import Batch
from weakside.engine.valuers.eav import action_values
from weakside.kernels.court import COURTS
from weakside.kernels.records import NOBODY, PASS, SHOT, STOPPAGE, TICK, TICK_SECONDS, TOUCH, Floats
from weakside.kernels.value.state import instant_at

DIGITS = 3  # which keeps a tick small
SCALE = 10**DIGITS
LONGEST_TOUCH = 150  # ticks that are remembered


def outlook_of(batch: Batch, index: int, row: list[float]) -> Outlook:
    return Outlook(*instant_at(batch.scenes, index), row[EPV], row[Q], row[HABIT], row[LIKELY])


class EpvValuer:
    """Fills every `epv`, `points_added`, and the batch's `states` and `outlooks`.

    A touch, pass or shot is told a moment after it happens, and is valued by the ticks that it spanned.
    """

    def __init__(
        self,
        matchup: Matchup,
        models: ModelSet,
        threshold: float | None = None,
        value: ValueModels | None = None,
    ) -> None:
        value = value or load_value(models.part("value"))
        self._net, self._aftermath = value.net, value.manifest.aftermath
        # Another set's odds are not those that the net learned from.
        self._odds = None if models.folder == value.odds.folder else OptionOdds(matchup.court, value.odds)
        self._hoop_x = COURTS[matchup.court].hoop_x
        self._states = TickStates(matchup.court)
        self._past: list[
            Outlook
        ] = []  # the ticks of the touches that are still to be told, and the one before
        self._given_up: float | None = None  # the value after the pass or shot that has just been told
        self._received: float | None = None  # and after the pass that began the next touch to be told

    def value(self, batch: Batch) -> None:
        options = action_values(self._odds, batch) if self._odds else batch.options
        batch.states = self._states.of(batch, options)
        rows = iter(self._run(batch.states) if batch.ticks else ())
        for index, kind in enumerate(batch.kinds):
            if kind == TICK:
                self._tick(batch, index, next(rows))
            elif kind in (PASS, SHOT):
                self._release(batch, index, options[index])
            elif kind == TOUCH:
                self._touch(batch, index)
            elif kind == STOPPAGE:
                self._past, self._received = [], None

    def _run(self, states: Floats) -> list[list[float]]:
        rows: list[list[float]] = (np.rint(self._net(states) * SCALE, dtype=float) / SCALE).tolist()
        return rows

    def _tick(self, batch: Batch, index: int, row: list[float]) -> None:
        outlook = batch.outlooks[index] = outlook_of(batch, index, row)
        tick = batch.ticks[index]
        tick.epv = outlook.epv
        for option, epv in zip(tick.eav, outlook.by_slot(), strict=False):
            option.epv = epv
        self._past.append(outlook)
        del self._past[:-LONGEST_TOUCH]

    def _held(self, touch: int, until: float) -> list[Outlook]:
        """The ticks of a touch up to its release; or its first, if the release is dated before that."""
        ticks = [each for each in self._past if each.touch == touch and each.handler != NOBODY]
        return [each for each in ticks if each.elapsed <= until] or ticks[:1]

    def _release(self, batch: Batch, index: int, odds: list[ActionValue]) -> None:
        elapsed, touch, handler = instant_at(batch.scenes, index)
        event, options = batch.events[index][0], batch.options[index]
        last = next((each for each in self._held(touch, elapsed)[-1:] if each.handler == handler), None)
        last = last or outlook_of(batch, index, self._run(self._states.at_release(batch, index, odds))[0])
        for option, epv in zip(options, last.by_slot(), strict=False):
            option.epv = epv
        if isinstance(event, Pass):
            caught = elapsed + event.duration + TICK_SECONDS
            # The passer's share ends, and the receiver's begins, with the ball's last tick in the air.
            before = [each.epv for each in self._past if each.touch <= touch and each.elapsed <= caught]
            self._given_up = before[-1] if before and event.completed else None
            return
        assert isinstance(event, Shot)
        distance = math.hypot(event.x - event.attack_direction * self._hoop_x, event.y)
        epv = self._aftermath.shot_value(odds[handler].p_make, event.value, distance, event.start_clock)
        self._given_up = event.epv = options[handler].epv = round(epv, DIGITS)
        event.epv_before = last.q[HOLD]
        batch.outlooks[index] = msgspec.structs.replace(
            last, q=[last.q[HOLD], event.epv, *last.q[FIRST_PASS:]]
        )

    def _touch(self, batch: Batch, index: int) -> None:
        event, given_up = batch.events[index][0], self._given_up
        assert isinstance(event, Touch)
        began, touch, _ = instant_at(batch.scenes, index)
        ended = began + event.duration
        # A tip is gone before any tick sees it.
        ticks = self._held(touch, ended) or [each for each in self._past if each.elapsed <= ended][-1:]
        if ticks:
            event.epv_start = ticks[0].epv if self._received is None else self._received
            event.epv_end = ticks[-1].epv if given_up is None else given_up
            left = 0 if event.outcome == "turnover" else event.epv_end
            event.points_added = round(left - event.epv_start, DIGITS)
        self._received, self._given_up = given_up if event.outcome == "pass" else None, None
        del self._past[: max(sum(each.elapsed <= ended for each in self._past) - 1, 0)]

    def snapshot(self) -> object:
        return self._states.snapshot(), self._past, self._given_up, self._received

    def restore(self, state: object) -> None:
        states, self._past, self._given_up, self._received = msgspec.convert(
            state, tuple[object, list[Outlook], float | None, float | None]
        )
        self._states.restore(states)
