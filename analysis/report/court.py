"""The court as the offense sees it, hoop at the top: (x, y) of the attack frame is drawn at (y, x)."""

import math
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from weakside.analysis.report.charts import FAINT
from weakside.kernels.court import BOARD_BEHIND_HOOP, COURTS, RIM_RADIUS

BOARD_HALF_WIDTH = 3.0
CIRCLE_RADIUS = 6.0
DEPTH = 36.0  # from the baseline: all but heaves


def half_court_lines(name: str) -> list[NDArray[np.float64]]:
    """Each line as (points, 2), across the floor and then along it."""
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


@cache
def court_path(name: str) -> str:
    """The attacked half as an SVG path."""
    return "".join("M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in line) for line in half_court_lines(name))


def draw_court(axes: Axes, name: str, depth: float = DEPTH) -> None:
    """Draw `depth` feet from the baseline."""
    baseline, side, near = -COURTS[name].half_length, COURTS[name].half_width, half_court_lines(name)
    lines = [*near, *(-line for line in near)]
    axes.add_collection(LineCollection(lines, colors=FAINT, linewidths=1, zorder=0.8))
    axes.set(xlim=(-side - 1, side + 1), ylim=(baseline + depth, baseline - 1), aspect="equal")
    axes.set_axis_off()
