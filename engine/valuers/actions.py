"""Actions, from picks to fast breaks: who took part, how each was guarded, and the space that it made."""

import cmath
import math
from typing import cast

import msgspec

from weakside.engine.events import Action
from weakside.engine.events.space import AFTER, BEFORE, ActionKind, Mismatch
from weakside.engine.matchup import Player
from weakside.engine.models.shooter_types import position_of
from weakside.engine.spans import Stamp, closed, dated
from weakside.engine.valuers import screen_coverage
from weakside.engine.valuers.base import Reading, Setting
from weakside.kernels.actions.detect import KINDS
from weakside.kernels.actions.history import NOW
from weakside.kernels.court import COURTS
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, Record, Records

ATTACKS = ("drive", "isolation", "post_up")
MISMATCH_INCHES, MISMATCH_POSITIONS = 6, 2.5  # positions run from 1 to 5: a guard and a power forward


class Actions:
    """Tells each action 2 s after it, or when play stops."""

    def __init__(self, setting: Setting) -> None:
        matchup, self._players, self._ids = setting.matchup, setting.players, setting.ids
        self._hoop_x, self._teams = COURTS[matchup.court].hoop_x, (matchup.home.id, matchup.away.id)

    def follow(self, reading: Reading) -> None:
        for (watch,) in reading.watches:
            found = watch["found"][: watch["count"]].tolist()
            reading.events += [self._tell(reading.stamp, watch, *each) for each in found]

    def _tell(self, now: Stamp, watch: Record, kind: int, *slots: int) -> Action:
        history, screen, direction = watch["history"], screen_coverage.Screen(*slots), int(watch["direction"])
        moment, lineup = history[NOW], watch["player"].tolist()

        def name(side: int, slot: int) -> str | None:
            return None if NOBODY in (slot, lineup[side][slot]) else self._players[lineup[side][slot]].id

        spots = moment["at"][OFFENSE].tolist()
        has_screener = screen.screener != NOBODY and not cmath.isnan(spots[screen.screener])
        spot = spots[screen.screener if has_screener else screen.user]
        spot = (spot - self._hoop_x) * -direction
        began = dated(now, moment["time"], moment["game_clock"])
        began["possession"], began["chance"] = int(watch["possession"]), int(moment["chance"])
        began["team_id"], began["attack_direction"] = self._teams[watch["offense"]], direction
        action = Action(
            **closed(self._ids.next(Action), began, now),
            kind=cast(ActionKind, KINDS[kind]),
            player_id=self._players[lineup[OFFENSE][screen.user]].id,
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
                mismatch = _mismatch(*(self._players[code] for code in men))
                action.mismatch = None if (action.kind, mismatch) == ("post_up", "smaller") else mismatch
        return action

    def snapshot(self) -> object:
        return None

    def restore(self, state: object) -> None:
        msgspec.convert(state, None)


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
