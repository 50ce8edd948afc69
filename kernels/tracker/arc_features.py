"""What the classifiers are told about an arc, and about each attacker who might have thrown it."""

import math

from weakside.kernels.court import RIM_HEIGHT, beyond_arc
from weakside.kernels.records import NOBODY, ON_COURT, Record
from weakside.kernels.routine import routine
from weakside.kernels.tracker.arcs import lob_frame
from weakside.kernels.tracker.clocks import shot_clock_running
from weakside.kernels.tracker.examples import add, begin, keep
from weakside.kernels.tracker.history import (
    NO_FRAME,
    ball_at,
    frame_before,
    frame_near,
    hoop_distance,
    newest,
    sample,
    slot_of,
)
from weakside.kernels.tracker.resumption import add_resumption
from weakside.kernels.tracker.state import IS_SHOOTER, IS_SHOT, NEVER

# The first features: training hides them at times, for feeds that have no shot clock or no clock at all.
SHOT_CLOCK_FEATURES, CLOCK_FEATURES = 4, 9
# The features that labelling reads.
CLOCK_RUNNING, SINCE_LANDING, RISE, LATER_PEAK, NEAREST_TO_RIM, RELEASE_DISTANCE = 4, 10, 14, 18, 23, 37
REACH_BEFORE_RELEASE, LOB_REACH = slice(12, 30, 6), 40

AROUND_PEAK = (-1.2, -0.8, -0.5, -0.25, 0.0, 0.25, 0.5)
AROUND_LANDING = (-0.25, 0.0, 0.25, 0.5, 0.85)
CROSSINGS = (10.5, 9.8, 9.2, 8.5)  # ft
AROUND_RELEASE = (-1.0, -0.6, -0.36, -0.12, 0.0, 0.24)
LONG_AGO = 5.0  # s
EARLY_FLIGHT = 0.24  # s
GRAVITY = 32.2  # ft/s²


@routine
def across_hoop(state: Record, release: Record, peak: Record, end: int) -> float:
    """The distance by which the line of the ball's flight misses the middle of the hoop."""
    dx, dy = peak.ball[0] - release.ball[0], peak.ball[1] - release.ball[1]
    across = dx * release.ball[1] + dy * (end * state.court.hoop_x - release.ball[0])
    return float(abs(across) / math.sqrt(dx * dx + dy * dy))


@routine
def add_clocks(state: Record, example: Record, peak: Record, release: Record) -> None:
    row = newest(state)
    known = math.nan if math.isnan(release.shot_clock) else 1.0
    add(example, known * max(state.shot_clock_reset - peak.elapsed, -LONG_AGO))
    add(example, known * max(state.shot_clock_started - peak.elapsed, -LONG_AGO))
    add(example, known * shot_clock_running(state))
    add(example, min(release.shot_clock, 3.0) * known)
    known = math.nan if math.isnan(release.game_clock) else 1.0
    add(example, known * release.clock_running)
    add(example, known * row.clock_running)
    add(
        example, known * (math.nan if row.clock_running else max(state.clock_moved - peak.elapsed, -LONG_AGO))
    )
    add(example, known * min(release.elapsed - state.clock_started, LONG_AGO))
    add(example, known * min(release.game_clock, 2.0))


@routine
def add_moment(state: Record, example: Record, elapsed: float, side: int, end: int) -> None:
    x, y, z = ball_at(state, elapsed)
    frame = frame_near(state, elapsed)
    seen = math.nan if frame == NO_FRAME else 1.0
    add(example, z)
    add(example, hoop_distance(state, end, x, y))
    add(example, seen * sample(state, frame).nearest[side])
    add(example, seen * sample(state, frame).nearest[1 - side])


@routine
def add_descent(state: Record, example: Record, arc: Record, landing: float, end: int) -> None:
    """How near the hoop the ball came, and where and when it last fell through each height."""
    last = min(frame_before(state, landing) + 1, state.count - 1)
    nearest = math.inf
    for frame in range(arc.peak, last + 1):
        ball = sample(state, frame).ball
        distance = math.sqrt(hoop_distance(state, end, ball[0], ball[1]) ** 2 + (ball[2] - RIM_HEIGHT) ** 2)
        if distance < nearest:
            nearest = distance
    add(example, nearest)
    for height in CROSSINGS:
        when = math.nan
        for frame in range(arc.peak + 1, last + 1):
            above, below = sample(state, frame - 1), sample(state, frame)
            if below.ball[2] < height <= above.ball[2]:
                share = (above.ball[2] - height) / (above.ball[2] - below.ball[2])
                when = above.elapsed + share * (below.elapsed - above.elapsed)
        x, y, _ = ball_at(state, -LONG_AGO if math.isnan(when) else when)
        add(example, hoop_distance(state, end, x, y))
        add(example, landing - when)


