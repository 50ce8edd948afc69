"""One frame through the tracker."""

import math

from weakside.kernels.compile import kernel
from weakside.kernels.records import (
    CUT,
    DEAD_BALL,
    MAX_PLAYERS,
    NOBODY,
    PERIOD_END,
    TICK,
    TICK_SECONDS,
    UNKNOWN,
    Record,
    Records,
)
from weakside.kernels.routine import routine
from weakside.kernels.tracker.arcs import OUT_OF_REACH, note_peak, watch_ball
from weakside.kernels.tracker.clocks import read_clocks, restart_clocks, shot_clock_running
from weakside.kernels.tracker.ends import (
    ENOUGH_EVIDENCE,
    HALF_TIME_SECONDS,
    carry_ends,
    direction_of,
    weigh_ends,
)
from weakside.kernels.tracker.handler import NET_SECONDS, follow_holder
from weakside.kernels.tracker.history import hoop_distance, newest, sample
from weakside.kernels.tracker.intake import Codes, elapsed_at, is_cut, take_frame
from weakside.kernels.tracker.offense import judge_offense, weigh_nearness
from weakside.kernels.tracker.possessions import (
    abandon_possession,
    end_run,
    follow_chance,
    follow_miss,
    start_possession,
)
from weakside.kernels.tracker.rebounds import SCRAMBLE_SECONDS, note_rebounders
from weakside.kernels.tracker.scenes import describe, give_ball, report, reported_scene
from weakside.kernels.tracker.shots import settle_arcs
from weakside.kernels.tracker.state import MOST_PER_FRAME, NEVER, OUTPUT_SIZE, QUEUE
from weakside.kernels.tracker.touches import settle_touches
from weakside.kernels.tracker.turnovers import LONGEST_SKIP

SURE = 1.0  # log odds at which a tick's verdict on the offense is evidence
SURE_IN_SCRAMBLE = 3.0  # log odds needed, for up to LONGEST_CONTEST seconds, while a miss is fought for
LONGEST_CONTEST = 2.0
CHANGE_OF_HANDS = 3.0  # summed log odds against the offense
SKIPPED_SECONDS = 4.0  # of game clock lost in a cut, in which the ball could have changed hands twice
CLOCK_RESET_SECONDS = 60.0  # a game clock that gains more has started another period
INBOUND_DISTANCE = 14.0  # ft from the basket just scored on
SHORTEST_STEP = 0.0115  # s: a faster feed is thinned, so that the history spans a whole shot
LONGEST_INBOUND = 9.0  # s


@routine
def break_off(state: Record, out: Record, forest: Records, outcome: int) -> None:
    """Settle everything that is open, because the frames stop here."""
    if state.count > state.first:
        if state.rising:
            note_peak(state)
        settle_arcs(state, out, forest, True)
        end_run(state, out, outcome)
        if state.miss.free_throw and state.clock_moved < state.miss.release:
            state.miss.open = False  # it may not have been the last
        note_rebounders(state, newest(state).elapsed)


@routine
def cross_cut(state: Record, out: Record, forest: Records, frame: Record, codes: Codes) -> None:
    before = newest(state)
    skipped = before.game_clock - frame.game_clock
    if frame.period > 0 and before.period > 0:
        new_period = frame.period != before.period
    else:
        new_period = skipped < -CLOCK_RESET_SECONDS or frame.time - before.time > HALF_TIME_SECONDS
    why = PERIOD_END if new_period and not before.game_clock > SKIPPED_SECONDS else CUT
    state.cut_ahead, state.next_frame = True, frame
    for side in range(2):
        for index in range(MAX_PLAYERS):
            state.next_codes[side, index] = codes[side, index]
    break_off(state, out, forest, why)
    state.cut_ahead = False
    same_shot_clock = abs(before.shot_clock - frame.shot_clock - skipped) < 1.5
    if new_period or (abs(skipped) > SKIPPED_SECONDS and not same_shot_clock):
        abandon_possession(state, out, forest, why)
    state.clock_skipped += frame.time - before.time if math.isnan(skipped) else abs(skipped)
    if state.clock_skipped > LONGEST_SKIP and state.ending != UNKNOWN:
        state.miss.open = False
    carry_ends(state, before, frame)
    state.first = state.count


@routine
def start_afresh(state: Record, frame: Record) -> None:
    restart_clocks(state, frame.shot_clock, elapsed_at(state, frame.time))
    state.at_rim[0] = state.at_rim[1] = state.ball_high = state.through_net = state.scored = NEVER
    state.near_shot = state.last_arc.release = NEVER
    state.home_nearer[0] = state.home_nearer[1] = state.home_nearer[2] = 0.0
    state.lean = state.doubt = state.ball_doubted = 0.0
    state.rising, state.trough, state.holder = False, state.count, NOBODY


@routine
def back_in_play(state: Record, row: Record) -> bool:
    """After a basket the game clock runs on, but the ball is dead until it is inbounded."""
    if state.shot_clock_moved > state.scored and shot_clock_running(state):
        return True
    away = hoop_distance(state, state.direction, row.ball[0], row.ball[1]) > INBOUND_DISTANCE
    inside = abs(row.ball[0]) < state.court.half_length - 4
    far_enough = (
        away and inside and (math.isnan(row.shot_clock) or abs(row.ball[0]) < state.court.free_throw_x - 8)
    )
    return bool(far_enough or row.elapsed - state.scored > LONGEST_INBOUND)


@routine
def shot_in_the_air(state: Record) -> bool:
    for index in range(state.arc_count):
        if sample(state, state.arcs[index].peak).ball[2] > OUT_OF_REACH:
            return True
    return bool(newest(state).ball[2] > OUT_OF_REACH)


