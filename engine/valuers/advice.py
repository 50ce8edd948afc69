"""Learned advice, live: shoot, pass or hold for the handler, and stay or double for the defense."""

from typing import Literal

import msgspec

from weakside.engine.events import Shot, Tick
from weakside.engine.events.advice import Decision, DoubleAdvice
from weakside.engine.models.advice import (
    DOUBLE_TEAM,
    SHOOT_OR_PASS,
    best_by_teammate,
    choose,
    doubling_margins,
    load_advice,
    shooting_margins,
    usual_of,
)
from weakside.engine.models.evidence import Evidence
from weakside.engine.models.sets import ModelSet, load_models
from weakside.engine.models.value import Outlook
from weakside.engine.valuers.base import Reading, Setting
from weakside.kernels.records import SHOT
from weakside.kernels.value.record import DEFENSES, HOLD, MATES, SHOOT, STAY, TEAMMATES

SCALE = 1000  # values are given to three decimals, which keeps a tick small
VERBS: dict[int, Literal["hold", "shoot"]] = {HOLD: "hold", SHOOT: "shoot"}


def evidence(models: str | ModelSet = "default") -> list[Evidence]:
    """The tests of a model set's advice. Show a coach only what has `passed`."""
    models = models if isinstance(models, ModelSet) else load_models(models)
    return load_advice(models.part("advice")).manifest.evidence


class AdviceValuer:
    """Fills `Tick.decision` and `Shot.decision` from the value net's outlook, and `Tick.double`."""

    def __init__(self, setting: Setting) -> None:
        assert setting.nets.advice is not None
        manifest, self._passed = setting.nets.advice.manifest, setting.nets.advice.passed
        self._shooting_margins = shooting_margins(manifest.selectivity)
        self._doubling_margins = doubling_margins(manifest.double_margin)

    def follow(self, reading: Reading) -> None:
        if reading.decides:
            self._advise_handler(reading, reading.outlook)
        if reading.defends:
            self._advise_defense(reading)

    def _advise_handler(self, reading: Reading, outlook: Outlook) -> None:
        event, q, usual = reading.events[0], outlook.q, usual_of(outlook.habit)
        assert isinstance(event, (Tick, Shot))
        usual[SHOOT] |= reading.kind == SHOT  # he took it
        _, q_pass, mate = best_by_teammate(q, usual)
        event.decision = Decision(
            q[SHOOT],
            q_pass,
            q[HOLD],
            VERBS.get(choose(q, usual, self._shooting_margins), "pass"),
            reading.options[TEAMMATES[outlook.handler][mate]].player_id,
            SHOOT_OR_PASS in self._passed,
        )

    def _advise_defense(self, reading: Reading) -> None:
        tick, values, known = reading.tick, reading.doubling[:DEFENSES], usual_of(reading.doubling[DEFENSES:])
        assert tick is not None
        seen, q_double, mate = best_by_teammate(values, known)
        tick.double = DoubleAdvice(
            rounded(values[STAY]),
            rounded(q_double) if seen else None,
            "stay" if choose(values, known, self._doubling_margins) == STAY else "double",
            tick.players[TEAMMATES[reading.handler][mate]].id if seen else None,
            DOUBLE_TEAM in self._passed,
        )
        reading.q_leave = list(map(rounded, values[-MATES:]))

    def snapshot(self) -> object:
        return None

    def restore(self, state: object) -> None:
        msgspec.convert(state, None)


def rounded(value: float) -> float:
    return round(value * SCALE) / SCALE
