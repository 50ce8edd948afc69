"""The attacked half court, drawn with the hoop at the top, as the offense sees it."""

import math

from matplotlib.axes import Axes
from matplotlib.patches import Arc, Circle, Rectangle

from weakside.analysis.report.charts import FAINT
from weakside.kernels.court import BOARD_BEHIND_HOOP, COURTS, RIM_RADIUS

BOARD_HALF_WIDTH = 3.0
CIRCLE_RADIUS = 6.0
DEPTH = 36.0  # from the baseline: all but heaves


def draw_court(axes: Axes, name: str, depth: float = DEPTH) -> None:
    """Draw `depth` feet from the baseline. Plot a spot (x, y) of the attack frame as (y, x)."""
    court = COURTS[name]
    baseline, hoop, side, lane = -court.half_length, -court.hoop_x, court.half_width, court.lane_half_width
    angle = math.acos(court.corner_y / court.arc_radius)
    corner_end = hoop + court.arc_radius * math.sin(angle)
    arc, degrees = 2 * court.arc_radius, math.degrees(angle)
    for patch in (
        Rectangle((-side, baseline), 2 * side, court.half_length),
        Rectangle((-side, 0), 2 * side, court.half_length),
        Rectangle((-lane, baseline), 2 * lane, court.half_length - court.free_throw_x),
        Arc((0, -court.free_throw_x), 2 * CIRCLE_RADIUS, 2 * CIRCLE_RADIUS, theta1=0, theta2=180),
        Arc((0, hoop), arc, arc, theta1=degrees, theta2=180 - degrees),
        Circle((0, hoop), RIM_RADIUS),
    ):
        patch.set(fill=False, edgecolor=FAINT, linewidth=1, zorder=0.8)
        axes.add_artist(patch)
    axes.vlines([-court.corner_y, court.corner_y], baseline, corner_end, FAINT, linewidth=1, zorder=0.8)
    axes.hlines(hoop - BOARD_BEHIND_HOOP, -BOARD_HALF_WIDTH, BOARD_HALF_WIDTH, FAINT, linewidth=1, zorder=0.8)
    axes.set(xlim=(-side - 1, side + 1), ylim=(baseline + depth, baseline - 1), aspect="equal")
    axes.set_axis_off()
