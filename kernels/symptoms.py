"""Signs that frames are not basketball in feet and seconds, weighed frame by frame.

Each symptom has a doubt, which play that shows it raises and other play lowers. Only play counts: in a
warm-up, a timeout or half time anything can be seen.
"""

import math

import numpy as np

from weakside.kernels.compile import kernel
from weakside.kernels.court import COURTS, RIM_HEIGHT
from weakside.kernels.records import MAX_PLAYERS, ON_COURT, Record, Records
from weakside.kernels.routine import routine

NEVER = math.inf
# For each symptom: the credit that sound play builds up against a glitch, the doubt at which frames are held
# back, and that at which it is a fault. All are seconds of play unless the line says otherwise.
CREDIT, HOLD, LIMIT = np.array(
    [
        (100, 3, 100),  # STEP: frames are not a camera's step apart; in frames
        (120, 2.5, 16),  # PACE: time and the game clock run at different speeds
        (3, 1.5, 10),  # CLOCK_UP
        (8, 3, 16),  # FLOOR: the players are off the court, or on a small part of it
        (30, 60, 120),  # FAST: in feet run beyond what players can keep up
        (60, NEVER, 22),  # SLOW
        (30, NEVER, 14),  # RIM: shots come down away from the hoops; in shots
        (0, NEVER, 1),  # FLIP: everybody is mirrored between two frames; in flips
        (0, NEVER, 120),  # ONE_END
        (30, NEVER, 3),  # COURT: the hoops or the period's length are the other court's; in baskets
        (10, 4, 20),  # LOW_BALL
        (5, 4, 16),  # HIGH_BALL
        (15, NEVER, 8),  # NO_HEIGHT
        (20, 1.5, 8),  # SHOT_CLOCK: it counts up, never moves or is in other units
        (120, NEVER, 20),  # NO_BALL
        (0, NEVER, 20),  # CLOCK_STILL: the game goes on and its clock does not
    ]
).T.copy()
STEP, PACE, CLOCK_UP, FLOOR, FAST, SLOW, RIM, FLIP, ONE_END, COURT = range(10)
LOW_BALL, HIGH_BALL, NO_HEIGHT, SHOT_CLOCK, NO_BALL, CLOCK_STILL = range(10, SYMPTOMS := len(LIMIT))
CEILING = 1.25  # times the limit: how high a doubt goes
AFTER_A_BREAK = 0.2  # times the limit: a feed that was mended shows a break, and is then soon believed

STEPS = (0.003, 0.9)  # s between frames
USUAL_STEP = 0.04
QUICK_STEP = 1 / 70  # few systems run faster
STRIDE = 0.4  # s of play that are weighed at a time: long enough for a step to outweigh jitter
CLOCK_TICK = 1.05  # s: a clock that moves by more was set
PACES = (0.7, 1.4)  # seconds of time in one of the game clock
FEWEST = 4  # players a side
APRON = 4.0  # ft outside the lines
HUDDLE = (32.0, 17.0)  # ft that all the players fit into: a court in metres does too
BENCH_DEPTH = 5.0  # which benches add to that
WIDEST_SPREAD = 25.0  # ft
ACROSS = 2.0  # ft past the line between the hoops: nearly always somebody is, on each side
MINGLING = 1.2  # times the players' spread: two teams in play have their centres closer than this
BRISK = 12.0  # ft/s, the players' mean: live play averages 6, and a fast break 15 for a few seconds
WALK, JOG = 4.0, 7.5  # ft/s
TRIP = 35.0  # ft that the players' centre moves between the two ends
END = 15.0  # ft from centre court, beyond which the players' centre is at one end
ROLLING = 0.7  # ft: a ball that stays under this is on the floor in any unit
BALL_HEIGHTS = (2.4, 11.0)  # ft: within a stride even a dribble comes up to the first
ARC = 12.5  # ft: a ball this high is nearly always a shot
NEAR_HOOP = 3.5  # ft
IN_HOOP = 0.35  # ft from its centre. Of the balls that come down in one court's, 1 in 30 is on the other
FIBA_PERIOD = 600.0  # s
FIRST_SECONDS = 10.0  # of a period, in which tracking begins
HALF_WAY = 1.0  # ft on either side of the half-way line
TURNING_BACK = 7  # players who come to that line with nobody crossing it: the court is folded there
STILL_TRIP = 5.0  # s that a trip to the other end counts for, under a clock that stands
LONGEST_SHOT_CLOCK = 40.0  # s
LONGEST_STALL = 15.0  # s of play, after which a shot clock that has never moved stands for none
NBA_HOOP, FIBA_HOOP = COURTS["nba"].hoop_x, COURTS["fiba"].hoop_x
MOST_HELD = 1500  # frames

