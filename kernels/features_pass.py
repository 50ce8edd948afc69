"""The features of a pass, and the race between the ball and the defenders. All in the attack frame."""

import math

from weakside.kernels.court import Court, rim_distance
from weakside.kernels.features_shot import FAR, NEAR, TIGHT, TINY, angle_between, fading, ramp
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, Record
from weakside.kernels.routine import routine

BALL_SPEED = 35.0  # ft/s over the floor, of a typical pass
CHASE_SPEED = 12.0  # ft/s: what a defender averages over his first steps
REACTION = 0.2  # s
REACH = 2.5  # ft, from his centre
RELEASE_ROOM = 4.0  # ft: a passer steps and reaches around whoever is this close, so the race starts here


@routine
def flight_time(length: float) -> float:
    return length / BALL_SPEED


@routine
def defender_margin(along: float, across: float, length: float) -> float:
    """By how many seconds the ball beats a defender at his best place on its path; negative if he wins.

    He stands `along` the path from the passer and `across` from it.
    """
    # Running to s costs hypot(s − along, across) / CHASE_SPEED and gains s / BALL_SPEED; this s is the best.
    best = along + across * CHASE_SPEED / math.sqrt(BALL_SPEED**2 - CHASE_SPEED**2)
    meeting = min(max(best, RELEASE_ROOM), length)
    run = math.sqrt((meeting - along) ** 2 + across * across) - REACH
    return REACTION + run / CHASE_SPEED - flight_time(meeting)


@routine
def race_margin(scene: Record, from_x: float, from_y: float, to_x: float, to_y: float) -> float:
    """The least `defender_margin` of a pass between two spots."""
    length = math.sqrt((to_x - from_x) ** 2 + (to_y - from_y) ** 2) + TINY
    along_x, along_y = (to_x - from_x) / length, (to_y - from_y) / length
    least = FAR / CHASE_SPEED
    for defender in range(ON_COURT):
        dx, dy = scene.xy[DEFENSE, defender, 0] - from_x, scene.xy[DEFENSE, defender, 1] - from_y
        margin = defender_margin(dx * along_x + dy * along_y, abs(dx * along_y - dy * along_x), length)
        if margin < least:
            least = margin
    return least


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
    option.lane_angle = math.pi / 2
    for defender in range(ON_COURT):
        if scene.player[DEFENSE, defender] == NOBODY:
            continue
        dx, dy = scene.xy[DEFENSE, defender, 0] - from_x, scene.xy[DEFENSE, defender, 1] - from_y
        option.passer_defender_distance = min(option.passer_defender_distance, math.sqrt(dx * dx + dy * dy))
        share = ramp(dx * path_x + dy * path_y, 0.0, length * length + TINY)
        gap = math.sqrt((dx - share * path_x) ** 2 + (dy - share * path_y) ** 2)
        if gap < option.lane_distance:
            option.lane_distance = gap
            option.lane_angle = angle_between(path_x, path_y, dx, dy)


@routine
def describe_threat(option: Record, court: Court, scene: Record, slot: int, x: float, y: float) -> None:
    """How the two ends of a pass that meets its target at (x, y) are moving, and what the defense can do."""
    from_x, from_y = float(scene.xy[OFFENSE, scene.handler, 0]), float(scene.xy[OFFENSE, scene.handler, 1])
    length = math.sqrt((x - from_x) ** 2 + (y - from_y) ** 2) + TINY
    along_x, along_y = (x - from_x) / length, (y - from_y) / length
    vx, vy = scene.velocity[OFFENSE, scene.handler, 0], scene.velocity[OFFENSE, scene.handler, 1]
    option.passer_speed = math.sqrt(vx * vx + vy * vy)
    option.passer_speed_along = vx * along_x + vy * along_y
    vx, vy = scene.velocity[OFFENSE, slot, 0], scene.velocity[OFFENSE, slot, 1]
    option.target_speed = math.sqrt(vx * vx + vy * vy)
    option.target_speed_along = vx * along_x + vy * along_y
    for defender in range(ON_COURT):
        if scene.player[DEFENSE, defender] == NOBODY:
            continue
        dx, dy = scene.xy[DEFENSE, defender, 0] - from_x, scene.xy[DEFENSE, defender, 1] - from_y
        along, across = dx * along_x + dy * along_y, abs(dx * along_y - dy * along_x)
        nearest = min(max(along, RELEASE_ROOM), length)
        gap = math.sqrt((along - nearest) ** 2 + across * across)
        margin = defender_margin(along, across, length)
        option.on_passer += fading(math.sqrt(dx * dx + dy * dy), NEAR)
        option.on_target += fading(math.sqrt((along - length) ** 2 + across * across), NEAR)
        option.in_lane += fading(gap, TIGHT)
        option.near_lane += fading(gap, NEAR)
        option.race += ramp(-margin, -0.4, 0.2)
        option.race_won += ramp(-margin, 0.0, 0.5)
