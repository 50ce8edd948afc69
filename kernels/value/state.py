"""A scene in, a STATE out. Training and the live engine both get theirs here."""

import math

from weakside.kernels.actions.assignments import PAIRINGS, TOWARD_BALL, TOWARD_MAN
from weakside.kernels.actions.history import length
from weakside.kernels.court import RIM_HEIGHT, Court
from weakside.kernels.features.options import seconds_to_shoot
from weakside.kernels.features.shots import fading, ramp
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, Record, Records
from weakside.kernels.routine import routine
from weakside.kernels.value.attackers import (
    NEAR,
    PACE,
    SOON,
    SPAN,
    TIGHT,
    describe_defense,
    describe_guard,
    describe_place,
    describe_player,
    spot,
    tallness,
    to_rim,
    velocity,
)

LATELY = 2.5  # s in which what happened fades to a third
GUARD_MEMORY = 0.4  # s, likewise, for who has stood where
ACTION_LINGERS = 4.0  # s after its start, half of which pass before it is told
IN_RANGE, BREAK_SPEED = 25.0, 18.0  # ft from the rim; ft/s at which the ball can be brought there
BALL_PACE = 20.0  # ft/s
HAND_HEIGHT, HEAD_HEIGHT = 4.0, 6.0  # ft
A_STEP = 2.5  # ft over a line, from which a man is back before the ball comes
USUAL_SPACE = 20.0  # ft²·points


@routine
def start_run(memory: Record, scene: Record) -> None:
    memory.run, memory.elapsed, memory.held, memory.holder = scene.run, math.nan, scene.elapsed, NOBODY
    memory.after_shot, memory.lofted = False, 0.0
    memory.passing = memory.penetration = memory.pressure = memory.best_lately = 0.0
    for slot in range(ON_COURT):
        memory.odds[slot, 0] = math.nan
        for other in range(ON_COURT):
            memory.cost[slot, other] = 0.0


@routine
def lead_slot(court: Court, scene: Record, memory: Record, ball: complex) -> int:
    """The handler; or else whoever last had the ball, or is nearest to it."""
    if scene.handler != NOBODY:
        return int(scene.handler)
    nearest, least = 0, math.inf
    for slot in range(ON_COURT):
        if memory.holder != NOBODY and scene.player[OFFENSE, slot] == memory.holder:
            return slot
        if length(spot(court, scene, OFFENSE, slot) - ball) < least:
            nearest, least = slot, length(spot(court, scene, OFFENSE, slot) - ball)
    return nearest


@routine
def assign_guards(court: Court, scene: Record, memory: Record, ball: complex, seconds: float) -> float:
    """Pair defenders with attackers. Returns how far, in all, they are from where a guard would stand."""
    kept = 0.0 if math.isnan(seconds) else math.exp(-seconds / GUARD_MEMORY)
    for slot in range(ON_COURT):
        post = TOWARD_MAN * spot(court, scene, OFFENSE, slot) + TOWARD_BALL * ball
        for defender in range(ON_COURT):
            miss = length(spot(court, scene, DEFENSE, defender) - post)
            miss = 0.0 if math.isnan(miss) else miss * miss
            memory.cost[slot, defender] = kept * memory.cost[slot, defender] + (1 - kept) * miss
    least, best = math.inf, 0
    for pairing in range(len(PAIRINGS)):
        total = 0.0
        for slot in range(ON_COURT):
            total += memory.cost[slot, PAIRINGS[pairing, slot]]
        if total < least:
            least, best = total, pairing
    for slot in range(ON_COURT):
        memory.guard[slot] = PAIRINGS[best, slot]
    return math.sqrt(least / ON_COURT)