# Where the players stand in one frame.
SHAPE = np.dtype(
    [
        ("time", "f8"),
        ("game_clock", "f8"),
        ("shot_clock", "f8"),
        ("period", "i8"),
        ("scoreless", "?"),
        ("count", "i8", (2,)),
        ("x", "f8"),  # their centre
        ("y", "f8"),
        ("reach", "f8", (4,)),
        ("spread", "f8"),  # root mean square distance from it
        ("apart", "f8"),  # between the two teams' centres
        ("outside", "?"),  # several are
        ("on_floor", "?"),
        ("across", "?"),  # they are on both sides of the hoops
        ("ball", "f4", (3,)),
        ("xy", "f4", (2, MAX_PLAYERS, 2)),
    ],
    align=True,
)
WATCH = np.dtype(
    [
        ("half_length", "f8"),
        ("half_width", "f8"),
        ("hoop_x", "f8"),
        ("doubt", "f8", (SYMPTOMS,)),
        ("peak", "f8", (SYMPTOMS,)),
        ("seen", "f8", (SYMPTOMS,)),  # how much was weighed
        ("odd", "f8", (SYMPTOMS,)),  # and how much of that showed the symptom
        ("cleared", "u1", (SYMPTOMS,)),  # was absent once: until then, one odd frame is held back
        ("suspect", "u1", (SYMPTOMS,)),  # holds frames back
        ("failing", "u1", (SYMPTOMS,)),  # set by the caller at a verdict, until the doubt is gone
        ("changed", "?"),  # the caller has something to do
        ("afresh", "?"),  # the frames before this one may be of another kind
        ("held", "i8"),  # frames
        ("held_since", "f8"),  # as `play`
        ("frames", "i8"),  # with both teams in them
        ("frames_on_floor", "i8"),
        ("play", "f8"),  # s
        ("spread_out", "f8"),  # s of it on the floor and across it
        ("sideways", "f8"),  # the players' y, summed over it
        ("timed", "f8"),  # s of it in which speeds were measured
        ("run", "f8"),  # ft, by the mean player in those
        ("at_end", "f8", (2,)),  # s of it at −x and at +x
        ("reach", "f8", (4,)),  # ft from centre court that anybody got to, toward −x, +x, −y and +y
        ("review", "f8"),  # the `play` before which no verdict is asked for again
        ("reviewed", "i8"),  # `frames` at the last one
        ("step", "f8"),
        ("ran", "f8"),  # s since the stride began, by the frames in which the clock moved
        ("clock_ran", "f8"),  # and by the clock
        ("top", "f8"),  # of the ball in this stride
        ("apex", "f8"),  # of its flight
        ("in_play", "?"),  # the last stride was
        ("played_period", "i8"),
        ("baskets", "f8"),  # how many more are in the declared court's hoops than in the other's
        ("short_periods", "?"),  # on an NBA court, before its hoops have settled the matter
        ("stalled", "f8"),  # s of play with a shot clock that has yet to move
        ("end", "i8"),  # where the players last were in play: −1, +1, or 0 after a flip
        ("still_end", "i8"),  # and since the game clock stopped
        ("at_half_way", "u1", (2, MAX_PLAYERS)),  # who has been, since anybody was beyond it
        ("trips", "i8"),  # from end to end since the last flip
        ("slow_from", "f8"),  # the players' x when somebody last ran
        ("slow_trip", "?"),
        ("shapes", SHAPE, (3,)),
    ],
    align=True,
)
NOW, BEFORE, ANCHOR = range(3)  # this frame, the last, and the one that began the stride


