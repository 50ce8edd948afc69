"""Learned advice, live: shoot, pass or hold for the handler, and stay or double for the defense."""

from typing import Literal

import msgspec

from weakside.engine.events import Shot, Tick
from weakside.engine.events.advice import Decision, DoubleAdvice
from weakside.engine.matchup import Matchup
from weakside.engine.models.advice import (
    DEFENSES,
    DOUBLE_TEAM,
    SHOOT_OR_PASS,
    STAY,
    choose,
    doubling_margins,
    load_advice,
    shooting_margins,
    usual_of,
)
from weakside.engine.models.advice_inputs import TEAMMATES, Observer
from weakside.engine.models.evidence import Evidence
from weakside.engine.models.sets import ModelSet, load_models
from weakside.engine.models.value import HOLD, MATES, SHOOT, Outlook
from weakside.engine.saved_state import SavedArray
from weakside.engine.valuers.base import Batch
from weakside.kernels.records import Floats

SCALE = 1000  # values are given to three decimals, which keeps a tick small
VERBS: dict[int, Literal["hold", "shoot"]] = {HOLD: "hold", SHOOT: "shoot"}


def evidence(models: str | ModelSet = "default") -> list[Evidence]:
    """The tests of a model set's advice. Show a coach only what has `passed`."""
    models = models if isinstance(models, ModelSet) else load_models(models)
    return load_advice(models.part("advice")).manifest.evidence


class AdviceValuer:
    """Fills `Tick.decision` and `Shot.decision` from the value net's outlook, and `Tick.double`."""

    def __init__(self, matchup: Matchup, models: ModelSet, threshold: float) -> None:
        self._nets = nets = load_advice(models.part("advice"))
        self._observer = Observer()
        self._shooting_margins = shooting_margins(nets.manifest.selectivity)
        self._doubling_margins = doubling_margins(nets.manifest.double_margin)

    def value(self, batch: Batch) -> None:
        moments = self._observer.moments(batch.readings, batch.scenes)
        decides, defends = moments["decides"].tolist(), moments["defends"].tolist()
        for index, outlook in batch.outlooks.items():
            if decides[index]:
                self._advise_handler(batch, index, outlook)
        if rows := {row: index for row, index in enumerate(batch.ticks) if defends[index]}:
            self._advise_defense(batch, list(rows.values()), batch.states.take(list(rows), 0))

    def _advise_handler(self, batch: Batch, index: int, outlook: Outlook) -> None:
        event, q, usual = batch.events[index][0], outlook.q, usual_of(outlook.habit)
        assert isinstance(event, Tick | Shot)
        usual[SHOOT] |= isinstance(event, Shot)  # he took it
        _, q_pass, mate = max(zip(usual[-MATES:], q[-MATES:], range(MATES), strict=True))
        event.decision = Decision(
            q[SHOOT],
            q_pass,
            q[HOLD],
            VERBS.get(choose(q, usual, self._shooting_margins), "pass"),
            batch.options[index][TEAMMATES[outlook.handler][mate]].player_id,
            SHOOT_OR_PASS in self._nets.passed,
        )

    def _advise_defense(self, batch: Batch, indexes: list[int], states: Floats) -> None:
        validated = DOUBLE_TEAM in self._nets.passed
        for index, scores in zip(indexes, self._nets.doubling(states).tolist(), strict=True):
            tick, values, known = batch.ticks[index], scores[:DEFENSES], usual_of(scores[DEFENSES:])
            action = choose(values, known, self._doubling_margins)
            seen, q_double, mate = max(zip(known[-MATES:], values[-MATES:], range(MATES), strict=True))
            tick.double = DoubleAdvice(
                rounded(values[STAY]),
                rounded(q_double) if seen else None,
                "stay" if action == STAY else "double",
                tick.players[TEAMMATES[batch.outlooks[index].handler][mate]].id if seen else None,
                validated,
            )
            batch.q_leave[index] = list(map(rounded, values[-MATES:]))

    def snapshot(self) -> object:
        return SavedArray.of(self._observer.last)

    def restore(self, state: object) -> None:
        msgspec.convert(state, SavedArray).copy_to(self._observer.last)


def rounded(value: float) -> float:
    return round(value * SCALE) / SCALE
