"""What the two clocks say: whether the ball is live, and when the shot clock was reset."""

import math

from weakside.kernels.records import Record
from weakside.kernels.routine import routine
from weakside.kernels.tracker.history import newest, sample
from weakside.kernels.tracker.state import NEVER

STALL_SECONDS = 0.15  # beyond one step of the display, which may show whole seconds
SHOT_CLOCK_STALL_SECONDS = 1.2
RESET_SECONDS = 1.2  # a shot clock that gains more than this was reset, not corrected
FULL_SHOT_CLOCK = 24.0


@routine
def restart_clocks(state: Record, shot_clock: float, now: float) -> None:
    state.clock_moved = state.shot_clock_moved = NEVER
    state.shot_clock_reset = state.shot_clock_started = now - (FULL_SHOT_CLOCK - shot_clock)
    state.reset_x = state.started_x = math.nan


@routine
def shot_clock_running(state: Record) -> bool:
    return bool(newest(state).elapsed - state.shot_clock_moved <= SHOT_CLOCK_STALL_SECONDS)


@routine
def read_clocks(state: Record) -> bool:
    """Mark the newest sample as live or dead; with no game clock it is live. True at a shot-clock reset."""
    row, before = newest(state), sample(state, max(state.count - 2, state.first))
    now = row.elapsed
    fallen = before.game_clock - row.game_clock
    # A correction after a stoppage moves the clock back, or forward by more than time can explain.
    if 0 < fallen <= now - before.elapsed + 1.0:
        coarse = fallen > now - before.elapsed + 0.05
        state.clock_moved, state.clock_step = now, fallen if coarse else 0.0
    running = math.isnan(row.game_clock) or now - state.clock_moved <= state.clock_step + STALL_SECONDS
    if running and (state.count - 1 == state.first or not before.clock_running):
        state.clock_started = now
        state.restart[0], state.restart[1] = row.ball[0], row.ball[1]
    row.clock_running = running

    gained = row.shot_clock - before.shot_clock
    switched_off = math.isnan(row.shot_clock) and not math.isnan(before.shot_clock)
    if gained > RESET_SECONDS or switched_off or (gained > 0.3 and row.shot_clock >= FULL_SHOT_CLOCK):
        state.shot_clock_reset, state.reset_x = now, row.ball[0]
        state.shot_clock_moved = NEVER
        state.shot_clock_started = state.started_x = math.nan
        return not switched_off
    if gained < 0:
        if math.isnan(state.shot_clock_started):
            state.shot_clock_started, state.started_x = now, row.ball[0]
        state.shot_clock_moved = now
    return False
