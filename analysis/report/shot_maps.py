"""Where shots were taken and what they were worth, and where the missed chances stood."""

import polars as pl
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from weakside.analysis.measures.team_rates import scored_shots
from weakside.analysis.report import charts
from weakside.analysis.report.blocks import Chart, Section, Width
from weakside.analysis.report.court import DEPTH, draw_court
from weakside.analysis.tables.read import Analysis
from weakside.kernels.court import COURTS

WORTH = Normalize(0.6, 1.4)  # points a shot, about the league's 1.0
MOST_DOTS = 400  # beyond which shots are gathered into squares
MISSED = "Where the open player stood, at the peak of each missed opportunity."


def section(analysis: Analysis) -> Section | None:
    shots = scored_shots(analysis).drop_nulls("expected").with_columns(team=analysis.team_name())
    if shots.is_empty():
        return None
    missed = analysis.table("opportunities").filter("missed")
    teams = sorted(shots.partition_by("team_id"), key=lambda rows: rows["team"][0])
    if len(shots) <= MOST_DOTS:
        blocks = [_each_shot(analysis, rows) for rows in teams]
        blocks += [
            _missed(analysis, missed.filter(team_id=rows["team_id"][0]), f"{rows['team'][0]}: missed chances")
            for rows in teams
        ]
    else:
        blocks = [_all_shots(analysis, shots), _missed(analysis, missed, "Missed chances")]
        teams.sort(key=lambda rows: -rows["expected"].to_numpy().mean())
        blocks += [_team_shots(analysis, rows) for rows in teams]
    intro = "Colour is what the models expected of a shot as it left the hand, whatever came of it."
    return Section("Shot maps", intro, blocks)


def _court(analysis: Analysis, width: Width, height: int) -> tuple[Figure, Axes]:
    drawn = charts.figure(width, height)
    axes = drawn.subplots()
    draw_court(axes, analysis.court)
    return drawn, axes


def _colour_key(drawn: Figure, axes: Axes) -> None:
    scale = ScalarMappable(WORTH, charts.COLD_TO_HOT.resampled(8))
    key = drawn.colorbar(scale, ax=axes, location="bottom", shrink=0.5, aspect=32, pad=0.01)
    key.set_label("Expected points per shot", size=11)
    key.outline.set_visible(False)


def _squares(analysis: Analysis, axes: Axes, spots: pl.DataFrame, feet: float, pixels: int) -> pl.DataFrame:
    """Spots gathered into cells, with the `area` of a square that shows how many each holds."""
    cells = (
        spots.filter(pl.col("x") < DEPTH - COURTS[analysis.court].half_length)
        .group_by((pl.col("x", "y") / feet).round() * feet)
        .agg(pl.mean("expected"), count=pl.len())
        .sort("x", "y")
    )
    low, high = axes.get_xlim()
    side = 0.9 * feet * pixels / (high - low)
    # The rim would dwarf all else, so the busiest tenth of the cells are all full.
    return cells.with_columns(area=side**2 * (pl.col("count") / pl.quantile("count", 0.9)).clip(0, 1))


def _draw_worth(axes: Axes, cells: pl.DataFrame) -> None:
    colours = charts.COLD_TO_HOT(WORTH(cells["expected"].to_numpy()))
    axes.scatter(cells["y"], cells["x"], cells["area"], colours, marker="s", linewidths=0)


def _summary(shots: pl.DataFrame) -> str:
    expected, points = shots.select(pl.mean("expected", "points")).row(0)
    return f"{len(shots):,} tracked shots, worth {expected:.2f} each; they scored {points:.2f}"


def _all_shots(analysis: Analysis, shots: pl.DataFrame) -> Chart:
    drawn, axes = _court(analysis, "half", 430)
    _draw_worth(axes, _squares(analysis, axes, shots, 1.5, charts.PIXELS["half"]))
    _colour_key(drawn, axes)
    caption = "A larger square has more shots. Below: each team, from the best shots to the worst."
    return charts.chart(drawn, "All shots", caption, _summary(shots))


def _team_shots(analysis: Analysis, shots: pl.DataFrame) -> Chart:
    drawn, axes = _court(analysis, "sixth", 120)
    drawn.set_layout_engine(None)  # which would take most of the time, thirty times over
    axes.set_position((0, 0, 1, 1))
    _draw_worth(axes, _squares(analysis, axes, shots, 3, charts.PIXELS["sixth"]))
    worth = f"{len(shots):,} shots, worth {shots['expected'].to_numpy().mean():.2f}"
    return charts.chart(drawn, shots["team"][0], subtitle=worth)


def _each_shot(analysis: Analysis, shots: pl.DataFrame) -> Chart:
    drawn, axes = _court(analysis, "half", 430)
    for made, marker in ((False, "X"), (True, "o")):
        rows = shots.filter(made=made).with_columns(player=analysis.player_name())
        colours = charts.COLD_TO_HOT(WORTH(rows["expected"].to_numpy()))
        points = axes.scatter(rows["y"], rows["x"], 110, colours, marker=marker, edgecolors="white", lw=0.7)
        tips = [f"{player}: {worth:.2f} expected" for player, worth in rows["player", "expected"].iter_rows()]
        charts.add_tooltips(points, tips)
    _colour_key(drawn, axes)
    return charts.chart(drawn, shots["team"][0], "A dot went in; a cross missed.", _summary(shots))


def _missed(analysis: Analysis, missed: pl.DataFrame, title: str) -> Chart:
    drawn, axes = _court(analysis, "half", 400)
    if len(missed) > MOST_DOTS:
        cells = _squares(analysis, axes, missed.rename({"peak_eav": "expected"}), 1.5, charts.PIXELS["half"])
        axes.scatter(cells["y"], cells["x"], cells["area"], charts.PURPLE, marker="s", linewidths=0)
    else:
        points = axes.scatter(missed["y"], missed["x"], 80, charts.PURPLE, alpha=0.7, linewidths=0)
        charts.add_tooltips(points, missed.select(analysis.player_name()).to_series().to_list())
    return charts.chart(drawn, title, MISSED, f"{len(missed):,} missed opportunities")
