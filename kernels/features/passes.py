"""The features of a pass, and the race between the ball and the defenders. All in the attack frame."""

import math

from weakside.kernels.court import Court, rim_distance
from weakside.kernels.features.shots import FAR, NEAR, TIGHT, TINY, angle_between, fading, ramp
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, Record
from weakside.kernels.routine import routine

BALL_SPEED = 35.0  # ft/s over the floor, of a typical pass
CHASE_SPEED = 12.0  # ft/s: what a defender averages over his first steps
REACTION = 0.2  # s
CLOSE_RACE = 0.4  # s
REACH = 2.5  # ft, from his centre
RELEASE_ROOM = 4.0  # ft: a passer steps and reaches around whoever is this close, so the race starts here
ANTICIPATION = 0.4  # s for which a defender is taken to keep moving into the lane, or out of it
SHADOW_ANGLE = 0.8  # radians off the ball's path, beyond which a defender does not crowd the passer's view
SHADOW_SLOPE = math.tan(SHADOW_ANGLE)


@routine
def distance_to_stretch(along: float, across: float, start: float, end: float) -> float:
    """From a defender to the part of the ball's path between `start` and `end` feet from the passer."""
    return math.sqrt((along - min(max(along, start), end)) ** 2 + across * across)


@routine
def defender_margin(along: float, across: float, length: float) -> float:
    """By how many seconds the ball beats a defender at his best place on its path; negative if he wins.

    He stands `along` the path from the passer and `across` from it.
    """
    # Running to s costs hypot(s − along, across) / CHASE_SPEED and gains s / BALL_SPEED; this s is the best.
    best = along + across * CHASE_SPEED / math.sqrt(BALL_SPEED**2 - CHASE_SPEED**2)
    meeting = min(max(best, RELEASE_ROOM), length)
    run = math.sqrt((meeting - along) ** 2 + across * across) - REACH
    return REACTION + run / CHASE_SPEED - meeting / BALL_SPEED


@routine
def describe_frozen_pass(option: Record, court: Court, scene: Record, x: float, y: float) -> None:
    """The paper's features, for a pass from the handler to (x, y)."""
    from_x, from_y = float(scene.xy[OFFENSE, scene.handler, 0]), float(scene.xy[OFFENSE, scene.handler, 1])
    path_x, path_y = x - from_x, y - from_y
    length = math.sqrt(path_x * path_x + path_y * path_y)
    option.pass_length = length
    option.passer_rim_distance = rim_distance(court, from_x, from_y)
    option.pass_angle = angle_between(from_x + court.hoop_x, from_y, x + court.hoop_x, y)
    option.backcourt = from_x > 0 and x > 0
    option.passer_defender_distance = option.lane_distance = FAR
    lane_x = lane_y = math.nan
    for defender in range(ON_COURT):
        if scene.player[DEFENSE, defender] == NOBODY:
            continue
        dx, dy = scene.xy[DEFENSE, defender, 0] - from_x, scene.xy[DEFENSE, defender, 1] - from_y
        option.passer_defender_distance = min(option.passer_defender_distance, math.sqrt(dx * dx + dy * dy))
        share = ramp(dx * path_x + dy * path_y, 0.0, length * length + TINY)
        gap = math.sqrt((dx - share * path_x) ** 2 + (dy - share * path_y) ** 2)
        if gap < option.lane_distance:
            option.lane_distance, lane_x, lane_y = gap, dx, dy
    option.lane_angle = math.pi / 2 if math.isnan(lane_x) else angle_between(path_x, path_y, lane_x, lane_y)


@routine
def describe_defender(option: Record, along: float, across: float, drift: float, length: float) -> None:
    """Add one defender's threat. He is `along` and `across` the path, and `drift`s away from it in ft/s."""
    gap = distance_to_stretch(along, across, RELEASE_ROOM, length)
    option.on_passer += fading(distance_to_stretch(along, across, 0.0, 0.0), NEAR)
    to_target = distance_to_stretch(along, across, length, length)
    option.on_target += fading(to_target, NEAR)
    option.tight_on_target += fading(to_target, TIGHT)
    option.fronting += ramp(length - along, 0.0, REACH) * fading(to_target, NEAR)
    option.in_lane += fading(gap, TIGHT)
    between = ramp(along, REACH, RELEASE_ROOM + 1) * ramp(length - along, 0.0, REACH)
    option.blockers += between * fading(across, REACH)
    if across <= along * SHADOW_SLOPE:  # which spares most defenders an arctangent
        in_view = ramp(-math.atan2(across, along), -SHADOW_ANGLE, 0)
        option.shadow += ramp(length + REACH - along, 0.0, REACH) * in_view

    # One who is moving into the lane stops there.
    soon = max(across + drift * ANTICIPATION, 0.0)
    option.lane_start += fading(distance_to_stretch(along, soon, 0.0, length / 3), NEAR)
    option.lane_middle += fading(distance_to_stretch(along, soon, length / 3, length * 2 / 3), NEAR)
    option.lane_end += fading(distance_to_stretch(along, soon, length * 2 / 3, length), NEAR)
    margin = defender_margin(along, soon, length)
    option.race += ramp(-margin, -CLOSE_RACE, CLOSE_RACE / 2)
    option.race_won += ramp(-margin, 0.0, 2 * CLOSE_RACE)


@routine
def describe_threat(option: Record, scene: Record, slot: int, x: float, y: float) -> None:
    """How the two ends of a pass that meets its target at (x, y) are moving, and what the defense can do."""
    from_x, from_y = float(scene.xy[OFFENSE, scene.handler, 0]), float(scene.xy[OFFENSE, scene.handler, 1])
    length = math.sqrt((x - from_x) ** 2 + (y - from_y) ** 2) + TINY
    along_x, along_y = (x - from_x) / length, (y - from_y) / length
    vx, vy = scene.velocity[OFFENSE, scene.handler, 0], scene.velocity[OFFENSE, scene.handler, 1]
    option.passer_speed = math.sqrt(vx * vx + vy * vy)
    option.passer_speed_along = vx * along_x + vy * along_y
    vx, vy = scene.velocity[OFFENSE, slot, 0], scene.velocity[OFFENSE, slot, 1]
    option.target_speed_along = vx * along_x + vy * along_y
    option.teammate_distance = FAR
    for other in range(ON_COURT):
        gap = math.sqrt((scene.xy[OFFENSE, other, 0] - x) ** 2 + (scene.xy[OFFENSE, other, 1] - y) ** 2)
        if other != slot and gap < option.teammate_distance:
            option.teammate_distance = gap
        if scene.player[DEFENSE, other] != NOBODY:
            dx, dy = scene.xy[DEFENSE, other, 0] - from_x, scene.xy[DEFENSE, other, 1] - from_y
            vx, vy = scene.velocity[DEFENSE, other, 0], scene.velocity[DEFENSE, other, 1]
            across, drift = dx * along_y - dy * along_x, vx * along_y - vy * along_x
            side = 1.0 if across > 0 else -1.0 if across < 0 else 0.0
            describe_defender(option, dx * along_x + dy * along_y, side * across, side * drift, length)
            option.defense_speed += math.sqrt(vx * vx + vy * vy) / ON_COURT
