"""Learned advice, live: shoot, pass or hold for the handler, and stay or double for the defense."""

from typing import Any, Literal

import msgspec
import numpy as np

from weakside.engine.events import Shot, Tick
from weakside.engine.events.advice import Decision, DoubleAdvice
from weakside.engine.matchup import Matchup
from weakside.engine.models.advice import (
    DOUBLE_TEAM,
    HOLD,
    MATES,
    SHOOT,
    SHOOT_OR_PASS,
    STAY,
    choose,
    doubling_margins,
    load_advice,
    shooting_margins,
)
from weakside.engine.models.advice_inputs import TEAMMATES, Moment, Observer
from weakside.engine.models.evidence import Evidence
from weakside.engine.models.sets import ModelSet, load_models
from weakside.engine.saved_state import SavedArray
from weakside.engine.valuers.base import Batch
from weakside.kernels.records import OFFENSE, Floats, Records

SCALE = 1000  # values are given to three decimals, which keeps a tick small
VERBS: dict[int, Literal["hold", "shoot"]] = {HOLD: "hold", SHOOT: "shoot"}


def evidence(models: str | ModelSet = "default") -> list[Evidence]:
    """The tests of a model set's advice. Show a coach only what has `passed`."""
    models = models if isinstance(models, ModelSet) else load_models(models)
    return load_advice(models.part("advice")).manifest.evidence


class AdviceValuer:
    """Fills `Tick.decision`, `Tick.double` and `Shot.decision`."""

    def __init__(self, matchup: Matchup, models: ModelSet, threshold: float) -> None:
        self._nets = nets = load_advice(models.part("advice"))
        self._observer = Observer(matchup.court, nets.odds)
        self._ticks_have_odds = models.folder == nets.odds.folder
        self._shooting_margins = shooting_margins(nets.manifest.selectivity)
        self._doubling_margins = doubling_margins(nets.manifest.double_margin)

    def value(self, batch: Batch) -> None:
        records = self._observer.moments(batch.readings, batch.scenes)
        moments = list(map(Moment._make, records.tolist()))
        if due := [index for index, moment in enumerate(moments) if moment.decides or moment.defends]:
            states = self._states(batch, records, due)
            if rows := [row for row, index in enumerate(due) if moments[index].decides]:
                self._advise_handlers(batch, moments, [due[row] for row in rows], states.take(rows, 0))
            if rows := [row for row, index in enumerate(due) if moments[index].defends]:
                self._advise_defense(batch, moments, [due[row] for row in rows], states.take(rows, 0))

    def _states(self, batch: Batch, moments: Records, due: list[int]) -> Floats:
        options = np.array([self._options(batch, index) for index in due], np.float32)
        return self._observer.states(batch.scenes, moments, due, options, batch.profiles)

    def _options(self, batch: Batch, index: int) -> Any:
        if self._ticks_have_odds and index in batch.ticks:
            return [(option.p_pass, option.p_make, option.value) for option in batch.ticks[index].eav]
        return self._observer.options(batch.scenes, [index], batch.profiles)[0]

    def _advise_handlers(
        self, batch: Batch, moments: list[Moment], indexes: list[int], states: Floats
    ) -> None:
        q, usual = self._nets.shooting(states)
        for row, index in enumerate(indexes):
            if index not in batch.ticks:
                usual[row, SHOOT] = True  # he took it
        chosen = choose(q, usual, self._shooting_margins).tolist()
        validated = SHOOT_OR_PASS in self._nets.passed
        for index, values, known, action in zip(indexes, q.tolist(), usual.tolist(), chosen, strict=True):
            _, q_pass, mate = max(zip(known[-MATES:], values[-MATES:], range(MATES), strict=True))
            decision = Decision(
                q_shoot=rounded(values[SHOOT]),
                q_pass=rounded(q_pass),
                q_hold=rounded(values[HOLD]),
                advice=VERBS.get(action, "pass"),
                target_id=teammate_id(batch, index, moments[index], mate),
                validated=validated,
            )
            event = batch.events[index][0]
            assert isinstance(event, Tick | Shot)
            event.decision = decision

    def _advise_defense(
        self, batch: Batch, moments: list[Moment], indexes: list[int], states: Floats
    ) -> None:
        q, usual = self._nets.doubling(states)
        chosen = choose(q, usual, self._doubling_margins).tolist()
        validated = DOUBLE_TEAM in self._nets.passed
        for index, values, known, action in zip(indexes, q.tolist(), usual.tolist(), chosen, strict=True):
            seen, q_double, mate = max(zip(known[-MATES:], values[-MATES:], range(MATES), strict=True))
            batch.ticks[index].double = DoubleAdvice(
                rounded(values[STAY]),
                rounded(q_double) if seen else None,
                "stay" if action == STAY else "double",
                teammate_id(batch, index, moments[index], mate) if seen else None,
                validated,
            )
            batch.q_leave[index] = list(map(rounded, values[-MATES:]))

    def snapshot(self) -> object:
        return SavedArray.of(self._observer.last)

    def restore(self, state: object) -> None:
        msgspec.convert(state, SavedArray).copy_to(self._observer.last)


def rounded(value: float) -> float:
    return round(value * SCALE) / SCALE


def teammate_id(batch: Batch, index: int, moment: Moment, mate: int) -> str:
    slot = TEAMMATES[moment.handler][mate]
    if index in batch.ticks:
        return batch.ticks[index].players[slot].id
    return batch.players[int(batch.scenes["player"][index, OFFENSE, slot])].id
