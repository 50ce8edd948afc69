"""Settling arcs: field goal, free throw or neither; by whom; for how much; made or missed."""

import math

from weakside.kernels.court import RIM_HEIGHT
from weakside.kernels.forest import log_odds
from weakside.kernels.records import (
    FREE_THROW,
    FREE_THROWS,
    MADE,
    MISSED,
    NOBODY,
    ON_COURT,
    SHOT,
    SHOT_TAKEN,
    Record,
    Records,
)
from weakside.kernels.routine import routine
from weakside.kernels.tracker.arc_features import describe_arc, describe_thrower
from weakside.kernels.tracker.arcs import RELEASE_HEIGHT, lob_frame, release_frame
from weakside.kernels.tracker.ends import side_attacking
from weakside.kernels.tracker.handler import start_touch
from weakside.kernels.tracker.history import (
    frame_before,
    hoop_distance,
    newest,
    oldest_frame,
    sample,
    slot_of,
)
from weakside.kernels.tracker.possessions import end_run, start_chance, start_possession
from weakside.kernels.tracker.scenes import describe, give_ball, report, reported_scene
from weakside.kernels.tracker.state import IS_MADE, IS_SHOOTER, IS_SHOT, IS_THREE, NEVER
from weakside.kernels.tracker.touches import drop_first_touch, hand_on, report_touch

SETTLE_SECONDS = 0.9  # after the ball lands: what the players do next shows whether it went in
LONGEST_FLIGHT = 4.0  # s from the peak, rattles included
SHOT_CHANCE = 0.36  # set on validation games so that about as many shots are missed as made up
CUT_SHORT_CHANCE = 0.5  # for a flight that the tracking left at a whistle, where a wrong yes invents points
BUZZER_SECONDS = 1.5
LOOK_AHEAD = 6.0
LOB_REACH = 5.0  # ft: a shooter further than this from the release met the ball in the air
SAME_SHOT_SECONDS = 0.45  # two releases this close are one shot with a wobble in its track
RETAKEN_SECONDS = 0.6  # holding the ball this long after a shot, the shooter has recovered it
CLOCK_LOOK_BACK = 1.0  # s: the table sometimes resets the shot clock before the tracked release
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
    state: Record, out: Record, frame: int, side: int, end: int, slot: int, made: bool
) -> None:
    release = sample(state, frame)
    rebounders = 0
    for other in range(ON_COURT):
        x, y = release.xy[1 - side, other, 0], release.xy[1 - side, other, 1]
        rebounders += hoop_distance(state, end, x, y) < LANE_DEPTH
    # A technical, shot with the lane empty, leaves the ball with whoever had it.
    if not state.possession_open or (side != state.offense and rebounders):
        start_possession(state, out, side, frame)
    reading = report(state, out, FREE_THROW)
    scene = reported_scene(out)
    describe(state, scene, frame, side, end)
    scene.handler, scene.chance = slot, state.chance
    reading.success, reading.value = made, 1
    if side == state.offense:
        state.points += made
        state.last_play, state.last_play_clock = newest(state).time, release.game_clock
        if rebounders:
            state.ending = MADE if state.ending == MADE else FREE_THROWS
            state.chance_over, state.scored = release.elapsed, NEVER


@routine
def report_shot(state: Record, out: Record, frame: int, side: int, player: int, value: int) -> Record:
    """Report a shot, as a miss, with the touches that led to it."""
    release = sample(state, frame)
    if not state.possession_open or side != state.offense:
        start_possession(state, out, side, frame)
        state.stoppage_due = True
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
    reading.value = value
    report_touch(state, out, touch, SHOT_TAKEN, release)
    if own and touch.last_held > release.elapsed + RETAKEN_SECONDS and touch.release >= oldest_frame(state):
        start_touch(state, touch, touch.release, player)
    elif own:
        drop_first_touch(state)
    if state.chance_start <= release.elapsed:
        state.ending, state.chance_over = MISSED, release.elapsed
    return reading


