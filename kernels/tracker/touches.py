"""Closing touches, and the passes between them.

Touches wait in a queue, because a high ball is known to be a pass, and not a shot, only after it lands.
"""

import math

from weakside.kernels.records import (
    DEAD_BALL,
    LOOSE_BALL,
    LOST_BALL,
    NOBODY,
    OFFENSE,
    ON_COURT,
    PASS,
    PASSED,
    TOUCH,
    TURNOVER,
    Record,
)
from weakside.kernels.routine import routine
from weakside.kernels.tracker.history import ball_at, newest, oldest_frame, sample, slot_of
from weakside.kernels.tracker.scenes import describe, give_ball, report, reported_scene

AIM_SECONDS = 0.3  # of flight, before a defender is likely to have turned the ball
LONGEST_PASS = 2.5  # s
THROWN_SPEED = 14.0  # ft/s away from the handler: slower, and he lost it rather than passed it
LONGEST_WAIT = 5.0  # s: after that the release is about to leave the history


@routine
def aim(state: Record, scene: Record) -> tuple[int, float]:
    """The teammate that the ball's first moments of flight point at, and how fast it left the handler."""
    seconds = min(AIM_SECONDS, newest(state).elapsed - scene.elapsed)
    x, y, _ = ball_at(state, scene.elapsed + seconds)
    vx = (-scene.direction * x - scene.ball[0]) / seconds
    vy = (-scene.direction * y - scene.ball[1]) / seconds
    speed = math.sqrt(vx * vx + vy * vy)
    target, best = NOBODY, math.inf
    for slot in range(ON_COURT):
        if slot != scene.handler:
            dx, dy = scene.xy[OFFENSE, slot, 0] - scene.ball[0], scene.xy[OFFENSE, slot, 1] - scene.ball[1]
            distance = math.sqrt(dx * dx + dy * dy)
            # Passers lead a moving man.
            flight = min(distance / max(speed, 20.0), 1.0)
            dx += scene.velocity[OFFENSE, slot, 0] * flight
            dy += scene.velocity[OFFENSE, slot, 1] * flight
            angle = abs(math.atan2(dx * vy - dy * vx, dx * vx + dy * vy))
            # A near man is a wide target, and a slow ball is not meant to go far.
            miss = angle * (1 + distance / 20) + 0.5 * distance / max(speed, 5.0)
            if miss < best:
                target, best = slot, miss
    own = scene.velocity[OFFENSE, scene.handler]
    return target, math.sqrt((vx - own[0]) ** 2 + (vy - own[1]) ** 2)


@routine
def report_pass(state: Record, out: Record, touch: Record, receiver: int, arrival: Record) -> bool:
    """Report the pass that ended a touch, unless nobody caught it and it was hardly thrown."""
    if not oldest_frame(state) <= touch.release < state.count - 1:
        return False
    reading = report(state, out, PASS)
    scene = reported_scene(out)
    describe(state, scene, touch.release, state.offense, state.direction)
    give_ball(scene, touch)
    reading.target, speed = aim(state, scene)
    reading.receiver = slot_of(scene, OFFENSE, receiver)
    reading.success = reading.receiver != NOBODY and receiver != touch.player
    reading.end_time, reading.end_clock = arrival.time, arrival.game_clock
    reading.duration = arrival.elapsed - scene.elapsed
    if reading.success or (receiver == NOBODY and speed > THROWN_SPEED and reading.target != NOBODY):
        return True
    reading.kind = LOST_BALL
    return False


@routine
def report_touch(state: Record, out: Record, touch: Record, outcome: int, end: Record) -> None:
    reading = report(state, out, TOUCH)
    out.scenes[out.count - 1] = touch.scene
    reading.outcome, reading.dribbles = outcome, touch.dribbles
    reading.end_time, reading.end_clock = end.time, end.game_clock
    reading.duration = max(0.0, end.elapsed - touch.start)


@routine
def drop_first_touch(state: Record) -> None:
    state.touch_count -= 1
    for index in range(state.touch_count):
        state.touches[index] = state.touches[index + 1]
    if state.touch_count == 0:
        state.holder = NOBODY


@routine
def hand_on(state: Record, out: Record, catch: Record) -> None:
    """Close the first touch of the queue, given the scene in which the next began."""
    touch = state.touches[0]
    receiver = catch.player[OFFENSE, catch.handler]
    off_the_rim = touch.last_held < max(state.at_rim[0], state.at_rim[1]) < catch.elapsed - 0.3
    direct = receiver != touch.player and catch.elapsed - touch.last_held < LONGEST_PASS and not off_the_rim
    passed = direct and report_pass(state, out, touch, receiver, catch)
    report_touch(state, out, touch, PASSED if passed else LOOSE_BALL, sample(state, touch.release))
    drop_first_touch(state)


@routine
def end_touches(state: Record, out: Record, outcome: int) -> None:
    """Close every touch; the last ended in `outcome`, by way of a failed pass if the ball was thrown."""
    while state.touch_count > 1:
        hand_on(state, out, state.touches[1].scene)
    if state.touch_count:
        touch, row = state.touches[0], newest(state)
        thrown = outcome in (TURNOVER, DEAD_BALL) and state.holder == NOBODY
        if thrown and max(state.at_rim[0], state.at_rim[1]) < touch.last_held < state.last_live - AIM_SECONDS:
            passed = report_pass(state, out, touch, NOBODY, row)
            outcome = PASSED if passed and outcome == DEAD_BALL else outcome
        else:
            report_pass(state, out, touch, touch.player, row)  # to himself, so only a LOST_BALL
        if outcome == TURNOVER and touch.player != state.loss.player:
            outcome = LOOSE_BALL
        report_touch(state, out, touch, outcome, sample(state, touch.release))
        drop_first_touch(state)


@routine
def settle_touches(state: Record, out: Record) -> None:
    """Close the touches that no unsettled arc can turn into a shot."""
    while state.touch_count > 1:
        start = state.touches[1].start
        if state.arc_count and sample(state, state.arcs[0].trough).elapsed < start:
            return
        hand_on(state, out, state.touches[1].scene)
    loose = newest(state).elapsed - state.touches[0].last_held > LONGEST_WAIT
    if loose and state.touch_count and not state.arc_count:
        end_touches(state, out, LOOSE_BALL)
