"""Who got a miss. The team follows from who plays on with the ball, and a classifier picks the player."""

import math

from weakside.kernels.records import NOBODY, ON_COURT, REBOUND, Record, Records
from weakside.kernels.routine import routine
from weakside.kernels.tracker.contact import NOT_AT_ALL, add_margins, add_spells, pick, reach_at
from weakside.kernels.tracker.examples import add, begin
from weakside.kernels.tracker.history import ball_at, frame_before, hoop_distance, newest, sample
from weakside.kernels.tracker.scenes import describe, report
from weakside.kernels.tracker.state import IS_REBOUNDER, NEVER

AROUND_LANDING = (-0.5, -0.25, 0.0, 0.25, 0.5, 0.85, 1.3, 2.0)
REACHING_SECONDS = 0.6  # before the ball lands, in which it can be caught
SCRAMBLE_SECONDS = 3.0  # after it lands: by then somebody has it
SURE_REBOUNDER = 0.55  # probability; set by cross-validation so that nine in ten are right


@routine
def await_rebound(state: Record, shooter: int, release: Record, arc: Record, free_throw: bool) -> None:
    miss = state.miss
    miss.open, miss.noted, miss.free_throw, miss.shooter = True, False, free_throw, shooter
    miss.release, miss.chance = (
        release.elapsed,
        state.chance if free_throw else min(release.chance, state.chance),
    )
    miss.landing = newest(state).elapsed if arc.landing == NEVER else arc.landing


@routine
def note_rebounders(state: Record, until: float) -> None:
    """Describe all ten up to `until`, while the frames are still there: a whistle can delay the verdict."""
    miss, now = state.miss, newest(state)
    if not miss.open or miss.noted:
        return
    miss.noted = True
    whistled = not now.clock_running and miss.release - 1.0 < state.clock_moved < until
    landing = min(miss.landing, until)
    until = min(state.clock_moved if whistled else until, landing + SCRAMBLE_SECONDS)
    start = max(landing - REACHING_SECONDS, miss.release + 0.2)
    frame = frame_before(state, landing)
    row = sample(state, frame)
    describe(state, miss.scene, frame, state.offense, state.direction)
    miss.scene.chance = miss.chance
    x, y, _ = ball_at(state, until)
    outside = max(abs(x) - state.court.half_length, abs(y) - state.court.half_width)
    for side in range(2):
        players = miss.players[side]
        for slot in range(ON_COURT):
            example = begin(players[slot], IS_REBOUNDER, row, side, row.player[side, slot])
            add_spells(state, example, start, max(until, start + 0.01))
            for seconds in AROUND_LANDING:
                add(example, reach_at(state, example, landing + seconds, until + 0.1))
            add(example, reach_at(state, example, until, until))
        add_margins(players)
        for slot in range(ON_COURT):
            example = players[slot]
            add(example, hoop_distance(state, state.direction, row.xy[side, slot, 0], row.xy[side, slot, 1]))
            add(example, 1.0 * (example.player == miss.shooter))
            add(example, 1.0 * (side == state.offense))
            add(example, until - landing if whistled else NOT_AT_ALL)
            add(example, landing - miss.release)
            add(example, outside)
            for seconds in AROUND_LANDING:
                then = sample(state, frame_before(state, landing + seconds))
                seen = 1.0 if landing + seconds < until + 0.1 else math.nan
                add(example, seen * then.ball[2])
                add(example, seen * then.nearest[1 - side])


@routine
def report_rebound(state: Record, out: Record, forest: Records, side: int, shooter: int, when: float) -> None:
    """Give the open miss to `side`. `shooter` is who has shot again at `when`, or NOBODY."""
    miss = state.miss
    note_rebounders(state, when)
    miss.open = False
    players = miss.players[side]
    for slot in range(ON_COURT):
        add(players[slot], math.nan if shooter == NOBODY else 1.0 * (players[slot].player == shooter))
        add(players[slot], math.nan if shooter == NOBODY else min(when - miss.landing, SCRAMBLE_SECONDS))
    slot = pick(out, forest, players, SURE_REBOUNDER)
    reading = report(state, out, REBOUND)
    out.scenes[out.count - 1] = miss.scene
    reading.player = NOBODY if slot == NOBODY else players[slot].player
    reading.success = side == state.offense