@routine
def within(watch: Record, x: float, y: float, margin: float) -> bool:
    return bool(abs(x) < watch.half_length + margin and abs(y) < watch.half_width + margin)


@routine
def has_benches(watch: Record, frame: Record) -> bool:
    """Whether two teams are within the lines and others outside them, as wearable systems report."""
    seen = playing = 0
    for side in range(2):
        for slot in range(MAX_PLAYERS):
            x, y = frame.xy[side, slot, 0], frame.xy[side, slot, 1]
            seen, playing = seen + math.isfinite(x + y), playing + within(watch, x, y, 0.0)
    return seen > 2 * ON_COURT and playing >= 2 * FEWEST


@routine
def take_shape(watch: Record, shape: Record, frame: Record) -> None:
    shape.time, shape.period = frame.time, frame.period
    shape.game_clock, shape.shot_clock = frame.game_clock, frame.shot_clock
    shape.scoreless = frame.score[0] == 0 and frame.score[1] == 0
    for axis in range(3):
        shape.ball[axis] = frame.ball[axis]
    left = low = math.inf
    right = high = -math.inf
    sum_x = sum_y = squares = home_x = home_y = 0.0
    inside, benches = 0, has_benches(watch, frame)
    for side in range(2):
        home_x, home_y, count = sum_x, sum_y, 0
        for slot in range(MAX_PLAYERS):
            x, y = frame.xy[side, slot, 0], frame.xy[side, slot, 1]
            if benches and not within(watch, x, y, 0.0):
                x = y = math.nan
            shape.xy[side, slot, 0], shape.xy[side, slot, 1] = x, y
            if math.isfinite(x + y):
                count += 1
                sum_x, sum_y, squares = sum_x + x, sum_y + y, squares + x * x + y * y
                left, right, low, high = min(left, x), max(right, x), min(low, y), max(high, y)
                inside += within(watch, x, y, APRON)
        shape.count[side] = count
    home, away = shape.count[0], shape.count[1]
    shape.x, shape.y = sum_x / (home + away), sum_y / (home + away)
    shape.spread = math.sqrt(max(squares / (home + away) - shape.x**2 - shape.y**2, 0.0))
    shape.apart = math.hypot(home_x / home - (sum_x - home_x) / away, home_y / home - (sum_y - home_y) / away)
    shape.reach[0], shape.reach[1], shape.reach[2], shape.reach[3] = -left, right, -low, high
    room = BENCH_DEPTH * (home + away > 2 * ON_COURT + 2)
    huddled = right - left < HUDDLE[0] + room and high - low < HUDDLE[1] + room
    cornered = left > -ACROSS and low > -ACROSS
    shape.outside = inside < 0.75 * min(home + away, 10)
    shape.on_floor = not (shape.outside or huddled or cornered)
    shape.across = low < -ACROSS and high > ACROSS


@routine
def has_teams(shape: Record) -> bool:
    return bool(min(shape.count[0], shape.count[1]) >= FEWEST)


@routine
def same_counts(one: Record, other: Record) -> bool:
    """Slots then hold the same players, but for a substitution."""
    return bool(one.count[0] == other.count[0] and one.count[1] == other.count[1])


@routine
def suspect(watch: Record, symptom: int, held: bool) -> None:
    held = held and not watch.failing[symptom]
    watch.changed |= held != watch.suspect[symptom]
    watch.suspect[symptom] = held


@routine
def weigh(watch: Record, symptom: int, change: float, weight: float) -> None:
    """Move a doubt by `change`, on the evidence of `weight`."""
    doubt = max(-CREDIT[symptom], min(watch.doubt[symptom] + change, CEILING * LIMIT[symptom]))
    watch.doubt[symptom], watch.peak[symptom] = doubt, max(doubt, watch.peak[symptom])
    watch.seen[symptom] += weight
    watch.odd[symptom] += weight * (change > 0)
    if doubt <= 0:
        watch.changed |= bool(watch.failing[symptom])
        watch.failing[symptom], watch.cleared[symptom] = False, True
        suspect(watch, symptom, False)
    elif doubt >= HOLD[symptom]:
        suspect(watch, symptom, True)
    # Held frames are tried in other units before there is reason to give up on them.
    due = LIMIT[symptom] / 2 if watch.suspect[symptom] else LIMIT[symptom]
    watch.changed |= doubt >= due and watch.play >= watch.review