@routine
def add_thrower(
    state: Record, example: Record, release: Record, peak: Record, side: int, end: int, player: int
) -> None:
    """The likeliest thrower: a shooter gathers the ball, and is on his way to the rim or has stopped."""
    for elapsed in (release.elapsed - 0.6, release.elapsed, peak.elapsed, peak.elapsed + 0.6):
        row = sample(state, frame_before(state, elapsed))
        slot = slot_of(row, side, player)
        seen = math.nan if slot == NOBODY else 1.0
        slot = max(slot, 0)
        add(example, seen * row.reach[side, slot])
        add(example, seen * hoop_distance(state, end, row.xy[side, slot, 0], row.xy[side, slot, 1]))


@routine
def add_neighbours(
    state: Record, example: Record, index: int, release: Record, end: int, player: int
) -> None:
    """The arcs before and after, since a wobble or a bounce makes two of one shot."""
    arc, last = state.arcs[index], state.last_arc
    peak = sample(state, arc.peak)
    recent = 1.0 if release.elapsed - last.release < LONG_AGO else math.nan
    add(example, min(release.elapsed - last.release, LONG_AGO))
    add(example, recent * last.height)
    add(example, recent * last.from_hoop)
    add(example, recent * last.rise)
    add(example, recent * (last.player == player))
    last.release, last.height, last.player = release.elapsed, peak.ball[2], player
    last.from_hoop = hoop_distance(state, end, peak.ball[0], peak.ball[1])
    last.rise = peak.ball[2] - sample(state, arc.trough).ball[2]
    follows = 1.0 if index + 1 < state.arc_count else math.nan
    after = state.arcs[min(index + 1, state.arc_count - 1)]
    trough, top = sample(state, after.trough), sample(state, after.peak)
    add(example, follows * (top.elapsed - peak.elapsed))
    add(example, follows * trough.ball[2])
    add(example, follows * hoop_distance(state, end, trough.ball[0], trough.ball[1]))
    add(example, follows * hoop_distance(state, end, top.ball[0], top.ball[1]))


@routine
def add_turns(state: Record, example: Record, trough: Record, peak: Record) -> None:
    """How sharply the ball was turned along the floor, as by a tip or a block."""
    for elapsed in (trough.elapsed, peak.elapsed - EARLY_FLIGHT, peak.elapsed, peak.elapsed + EARLY_FLIGHT):
        x0, y0, _ = ball_at(state, elapsed - EARLY_FLIGHT)
        x1, y1, _ = ball_at(state, elapsed)
        x2, y2, _ = ball_at(state, elapsed + EARLY_FLIGHT)
        add(example, math.hypot(x2 - 2 * x1 + x0, y2 - 2 * y1 + y0))
        add(example, math.hypot(x2 - x1, y2 - y1))


