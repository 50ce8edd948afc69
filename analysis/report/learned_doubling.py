"""Defenses beside the learned policy: figures 10 to 13 of "The Advantage of Doubling"."""

import polars as pl
from matplotlib.ticker import PercentFormatter

from weakside.analysis.measures import doubling
from weakside.analysis.measures.bootstrap import correlation
from weakside.analysis.plot.court import draw_court
from weakside.analysis.report import charts
from weakside.analysis.report.advice import evidence_of
from weakside.analysis.report.blocks import Block, Chart, Note, number
from weakside.analysis.report.court import DEPTH
from weakside.analysis.report.ranking import unnamed
from weakside.analysis.tables.read import Analysis
from weakside.kernels.court import COURTS

HANDLERS_SHOWN = 15
FEWEST_TEAMS = 3
UNPROVEN = "Not validated"


def learned_blocks(
    analysis: Analysis, study: doubling.Doubling, teams: pl.DataFrame, q_repeats: bool
) -> list[Block]:
    policy = "" if study.validated["double_validated"].all() else UNPROVEN
    passed = {test.name for test in evidence_of(analysis) if test.passed}
    values = "" if "defense_value" in passed else UNPROVEN
    blocks: list[Block] = [
        whom_to_leave(analysis, study.left_open, policy),
        whom_to_double(analysis, study.handlers, policy),
    ]
    if len(teams) >= FEWEST_TEAMS:
        teams = teams.join(doubling.winning(analysis), on="defense_id").sort("q", "defense_id")
        teams = teams.with_columns(short=analysis.team_name("defense_id", short=True))
        blocks += [value_against_wins(teams, values, q_repeats), ranking(teams, values, q_repeats)]
    if policy or values:
        warning = (
            f"Charts marked “{UNPROVEN}” show what the model learned, which did not pass its test on "
            "held-out games. They are not advice. The figures are under Learned advice."
        )
        blocks.insert(0, Note(warning))
    return blocks


def whom_to_leave(analysis: Analysis, spots: pl.DataFrame, mark: str) -> Chart:
    drawn = charts.figure("full", 230)
    court = COURTS[analysis.court]
    extent = (-court.half_width, court.half_width, -court.half_length, 0)
    panels = [
        (
            f"Ball on the {side}: {who}",
            spots.filter((pl.col("ball_y") < 0) == (side == "left"), variable=column),
        )
        for side in ("left", "right")
        for who, column in (("observed", "doubling_open_player_id"), ("learned", "double_leave_id"))
    ]
    for axes, (title, rows) in zip(drawn.subplots(1, len(panels)), panels, strict=True):
        draw_court(axes, analysis.court, DEPTH, upright=True)
        if len(rows):
            axes.hexbin(
                rows["y"],
                rows["x"],
                gridsize=12,
                extent=extent,
                mincnt=1,
                vmin=0,
                cmap="Blues",
                zorder=0.5,
                linewidths=0,
            )
        axes.set_title(title)
    caption = (
        f"{len(spots) // 2:,} seconds in which a handler at least {doubling.PERIMETER:.0f} ft out was "
        "doubled: where the open man stood, and the man whom the model would have left. Darker is more often."
    )
    return charts.chart(drawn, "Whom to leave open", caption, mark)


def whom_to_double(analysis: Analysis, counts: pl.DataFrame, mark: str) -> Chart:
    handlers = (
        counts.group_by("handler_id")
        .agg(pl.sum("seconds"), pl.sum("observed", "advised", "preferred") / pl.sum("seconds"))
        .sort("seconds", "handler_id", descending=[True, False])
        .head(HANDLERS_SHOWN)
        .reverse()
    )
    drawn = charts.figure("full", 90 + 20 * len(handlers))
    axes = drawn.subplots()
    places = range(len(handlers))
    for column, label in (("observed", "Observed"), ("advised", "Advised"), ("preferred", "With no margin")):
        axes.scatter(handlers[column], places, 45, label=label, clip_on=False)
    axes.set_yticks(places, handlers.select(analysis.player_name("handler_id")).to_series())
    axes.set(xlim=(0, None), xlabel="Share of his seconds with the ball")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    drawn.legend(loc="outside upper right", ncols=3)
    caption = "The players who had the ball most, in that order. A double is advised only if it clearly wins."
    return charts.chart(drawn, "Whom to double", caption, mark)


def value_against_wins(teams: pl.DataFrame, mark: str, named: bool) -> Chart:
    drawn = charts.figure("half", height_for(teams))
    axes = drawn.subplots()
    axes.scatter(teams["q"], teams["won"], 36)
    axes.set(xlabel="Mean Q of what the defense did", ylabel="Games won")
    axes.yaxis.set_major_formatter("{x:.0%}")
    charts.label_points(axes, list(teams["q"]), list(teams["won"]), list(teams["short"]) if named else [])
    fit = correlation(teams["q"].to_numpy(), teams["won"].to_numpy())
    caption = f"r = {number(fit, '.2f')}. A game counts as won on the points of its tracked possessions."
    return charts.chart(drawn, "Q against winning", caption if named else f"{caption} {unnamed(['Q'])}", mark)


def ranking(teams: pl.DataFrame, mark: str, named: bool) -> Chart:
    drawn = charts.figure("half", height_for(teams))
    axes = drawn.subplots()
    places = range(len(teams))
    axes.hlines(places, teams["q"], teams["q_best"], charts.FAINT)
    for column, label in (("q", "As played"), ("q_best", "With the model's best choices")):
        axes.scatter(teams[column], places, 30, label=label, zorder=3)
    axes.set_yticks(places, teams["short"] if named else [""] * len(teams))
    axes.set(xlabel="Mean Q", ylim=(-1, len(teams)))
    drawn.legend(loc="outside upper right", ncols=2)
    caption = "Q is minus the points that a possession should cost, so further right is better."
    return charts.chart(drawn, "Defenses by Q", caption if named else f"{caption} {unnamed(['Q'])}", mark)


def height_for(teams: pl.DataFrame) -> int:
    return max(320, 80 + 15 * len(teams))
