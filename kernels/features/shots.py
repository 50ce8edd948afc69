"""The features of a shot. Everything is in the attack frame, and none tells the left side from the right."""

import math

from weakside.kernels.court import (
    BOARD_BEHIND_HOOP,
    LONG,
    MID,
    RIM,
    SHORT,
    THREE,
    Court,
    rim_distance,
)
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, Record, Records
from weakside.kernels.routine import routine

FAR = 30.0  # ft: a defender further off than this, or missing, might as well be here
CLOSE = 6.0  # ft: the NBA calls a shot open beyond this
TINY = 1e-3  # ft: keeps a direction defined when two spots coincide
BOARD_HALF_WIDTH = 3.0
LEAP_SECONDS = 0.2  # a baseline driver jumps out from behind the board

# The rim distance, in feet, at which a player's record in each zone of twos counts in full.
RIM_CENTRE, SHORT_CENTRE, MID_CENTRE, LONG_CENTRE = 2.0, 7.0, 13.0, 19.0

# A defender's pressure falls to half at these distances, in feet.
TIGHT, NEAR, LOOSE = 2.0, 4.0, 8.0
CLOSING_SPEED = 10.0  # ft/s: a hard closeout
TALLER = 6.0  # inches: a mismatch


@routine
def angle_between(ax: float, ay: float, bx: float, by: float) -> float:
    return math.atan2(abs(ax * by - ay * bx), ax * bx + ay * by)


@routine
def fading(distance: float, half: float) -> float:
    """1 at no distance, 1/2 at `half`, and soon nothing."""
    ratio = distance / half
    return 1.0 / (1.0 + ratio * ratio * ratio)


@routine
def ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0.0), 1.0)


@routine
def describe_frozen_shot(option: Record, court: Court, scene: Record, slot: int, x: float, y: float) -> None:
    """The paper's features, for the attacker in `slot` shooting from (x, y)."""
    distance = rim_distance(court, x, y)
    along_x, along_y = -(x + court.hoop_x) / (distance + TINY), -y / (distance + TINY)
    side = 1.0 if y >= 0 else -1.0
    across_x, across_y = -side * along_y, side * along_x
    option.rim_distance = distance
    option.rim_angle = math.atan2(abs(y), x + court.hoop_x)

    velocity, acceleration = scene.velocity, scene.acceleration
    vx, vy = velocity[OFFENSE, slot, 0], velocity[OFFENSE, slot, 1]
    ax, ay = acceleration[OFFENSE, slot, 0], acceleration[OFFENSE, slot, 1]
    option.speed = math.sqrt(vx * vx + vy * vy)
    option.speed_along = vx * along_x + vy * along_y
    option.speed_across = vx * across_x + vy * across_y
    option.acceleration_along = ax * along_x + ay * along_y
    option.acceleration_across = ax * across_x + ay * across_y

    option.defender_distance, option.defender_angle, nearest = FAR, math.pi / 2, NOBODY
    for defender in range(ON_COURT):
        dx, dy = scene.xy[DEFENSE, defender, 0] - x, scene.xy[DEFENSE, defender, 1] - y
        gap = math.sqrt(dx * dx + dy * dy)  # NaN for a missing defender, who so passes neither test
        if gap < CLOSE:
            option.close_defenders += 1
        if gap < option.defender_distance:
            option.defender_distance, nearest = gap, defender
    if nearest != NOBODY:
        dx, dy = scene.xy[DEFENSE, nearest, 0] - x, scene.xy[DEFENSE, nearest, 1] - y
        vx, vy = velocity[DEFENSE, nearest, 0], velocity[DEFENSE, nearest, 1]
        ax, ay = acceleration[DEFENSE, nearest, 0], acceleration[DEFENSE, nearest, 1]
        option.defender_angle = angle_between(along_x, along_y, dx, dy)
        option.defender_speed_along = vx * along_x + vy * along_y
        option.defender_speed_across = vx * across_x + vy * across_y
        option.defender_acceleration_along = ax * along_x + ay * along_y
        option.defender_acceleration_across = ax * across_x + ay * across_y


@routine
def describe_spot(option: Record, court: Court, profile: Record, x: float, y: float) -> None:
    """Where the shot would come from, and how good this shooter is from there."""
    distance = rim_distance(court, x, y)
    option.spot_distance = distance
    option.spot_angle = math.atan2(abs(y), x + court.hoop_x)
    # The board hides the rim from a wedge behind it, which widens toward the corners.
    depth = -x - court.hoop_x - BOARD_BEHIND_HOOP - abs(y) * BOARD_BEHIND_HOOP / BOARD_HALF_WIDTH / 2
    option.behind_board = max(depth - LEAP_SECONDS * option.speed, 0.0)
    option.line_room = min(court.half_length - abs(x), court.half_width - abs(y))
    option.height = profile.height
    skill = profile.skill
    if option.spot_value == 3:
        option.skill = skill[THREE]
    else:
        option.skill = (
            skill[RIM]
            + (skill[SHORT] - skill[RIM]) * ramp(distance, RIM_CENTRE, SHORT_CENTRE)
            + (skill[MID] - skill[SHORT]) * ramp(distance, SHORT_CENTRE, MID_CENTRE)
            + (skill[LONG] - skill[MID]) * ramp(distance, MID_CENTRE, LONG_CENTRE)
        )


@routine
def describe_pressure(
    option: Record,
    court: Court,
    scene: Record,
    profiles: Records,
    slot: int,
    x: float,
    y: float,
    delay: float,
) -> None:
    """The defense around the attacker in `slot`, now at (x, y), once gaps have changed for `delay` seconds.

    A gap changes along its own line only, so that a defender who starts closer always ends closer.
    """
    distance = rim_distance(court, x, y) + TINY
    along_x, along_y = -(x + court.hoop_x) / distance, -y / distance
    own_vx, own_vy = scene.velocity[OFFENSE, slot, 0], scene.velocity[OFFENSE, slot, 1]
    for defender in range(ON_COURT):
        if scene.player[DEFENSE, defender] == NOBODY:
            continue
        vx, vy = scene.velocity[DEFENSE, defender, 0], scene.velocity[DEFENSE, defender, 1]
        dx, dy = scene.xy[DEFENSE, defender, 0] - x, scene.xy[DEFENSE, defender, 1] - y
        gap = max(math.sqrt(dx * dx + dy * dy), TINY)
        in_front = ((1 + (dx * along_x + dy * along_y) / gap) / 2) ** 2
        gap = max(gap + delay * ((vx - own_vx) * dx + (vy - own_vy) * dy) / gap, 0.0)
        tight, near = fading(gap, TIGHT), fading(gap, NEAR)
        taller = profiles[DEFENSE, defender].height - option.height
        option.front_tight += in_front * tight
        option.front_near += in_front * near
        option.front_loose += in_front * fading(gap, LOOSE)
        option.tight += tight
        option.near += near
        option.taller_near += ramp(taller, -TALLER, TALLER) * near
        option.stepping_out += ramp(-(vx * along_x + vy * along_y), -CLOSING_SPEED, CLOSING_SPEED) * near
