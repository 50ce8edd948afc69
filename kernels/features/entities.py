"""A scene as the advice nets see it: the handler, his four teammates and the five defenders.

The court is mirrored to put the handler at y ≥ 0. Every feature is scaled to about ±1.
"""

import math

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.actions.double_teams import gap, gap_to_others
from weakside.kernels.compile import kernel
from weakside.kernels.court import RIM, THREE, Court
from weakside.kernels.features.options import seconds_to_shoot
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, Floats, Record, Records
from weakside.kernels.routine import routine

# Raise this whenever a feature changes its meaning: advice trained before is then refused.
ENTITIES_VERSION = 1

ATTACKER_FEATURES = (
    "p_pass",  # less one, like the next, so that zero is ordinary
    "shot_points",  # P(make) × value
    "is_three",
    "depth",
    "side",
    "rim_distance",
    "at_rim",
    "speed_to_rim",
    "speed",
    "ball_distance",
    "room",  # to his nearest defender
    "crowd",
    "defender_on_ball",  # how near that defender is to the handler
    "height",
    "rim_skill",
    "three_skill",
)
DEFENDER_FEATURES = (
    "along",  # from the handler, toward the rim
    "across",
    "on_ball",
    "near_ball",
    "closing",
    "at_rim",
    "loose",  # from every attacker but the handler
    "height",
)
PLAY_FEATURES = ("clock", "hurry", "touch_time", "just_caught", "dribbled", "early", "half_court", "doubled")

ATTACKER = np.dtype([(name, "f4") for name in ATTACKER_FEATURES])
DEFENDER = np.dtype([(name, "f4") for name in DEFENDER_FEATURES])
# The handler comes first, then his teammates by slot.
STATE = np.dtype(
    [
        *((name, "f4") for name in PLAY_FEATURES),
        ("attackers", ATTACKER, (ON_COURT,)),
        ("defenders", DEFENDER, (ON_COURT,)),
    ]
)
STATE_SIZE = STATE.itemsize // 4

SPAN, PACE = 15.0, 8.0  # ft and ft/s that count as one
TIGHT, NEAR, WIDE_OPEN = 3.5, 7.0, 15.0  # ft
USUAL_HEIGHT, HEIGHT_SPREAD = 79.0, 6.0  # inches
TINY = 1e-3  # ft: keeps a direction defined when two spots coincide


@routine
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y) + TINY


@routine
def within(amount: float, half: float) -> float:
    """1 at nothing, 1/2 at `half`, and soon 0."""
    ratio = amount / half
    return 1.0 / (1.0 + ratio * ratio * ratio)


@routine
def describe_attacker(out: Record, hoop_x: float, scene: Record, slot: int, side: float) -> None:
    x, y = scene.xy[OFFENSE, slot, 0], scene.xy[OFFENSE, slot, 1]
    vx, vy = scene.velocity[OFFENSE, slot, 0], scene.velocity[OFFENSE, slot, 1]
    depth = x + hoop_x
    distance = length(depth, y)
    out.depth, out.side = min(depth / SPAN - 1, 2.0), side * y / SPAN
    out.rim_distance, out.at_rim = min(distance / SPAN - 1, 2.0), within(distance, NEAR)
    out.speed_to_rim, out.speed = -(vx * depth + vy * y) / distance / PACE, length(vx, vy) / PACE
    dx, dy = x - scene.xy[OFFENSE, scene.handler, 0], y - scene.xy[OFFENSE, scene.handler, 1]
    out.ball_distance = min(length(dx, dy) / SPAN - 1, 2.0)
    nearest = 0
    for defender in range(ON_COURT):
        out.crowd += within(gap(scene, defender, slot), NEAR)
        if gap(scene, defender, slot) < gap(scene, nearest, slot):
            nearest = defender
    out.room = min(gap(scene, nearest, slot), WIDE_OPEN) / NEAR - 1
    out.defender_on_ball = within(gap(scene, nearest, scene.handler), NEAR)


@routine
def describe_defender(out: Record, hoop_x: float, scene: Record, slot: int, side: float) -> None:
    x, y = scene.xy[DEFENSE, slot, 0], scene.xy[DEFENSE, slot, 1]
    ball_x, ball_y = scene.xy[OFFENSE, scene.handler, 0], scene.xy[OFFENSE, scene.handler, 1]
    to_rim = length(ball_x + hoop_x, ball_y)
    along_x, along_y = -(ball_x + hoop_x) / to_rim, -ball_y / to_rim
    dx, dy = x - ball_x, y - ball_y
    distance = length(dx, dy)
    out.along = (dx * along_x + dy * along_y) / SPAN
    out.across = side * (dx * along_y - dy * along_x) / SPAN
    out.on_ball, out.near_ball = within(distance, TIGHT), within(distance, NEAR)
    vx = scene.velocity[DEFENSE, slot, 0] - scene.velocity[OFFENSE, scene.handler, 0]
    vy = scene.velocity[DEFENSE, slot, 1] - scene.velocity[OFFENSE, scene.handler, 1]
    out.closing = -(vx * dx + vy * dy) / distance / PACE
    out.at_rim = within(length(x + hoop_x, y), NEAR)
    out.loose = min(gap_to_others(scene, slot), WIDE_OPEN) / NEAR - 1


@kernel(_nrt=False)
def describe_states(
    states: Records,
    court: Court,
    scenes: Records,
    moments: Records,
    indexes: NDArray[np.intp],
    options: Floats,
    profiles: Records,
) -> None:
    """Fill a zeroed STATE for each of `scenes[indexes]`.

    `options` is (indexes, 5, 3): each slot's P(pass), P(make) and shot value.
    """
    for row in range(len(indexes)):
        state, scene = states[row], scenes[indexes[row]]
        clock = seconds_to_shoot(scene)
        state.clock, state.hurry = clock / 12 - 1, within(clock, 3.0)
        state.touch_time, state.just_caught = min(scene.touch_time / 3, 2.0), within(scene.touch_time, 0.5)
        state.dribbled, state.early = scene.dribbles > 0, within(scene.chance_time, 5.0)
        state.half_court, state.doubled = scene.half_court, moments[indexes[row]].open != NOBODY
        side = 1.0 if scene.xy[OFFENSE, scene.handler, 1] >= 0 else -1.0
        for slot in range(ON_COURT):
            attacker = state.attackers[0 if slot == scene.handler else slot + (slot < scene.handler)]
            describe_attacker(attacker, court.hoop_x, scene, slot, side)
            value, profile = options[row, slot, 2], profiles[indexes[row], OFFENSE, slot]
            attacker.p_pass, attacker.is_three = options[row, slot, 0] - 1, value == 3
            attacker.shot_points = options[row, slot, 1] * value - 1
            attacker.height = (profile.height - USUAL_HEIGHT) / HEIGHT_SPREAD
            attacker.rim_skill, attacker.three_skill = profile.skill[RIM], profile.skill[THREE]
            defender, profile = state.defenders[slot], profiles[indexes[row], DEFENSE, slot]
            describe_defender(defender, court.hoop_x, scene, slot, side)
            defender.height = (profile.height - USUAL_HEIGHT) / HEIGHT_SPREAD
