"""Scatter charts cut into quadrants at the medians, as in figures 6 and 7 of the EAV paper."""

import polars as pl
from matplotlib.axes import Axes

from weakside.analysis.measures.repeats import holds
from weakside.analysis.report.blocks import Chart, Column
from weakside.analysis.report.charts import BLUE, FAINT, MUTED, add_tooltips, chart, figure, label_points
from weakside.analysis.report.ranking import unnamed
from weakside.analysis.report.teams import ENOUGH_POSSESSIONS, named_rates, team_repeats
from weakside.analysis.tables.read import Analysis

FEWEST_TEAMS = 4  # for medians to mean anything
Corners = tuple[str, str, str, str]  # upper left, upper right, lower left, lower right


def quadrants(axes: Axes, x: pl.Series, y: pl.Series, corners: Corners) -> None:
    axes.grid(False)
    axes.margins(x=0.08, y=0.14)
    axes.axvline(x.quantile(0.5, "linear") or 0, color=FAINT, linewidth=1, linestyle=(0, (4, 3)), zorder=0)
    axes.axhline(y.quantile(0.5, "linear") or 0, color=FAINT, linewidth=1, linestyle=(0, (4, 3)), zorder=0)
    places = [(right, top) for top in (True, False) for right in (False, True)]
    for text, (right, top) in zip(corners, places, strict=True):
        axes.annotate(
            text,
            (right, top),
            (-2 if right else 8, -2 if top else 6),
            xycoords="axes fraction",
            textcoords="offset points",
            ha="right" if right else "left",
            va="top" if top else "bottom",
            color=MUTED,
            size=11,
            style="italic",
        )


def team_cloud(
    analysis: Analysis, end: str, x: Column, y: Column, corners: Corners, title: str
) -> list[Chart]:
    """One chart of the offenses (`team_id`) or the defenses (`defense_id`); or none, if they are too few."""
    teams = named_rates(analysis, end).drop_nulls([x.name, y.name])
    if len(teams) < FEWEST_TEAMS:
        return []
    teams = teams.sort("possessions", descending=True, maintain_order=True)
    noisy = [each.label for each in (x, y) if not holds(team_repeats(analysis, end).get(each.name))]
    drawn = figure("half", 420)
    axes = drawn.subplots()
    fills = ["white" if small else BLUE for small in teams["small_sample"]]
    points = axes.scatter(teams[x.name], teams[y.name], 46, fills, edgecolors=BLUE)
    caption = "A dot is a team, and dashed lines are medians."
    caption += f" A hollow dot has under {ENOUGH_POSSESSIONS} possessions." * teams["small_sample"].any()
    axes.set(xlabel=x.label, ylabel=y.label)
    quadrants(axes, teams[x.name], teams[y.name], corners)
    if y.format and y.format.endswith("%"):
        share_axis(axes)
    if noisy:
        return [chart(drawn, title, f"{caption} {unnamed(noisy)}")]
    rows = teams.select("team", x.name, y.name).iter_rows()
    add_tooltips(points, [f"{team}\n{x.label}: {x.show(a)}\n{y.label}: {y.show(b)}" for team, a, b in rows])
    label_points(axes, teams[x.name].to_list(), teams[y.name].to_list(), teams["abbreviation"].to_list())
    return [chart(drawn, title, caption)]


def share_axis(axes: Axes) -> None:
    """Percentages up the side, with no label in the margins beyond 0 and 100."""
    low, high = axes.get_ylim()
    axes.set_yticks([tick for tick in axes.get_yticks() if max(low, -1e-9) <= tick <= min(high, 1 + 1e-9)])
    axes.yaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 2):g}%")
