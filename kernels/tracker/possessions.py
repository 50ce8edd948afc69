"""Opening and closing possessions, chances and runs of live play."""

from weakside.kernels.records import (
    LOOSE_BALL,
    NOBODY,
    POSSESSION_END,
    POSSESSION_START,
    STOPPAGE,
    TURNOVER,
    Record,
)
from weakside.kernels.routine import routine
from weakside.kernels.tracker.ends import direction_of
from weakside.kernels.tracker.history import newest, sample
from weakside.kernels.tracker.scenes import describe, report, reported_scene
from weakside.kernels.tracker.state import NEVER
from weakside.kernels.tracker.touches import end_touches

CONTROL_SECONDS = 0.7  # a shorter touch after a miss is a fingertip on the rebound
SHORTEST_CHANCE = 2.5  # s: the table resets the shot clock a little after the ball has changed hands


@routine
def end_run(state: Record, out: Record, outcome: int) -> None:
    """Close the touches of a run of live play and report its stoppage. Its arcs must be settled."""
    if state.in_play or state.stoppage_due:
        scramble = outcome == TURNOVER and state.ending != TURNOVER
        end_touches(state, out, LOOSE_BALL if scramble else outcome)
        reading = report(state, out, STOPPAGE)
        scene = reported_scene(out)
        describe(state, scene, state.count - 1, state.offense, state.direction)
        reading.outcome = state.ending if scramble else outcome
    state.in_play = state.stoppage_due = False


@routine
def end_possession(state: Record, out: Record, otherwise: int) -> None:
    """`otherwise` is the outcome unless a shot or free throw has given one."""
    if state.possession_open:
        reading = report(state, out, POSSESSION_END)
        out.scenes[out.count - 1] = state.possession_scene
        reading.outcome = otherwise if state.ending == TURNOVER else state.ending
        reading.value, reading.end_time, reading.end_clock = (
            state.points,
            state.last_play,
            state.last_play_clock,
        )
        state.possession_open = False


@routine
def start_possession(state: Record, out: Record, side: int, frame: int) -> None:
    end_run(state, out, TURNOVER)
    row = sample(state, frame)
    if state.last_play > row.time:
        state.last_play, state.last_play_clock = row.time, row.game_clock
    end_possession(state, out, TURNOVER)
    state.possession += 1
    state.possession_open, state.offense, state.direction = True, side, direction_of(state, side)
    state.points, state.ending, state.doubt, state.holder = 0, TURNOVER, 0.0, NOBODY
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
    state.chance_start, state.chance_over, state.ending = start, NEVER, TURNOVER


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
