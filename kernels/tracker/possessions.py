"""Opening and closing possessions, chances and runs of live play."""

from weakside.kernels.records import (
    CUT,
    FREE_THROWS,
    LOOSE_BALL,
    MADE,
    MISSED,
    NOBODY,
    PERIOD_END,
    POSSESSION_END,
    POSSESSION_START,
    STOPPAGE,
    TURNOVER,
    UNKNOWN,
    Record,
    Records,
)
from weakside.kernels.routine import routine
from weakside.kernels.tracker.ends import direction_of
from weakside.kernels.tracker.history import newest, sample
from weakside.kernels.tracker.loss_features import note_loss
from weakside.kernels.tracker.rebounds import SCRAMBLE_SECONDS, note_rebounders, report_rebound
from weakside.kernels.tracker.scenes import describe, report, reported_scene
from weakside.kernels.tracker.state import NEVER
from weakside.kernels.tracker.touches import end_touches
from weakside.kernels.tracker.turnovers import judge_loss, report_turnover

CONTROL_SECONDS = 0.7  # a shorter touch after a miss is a fingertip on the rebound
INBOUND_SECONDS = 5.0  # that the rules allow for one
KEPT_SECONDS = 1.8  # into a second chance: by then a defender who had the ball would have shown it
SHORTEST_CHANCE = 2.5  # s: the table resets the shot clock a little after the ball has changed hands


@routine
def close_run(state: Record, out: Record, outcome: int, last_touch: int) -> None:
    if state.in_play or state.stoppage_due:
        end_touches(state, out, last_touch)
        reading = report(state, out, STOPPAGE)
        describe(state, reported_scene(out), state.count - 1, state.offense, state.direction)
        reading.outcome = outcome
    state.in_play = state.stoppage_due = False


@routine
def end_run(state: Record, out: Record, outcome: int) -> None:
    """Close the touches of a run of live play and report its stoppage. Its arcs must be settled."""
    if (state.in_play or state.stoppage_due) and outcome not in (MADE, PERIOD_END):
        note_loss(state, True)
    close_run(state, out, outcome, outcome)


@routine
def end_possession(state: Record, out: Record, outcome: int) -> None:
    if state.possession_open:
        reading = report(state, out, POSSESSION_END)
        out.scenes[out.count - 1] = state.possession_scene
        reading.outcome, reading.value = outcome, state.points
        reading.end_time, reading.end_clock = state.last_play, state.last_play_clock
        state.possession_open = state.miss.open = False


@routine
def abandon_possession(state: Record, out: Record, forest: Records, why: int) -> None:
    """End it with no next one in sight. A miss ends it only at the buzzer: who got the ball was not seen."""
    if state.miss.open and state.ending == UNKNOWN:
        report_rebound(state, out, forest, state.offense, NOBODY, newest(state).elapsed)
    unfinished = state.ending == UNKNOWN or (state.ending == MISSED and why == CUT)
    end_possession(state, out, why if unfinished else state.ending)


@routine
def change_hands(state: Record, out: Record, forest: Records, side: int, row: Record) -> None:
    """End the possession, since `side` has the ball in `row`, and tell how if that was seen."""
    settled = state.ending == MADE or state.ending == FREE_THROWS
    how = UNKNOWN
    if side != state.offense and (state.miss.open or not settled):
        if state.in_play or state.stoppage_due:
            note_loss(state, not state.in_play)
        how = judge_loss(state, out, forest)
    outcome = how
    if how != TURNOVER and (settled or (how == MISSED and state.miss.free_throw)):
        outcome = state.last_result
    elif how == UNKNOWN and state.last_result == MADE and row.elapsed - state.chance_start < INBOUND_SECONDS:
        outcome = MADE  # the chance that seemed to follow the basket was the other team's inbound
    close_run(state, out, outcome, TURNOVER if how == TURNOVER else LOOSE_BALL)
    if state.miss.open and how in (MISSED, TURNOVER):
        report_rebound(state, out, forest, side if how == MISSED else state.offense, NOBODY, row.elapsed)
    if how == TURNOVER:
        report_turnover(state, out)
    if state.last_play > row.time:
        state.last_play, state.last_play_clock = row.time, row.game_clock
    end_possession(state, out, outcome)


@routine
def start_possession(state: Record, out: Record, forest: Records, side: int, frame: int) -> None:
    row = sample(state, frame)
    if state.possession_open:
        change_hands(state, out, forest, side, row)
    state.possession += 1
    state.possession_open, state.offense, state.direction = True, side, direction_of(state, side)
    state.points, state.ending, state.doubt, state.holder = 0, UNKNOWN, 0.0, NOBODY
    state.last_result, state.first_touch, state.clock_skipped = UNKNOWN, state.touch_number, 0.0
    state.loss.seen, state.miss.release, state.miss.landing = False, NEVER, NEVER
    state.chance, state.chance_start, state.chance_over = 1, row.elapsed, NEVER
    state.scored = state.through_net = NEVER
    state.last_play, state.last_play_clock = row.time, row.game_clock
    row.chance, row.chance_time = 1, 0.0
    describe(state, state.possession_scene, frame, side, state.direction)
    report(state, out, POSSESSION_START)
    out.scenes[out.count - 1] = state.possession_scene


@routine
def start_chance(state: Record, start: float) -> None:
    state.chance += 1
    state.chance_start, state.chance_over, state.ending = start, NEVER, UNKNOWN


@routine
def follow_chance(state: Record, shot_clock_reset: bool) -> None:
    """A miss or a reset ends the chance, and the next begins once the offense has the ball again."""
    now = newest(state).elapsed
    if shot_clock_reset and state.chance_over == NEVER and now - state.chance_start > SHORTEST_CHANCE:
        state.chance_over = now
    if state.chance_over != NEVER and state.holder != NOBODY and state.doubt == 0:
        regained = max(state.touches[state.touch_count - 1].start, state.chance_over)
        if now - regained >= CONTROL_SECONDS:
            start_chance(state, regained)


@routine
def follow_miss(state: Record, out: Record, forest: Records) -> None:
    """Give the open miss to the offense once it has clearly kept the ball."""
    miss, now = state.miss, newest(state).elapsed
    if now - miss.landing > SCRAMBLE_SECONDS:
        if miss.free_throw and state.clock_moved < miss.release:
            miss.open = False  # another is to come
        note_rebounders(state, now)
    kept = state.ending == UNKNOWN and state.holder != NOBODY and state.doubt == 0
    if miss.open and kept and now - state.chance_start > KEPT_SECONDS and not state.arc_count:
        report_rebound(state, out, forest, state.offense, NOBODY, now)
