"""The court, in the attack frame of the tables."""

import math

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Arc, Circle, Rectangle
from matplotlib.transforms import Affine2D

from weakside.engine.errors import WeaksideError
from weakside.kernels.court import BOARD_BEHIND_HOOP, COURTS, RIM_RADIUS

BOARD_HALF_WIDTH = 3.0
CIRCLE_RADIUS = 6.0
LINES = "#aab2bd"


def draw_court(
    axes: Axes | None = None, court: str = "nba", depth: float | None = None, upright: bool = False
) -> Axes:
    """Draw the attacked half, or `depth` feet from its baseline, on these axes or on new ones.

    A table's spots are plotted on it as they are, (x, y). `upright` puts the hoop at the top: plot (y, x).
    """
    if isinstance(axes, str):
        axes, court = None, axes
    if court.lower() not in COURTS:
        raise WeaksideError(f"a court is {' or '.join(COURTS)}, not {court!r}")
    if axes is None:
        from matplotlib import pyplot

        axes = pyplot.subplots()[1]
    size = COURTS[court.lower()]
    end, hoop, side, lane = -size.half_length, -size.hoop_x, size.half_width, size.lane_half_width
    angle = math.asin(size.corner_y / size.arc_radius)
    corner_end, board = hoop + size.arc_radius * math.cos(angle), hoop - BOARD_BEHIND_HOOP
    arc, degrees, circle = 2 * size.arc_radius, math.degrees(angle), 2 * CIRCLE_RADIUS
    swap = Affine2D.from_values(0, 1, 1, 0, 0, 0) if upright else Affine2D()
    for way in (1, -1) if depth and depth > size.half_length else (1,):
        style = {"linewidth": 1, "zorder": 0.8, "transform": Affine2D().scale(way, 1) + swap + axes.transData}
        for patch in (
            Rectangle((end, -side), size.half_length, 2 * side),
            Rectangle((end, -lane), size.half_length - size.free_throw_x, 2 * lane),
            Arc((-size.free_throw_x, 0), circle, circle, theta1=-90, theta2=90),
            Arc((0, 0), circle, circle, theta1=90, theta2=270),
            Arc((hoop, 0), arc, arc, theta1=-degrees, theta2=degrees),
            Circle((hoop, 0), RIM_RADIUS),
        ):
            patch.set(fill=False, edgecolor=LINES, **style)
            axes.add_artist(patch)
        for line in (
            Line2D([end, corner_end], [size.corner_y] * 2),
            Line2D([end, corner_end], [-size.corner_y] * 2),
            Line2D([board] * 2, [-BOARD_HALF_WIDTH, BOARD_HALF_WIDTH]),
        ):
            line.set(color=LINES, **style)
            axes.add_artist(line)
    along, across = (end - 1, end + (depth or size.half_length + 1)), (-side - 1, side + 1)
    axes.set(xlim=across if upright else along, ylim=along[::-1] if upright else across, aspect="equal")
    axes.set_axis_off()
    return axes
