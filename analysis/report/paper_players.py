"""The EAV paper's figures for players: MOR, MOV and delta, the player cloud, and whether MOR is a skill."""

import polars as pl
from matplotlib.ticker import PercentFormatter

from weakside.analysis.measures.player_rates import ENOUGH, handlers, split_halves, with_adjusted_mor
from weakside.analysis.measures.repeats import agreement, agreements, holds
from weakside.analysis.measures.team_rates import KINDS
from weakside.analysis.report import charts
from weakside.analysis.report.blocks import Block, Chart, Column, Filter, Row, Section, Table
from weakside.analysis.report.clouds import quadrants
from weakside.analysis.report.names import player_column, team_column
from weakside.analysis.report.ranking import ranked, unnamed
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
    halves = {kind: split_halves(analysis, kind) for kind in KINDS}
    blocks: list[Block] = [
        *_cloud(players, fewest, named=holds(agreement(halves["pass"], "mor"))),
        *_repeatability(halves["pass"]),
        *(_table(players, kind, halves[kind]) for kind in ("pass", "shot")),
    ]
    return Section(
        "MOR, MOV and delta",
        "An opportunity belongs to the player with the ball. These measures compare single shots, by their "
        "EAV, and a possession goes on after a shot is passed up: none of them is points lost.",
        blocks,
    )


def _table(players: pl.DataFrame, kind: str, halves: pl.DataFrame) -> Table:
    count, missed = pl.col(f"{kind}_opportunities"), {"outcome": "missed"}
    columns = [
        player_column(),
        team_column(),
        Column("position", "Position"),
        Column("minutes", "Minutes on offense", "d", "Live play that was tracked", plays=_on_floor),
        Column(f"{kind}_opportunities", "Opportunities", "d", bar=True),
        Column(f"{kind}_missed", "Missed", "d", plays=missed),
        Column(f"{kind}_mor", "MOR", ".0%", "Missed, as a share of opportunities", plays=missed),
        Column(
            f"{kind}_mor_shrunk", "MOR, shrunk", ".0%", "Pulled toward the rate of all players", plays=missed
        ),
        Column(
            f"{kind}_mov", "MOV", ".2f", "How far and how long its EAV was over the threshold", plays=missed
        ),
        Column(f"{kind}_delta", "Delta", "+.2f", "Its peak EAV less the EAV of what he did", plays=missed),
    ]
    if kind == "pass":
        columns += [
            Column("ft_rate", "FT%", ".0%", "Shrunk toward the rate of all players", plays=None),
            Column(
                "pass_mor_adjusted", "MOR, adjusted", ".2f", "For his shooting, from 0 to 1", plays=missed
            ),
        ]
    rows = (
        players.filter(count > 0)
        .sort(count, "minutes", descending=True, maintain_order=True)
        .with_columns(pl.col("minutes").round().cast(pl.Int64))
        .select("player_id", "team_id", *(column.name for column in columns), small_sample=count < ENOUGH)
    )
    table = Table(
        f"players_{kind}",
        f"{kind.capitalize()} opportunities",
        rows,
        columns,
        f"Rows in italics have fewer than {ENOUGH} opportunities. MOV and delta are means over misses.",
        faint="small_sample",
        plays=lambda row: {"of": "opportunities", "handler": row["player_id"], "where": f"kind={kind}"},
    )
    repeats = {f"{kind}_{name}": found for name, found in agreements(halves).items()}
    repeats |= dict.fromkeys((f"{kind}_mor_shrunk", f"{kind}_mor_adjusted"), repeats[f"{kind}_mor"])
    return ranked(table, repeats, "opportunities")


def _on_floor(row: Row) -> Filter:
    return {"of": "possessions", "lineup": row["player_id"]}


def _cloud(players: pl.DataFrame, fewest: int, named: bool) -> list[Chart]:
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
    drawn = charts.figure("full", 540 if named else 380)
    axes = drawn.subplots()
    largest = shown["pass_opportunities"][0]
    for name, colour in COLOURS.items():
        if len(rows := shown.filter(group=name)):
            sizes = 30 + 120 * rows["pass_opportunities"] / largest
            points = axes.scatter(rows[x], rows[y], sizes, colour, alpha=0.8, linewidths=0, label=name)
            facts = rows.select("player", "team", "pass_missed", "pass_opportunities").iter_rows()
            if named:
                charts.add_tooltips(points, ["{}, {}: missed {} of {}".format(*each) for each in facts])
    corners = (
        "Has few, misses more",
        "Has many, misses more",
        "Has few, finds them",
        "Has many, finds them",
    )
    quadrants(axes, shown[x], shown[y], corners)
    axes.set(xlabel="Pass opportunities per minute on offense", ylabel="Pass MOR, adjusted for shooting")
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1])
    key = drawn.legend(loc="outside upper left", ncols=len(COLOURS), handletextpad=0.1)
    for handle in filter(None, key.legend_handles):
        handle.set(sizes=[60])
    names = shown["player"].to_list()[:LABELS] if named else []
    charts.label_points(axes, shown[x].to_list(), shown[y].to_list(), names)
    caution = " Samples this small describe these games, not the players." * (fewest < ENOUGH)
    caption = (
        f"Players with {fewest} or more pass opportunities; a larger dot has more.{caution} The adjustment "
        "counts a missed pass more against a poor free-throw shooter, who has less reason to keep the ball. "
        "Dashed lines are medians."
    )
    return [charts.chart(drawn, "The player cloud", caption if named else f"{caption} {unnamed(['MOR'])}")]


def _repeatability(halves: pl.DataFrame) -> list[Chart]:
    found = []
    for figure, title in (
        ("mor", "Does pass MOR repeat?"),
        ("per_touch", "Does the rate of pass opportunities, per touch, repeat?"),
    ):
        if not (result := agreement(halves, figure)):
            continue
        drawn = charts.figure("half", 340)
        axes = drawn.subplots()
        axes.scatter(halves[figure], halves[f"{figure}_even"], 30, alpha=0.6, linewidths=0)
        axes.set(xlabel="In his team's odd-numbered games", ylabel="In its even-numbered games")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        charts.diagonal(axes)
        found.append(charts.chart(drawn, title, f"{result}: {result.verdict}."))
    return found
