"""The court, in the attack frame of the tables."""

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from weakside.analysis.court_lines import half_court_lines
from weakside.engine.errors import WeaksideError
from weakside.kernels.court import COURTS

LINES = "#aab2bd"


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