@routine
def still_contested(state: Record) -> bool:
    """The defense gets most misses, so the classifier leans its way before anybody has the ball."""
    now = newest(state).elapsed
    scramble = state.arc_count > 0 or (state.miss.open and now - state.miss.landing < SCRAMBLE_SECONDS)
    unsure = abs(state.lean) < SURE_IN_SCRAMBLE and now - state.undoubted < LONGEST_CONTEST
    return bool(state.possession_open and scramble and unsure)


@routine
def decide_offense(state: Record, out: Record, forest: Records) -> None:
    """At a tick of live play: start a run, or a possession, if the evidence is there."""
    leader = 0 if state.lean > 0 else 1
    turned_round = state.possession_open and direction_of(state, state.offense) != state.direction
    if state.possession_open and not turned_round:
        against = abs(state.lean) if leader != state.offense else -abs(state.lean)
        state.doubt = min(max(0.0, state.doubt + against), 2 * CHANGE_OF_HANDS) if against > -SURE else 0.0
    else:
        state.doubt += abs(state.lean)
    if state.doubt < CHANGE_OF_HANDS:
        state.undoubted = newest(state).elapsed
    if shot_in_the_air(state):
        return
    if state.doubt >= CHANGE_OF_HANDS and abs(state.lean) > SURE:
        if leader != state.offense and not turned_round and still_contested(state):
            return
        settle_arcs(state, out, forest, True)
        if state.scored != NEVER:
            return
        if leader != state.offense or turned_round or not state.possession_open:
            start_possession(state, out, forest, leader, state.count - 1)
    elif state.in_play or state.doubt > 0 or not state.possession_open or abs(state.lean) < SURE:
        return
    if not state.in_play:
        settle_arcs(state, out, forest, True)
        end_run(state, out, DEAD_BALL)
        if state.scored == NEVER:
            state.in_play, state.run_start, state.clock_skipped = True, newest(state).elapsed, 0.0
            state.run += 1


@routine
def read_frame(state: Record, out: Record, forest: Records, frame: Record, codes: Codes) -> None:
    if state.count == 0:
        state.origin = frame.time
    elif is_cut(state, frame, codes):
        cross_cut(state, out, forest, frame, codes)
    if state.count == state.first:
        start_afresh(state, frame)
    take_frame(state, frame, codes)
    row = newest(state)
    seconds = row.elapsed - sample(state, max(state.count - 2, state.first)).elapsed
    shot_clock_reset = read_clocks(state)
    weigh_nearness(state, seconds)
    weigh_ends(state, seconds if row.clock_running else seconds / 10)
    watch_ball(state)

    tick = int(row.elapsed / TICK_SECONDS + 1e-6)
    due = tick >= state.next_tick and row.clock_running and abs(state.home_attacks) > ENOUGH_EVIDENCE
    state.next_tick = tick + 1
    if due:
        state.lean = judge_offense(state, out, forest)
    row.lean, row.holder, row.chance = state.lean, NOBODY, state.chance
    row.chance_time = row.elapsed - state.chance_start

    if state.in_play and not row.clock_running:
        state.in_play, state.stoppage_due = False, True
    settle_arcs(state, out, forest, state.touch_count == QUEUE or state.arc_count == QUEUE)
    settle_touches(state, out)
    if state.stoppage_due and not state.arc_count and not (state.rising and row.ball[2] > 6):
        end_run(state, out, DEAD_BALL)
    if state.scored != NEVER and row.clock_running and back_in_play(state, row):
        state.scored = NEVER
    if due and state.scored == NEVER:
        decide_offense(state, out, forest)
    if state.in_play:
        follow_holder(state)
        state.last_play, state.last_play_clock, state.last_live = row.time, row.game_clock, row.elapsed
    follow_chance(state, shot_clock_reset)
    if state.miss.open:
        follow_miss(state, out, forest)
    row.holder, row.chance, row.chance_time = state.holder, state.chance, row.elapsed - state.chance_start
    changing_hands = state.doubt >= CHANGE_OF_HANDS or row.elapsed - state.through_net < NET_SECONDS
    if due and state.in_play and not changing_hands:
        report(state, out, TICK)
        scene = reported_scene(out)
        describe(state, scene, state.count - 1, state.offense, state.direction)
        if state.holder != NOBODY:
            give_ball(scene, state.touches[state.touch_count - 1])


@kernel(_nrt=False)
def read_frames(
    states: Records, outs: Records, forest: Records, frames: Records, lineups: Codes, start: int
) -> tuple[int, int]:
    """Read frames from `start` until they end or the output is full: (next frame, readings made).

    `lineups` is (lineups, 2, MAX_PLAYERS) player codes, padded with NOBODY. A `start` of −1 ends the game.
    """
    state, out = states[0], outs[0]
    out.count = out.example_count = 0
    if start < 0:
        break_off(state, out, forest, PERIOD_END)
        abandon_possession(
            state, out, forest, PERIOD_END if newest(state).game_clock < SKIPPED_SECONDS else CUT
        )
        state.first = state.count
        return len(frames), out.count
    for index in range(start, len(frames)):
        if max(out.count, out.example_count) > OUTPUT_SIZE - MOST_PER_FRAME:
            return index, out.count
        frame = frames[index]
        if not math.isfinite(frame.time) or (state.count and frame.time <= state.last_time):
            continue
        state.last_time = frame.time
        if state.count == 0 or elapsed_at(state, frame.time) - newest(state).elapsed > SHORTEST_STEP:
            read_frame(state, out, forest, frame, lineups[frame.lineup])
    return len(frames), out.count