@routine
def describe_arc(state: Record, out: Record, index: int, release: Record, side: int, end: int) -> Record:
    arc, row = state.arcs[index], newest(state)
    trough, peak = sample(state, arc.trough), sample(state, arc.peak)
    landing = row.elapsed if arc.landing == NEVER else arc.landing
    example = begin(out.example, IS_SHOT, release, side, NOBODY)
    add_clocks(state, example, peak, release)
    add(example, row.elapsed - peak.elapsed)
    add(example, row.elapsed - landing)
    add(example, landing - peak.elapsed)
    add(example, peak.elapsed - trough.elapsed)
    add(example, peak.elapsed - release.elapsed)
    add(example, float(peak.ball[2] - trough.ball[2]))
    add(example, min(float(arc.since_rim), LONG_AGO))
    add(example, float(trough.lean if side == 0 else -trough.lean))
    add(example, float(row.lean if side == 0 else -row.lean))
    higher = 0.0
    for later in range(index + 1, state.arc_count):
        higher = max(higher, sample(state, state.arcs[later].peak).ball[2])
    add(example, higher)
    from_hoop = hoop_distance(state, end, release.ball[0], release.ball[1])
    add(example, from_hoop - hoop_distance(state, end, peak.ball[0], peak.ball[1]))
    add(example, across_hoop(state, release, peak, end))
    then = sample(state, frame_before(state, row.elapsed - 0.48))
    for team in (side, 1 - side):
        add(example, end * (row.mean_x[team] - then.mean_x[team]) / (row.elapsed - then.elapsed))
    add_descent(state, example, arc, landing, end)
    add_moment(state, example, trough.elapsed, side, end)
    add_moment(state, example, release.elapsed, side, end)
    add_moment(state, example, row.elapsed, side, end)
    for seconds in AROUND_PEAK:
        add_moment(state, example, peak.elapsed + seconds, side, end)
    for seconds in AROUND_LANDING:
        add_moment(state, example, landing + seconds, side, end)
    # Ballistics: where the flight, left alone, would have come down to the rim. It speaks for a shot
    # that a block or the end of the tracking cut short.
    x, y, z = ball_at(state, release.elapsed + EARLY_FLIGHT)
    vx, vy = (x - release.ball[0]) / EARLY_FLIGHT, (y - release.ball[1]) / EARLY_FLIGHT
    vz = (z - release.ball[2]) / EARLY_FLIGHT - GRAVITY * EARLY_FLIGHT / 2
    flight = (vz + math.sqrt(max(0.0, vz * vz + 2 * GRAVITY * (z - RIM_HEIGHT)))) / GRAVITY
    add(example, vz)
    add(example, math.sqrt(vx * vx + vy * vy))
    add(example, hoop_distance(state, end, x + vx * flight, y + vy * flight))
    add(example, end * float(peak.ball[0]) - state.court.hoop_x)
    add(example, 1.0 * (trough.holder != NOBODY) + 2.0 * (release.holder != NOBODY))
    add(example, 1.0 * (row.holder != NOBODY) + (row.holder != NOBODY and row.holder == trough.holder))
    add(example, float(index))
    add(example, max(state.through_net - peak.elapsed, -LONG_AGO))
    player = NOBODY if arc.thrower == NOBODY else release.player[side, arc.thrower]
    add_thrower(state, example, release, peak, side, end, player)
    add_neighbours(state, example, index, release, end, player)
    add_turns(state, example, trough, peak)
    add_resumption(state, example, side, end, player)
    keep(out, example)
    return example


@routine
def describe_thrower(
    state: Record, out: Record, arc: Record, release: Record, side: int, end: int, player: int
) -> Record:
    example = begin(out.example, IS_SHOOTER, release, side, player)
    for seconds in AROUND_RELEASE:
        frame = frame_near(state, release.elapsed + seconds)
        row = sample(state, frame)
        slot = slot_of(row, side, player)
        seen = math.nan if frame == NO_FRAME or slot == NOBODY else 1.0
        slot = max(slot, 0)
        other = math.inf
        for teammate in range(ON_COURT):
            if teammate != slot and row.reach[side, teammate] < other:
                other = row.reach[side, teammate]
        add(example, seen * row.reach[side, slot])
        add(example, seen * (other - row.reach[side, slot]))
        add(example, seen * (row.holder == player))
        add(example, seen * row.ball[2])
        x, y = -end * float(row.xy[side, slot, 0]), -end * float(row.xy[side, slot, 1])
        add(example, seen * beyond_arc(state.court, x, y))
        add(example, seen * beyond_arc(state.court, -end * float(row.ball[0]), -end * float(row.ball[1])))
    slot, peak = slot_of(release, side, player), sample(state, arc.peak)
    add(example, hoop_distance(state, end, release.xy[side, slot, 0], release.xy[side, slot, 1]))
    add(example, abs(float(release.xy[side, slot, 1])) - state.court.corner_y)
    add(example, float(peak.ball[2]))
    add(example, peak.elapsed - release.elapsed)
    # A lob is finished by whoever meets it on the way down.
    row = sample(state, lob_frame(state, arc, side, player))
    add(example, float(row.reach[side, max(slot_of(row, side, player), 0)]))
    add(example, hoop_distance(state, end, row.ball[0], row.ball[1]))
    add(example, float(row.ball[2]))
    add(example, across_hoop(state, release, peak, end))
    keep(out, example)
    return example
