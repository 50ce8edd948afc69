"""A comparison, as a picture."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from weakside.analysis.report.charts import BLUE, FAINT, INK, MUTED, chart_style, figure
from weakside.analysis.whatif.results import Comparison, Estimate, Seasons
from weakside.analysis.whatif.states import REGIONS
from weakside.analysis.whatif.text import ROWS, figure_of, heading


def save_plot(result: Comparison, path: Path) -> None:
    with chart_style():
        drawn = figure("full", 380)
        drawn.suptitle(heading(result), x=0.005, ha="left", weight="bold")
        changes, mix, *spread = drawn.subplots(1, 3 if result.seasons else 2)
        _bars(
            changes,
            ["points_per_100_possessions", "turnovers_per_100", "shots_per_100", "trips_per_100"],
            result.change,
        )
        changes.axvline(0, color=INK, linewidth=1)
        changes.set_title("Change, with its 95% interval")
        _bars(mix, list(REGIONS), result.before, -0.2, FAINT, "Before")
        _bars(mix, list(REGIONS), result.after, 0.2, BLUE, "After")
        mix.set_title("Shot mix")
        mix.legend(loc="lower right")
        if result.seasons:
            _seasons(spread[0], result.seasons)
        drawn.savefig(path, dpi=144, transparent=False)


def _bars(
    axes: Axes, names: list[str], estimate: Estimate, shift: float = 0, color: str = BLUE, label: str = ""
) -> None:
    low, value, high = (
        np.array([figure_of(each, name) for name in names])
        for each in (estimate.low, estimate, estimate.high)
    )
    places = np.arange(len(names))
    axes.barh(
        places + shift, value, 0.38, xerr=[value - low, high - value], color=color, ecolor=INK, label=label
    )
    axes.set_yticks(places, [ROWS[name][0] for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="y", visible=False)


def _seasons(axes: Axes, seasons: Seasons) -> None:
    axes.stairs(seasons.before.counts, seasons.edges, fill=True, color=FAINT)
    axes.stairs(seasons.after.counts, seasons.edges, color=BLUE, linewidth=2)
    axes.axvline(seasons.before.mean, color=MUTED, linestyle="--")
    axes.axvline(seasons.after.mean, color=BLUE, linestyle="--")
    axes.set(title=f"{seasons.seasons:,} simulated seasons", xlabel="Points per 100 plays")
