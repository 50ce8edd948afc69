"""The court, in the attack frame of the tables."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from weakside.engine.errors import WeaksideError
from weakside.kernels.court import BOARD_BEHIND_HOOP, COURTS, RIM_RADIUS

BOARD_HALF_WIDTH = 3.0
CIRCLE_RADIUS = 6.0
LINES = "#aab2bd"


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


def draw_court(
    axes: Axes | None = None, court: str = "nba", depth: float | None = None, upright: bool = False
) -> Axes:
    """Draw the attacked half, or `depth` feet from its baseline, on these axes or on new ones.

    A table's spots are plotted on it as they are, (x, y). `upright` puts the hoop at the top: plot (y, x).
    """
    if (court := court.lower()) not in COURTS:
        raise WeaksideError(f"a court is {' or '.join(COURTS)}, not {court!r}")
    if axes is None:
        from matplotlib import pyplot

        axes = pyplot.subplots()[1]
    end, side = -COURTS[court].half_length, COURTS[court].half_width
    lines = [line if upright else line[:, ::-1] for line in half_court_lines(court)]
    if depth and depth > -end:
        lines += [-line for line in lines]
    axes.add_collection(LineCollection(lines, colors=LINES, linewidths=1, zorder=0.8))
    along, across = (end - 1, end + depth if depth else 1), (-side - 1, side + 1)
    axes.set(xlim=across if upright else along, ylim=along[::-1] if upright else across, aspect="equal")
    axes.set_axis_off()
    return axes