@routine
def weigh_seconds(watch: Record, symptom: int, odd: bool, seconds: float) -> None:
    weigh(watch, symptom, seconds if odd else -1.5 * seconds, seconds)


@routine
def weigh_plainly(watch: Record, symptom: int, odd: bool, plain: bool, seconds: float) -> None:
    """A `plain` case is one that real play almost never shows."""
    weigh(watch, symptom, (2.5 if plain else 1.0) * seconds if odd else -1.5 * seconds, seconds)


@routine
def first_look(watch: Record, symptom: int, odd: bool, running: bool) -> None:
    """What one frame can tell, so that a good feed does not wait and a bad one shows nothing."""
    if watch.cleared[symptom]:
        return
    if odd and running:
        suspect(watch, symptom, True)
    elif not odd and watch.doubt[symptom] < HOLD[symptom] / 2:
        watch.cleared[symptom] = True
        suspect(watch, symptom, False)


@routine
def mirrored(now: Record, before: Record, reach: float) -> bool:
    count = crossed = 0
    for side in range(2):
        for slot in range(MAX_PLAYERS):
            x, was = now.xy[side, slot, 0], before.xy[side, slot, 0]
            count, crossed = count + (abs(x + was) < 3), crossed + (abs(x - was) > reach)
    return bool(count >= 0.8 * (now.count[0] + now.count[1]) and crossed >= FEWEST)


@routine
def watch_breaks(watch: Record, now: Record, before: Record) -> bool:
    """Whether play was skipped before this frame, or its positions are of another kind."""
    step = now.time - before.time
    gap = step <= 0 or step > max(1.0, 4 * watch.step) or now.period != before.period
    cut = gap or abs(now.game_clock - before.game_clock) > 2 * CLOCK_TICK
    reach = (2 + 25 * min(step, STEPS[1])) * max(1.0, before.spread / WIDEST_SPREAD)  # in any unit
    jumped = same_counts(now, before) and math.hypot(now.x - before.x, now.y - before.y) > reach
    jumped |= same_counts(now, before) and not 0.5 * before.spread <= now.spread <= 2 * before.spread
    watch.step = step
    if not cut and now.on_floor and now.x * before.x <= 0 and mirrored(now, before, reach):
        watch.end = watch.trips = 0
        weigh(watch, FLIP, 1.0, 1.0)
    if jumped and watch.failing[FLOOR]:
        watch.changed = watch.afresh = True
    if cut or jumped:
        watch.cleared[FLOOR], watch.doubt[FLOOR] = False, max(watch.doubt[FLOOR], 0.0)
        watch.apex, watch.slow_from = 0.0, now.x
        for symptom in (STEP, PACE, CLOCK_UP, FLOOR, FAST, RIM):
            if watch.failing[symptom]:
                watch.doubt[symptom] = min(watch.doubt[symptom], AFTER_A_BREAK * LIMIT[symptom])
    return bool(cut or jumped)


@routine
def weigh_basket(watch: Record, x: float, y: float) -> None:
    """The two courts' hoops are a foot apart. With rough positions, most balls speak for the declared one."""
    declared, other = math.hypot(x - watch.hoop_x, y), math.hypot(x + watch.hoop_x - NBA_HOOP - FIBA_HOOP, y)
    if other < IN_HOOP:
        watch.baskets -= 1
        weigh(watch, COURT, 1.0, 1.0)
    elif declared < min(other, 1 + IN_HOOP):
        watch.baskets += declared < IN_HOOP
        weigh(watch, COURT, -LIMIT[COURT] if declared < IN_HOOP else -1.0, 1.0)
    if watch.short_periods and watch.doubt[COURT] <= 0:
        watch.short_periods, watch.changed = False, True


