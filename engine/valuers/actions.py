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
from weakside.kernels.actions.detect import KINDS, Found
from weakside.kernels.actions.history import NOW
from weakside.kernels.court import COURTS
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, Records

ATTACKS = ("drive", "isolation", "post_up")
MISMATCH_INCHES, MISMATCH_POSITIONS = 6, 2.5  # positions run from 1 to 5: a guard and a power forward


class Actions:
    """Tells each action 2 s after it, or when play stops."""

    def __init__(self, setting: Setting) -> None:
        matchup, self._players, self._ids = setting.matchup, setting.players, setting.ids
        self._hoop_x, self._teams = COURTS[matchup.court].hoop_x, (matchup.home.id, matchup.away.id)

    def follow(self, reading: Reading) -> None:
        for watch in reading.watches:
            found = watch["found"][0, : watch["count"].item()].tolist()
            reading.events += [self._tell(reading.stamp, watch, Found._make(each)) for each in found]

    def _tell(self, now: Stamp, watch: Records, found: Found) -> Action:
        history, lineup, direction = (
            watch["history"][0],
            watch["player"][0].tolist(),
            watch["direction"].item(),
        )

        def name(side: int, slot: int) -> str | None:
            return None if NOBODY in (slot, lineup[side][slot]) else self._players[lineup[side][slot]].id

        spots = history["at"][NOW, OFFENSE].tolist()
        has_screener = found.screener != NOBODY and not cmath.isnan(spots[found.screener])
        spot = (spots[found.screener if has_screener else found.player] - self._hoop_x) * -direction
        began = dated(now, history["time"].item(NOW), history["game_clock"].item(NOW))
        began["possession"], began["chance"] = watch["possession"].item(), history["chance"].item(NOW)
        began["team_id"], began["attack_direction"] = self._teams[watch["offense"].item()], direction
        action = Action(
            **closed(self._ids.next(Action), began, now),
            kind=cast(ActionKind, KINDS[found.kind]),
            player_id=self._players[lineup[OFFENSE][found.player]].id,
            x=round(spot.real, 2),
            y=round(spot.imag, 2),
            defender_id=name(DEFENSE, found.defender),
            screener_id=name(OFFENSE, found.screener),
            screener_defender_id=name(DEFENSE, found.screener_defender),
            space_change=_change(history["space"].tolist()),
            holes_change=_change(history["space_holes"].tolist()),
        )
        if action.kind == "pick":
            screen = _screen(history, found)
            action.location = screen_coverage.location(screen)
            action.screener_move = screen_coverage.screener_move(screen)
            action.rejected = screen_coverage.is_rejected(screen)
            if action.screener_defender_id:
                action.coverage, action.screener_coverage = screen_coverage.pick_coverage(screen)
        elif action.kind == "off_ball_screen":
            action.coverage = screen_coverage.off_ball_coverage(_screen(history, found))
        elif action.kind in ATTACKS:
            action.helper_id = name(DEFENSE, _helper(history, found))
            if action.defender_id:
                men = lineup[OFFENSE][found.player], lineup[DEFENSE][found.defender]
                mismatch = _mismatch(*(self._players[code] for code in men))
                action.mismatch = None if (action.kind, mismatch) == ("post_up", "smaller") else mismatch
        return action

    def snapshot(self) -> object:
        return None

    def restore(self, state: object) -> None:
        msgspec.convert(state, None)


def _screen(history: Records, found: Found) -> screen_coverage.Screen:
    at, sides = history["at"], (OFFENSE, DEFENSE, OFFENSE, DEFENSE)
    user, defender, screener, other = (
        at[:, side, slot].tolist() for side, slot in zip(sides, found[1:], strict=True)
    )
    last = NOW - 1 + sum(map(math.isfinite, history["time"][screen_coverage.AFTERWARDS].tolist()))
    guards = history["guard"][last].tolist()
    swapped = guards[found.player] == found.screener_defender and guards[found.screener] == found.defender
    holds = [handler == found.player for handler in history["handler"].tolist()]
    return screen_coverage.Screen(user, defender, screener, other, holds, last, swapped)


def _helper(history: Records, found: Found) -> int:
    """The first defender, other than his own, to leave a man for the handler."""
    ahead = zip(history["handler"][NOW:].tolist(), history["helper"][NOW:].tolist(), strict=True)
    helpers = (helper for handler, helper in ahead if handler == found.player)
    return next((helper for helper in helpers if helper not in (NOBODY, found.defender)), NOBODY)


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
