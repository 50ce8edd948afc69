"""Who sees the chances that he has: the player table, the player cloud, and whether MOR is a skill."""

import polars as pl
from matplotlib.ticker import PercentFormatter

from weakside.analysis.measures.player_rates import (
    ENOUGH,
    agreement,
    handlers,
    split_halves,
    with_adjusted_mor,
)
from weakside.analysis.report import charts
from weakside.analysis.report.blocks import Block, Chart, Column, Section, Table
from weakside.analysis.report.clouds import quadrants
from weakside.analysis.tables.read import Analysis

CLOUD_PLAYERS = 12  # with fewer who have enough opportunities, the cloud takes in small samples
FEW = 2
LABELS = 70
POSITIONS = {"Guard": "(?i)^(pg|sg|g)", "Forward": "(?i)^(sf|pf|f)", "Centre": "(?i)^c"}
COLOURS = dict(zip((*POSITIONS, "Position unknown"), (*charts.SERIES[:3], charts.MUTED), strict=True))


def section(analysis: Analysis) -> Section | None:
    players = handlers(analysis)
    fewest = ENOUGH if (players["pass_opportunities"] >= ENOUGH).sum() >= CLOUD_PLAYERS else FEW
    players = with_adjusted_mor(players, fewest)
    blocks: list[Block] = [*_cloud(players, fewest), _table(players, "pass"), _table(players, "shot")]
    return Section(
        "Players",
        "An opportunity belongs to the player with the ball: he had a good shot, or a teammate had one and "
        "could be reached. The missed opportunity rate (MOR) is the share that he let go by.",
        [*blocks, *_repeatability(analysis)],
    )


def _table(players: pl.DataFrame, kind: str) -> Table:
    count = pl.col(f"{kind}_opportunities")
    columns = [
        Column("player", "Player"),
        Column("team", "Team"),
        Column("position", "Position"),
        Column("minutes", "Minutes on offense", ".0f", "Live play that was tracked"),
        Column(f"{kind}_opportunities", "Opportunities", "d", bar=True),
        Column(f"{kind}_missed", "Missed", "d"),
        Column(f"{kind}_mor", "MOR", ".0%", "Missed, as a share of opportunities"),
        Column(f"{kind}_mor_shrunk", "MOR, shrunk", ".0%", "Pulled toward the rate of all players"),
        Column(f"{kind}_mov", "MOV", ".2f", "How far and how long a missed chance was over the threshold"),
        Column(f"{kind}_delta", "Delta", "+.2f", "Points given up by a missed chance, against what he did"),
    ]
    if kind == "pass":
        columns += [
            Column("ft_rate", "FT%", ".0%", "Shrunk toward the rate of all players"),
            Column("pass_mor_adjusted", "MOR, adjusted", ".2f", "For shooting; 0 is the best, 1 the worst"),
        ]
    rows = (
        players.filter(count > 0)
        .sort(count, "minutes", descending=True, maintain_order=True)
        .select("player_id", *(column.name for column in columns), small_sample=count < ENOUGH)
    )
    return Table(
        f"players_{kind}",
        f"{kind.capitalize()} opportunities",
        rows,
        columns,
        f"Rows in italics have fewer than {ENOUGH} opportunities: read their shrunk rate. "
        "MOV and delta are means over the missed ones.",
        faint="small_sample",
    )


def _cloud(players: pl.DataFrame, fewest: int) -> list[Chart]:
    x, y = "pass_opportunities_per_minute", "pass_mor_adjusted"
    group = pl.coalesce(
        *(
            pl.when(pl.col("position").str.contains(like)).then(pl.lit(name))
            for name, like in POSITIONS.items()
        ),
        pl.lit("Position unknown"),
    )
    shown = players.drop_nulls(y).with_columns(group=group)
    shown = shown.sort("pass_opportunities", descending=True, maintain_order=True)
    if len(shown) < 4:
        return []
    drawn = charts.figure("full", 540 if len(shown) > 30 else 420)
    axes = drawn.subplots()
    largest = shown["pass_opportunities"][0]
    for name, colour in COLOURS.items():
        if len(rows := shown.filter(group=name)):
            sizes = 30 + 120 * rows["pass_opportunities"] / largest
            points = axes.scatter(rows[x], rows[y], sizes, colour, alpha=0.8, linewidths=0, label=name)
            facts = rows.select("player", "team", "pass_missed", "pass_opportunities").iter_rows()
            charts.add_tooltips(points, ["{}, {}: missed {} of {}".format(*each) for each in facts])
    corners = (
        "Few chances, misses more",
        "Many chances, misses more",
        "Few chances, finds them",
        "Many chances, finds them",
    )
    quadrants(axes, shown[x], shown[y], corners)
    axes.set(xlabel="Pass opportunities per minute on offense", ylabel="Pass MOR, adjusted for shooting")
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1])
    key = drawn.legend(loc="outside upper left", ncols=len(COLOURS), handletextpad=0.1)
    for handle in filter(None, key.legend_handles):
        handle.set(sizes=[60])
    names = shown["player"].to_list()[:LABELS]
    charts.label_points(axes, shown[x].to_list(), shown[y].to_list(), names)
    caution = " Samples this small describe these games, not the players." * (fewest < ENOUGH)
    caption = (
        f"Players with {fewest} or more pass opportunities; a larger dot has more.{caution} Compare players "
        "up and down, among those who get chances equally often. The adjustment counts a missed pass more "
        "against a poor free-throw shooter, who has less reason to keep the ball. Dashed lines are medians."
    )
    return [charts.chart(drawn, "The player cloud", caption)]


def _repeatability(analysis: Analysis) -> list[Chart]:
    halves = split_halves(analysis, "pass").with_columns(player=analysis.player_name())
    found = []
    for figure, title in (
        ("mor", "Does pass MOR repeat?"),
        ("per_touch", "Does the rate of pass opportunities, per touch, repeat?"),
    ):
        if not (result := agreement(halves, figure)):
            continue
        drawn = charts.figure("half", 340)
        axes = drawn.subplots()
        points = axes.scatter(halves[figure], halves[f"{figure}_even"], 30, alpha=0.6, linewidths=0)
        charts.add_tooltips(points, halves["player"].to_list())
        axes.set(xlabel="In his team's odd-numbered games", ylabel="In its even-numbered games")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        charts.diagonal(axes)
        found.append(charts.chart(drawn, title, f"{result}: {result.verdict}."))
    return found
