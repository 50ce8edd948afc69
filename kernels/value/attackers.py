"""One attacker's features. Spots and velocities are complex numbers, x + iy, with the origin at the hoop."""

import math

from weakside.kernels.actions.history import length
from weakside.kernels.court import LONG, RIM, THREE, Court, beyond_arc
from weakside.kernels.features.shots import TINY, fading, ramp
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, Record, Records
from weakside.kernels.routine import routine

SPAN, PACE, PUSH = 15.0, 8.0, 15.0  # ft, ft/s and ft/s² that count as one
TIGHT, NEAR, WIDE_OPEN = 3.5, 7.0, 15.0  # ft
USUAL_HEIGHT, HEIGHT_SPREAD = 79.0, 6.0  # inches
SOON = 0.5  # s for which everyone is taken to hold his course
MOST = 2.5  # no feature goes further from zero, so a scene unlike any game's is valued like the nearest


@routine
def capped(feature: float) -> float:
    return 0.0 if math.isnan(feature) else min(max(feature, -MOST), MOST)


@routine
def spot(court: Court, scene: Record, side: int, slot: int) -> complex:
    return complex(scene.xy[side, slot, 0] + court.hoop_x, scene.xy[side, slot, 1])


@routine
def velocity(scene: Record, side: int, slot: int) -> complex:
    return complex(scene.velocity[side, slot, 0], scene.velocity[side, slot, 1])


@routine
def to_rim(at: complex) -> complex:
    """Multiplying by this turns a vector into along + i × across, for a player at `at`."""
    return -at.conjugate() * (1 / (length(at) + TINY))


@routine
def describe_place(out: Record, court: Court, scene: Record, slot: int, handler: int, mirror: float) -> None:
    at, moving = spot(court, scene, OFFENSE, slot), velocity(scene, OFFENSE, slot)
    turn, distance = to_rim(at), length(at)
    out.depth, out.side = at.real / SPAN - 1, mirror * at.imag / SPAN
    out.rim_distance, out.at_rim = distance / SPAN - 1, fading(distance, NEAR)
    out.at_rim_soon = fading(length(at + SOON * moving), NEAR)
    out.past_arc = 2 * ramp(beyond_arc(court, at.real - court.hoop_x, at.imag), -NEAR, NEAR) - 1
    out.speed, out.speed_along = length(moving) / PACE, (moving * turn).real / PACE
    out.speed_across = mirror * (moving * turn).imag / PACE
    pushing = complex(scene.acceleration[OFFENSE, slot, 0], scene.acceleration[OFFENSE, slot, 1])
    out.push_along = (pushing * turn).real / PUSH
    apart = spot(court, scene, OFFENSE, handler) - at
    out.handler_distance, out.near_handler = length(apart) / SPAN - 1, fading(length(apart), NEAR)
    out.meeting_handler = -((moving - velocity(scene, OFFENSE, handler)) * to_rim(apart)).real / PACE
    for other in range(ON_COURT):
        if other != slot and scene.player[OFFENSE, other] != NOBODY:
            out.near_teammates += fading(length(spot(court, scene, OFFENSE, other) - at), NEAR)


@routine
def describe_defense(out: Record, court: Court, scene: Record, slot: int) -> None:
    at, moving = spot(court, scene, OFFENSE, slot), velocity(scene, OFFENSE, slot)
    turn, distance = to_rim(at), length(at)
    room = room_soon = WIDE_OPEN
    for defender in range(ON_COURT):
        if scene.player[DEFENSE, defender] == NOBODY:
            continue
        there = spot(court, scene, DEFENSE, defender)
        gap = (there - at) * turn
        room = min(room, length(gap))
        room_soon = min(room_soon, length(there - at + SOON * (velocity(scene, DEFENSE, defender) - moving)))
        out.tight += fading(length(gap), TIGHT)
        out.crowd += fading(length(gap), NEAR)
        out.in_path += fading(length(gap - min(max(gap.real, 1.0), max(distance, 1.0))), TIGHT)
        out.goal_side += ramp(distance - length(there), -TIGHT, TIGHT) / 2
    out.room, out.room_soon, out.goal_side = room / NEAR - 1, room_soon / NEAR - 1, out.goal_side - 1


@routine
def describe_guard(
    out: Record, court: Court, scene: Record, memory: Record, slot: int, handler: int, mirror: float
) -> None:
    guard, at = memory.guard[slot], spot(court, scene, OFFENSE, slot)
    there, turn = spot(court, scene, DEFENSE, guard), to_rim(at)
    gap = (there - at) * turn
    drift = (velocity(scene, DEFENSE, guard) - velocity(scene, OFFENSE, slot)) * turn
    out.guard_along, out.guard_across = gap.real / NEAR - 0.5, mirror * gap.imag / NEAR
    out.guard_closing, out.guard_sliding = -drift.real / PACE, mirror * drift.imag / PACE
    out.guard_on_ball = fading(length(there - spot(court, scene, OFFENSE, handler)), NEAR)
    out.screens_ball = fading(length(spot(court, scene, DEFENSE, memory.guard[handler]) - at), TIGHT)
    for other in range(ON_COURT):
        if other != slot and scene.player[OFFENSE, other] != NOBODY:
            out.screened += fading(length(spot(court, scene, OFFENSE, other) - there), TIGHT)


@routine
def tallness(profile: Record) -> float:
    return float(profile.height - USUAL_HEIGHT) / HEIGHT_SPREAD


@routine
def describe_player(
    out: Record, scene: Record, memory: Record, profiles: Records, styles: Records, slot: int
) -> None:
    """`profiles` go by side and slot, and `styles` by code."""
    own, guard = styles[scene.player[OFFENSE, slot]], memory.guard[slot]
    out.height, skill = tallness(profiles[OFFENSE, slot]), profiles[OFFENSE, slot].skill
    out.guard_height = 0.0 if scene.player[DEFENSE, guard] == NOBODY else tallness(profiles[DEFENSE, guard])
    out.rim_skill, out.mid_skill, out.three_skill = 3 * skill[RIM], 3 * skill[LONG], 2 * skill[THREE]
    out.rim_share, out.three_share, out.foul_rate = own.rim_share, own.three_share, own.foul_rate
    # Against his teammates, since a players file may cover ten games or ten seasons.
    total = known = 0.0
    for other in range(ON_COURT):
        code = scene.player[OFFENSE, other]
        if code != NOBODY and not math.isnan(styles[code].usage):
            total, known = total + styles[code].usage, known + 1
    out.usage = own.usage - total / known