@routine
def weigh_period(watch: Record, now: Record, anchor: Record, seconds: float) -> None:
    """Some leagues play ten minutes on an NBA court, or twelve on a FIBA court, so the hoops come first."""
    on_nba, begins = watch.hoop_x == NBA_HOOP, now.period != watch.played_period
    watch.played_period = now.period
    if now.game_clock > FIBA_PERIOD + CLOCK_TICK:
        if on_nba or watch.baskets <= 0:
            weigh(watch, COURT, -seconds if on_nba else seconds, 1.0)
    # A feed may join an NBA period near the ten-minute mark, but hardly at 0-0.
    elif begins and anchor.game_clock > FIBA_PERIOD - (FIRST_SECONDS if now.scoreless else CLOCK_TICK):
        if not on_nba:
            weigh(watch, COURT, -LIMIT[COURT], 1.0)
        elif 0 <= watch.doubt[COURT] < LIMIT[COURT] and watch.baskets <= 0:
            watch.short_periods = watch.changed = True
            weigh(watch, COURT, LIMIT[COURT] - 1 - watch.doubt[COURT], 1.0)


@routine
def watch_ball(watch: Record, now: Record, before: Record) -> None:
    """Where the ball comes down through the rim's height."""
    z, step = now.ball[2], now.time - before.time
    watch.top, watch.apex = np.fmax(watch.top, z), np.fmax(watch.apex, z)
    sound = step < 0.15 and watch.doubt[FLOOR] <= 0 and watch.doubt[HIGH_BALL] < HOLD[HIGH_BALL]
    if watch.in_play and sound and z <= RIM_HEIGHT < before.ball[2]:
        back = (RIM_HEIGHT - z) / (before.ball[2] - z)
        x = abs(now.ball[0] + back * (before.ball[0] - now.ball[0]))
        y = now.ball[1] + back * (before.ball[1] - now.ball[1])
        if watch.apex > ARC:
            weigh(watch, RIM, 1.0 if math.hypot(x - watch.hoop_x, y) > NEAR_HOOP else -2.0, 1.0)
        weigh_basket(watch, x, y)
    if z <= RIM_HEIGHT:
        watch.apex = 0.0


@routine
def weigh_clocks(watch: Record, now: Record, anchor: Record, seconds: float) -> None:
    fallen, shot_clock_rose = anchor.game_clock - now.game_clock, now.shot_clock - anchor.shot_clock
    if abs(fallen) > 0:
        weigh_seconds(watch, CLOCK_UP, fallen < 0, seconds)
        weigh_seconds(watch, PACE, not PACES[0] < (now.time - anchor.time) / abs(fallen) < PACES[1], seconds)
    if abs(shot_clock_rose) > 0:
        watch.stalled = -NEVER
    elif shot_clock_rose == 0 and not now.game_clock < LONGEST_SHOT_CLOCK:  # it is off as a period ends
        watch.stalled += seconds
    if watch.stalled > LONGEST_STALL or now.shot_clock > LONGEST_SHOT_CLOCK:
        weigh_seconds(watch, SHOT_CLOCK, True, seconds)
    elif 0 < abs(shot_clock_rose) <= seconds + CLOCK_TICK:
        weigh_seconds(watch, SHOT_CLOCK, shot_clock_rose > 0.7 * seconds, max(seconds, abs(shot_clock_rose)))
    if fallen > 0 and watch.doubt[CLOCK_UP] <= 0 and watch.doubt[PACE] <= 0:
        weigh_period(watch, now, anchor, seconds)


@routine
def end_of(shape: Record) -> int:
    return 1 if shape.x > END else -1 if shape.x < -END else 0


@routine
def weigh_stillness(watch: Record, now: Record, before: Record) -> None:
    """A game clock that stands while the shot clock runs, or while the teams go from end to end together."""
    if now.game_clock != before.game_clock:
        watch.still_end = 0
        weigh(watch, CLOCK_STILL, -NEVER, min(now.time - before.time, CLOCK_TICK))
    elif now.on_floor and now.apart < MINGLING * now.spread:
        fallen, end = before.shot_clock - now.shot_clock, end_of(now)
        seconds = (fallen if 0 < fallen <= CLOCK_TICK else 0.0) + STILL_TRIP * (end * watch.still_end < 0)
        watch.still_end = end if end != 0 else watch.still_end
        if seconds > 0:
            weigh(watch, CLOCK_STILL, seconds, seconds)