@routine
def describe_clocks(play: Record, scene: Record, rim_distance: float) -> float:
    """Returns the seconds that would be left once the ball was in range."""
    clock = seconds_to_shoot(scene)
    play.clock, play.hurry = clock / 12 - 1, 2 * fading(clock, 3.0)
    spare = clock - max(rim_distance - IN_RANGE, 0.0) / BREAK_SPEED
    play.time_to_spare = 2 * ramp(spare, -1.0, 2.0) - 2
    play.period_left = min(scene.game_clock / 300 - 1, 1.0) if scene.game_clock >= 0 else 0.0
    play.period_ending = 2 * fading(scene.game_clock, 4.0)
    play.chance_time, play.early = min(scene.chance_time / 12 - 1, 1.0), fading(scene.chance_time, 5.0)
    play.second_chance, play.half_court = scene.chance > 1, scene.half_court
    if scene.handler != NOBODY:
        play.touch_time, play.just_caught = scene.touch_time / 3, fading(scene.touch_time, 0.5)
        play.dribbled = scene.dribbles > 0
    return spare


@routine
def describe_defenders(play: Record, court: Court, scene: Record, profiles: Records) -> None:
    for defender in range(ON_COURT):
        if scene.player[DEFENSE, defender] != NOBODY:
            distance = length(spot(court, scene, DEFENSE, defender))
            play.defenders_back += fading(distance, 2 * SPAN) / 2
            play.in_paint += fading(distance, 10.0) / 2
            play.rim_guarded = max(play.rim_guarded, fading(distance, NEAR))
            play.rim_height += fading(distance, 10.0) * tallness(profiles[DEFENSE, defender])
            play.defense_speed += length(velocity(scene, DEFENSE, defender)) / PACE / ON_COURT
    play.defenders_back -= 2


@routine
def describe_found(play: Record, found: Record) -> None:
    play.space_holes = math.log1p(found.space[0] / USUAL_SPACE) - 0.5
    play.space_open = math.log1p(found.space[1] / USUAL_SPACE) - 0.5
    play.space_ball = 2 * found.space[2] - 0.5
    play.pick = fading(found.since[0], ACTION_LINGERS)
    play.handoff = fading(found.since[1], ACTION_LINGERS)
    play.off_ball_screen = fading(found.since[2], ACTION_LINGERS)
    play.drive = fading(found.since[3], ACTION_LINGERS)
    play.closeout = fading(found.since[4], ACTION_LINGERS)
    play.isolation = fading(found.since[5], ACTION_LINGERS)


@routine
def describe_ball(
    state: Record, scene: Record, ball: complex, flight: complex, rise: float, hand: complex
) -> None:
    out, play, height = state.ball, state.play, scene.ball[2]
    out.has_height, out.ball_height = not math.isnan(height), height / HAND_HEIGHT - 1
    out.overhead = 0.0 if math.isnan(height) else ramp(height, HEAD_HEIGHT, HEAD_HEIGHT + 2)
    out.rise, out.offset = rise / PACE, length(ball - hand) / TIGHT
    out.ball_speed, out.ball_along = length(flight) / BALL_PACE, (flight * to_rim(ball)).real / BALL_PACE
    if scene.handler == NOBODY:
        play.flight_height, play.flight_rise, play.flight_along = out.ball_height, out.rise, out.ball_along
        play.loose, play.flight_at_rim = 1.0, fading(length(ball), TIGHT)


@routine
def remember(state: Record, scene: Record, found: Record, memory: Record, seconds: float) -> None:
    play, handler = state.play, state.attackers[0]
    kept = 1.0 if math.isnan(seconds) else math.exp(-seconds / LATELY)
    memory.passing, memory.penetration = kept * memory.passing, kept * memory.penetration
    memory.pressure, memory.best_lately = kept * memory.pressure, kept * memory.best_lately
    if scene.handler != NOBODY:
        holder, best = scene.player[OFFENSE, scene.handler], 0.0
        memory.passing += memory.holder != NOBODY and memory.holder != holder
        memory.held, memory.holder, memory.after_shot = scene.elapsed, holder, False
        for slot in range(ON_COURT):
            for factor in range(3):
                memory.odds[slot, factor] = found.odds[slot, factor]
            eav = found.odds[slot, 0] * found.odds[slot, 1] * found.odds[slot, 2]
            best = eav if eav > best else best
        memory.penetration = max(memory.penetration, fading(SPAN * (handler.rim_distance + 1), SPAN))
        memory.pressure += (1 - kept) * handler.crowd
        memory.best_lately += (1 - kept) * 4 * (best - 1)
        memory.lofted = 0.0
    elif scene.ball[2] > RIM_HEIGHT - 1:
        memory.lofted = max(memory.lofted, ramp(scene.ball[2], RIM_HEIGHT - 1, RIM_HEIGHT + 1))
    play.lofted = 0.0 if memory.after_shot else memory.lofted
    play.passing, play.penetration = memory.passing, memory.penetration
    play.pressure, play.best_lately = memory.pressure, memory.best_lately
    play.loose_time, play.after_shot = scene.elapsed - memory.held, memory.after_shot
    memory.elapsed = scene.elapsed
    for axis in range(3):
        memory.ball[axis] = scene.ball[axis]


