"""Slide the history on by a tick, and find the actions at the moment that has come up for judgement."""

import math
from typing import NamedTuple

import numpy as np

from weakside.kernels.actions.arrivals import is_break, is_cut
from weakside.kernels.actions.assignments import Slots
from weakside.kernels.actions.duels import closeout_by, is_drive, is_isolation, is_post_up
from weakside.kernels.actions.history import (
    BLANK,
    MOMENT,
    NEWEST,
    NOW,
    PASS_FLIGHT,
    from_rim,
    guard_before,
    last_handler,
    length,
)
from weakside.kernels.actions.screens import handoff_from, is_off_ball_screen, is_pick
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, TICK_SECONDS, Record, Records
from weakside.kernels.routine import routine

KINDS = (
    "pick",
    "handoff",
    "off_ball_screen",
    "drive",
    "closeout",
    "isolation",
    "post_up",
    "cut",
    "transition",
)
PICK, HANDOFF, OFF_BALL_SCREEN, DRIVE, CLOSEOUT, ISOLATION, POST_UP, CUT, TRANSITION = range(len(KINDS))
KIND_COUNT = len(KINDS)
# Ticks before a player can have another action of each kind. A double pick is two picks, so they have none.
REST = np.array([0, 6, 6, 16, 6, 31, 31, 6, 31])
SCREEN_LINGERS = 15  # ticks after a pick or handoff in which neither man is playing alone
BACKCOURT = 42.0  # ft from the rim: beyond it, the offense is only bringing the ball up
EARLY_SECONDS, EARLY_CLOCK = 6.0, 18.0  # into a possession, and left on the shot clock
NEW_LINEUP = -1
NEVER = -1000  # a tick


class Found(NamedTuple):
    """An action. Its players are slots of the watch, or NOBODY."""

    kind: int
    player: int
    defender: int
    screener: int
    screener_defender: int


FOUND = np.dtype(list(Found.__annotations__.items()))
WATCH = np.dtype(
    [
        ("tick", "i8"),  # of the newest moment, counted from the game's first frame
        ("count", "i8"),  # of the actions just found
        ("player", "i4", (2, ON_COURT)),  # the code in each slot, which stays put if a player goes missing
        ("screened", "i8", (ON_COURT,)),  # the tick of each attacker's last pick for another
        ("pushed", "?"),  # there has been a fast break
        ("last", "i8", (KIND_COUNT, ON_COURT)),  # the tick of each attacker's last action of each kind
        ("began", "f8", (KIND_COUNT,)),  # the time of the latest action of each kind
        ("closing", "i8"),  # steps left until a run that has ended is forgotten
        ("possession", "i8"),  # of the latest tick, as are the next two
        ("offense", "i8"),
        ("direction", "i8"),
        ("history", MOMENT, (NEWEST + 3,)),  # it ends with a spare moment to build in, and a blank one
        ("found", FOUND, (KIND_COUNT + ON_COURT**2,)),
    ],
    align=True,
)
WATCH_FROM = np.zeros(1, WATCH)
WATCH_FROM["tick"] = WATCH_FROM["player"] = NOBODY
WATCH_FROM["last"] = WATCH_FROM["screened"] = NEVER
WATCH_FROM["began"], WATCH_FROM["history"] = -np.inf, BLANK


@routine
def _slot_for(watch: Record, side: int, player: int) -> int:
    free = NOBODY
    for slot in range(ON_COURT):
        if watch.player[side, slot] == player:
            return slot
        if watch.player[side, slot] == NOBODY and free == NOBODY:
            free = slot
    if free != NOBODY:
        watch.player[side, free] = player
    return free


@routine
def _note(moment: Record, watch: Record, scene: Record, hoop_x: float) -> bool:
    """Copy the scene into a blank moment. False if it has a player for whom there is no slot."""
    for side in range(2):
        for seen in range(ON_COURT):
            if scene.player[side, seen] != NOBODY:
                slot = _slot_for(watch, side, scene.player[side, seen])
                if slot == NOBODY:
                    return False
                moment.at[side, slot] = complex(scene.xy[side, seen, 0] + hoop_x, scene.xy[side, seen, 1])
                moment.velocity[side, slot] = complex(
                    scene.velocity[side, seen, 0], scene.velocity[side, seen, 1]
                )
                if side == 0 and seen == scene.handler:
                    moment.handler = slot
    moment.time, moment.game_clock, moment.chance = scene.time, scene.game_clock, scene.chance
    moment.half_court, moment.ball_height = scene.half_court, scene.ball[2]
    moment.ball_distance = length(complex(scene.ball[0] + hoop_x, scene.ball[1]))
    # After a cut in the tracking, only the shot clock knows how old the possession is.
    moment.early = (
        scene.chance == 1 and scene.chance_time < EARLY_SECONDS and not scene.shot_clock < EARLY_CLOCK
    )
    return True


@routine
def _note_guards(history: Records, watch: Record, scene: Record, guards: Slots, helper: int) -> None:
    """From the scene's slots to the watch's. While a player is missing, the last pairs stand."""
    moment, last = history[NEWEST + 1], history[NEWEST]
    whole = min(scene.player[OFFENSE, ON_COURT - 1], scene.player[DEFENSE, ON_COURT - 1]) != NOBODY
    for slot in range(ON_COURT):
        moment.guard[slot] = last.guard[slot]
    for seen in range(ON_COURT):
        man, defender = scene.player[OFFENSE, seen], scene.player[DEFENSE, guards[seen] - ON_COURT]
        if man != NOBODY and defender != NOBODY:
            slot = _slot_for(watch, OFFENSE, man)
            if whole or not math.isnan(moment.at[DEFENSE, last.guard[slot]].real):
                moment.guard[slot] = _slot_for(watch, DEFENSE, defender)
    if helper != NOBODY:
        moment.helper = _slot_for(watch, DEFENSE, scene.player[DEFENSE, helper])


