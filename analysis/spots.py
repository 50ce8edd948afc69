"""What a coach calls a place on the floor. Left and right are those of an attacker facing the basket."""

import math
from typing import NamedTuple

from weakside.engine.events import Hole, Opportunity, Shot
from weakside.kernels.court import COURTS

RIM_REACH = 6.0  # ft from the hoop: layups and dunks, as tracked at the release
CORNER_DEPTH = 14.0  # ft from the baseline, where the NBA's line starts to curve
TOP_ANGLE = math.radians(25)  # either side of the line from hoop to hoop
ELBOW_ANGLE = math.radians(45)
LONG_RANGE = 3.0  # ft inside the arc, from where a spot is named like the three behind it


class Spot(NamedTuple):
    name: str
    phrase: str


def spot_of(court_name: str, x: float, y: float) -> Spot:
    """The spot that holds a point of the attack frame."""
    court = COURTS[court_name]
    out, across = x + court.hoop_x, abs(y)
    distance, angle = math.hypot(out, across), math.atan2(across, out)
    side = "left" if y < 0 else "right"
    if x > 0:
        return Spot("backcourt", "in the backcourt")
    if distance < RIM_REACH:
        return Spot("rim", "at the rim")
    if across <= court.lane_half_width and x <= -court.free_throw_x:
        return Spot("paint", "in the paint")
    if x + court.half_length < CORNER_DEPTH:
        if across > court.corner_y - LONG_RANGE:
            return Spot(f"{side} corner", f"in the {side} corner")
        return Spot(f"{side} baseline", f"on the {side} baseline")
    if angle < TOP_ANGLE:
        return Spot("top", "at the top")
    if angle < ELBOW_ANGLE and distance < court.arc_radius - LONG_RANGE:
        return Spot(f"{side} elbow", f"at the {side} elbow")
    return Spot(f"{side} wing", f"on the {side} wing")


def attack_frame(event: Shot | Opportunity | Hole) -> tuple[float, float]:
    return -event.attack_direction * event.x, -event.attack_direction * event.y


def spot_at(court: str, event: Shot | Opportunity | Hole) -> Spot:
    return spot_of(court, *attack_frame(event))