@routine
def place_of(slot: int, lead: int) -> int:
    return 0 if slot == lead else slot + (slot < lead)


@routine
def describe_stakes(state: Record, court: Court, scene: Record, lead: int, spare: float) -> None:
    """What the rules take away. Players know them, so games have too few such plays to learn it from."""
    state.stakes[0], state.stakes[1] = ramp(spare, -1.0, 1.0), ramp(spare, -1.0, 0.0)
    for slot in range(ON_COURT):
        if slot != lead and scene.player[OFFENSE, slot] != NOBODY:
            x, y, place = scene.xy[OFFENSE, slot, 0], scene.xy[OFFENSE, slot, 1], place_of(slot, lead)
            outside = max(abs(x) - court.half_length, abs(y) - court.half_width)
            backcourt = min(x, -scene.xy[OFFENSE, lead, 0])
            legal = 1 - ramp(max(outside, backcourt), A_STEP, 2 * A_STEP)
            # Passes that are thrown are safer than they look, so a small risk is left for the net to price.
            state.stakes[1 + place] = state.stakes[0] * legal * (1 - state.attackers[place].risk ** 4)


@routine
def describe_tick(
    state: Record,
    court: Court,
    scene: Record,
    found: Record,
    profiles: Records,
    styles: Records,
    memory: Record,
) -> None:
    """Fill a zeroed STATE. `profiles` go by side and slot, and `styles` by code."""
    if scene.run != memory.run:
        start_run(memory, scene)
    seconds = scene.elapsed - memory.elapsed
    ball = complex(scene.ball[0] + court.hoop_x, scene.ball[1])
    flight = complex(scene.ball[0] - memory.ball[0], scene.ball[1] - memory.ball[1]) * (1 / seconds)
    lead = lead_slot(court, scene, memory, ball)
    hand = spot(court, scene, OFFENSE, lead)
    mirror = 1.0 if hand.imag >= 0 else -1.0
    state.play.scramble = assign_guards(court, scene, memory, hand, seconds) / NEAR - 1
    spare = describe_clocks(state.play, scene, length(hand))
    describe_defenders(state.play, court, scene, profiles)
    describe_found(state.play, found)
    describe_ball(state, scene, ball, flight, (scene.ball[2] - memory.ball[2]) / seconds, hand)
    for slot in range(ON_COURT):
        if scene.player[OFFENSE, slot] != NOBODY:
            out = state.attackers[place_of(slot, lead)]
            describe_place(out, court, scene, slot, lead, mirror)
            describe_defense(out, court, scene, slot)
            describe_guard(out, court, scene, memory, slot, lead, mirror)
            describe_player(out, scene, memory, profiles, styles, slot)
            if scene.handler == NOBODY:
                gap = spot(court, scene, OFFENSE, slot) - ball
                out.near_ball = fading(length(gap), NEAR)
                out.near_ball_soon = fading(length(gap - SOON / 2 * flight), NEAR)
    remember(state, scene, found, memory, seconds)
    for slot in range(ON_COURT):
        out = state.attackers[place_of(slot, lead)]
        if scene.player[OFFENSE, slot] == NOBODY:
            out.risk = 1.0
        elif not math.isnan(memory.odds[slot, 0]):
            out.has_ball, out.risk = slot == lead, 1 - memory.odds[slot, 0]
            out.p_make, out.is_three = memory.odds[slot, 1], memory.odds[slot, 2] == 3
            out.shot_points = memory.odds[slot, 1] * memory.odds[slot, 2] - 1
    describe_stakes(state, court, scene, lead, spare)