@routine
def find_thrower(
    state: Record, out: Record, forest: Records, arc: Record, release: Record, side: int, end: int
) -> tuple[int, int]:
    """The likeliest attacker's slot, and what a shot of his is worth."""
    thrower, value, best = NOBODY, 2, -math.inf
    for slot in range(ON_COURT):
        if release.player[side, slot] != NOBODY:
            features = describe_thrower(
                state, out, arc, release, side, end, release.player[side, slot]
            ).features
            odds = log_odds(forest, IS_SHOOTER, features) - 0.01 * min(release.reach[side, slot], 50.0)
            if odds > best:
                thrower, best = slot, odds
                value = 3 if log_odds(forest, IS_THREE, features) > 0 else 2
    return thrower, value


@routine
def end_aimed_at(state: Record, arc: Record) -> int:
    """Looking ahead along the flight, so that a heave from the backcourt finds the far hoop."""
    release, peak = sample(state, release_frame(state, arc)), sample(state, arc.peak)
    return 1 if peak.ball[0] + LOOK_AHEAD * (peak.ball[0] - release.ball[0]) > 0 else -1


@routine
def judge_arc(state: Record, out: Record, forest: Records, index: int) -> None:
    arc = state.arcs[index]
    release, peak, end = (
        sample(state, release_frame(state, arc)),
        sample(state, arc.peak),
        end_aimed_at(state, arc),
    )
    side = side_attacking(state, end)
    features = describe_arc(state, out, index, release, side, end).features
    arc.shot_chance = 1 / (1 + math.exp(-log_odds(forest, IS_SHOT, features)))
    arc.went_in = log_odds(forest, IS_MADE, features) > 0
    arc.thrower, arc.value = find_thrower(state, out, forest, arc, release, side, end)
    # Tracking ends at the buzzer, with the ball still on its way up.
    if arc.landing == NEVER and 0 < release.game_clock < BUZZER_SECONDS and peak.ball[2] > RELEASE_HEIGHT:
        arc.shot_chance, arc.went_in = 1.0, arc.went_in and peak.elapsed < newest(state).elapsed


@routine
def settle_flight(state: Record, out: Record, forest: Records) -> None:
    """Settle the arcs that share the first one's landing: a shot, its bounces and any tips."""
    landing, row = state.arcs[0].landing, newest(state)
    settled, likeliest, any_shot = 0, 0, 0.0
    while settled < state.arc_count and state.arcs[settled].landing == landing:
        judge_arc(state, out, forest, settled)
        any_shot += state.arcs[settled].shot_chance
        if state.arcs[settled].shot_chance > state.arcs[likeliest].shot_chance:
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
        needed = CUT_SHORT_CHANCE if landing == NEVER else SHOT_CHANCE
        is_shot = (any_shot if index == likeliest else arc.shot_chance) > needed
        if toward_hoop and at_the_line(state, release, side, end, slot):
            end_run(state, out, FREE_THROWS)
            report_free_throw(state, out, frame, side, end, slot, arc.went_in != 0)
            if arc.went_in:
                state.scored, released = row.elapsed, math.inf
        elif is_shot and (state.scored == NEVER or side != state.offense):
            player = release.player[side, slot]
            if release.reach[side, slot] > LOB_REACH:
                met = lob_frame(state, arc, side, player)
                there = slot_of(sample(state, met), side, player)
                if there != NOBODY and sample(state, met).reach[side, there] < LOB_REACH:
                    frame = met
            report_shot(state, out, frame, side, player, arc.value)
            last_shot, made, released = out.count - 2, arc.went_in != 0, release.elapsed
    state.arc_count -= settled
    for index in range(state.arc_count):
        state.arcs[index] = state.arcs[index + settled]
    if made:
        out.readings[last_shot].success = True
        state.points += out.readings[last_shot].value
        state.ending, state.scored, state.chance_over = MADE, row.elapsed, row.elapsed
        state.touch_count, state.holder = 0, NOBODY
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