@routine
def watch_half_way(watch: Record, now: Record) -> None:
    crossed, count = min(now.reach[0], now.reach[1]) > HALF_WAY, 0
    for side in range(2):
        for slot in range(MAX_PLAYERS):
            there = abs(now.xy[side, slot, 0]) < HALF_WAY
            watch.at_half_way[side, slot] = not crossed and (there or watch.at_half_way[side, slot] > 0)
            count += watch.at_half_way[side, slot] > 0
    if count >= TURNING_BACK and not watch.failing[ONE_END]:
        weigh(watch, ONE_END, LIMIT[ONE_END], 0.0)


@routine
def weigh_ends(watch: Record, now: Record, seconds: float) -> None:
    end = end_of(now)
    if end != 0:
        watch.at_end[int(end > 0)] += seconds
    if end != 0 and end != watch.end:
        watch.trips += watch.end != 0
        if watch.end != 0 or (watch.failing[ONE_END] and watch.at_end[int(end > 0)] <= seconds):
            weigh(watch, ONE_END, -NEVER, seconds)
        if watch.trips >= 2:
            weigh(watch, FLIP, -NEVER, 1.0)
        watch.end = end
    else:  # with no clock, free throws look like play
        weigh(watch, ONE_END, seconds / 2 if math.isnan(now.game_clock) else seconds, seconds)


@routine
def haste(watch: Record) -> float:
    """Above 1 for frames so close together that they may hold more play than their times say."""
    return float(QUICK_STEP / watch.step) if STEPS[0] < watch.step < QUICK_STEP else 1.0


@routine
def weigh_speeds(watch: Record, now: Record, mean: float, top: float, seconds: float) -> None:
    watch.run, watch.timed = watch.run + mean * seconds, watch.timed + seconds
    weigh(watch, FAST, (min(mean, 5 * BRISK) - BRISK) * seconds * haste(watch), seconds)
    # With no clock, the teams may be walking to the other end for free throws.
    if top > (WALK if math.isnan(now.game_clock) else JOG):
        watch.slow_from, watch.slow_trip = now.x, False
        weigh(watch, SLOW, -max(watch.doubt[SLOW], 0.0) - seconds, seconds)
    else:
        watch.slow_trip |= abs(now.x - watch.slow_from) > TRIP
        room = NEVER if watch.slow_trip else LIMIT[SLOW] - 1 - watch.doubt[SLOW]
        weigh(watch, SLOW, min(seconds, room), seconds)


@routine
def weigh_stride(watch: Record, now: Record, anchor: Record, seconds: float) -> None:
    total = most = 0.0
    for side in range(2):
        for slot in range(MAX_PLAYERS):
            dx, dy = (
                now.xy[side, slot, 0] - anchor.xy[side, slot, 0],
                now.xy[side, slot, 1] - anchor.xy[side, slot, 1],
            )
            if math.isfinite(dx + dy):
                total, most = total + math.hypot(dx, dy), max(most, math.hypot(dx, dy))
    moved = total / (now.count[0] + now.count[1])
    # Play is told without a unit: the shot clock runs, or the teams mingle and move with the ball among them.
    ball_moved = math.hypot(now.ball[0] - anchor.ball[0], now.ball[1] - anchor.ball[1]) > 0.02 * now.spread
    ball_near = math.hypot(now.ball[0] - now.x, now.ball[1] - now.y) < 3 * now.spread
    mingling = now.apart < MINGLING * now.spread and moved > 0.02 * now.spread
    if mingling and now.on_floor and anchor.game_clock > now.game_clock:
        weigh_seconds(watch, NO_BALL, math.isnan(now.ball[0]), seconds)
    lively = mingling and ball_moved and ball_near
    watch.in_play = lively or 0 < abs(now.shot_clock - anchor.shot_clock) <= seconds + CLOCK_TICK
    if not watch.in_play:
        return
    watch.play += seconds
    weigh_clocks(watch, now, anchor, seconds)
    # Mid-court fits many a wrong floor, so only play near a basket lifts a grave doubt.
    grave = watch.failing[FLOOR] or watch.doubt[FLOOR] >= LIMIT[FLOOR] / 2
    if not (grave and now.on_floor and max(now.reach[0], now.reach[1]) < watch.hoop_x - NEAR_HOOP):
        weigh_plainly(watch, FLOOR, not now.on_floor, now.outside, seconds)
    if not now.on_floor or watch.failing[PACE]:
        return
    watch.spread_out += seconds * now.across
    watch.sideways += seconds * now.y
    for way in range(4):
        watch.reach[way] = max(watch.reach[way], now.reach[way])
    weigh_ends(watch, now, seconds)
    if same_counts(now, anchor) and watch.doubt[STEP] <= 0:
        elapsed = now.time - anchor.time
        if elapsed < 3 * seconds:  # else the clock stood still in between
            weigh_speeds(watch, now, moved / elapsed, most / elapsed, seconds)
    if ball_moved:
        flat = not watch.top > ROLLING or watch.top == now.ball[2] == anchor.ball[2]
        weigh_seconds(watch, NO_HEIGHT, flat, seconds)
        if not flat:
            low = watch.top < BALL_HEIGHTS[0]
            weigh_plainly(watch, LOW_BALL, low, watch.step < 0.15 and watch.top < 1.8, seconds)
            weigh_seconds(watch, HIGH_BALL, watch.top > BALL_HEIGHTS[1], seconds)


