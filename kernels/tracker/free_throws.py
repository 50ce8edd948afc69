"""Free throws."""

import math

from weakside.kernels.records import (
    FREE_THROW,
    FREE_THROWS,
    MADE,
    NOBODY,
    ON_COURT,
    Record,
    Records,
)
from weakside.kernels.routine import routine
from weakside.kernels.tracker.history import (
    frame_before,
    hoop_distance,
    newest,
    sample,
    slot_of,
)
from weakside.kernels.tracker.possessions import start_possession
from weakside.kernels.tracker.rebounds import await_rebound, report_rebound
from weakside.kernels.tracker.scenes import describe, report, reported_scene
from weakside.kernels.tracker.state import NEVER

LINE_DEPTH, LINE_WIDTH = 4.0, 3.5  # ft: where a free-throw shooter stands, about the middle of the line
LINE_SPACE = 4.5  # ft that everybody leaves him
STANDING_SPEED = 2.0  # ft/s, the mean of all players
LANE_DEPTH = 14.0  # ft from the hoop


@routine
def at_the_line(state: Record, release: Record, side: int, end: int, slot: int) -> bool:
    """A man alone at the line, and a stopped clock or, with no clock, everyone standing still."""
    x, y = end * release.xy[side, slot, 0], release.xy[side, slot, 1]
    if not -LINE_DEPTH < x - state.court.free_throw_x < LINE_DEPTH / 2 or abs(y) > LINE_WIDTH:
        return False
    if release.nearest[1 - side] < LINE_SPACE:
        return False
    if not release.clock_running:
        return True
    before = sample(state, frame_before(state, release.elapsed - 1.0))
    moved = 0.0
    for team in (side, 1 - side):
        for other in range(ON_COURT):
            was = slot_of(before, team, release.player[team, other])
            if was != NOBODY:
                dx, dy = (
                    release.xy[team, other, 0] - before.xy[team, was, 0],
                    (release.xy[team, other, 1] - before.xy[team, was, 1]),
                )
                moved += math.sqrt(dx * dx + dy * dy)
    return bool(moved < 2 * ON_COURT * STANDING_SPEED * (release.elapsed - before.elapsed))


@routine
def report_free_throw(
    state: Record, out: Record, forest: Records, arc: Record, frame: int, side: int, end: int
) -> None:
    release, slot, made = sample(state, frame), arc.thrower, arc.went_in != 0
    rebounders = 0
    for other in range(ON_COURT):
        x, y = release.xy[1 - side, other, 0], release.xy[1 - side, other, 1]
        rebounders += hoop_distance(state, end, x, y) < LANE_DEPTH
    # A technical, shot with the lane empty, leaves the ball with whoever had it.
    if not state.possession_open or (side != state.offense and rebounders):
        start_possession(state, out, forest, side, frame)
    if state.miss.open and rebounders:
        if state.clock_moved > state.miss.landing:  # else the miss was fouled, or a free throw
            report_rebound(state, out, forest, side, NOBODY, release.elapsed)
        state.miss.open = False
    reading = report(state, out, FREE_THROW)
    scene = reported_scene(out)
    describe(state, scene, frame, side, end)
    scene.handler, scene.chance = slot, state.chance
    reading.success, reading.value = made, 1
    if side == state.offense:
        state.points += made
        state.last_play, state.last_play_clock = newest(state).time, release.game_clock
        if rebounders:
            state.ending = state.last_result = MADE if state.ending == MADE else FREE_THROWS
            state.chance_over, state.scored = release.elapsed, NEVER
            state.loss.seen, state.clock_skipped = False, 0.0
            if not made:
                await_rebound(state, release.player[side, slot], release, arc, True)
