"""The lines of the attacked half, for whatever draws a court."""

import math

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.court import BOARD_BEHIND_HOOP, COURTS, RIM_RADIUS

BOARD_HALF_WIDTH = 3.0
CIRCLE_RADIUS = 6.0


def half_court_lines(name: str) -> list[NDArray[np.float64]]:
    """Each line as (points, 2), across the floor and then along it: (y, x)."""
    court = COURTS[name]
    baseline, hoop, side, lane = -court.half_length, -court.hoop_x, court.half_width, court.lane_half_width
    corner, line, board = court.corner_y, -court.free_throw_x, hoop - BOARD_BEHIND_HOOP

    def arc(centre: float, radius: float, start: float, end: float, points: int) -> NDArray[np.float64]:
        angles = np.linspace(start, end, points)
        return np.column_stack([radius * np.cos(angles), centre + radius * np.sin(angles)])

    angle = math.acos(corner / court.arc_radius)
    three = arc(hoop, court.arc_radius, angle, math.pi - angle, 41)
    return [
        np.array([(-side, 0), (-side, baseline), (side, baseline), (side, 0), (-side, 0)]),
        np.array([(-lane, baseline), (-lane, line), (lane, line), (lane, baseline)]),
        np.array([(-BOARD_HALF_WIDTH, board), (BOARD_HALF_WIDTH, board)]),
        np.vstack([(corner, baseline), three, (-corner, baseline)]),
        arc(line, CIRCLE_RADIUS, 0, math.pi, 21),
        arc(hoop, RIM_RADIUS, 0, 2 * math.pi, 17),
    ]
