"""Settling the arcs of a flight, once it has landed, into field goals and free throws."""

import math

from weakside.kernels.court import RIM_HEIGHT
from weakside.kernels.records import (
    FREE_THROWS,
    MADE,
    MISSED,
    NOBODY,
    SHOT,
    SHOT_TAKEN,
    Record,
    Records,
)
from weakside.kernels.routine import routine
from weakside.kernels.tracker.arcs import lob_frame, release_frame
from weakside.kernels.tracker.ends import side_attacking
from weakside.kernels.tracker.free_throws import at_the_line, report_free_throw
from weakside.kernels.tracker.handler import start_touch
from weakside.kernels.tracker.history import (
    frame_before,
    newest,
    oldest_frame,
    sample,
    slot_of,
)
from weakside.kernels.tracker.possessions import end_run, start_chance, start_possession
from weakside.kernels.tracker.rebounds import await_rebound, report_rebound
from weakside.kernels.tracker.scenes import describe, give_ball, report, reported_scene
from weakside.kernels.tracker.state import NEVER
from weakside.kernels.tracker.touches import drop_first_touch, hand_on, report_touch
from weakside.kernels.tracker.verdicts import end_aimed_at, judge_arc

SETTLE_SECONDS = 0.9  # after the ball lands: what the players do next shows whether it went in
LONGEST_FLIGHT = 4.0  # s from the peak, rattles included
SHOT_ODDS = 0.44  # set by cross-validation, so that 97 shots in 100 are real
CUT_SHORT_ODDS = 0.65  # for a flight that the tracking left at a whistle, where a wrong yes invents points
LOB_REACH = 5.0  # ft: a shooter further than this from the release met the ball in the air
SAME_SHOT_SECONDS = 0.45  # two releases this close are one shot with a wobble in its track
RETAKEN_SECONDS = 0.6  # holding the ball this long after a shot, the shooter has recovered it
CLOCK_LOOK_BACK = 1.0  # s: the table sometimes resets the shot clock before the tracked release


@routine
def report_shot(
    state: Record, out: Record, forest: Records, arc: Record, frame: int, side: int, player: int
) -> None:
    """Report a shot, as a miss, with the touches that led to it."""
    release = sample(state, frame)
    if not state.possession_open or side != state.offense:
        start_possession(state, out, forest, side, frame)
        state.stoppage_due = True
    if state.miss.open:
        report_rebound(state, out, forest, side, player, release.elapsed)
    if state.ending == MISSED and state.chance_over != NEVER:
        start_chance(state, release.elapsed)
        release.chance, release.chance_time = state.chance, 0.0
    while state.touch_count > 1 and state.touches[1].start <= release.elapsed:
        if state.touches[0].player == player and release.elapsed - state.touches[0].last_held < 0.3:
            break
        hand_on(state, out, state.touches[1].scene)
    queued = state.touch_count > 0 and state.touches[0].start <= release.elapsed + 0.3
    own = queued and state.touches[0].player == player
    touch = state.touches[0] if own else state.tip
    if not own:
        # A tip or a lob: he shot without ever holding the ball.
        start_touch(state, touch, frame, player)
        if queued and state.touches[0].start < release.elapsed:
            hand_on(state, out, touch.scene)
    reading = report(state, out, SHOT)
    scene = reported_scene(out)
    describe(state, scene, frame, side, state.direction)
    give_ball(scene, touch)
    earlier = sample(state, frame_before(state, release.elapsed - CLOCK_LOOK_BACK))
    if scene.shot_clock > earlier.shot_clock and scene.touch_time > 0 and scene.chance_time > CLOCK_LOOK_BACK:
        scene.shot_clock = max(0.0, earlier.shot_clock - (release.elapsed - earlier.elapsed))
    reading.value = arc.value
    report_touch(state, out, touch, SHOT_TAKEN, release)
    if own and touch.last_held > release.elapsed + RETAKEN_SECONDS and touch.release >= oldest_frame(state):
        start_touch(state, touch, touch.release, player)
    elif own:
        drop_first_touch(state)
    if state.chance_start <= release.elapsed:
        state.ending, state.chance_over = MISSED, release.elapsed
    state.last_result, state.clock_skipped = MISSED, 0.0
    await_rebound(state, player, release, arc, False)


@routine
def settle_flight(state: Record, out: Record, forest: Records) -> None:
    """Settle the arcs that share the first one's landing: a shot, its bounces and any tips."""
    landing, row = state.arcs[0].landing, newest(state)
    settled, likeliest, any_shot = 0, 0, 0.0
    while settled < state.arc_count and state.arcs[settled].landing == landing:
        judge_arc(state, out, forest, settled)
        any_shot += state.arcs[settled].shot_odds
        if state.arcs[settled].shot_odds > state.arcs[likeliest].shot_odds:
            likeliest = settled
        settled += 1
    last_shot, made, released = NOBODY, False, NEVER
    for index in range(settled):
        arc = state.arcs[index]
        frame, end, slot = release_frame(state, arc), end_aimed_at(state, arc), int(arc.thrower)
        release, peak, side = sample(state, frame), sample(state, arc.peak), side_attacking(state, end)
        if slot == NOBODY or release.elapsed - released < SAME_SHOT_SECONDS:
            continue
        toward_hoop = end * (peak.ball[0] - release.ball[0]) > 3 and peak.ball[2] > RIM_HEIGHT + 1
        needed = CUT_SHORT_ODDS if landing == NEVER else SHOT_ODDS
        is_shot = (any_shot if index == likeliest else arc.shot_odds) > needed
        if toward_hoop and at_the_line(state, release, side, end, slot):
            end_run(state, out, FREE_THROWS)
            report_free_throw(state, out, forest, arc, frame, side, end)
            if arc.went_in:
                state.scored, released = row.elapsed, math.inf
        elif is_shot and (state.scored == NEVER or side != state.offense):
            player = release.player[side, slot]
            if release.reach[side, slot] > LOB_REACH:
                met = lob_frame(state, arc, side, player)
                there = slot_of(sample(state, met), side, player)
                if there != NOBODY and sample(state, met).reach[side, there] < LOB_REACH:
                    frame = met
            report_shot(state, out, forest, arc, frame, side, player)
            last_shot, made, released = out.count - 2, arc.went_in != 0, release.elapsed
    state.arc_count -= settled
    for index in range(state.arc_count):
        state.arcs[index] = state.arcs[index + settled]
    if made:
        out.readings[last_shot].success = True
        state.points += out.readings[last_shot].value
        state.ending, state.scored, state.chance_over = MADE, row.elapsed, row.elapsed
        state.touch_count, state.holder, state.last_result, state.miss.open = 0, NOBODY, MADE, False
        end_run(state, out, MADE)


@routine
def settle_arcs(state: Record, out: Record, forest: Records, at_once: bool) -> None:
    now = newest(state).elapsed
    while state.arc_count:
        arc = state.arcs[0]
        landed = arc.landing != NEVER and now - arc.landing >= SETTLE_SECONDS
        if not (at_once or landed or now - sample(state, arc.peak).elapsed > LONGEST_FLIGHT):
            return
        settle_flight(state, out, forest)