@routine
def _note_touch(history: Records) -> None:
    moment, before = history[NEWEST + 1], last_handler(history, NEWEST + 1, PASS_FLIGHT)
    if moment.handler == NOBODY:
        return
    if before != NOBODY and history[before].handler == moment.handler:
        last = history[before]
        moment.passed, moment.held, moment.catch_distance = last.passed, last.held + 1, last.catch_distance
    else:
        moment.passed, moment.catch_distance = before != NOBODY, from_rim(moment, moment.handler)


@routine
def _hold_back(moment: Record, last: Record, share: float) -> None:
    """Move a moment back toward the last one, to fill a tick for which a slow feed had no frame."""
    moment.time += (last.time - moment.time) * share
    moment.game_clock += (last.game_clock - moment.game_clock) * share
    moment.space += (last.space - moment.space) * share
    moment.space_holes += (last.space_holes - moment.space_holes) * share
    for side in range(2):
        for slot in range(ON_COURT):
            moment.at[side, slot] += (last.at[side, slot] - moment.at[side, slot]) * share


@routine
def _add(history: Records, watch: Record, found: Records, kind: int, player: int, other: int) -> None:
    """`other` is the screener or, for a closeout, the defender."""
    in_range = from_rim(history[NOW], player) <= BACKCOURT  # and not if he has no position
    if watch.tick - watch.last[kind, player] < REST[kind] or not in_range:
        return
    watch.last[kind, player] = watch.tick
    action = found[watch.count]
    watch.count += 1
    action.kind, action.player = kind, player
    action.defender = other if kind == CLOSEOUT else guard_before(history, player)
    action.screener = NOBODY if kind == CLOSEOUT else other
    action.screener_defender = NOBODY if action.screener == NOBODY else guard_before(history, other)


@routine
def _judge(history: Records, watch: Record, found: Records) -> None:
    handler = history[NOW].handler
    for screener in range(ON_COURT):
        for player in range(ON_COURT):
            if player == screener:
                continue
            if is_pick(history, player, screener):
                _add(history, watch, found, PICK, player, screener)
                watch.screened[screener] = watch.tick
            elif is_off_ball_screen(history, player, screener):
                _add(history, watch, found, OFF_BALL_SCREEN, player, screener)
    if handler == NOBODY:
        return
    giver, closer = handoff_from(history, handler), closeout_by(history, handler)
    if giver != NOBODY:
        _add(history, watch, found, HANDOFF, handler, giver)
    if closer != NOBODY:
        _add(history, watch, found, CLOSEOUT, handler, closer)
    if not watch.pushed and is_break(history):
        watch.pushed = True
        _add(history, watch, found, TRANSITION, handler, NOBODY)
    if watch.tick - watch.screened[handler] > SCREEN_LINGERS and is_cut(history, handler):
        _add(history, watch, found, CUT, handler, NOBODY)
    if is_post_up(history, handler):
        _add(history, watch, found, POST_UP, handler, NOBODY)
    if is_drive(history, handler):
        _add(history, watch, found, DRIVE, handler, NOBODY)
    screened = max(watch.last[PICK, handler], watch.last[HANDOFF, handler])
    if watch.tick - screened > SCREEN_LINGERS and is_isolation(history, handler):
        _add(history, watch, found, ISOLATION, handler, NOBODY)


@routine
def start_afresh(watch: Record) -> None:
    watch.tick, watch.pushed = NOBODY, False
    for when in range(NEWEST + 1):
        watch.history[when] = watch.history[NEWEST + 2]
    for slot in range(ON_COURT):
        watch.player[OFFENSE, slot] = watch.player[DEFENSE, slot] = NOBODY
        watch.screened[slot] = NEVER
        for kind in range(KIND_COUNT):
            watch.last[kind, slot] = NEVER


@routine
def _slide(watch: Record) -> None:
    """Take in the spare moment, and add to `found` the actions at the one that has come up."""
    history = watch.history
    for when in range(NEWEST + 1):
        history[when] = history[when + 1]
    watch.tick += 1
    if not math.isnan(history[NOW].time):
        _judge(history, watch, watch.found)


@routine
def add_blank(watch: Record) -> None:
    watch.history[NEWEST + 1] = watch.history[NEWEST + 2]
    _slide(watch)


@routine
def add_scene(watch: Record, scene: Record, facts: Record, guards: Slots, hoop_x: float) -> int:
    """Add a moment that is one tick nearer to the scene. Returns how many more it takes to reach it.

    That is NEW_LINEUP, and nothing is added, if the scene has other players.
    """
    history = watch.history
    watch.possession, watch.offense, watch.direction = scene.possession, scene.offense, scene.direction
    history[NEWEST + 1] = history[NEWEST + 2]
    moment = history[NEWEST + 1]
    if not _note(moment, watch, scene, hoop_x):
        return NEW_LINEUP
    moment.space, moment.space_holes = facts.space, facts.space_holes
    tick = int(scene.elapsed / TICK_SECONDS + 1e-6)
    if watch.tick == NOBODY:
        watch.tick = tick - 1
    behind = max(tick - watch.tick - 1, 0)
    if behind:
        _hold_back(moment, history[NEWEST], behind / (behind + 1))
    _note_guards(history, watch, scene, guards, facts.helper)
    _note_touch(history)
    _slide(watch)
    return int(behind)