@routine
def watch_frame(watch: Record, frame: Record) -> None:
    now, before, anchor = watch.shapes[NOW], watch.shapes[BEFORE], watch.shapes[ANCHOR]
    take_shape(watch, now, frame)
    if not has_teams(now):
        return
    first, step = watch.frames == 0, now.time - before.time
    ticked = abs(now.game_clock - before.game_clock)
    running = first or math.isnan(now.game_clock) or ticked > 0 or watch.failing[CLOCK_STILL] > 0
    odd_step = first or not STEPS[0] < step < STEPS[1]
    broken = first or watch_breaks(watch, now, before)
    watch.frames, watch.frames_on_floor = watch.frames + 1, watch.frames_on_floor + now.on_floor
    if running and not first:
        weigh(watch, STEP, 1.0 if odd_step else -3.0, 1.0)
    first_look(watch, STEP, odd_step, running)
    first_look(watch, FAST, first or step < QUICK_STEP, running)
    first_look(watch, FLOOR, not now.on_floor, running)
    first_look(watch, LOW_BALL, now.ball[2] < BALL_HEIGHTS[0] and not watch.failing[NO_HEIGHT], running)
    if now.ball[2] > 2 * BALL_HEIGHTS[1]:  # a bounce is low in any unit, and clears nothing
        first_look(watch, HIGH_BALL, not watch.failing[NO_HEIGHT], running)
    if not broken:
        watch_ball(watch, now, before)
        weigh_stillness(watch, now, before)
        if now.on_floor and watch.in_play:
            watch_half_way(watch, now)
        if running:
            watch.ran += USUAL_STEP if odd_step else step
            watch.clock_ran += ticked if ticked > 0 else 0.0
    seconds = max(watch.ran, watch.clock_ran)
    complete = seconds * haste(watch) >= STRIDE - 0.01
    if complete and not broken:
        weigh_stride(watch, now, anchor, min(seconds, CLOCK_TICK))
    if complete or broken:
        watch.shapes[ANCHOR] = now
        watch.ran, watch.clock_ran, watch.top = 0.0, 0.0, math.nan
    watch.shapes[BEFORE] = now


@kernel(nogil=True, _nrt=False)
def watch_frames(watches: Records, frames: Records, stop_at_changes: bool) -> int:
    """Weigh frames. Returns how many came before the one that `changed` something, or all of them."""
    watch = watches[0]
    for index in range(len(frames)):
        watch.changed = watch.afresh = False
        watch_frame(watch, frames[index])
        if watch.held > 0:
            watch.held += 1
            watch.changed |= watch.held > MOST_HELD
        if watch.changed and stop_at_changes:
            return index
    return len(frames)
