"""Actions, from picks to fast breaks: who took part, how each was guarded, and the space that it made."""

import cmath
import math
from typing import cast

import msgspec
import numpy as np

from weakside.engine.events import Action
from weakside.engine.events.space import AFTER, BEFORE, ActionKind, Mismatch
from weakside.engine.matchup import Matchup, Player
from weakside.engine.models.sets import ModelSet
from weakside.engine.models.shooter_types import position_of
from weakside.engine.saved_state import SavedArray
from weakside.engine.spans import Stamp, closed, dated
from weakside.engine.valuers import screen_coverage
from weakside.engine.valuers.base import Batch
from weakside.kernels.actions.detect import FOUND, FRESH, KINDS, NEW_LINEUP, advance
from weakside.kernels.actions.history import AHEAD, BLANK, NEWEST, NOW
from weakside.kernels.court import COURTS
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, STOPPAGE, TICK, Records

ATTACKS = ("drive", "isolation", "post_up")
MISMATCH_INCHES, MISMATCH_POSITIONS = 6, 2.5  # positions run from 1 to 5: a guard and a power forward


class Actions:
    """Tells each action 2 s after it, or when play stops. It needs `space` and `guards`."""

    def __init__(
        self, matchup: Matchup, models: ModelSet | None = None, threshold: float | None = None
    ) -> None:
        self._hoop_x = COURTS[matchup.court].hoop_x
        self._history = BLANK.repeat(NEWEST + 3)
        self._watch = FRESH.copy()
        self._found = np.zeros(len(KINDS) + ON_COURT**2, FOUND)
        self._play: Stamp | None = None  # of the run's latest tick

    def value(self, batch: Batch) -> None:
        for index, kind in enumerate(batch.kinds):
            if kind == TICK:
                while behind := self._advance(batch, index, index):
                    if behind == NEW_LINEUP:
                        self._finish_run(batch, index)
            elif kind == STOPPAGE and self._play:
                self._finish_run(batch, index)

    def _finish_run(self, batch: Batch, index: int) -> None:
        for _ in range(AHEAD):
            self._advance(batch, index, NOBODY)
        self._history, self._watch, self._play = BLANK.repeat(NEWEST + 3), FRESH.copy(), None

    def _advance(self, batch: Batch, index: int, scene: int) -> int:
        space = in_holes = math.nan
        helper = NOBODY
        if scene != NOBODY:
            tick, self._play = batch.ticks[index], batch.stamps[index]
            if tick.space is not None and tick.space_holes is not None:
                space, in_holes = tick.space, tick.space_holes
            if tick.helper is not None:
                helper = tick.helper - ON_COURT
        count, behind = advance(
            batch.scenes,
            batch.guards,
            scene,
            helper,
            space,
            in_holes,
            self._hoop_x,
            self._history,
            self._watch,
            self._found,
        )
        if count:
            batch.events[index] += [self._tell(batch, index, *each) for each in self._found[:count].tolist()]
        return behind

    def _tell(self, batch: Batch, index: int, kind: int, *slots: int) -> Action:
        assert self._play is not None
        history, screen, now = self._history, screen_coverage.Screen(*slots), batch.stamps[index]
        moment, lineup = history[NOW], self._watch["player"][0].tolist()

        def name(side: int, slot: int) -> str | None:
            return None if NOBODY in (slot, lineup[side][slot]) else batch.players[lineup[side][slot]].id

        spots = moment["at"][OFFENSE].tolist()
        has_screener = screen.screener != NOBODY and not cmath.isnan(spots[screen.screener])
        spot = spots[screen.screener if has_screener else screen.user]
        spot = (spot - self._hoop_x) * -self._play["attack_direction"]
        began = dated(self._play, moment["time"], moment["game_clock"])
        began["chance"] = int(moment["chance"])
        action = Action(
            **closed(batch.ids.next(Action), began, now),
            kind=cast(ActionKind, KINDS[kind]),
            player_id=batch.players[lineup[OFFENSE][screen.user]].id,
            x=round(spot.real, 2),
            y=round(spot.imag, 2),
            defender_id=name(DEFENSE, screen.defender),
            screener_id=name(OFFENSE, screen.screener),
            screener_defender_id=name(DEFENSE, screen.screener_defender),
            space_change=_change(history["space"].tolist()),
            holes_change=_change(history["space_holes"].tolist()),
        )
        if action.kind == "pick":
            action.location = screen_coverage.location(history, screen)
            action.screener_move = screen_coverage.screener_move(history, screen)
            action.rejected = screen_coverage.is_rejected(history, screen)
            if action.screener_defender_id:
                action.coverage, action.screener_coverage = screen_coverage.pick_coverage(history, screen)
        elif action.kind == "off_ball_screen":
            action.coverage = screen_coverage.off_ball_coverage(history, screen)
        elif action.kind in ATTACKS:
            action.helper_id = name(DEFENSE, _helper(history, screen))
            if action.defender_id:
                men = lineup[OFFENSE][screen.user], lineup[DEFENSE][screen.defender]
                mismatch = _mismatch(*(batch.players[code] for code in men))
                action.mismatch = None if (action.kind, mismatch) == ("post_up", "smaller") else mismatch
        return action

    def snapshot(self) -> object:
        return self._play and (self._play, SavedArray.of(self._history), SavedArray.of(self._watch))

    def restore(self, state: object) -> None:
        if state is not None:
            self._play, history, watch = msgspec.convert(state, tuple[Stamp, SavedArray, SavedArray])
            history.copy_to(self._history)
            watch.copy_to(self._watch)


def _helper(history: Records, screen: screen_coverage.Screen) -> int:
    """The first defender, other than his own, to leave a man for the handler."""
    ahead = zip(history["handler"][NOW:].tolist(), history["helper"][NOW:].tolist(), strict=True)
    helpers = (helper for handler, helper in ahead if handler == screen.user)
    return next((helper for helper in helpers if helper not in (NOBODY, screen.defender)), NOBODY)


def _mismatch(attacker: Player, defender: Player) -> Mismatch | None:
    for his, other, gap in (
        (attacker.height, defender.height, MISMATCH_INCHES),
        (position_of(attacker), position_of(defender), MISMATCH_POSITIONS),
    ):
        if his and other and abs(his - other) >= gap:
            return "bigger" if his > other else "smaller"
    return None


def _change(values: list[float]) -> float | None:
    before, after = (
        [values[NOW + step] for step in steps if not math.isnan(values[NOW + step])]
        for steps in (BEFORE, AFTER)
    )
    return round(sum(after) / len(after) - sum(before) / len(before), 1) if before and after else None
