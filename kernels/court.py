"""Court geometry, in feet. In the attack frame the offense shoots at the hoop at (-hoop_x, 0)."""

import math
from typing import NamedTuple

from weakside.kernels.compile import part

RIM_HEIGHT = 10.0
RIM_RADIUS = 0.75
BOARD_BEHIND_HOOP = 1.25

# The zones of the players file, in order, and the rim distance at which each of the first three ends.
ZONES = ("rim", "short", "mid", "long", "three")
RIM, SHORT, MID, LONG, THREE = range(5)
RIM_ENDS, SHORT_ENDS, MID_ENDS = 4.0, 10.0, 16.0


class Court(NamedTuple):
    half_length: float
    half_width: float
    hoop_x: float
    arc_radius: float
    corner_y: float  # the straight part of the three-point line
    free_throw_x: float
    lane_half_width: float


COURTS = {
    "nba": Court(47.0, 25.0, 41.75, 23.75, 22.0, 28.0, 8.0),
    "fiba": Court(45.93, 24.61, 40.75, 22.15, 21.65, 26.9, 8.04),
}


@part()
def rim_distance(court: Court, x: float, y: float) -> float:
    return math.sqrt((x + court.hoop_x) ** 2 + y * y)


@part()
def beyond_arc(court: Court, x: float, y: float) -> float:
    """How far outside the three-point line a spot of the attack frame is; negative inside it."""
    past_arc = rim_distance(court, x, y) - court.arc_radius
    return max(past_arc, abs(y) - court.corner_y)


@part()
def shot_zone(distance: float, value: int) -> int:
    if value == 3:
        return THREE
    return (
        RIM
        if distance < RIM_ENDS
        else SHORT
        if distance < SHORT_ENDS
        else MID
        if distance < MID_ENDS
        else LONG
    )
