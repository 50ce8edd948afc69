"""The missed chances that cost most, each with the court at its peak and the five curves."""

from typing import Any

import polars as pl
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from weakside.analysis.measures.team_rates import POSSESSION
from weakside.analysis.report import charts
from weakside.analysis.report.blocks import Chart, Column, Section, Table
from weakside.analysis.report.court import DEPTH, draw_court
from weakside.analysis.spots import spot_of
from weakside.analysis.tables.read import Analysis
from weakside.kernels.court import COURTS
from weakside.kernels.records import TICK_SECONDS

DRAWN, LISTED = 6, 30
BEFORE, AFTER, TRAIL = 3.0, 2.5, 1.0  # seconds
TEAMMATE = "#8fa9c7"
Row = dict[str, Any]

_period, _seconds = pl.col("period"), pl.col("game_clock").ceil().cast(pl.Int64)
_quarter = pl.when(_period > 4).then(pl.format("OT{}", _period - 4)).otherwise(pl.format("Q{}", _period))
WHEN = pl.coalesce(
    pl.format("{} {}:{}", _quarter, _seconds // 60, (_seconds % 60).cast(pl.String).str.zfill(2)),
    pl.format("Possession {}", "possession"),
)


def section(analysis: Analysis) -> Section | None:
    chances = costliest(analysis).head(LISTED)
    if chances.is_empty():
        return None
    columns = [
        *[Column("game", "Game"), Column("game_id", "Id")] * (len(analysis.games) > 1),
        Column("when", "When"),
        Column("team", "Team"),
        Column("handler", "With the ball"),
        Column("player", "Open"),
        Column("duration", "Seconds", ".1f"),
        Column("peak_eav", "Peak EAV", ".2f"),
        Column("mov", "MOV", ".2f"),
        Column("cost", "Cost", ".2f", "The points of the possession that were given up", bar=True),
        Column("points", "Points scored", "d", "By the possession, in the end"),
    ]
    return Section(
        "Costliest misses",
        "The missed opportunities that cost their possessions most. "
        "The court shows the chance at its best, with attackers as dots, defenders as crosses and the last "
        "second's movement. The curves are each attacker's EAV, with the opportunity shaded.",
        [
            *(_picture(analysis, chance) for chance in chances.head(DRAWN).iter_rows(named=True)),
            Table("costliest", f"The top {len(chances)}", chances, columns),
        ],
    )


def costliest(analysis: Analysis) -> pl.DataFrame:
    """Each possession's worst miss, worst first. Garbage time is left out."""
    telling = analysis.table("possessions").filter("telling").select(*POSSESSION, "points")
    return (
        analysis.table("opportunities")
        .filter("missed", pl.col("cost") > 0)
        .join(telling, on=POSSESSION)
        .join(analysis.titles, on="game_id")
        .sort("cost", "game_id", "time", descending=[True, False, False])
        .unique(POSSESSION, keep="first", maintain_order=True)
        .with_columns(
            team=analysis.team_name(short=True),
            handler=analysis.player_name("handler_id"),
            player=analysis.player_name(),
            when=WHEN,
        )
    )


def _picture(analysis: Analysis, chance: Row) -> Chart:
    game = analysis.games.row(by_predicate=pl.col("game_id") == chance["game_id"], named=True)

    def around(table: str) -> pl.DataFrame:
        return (
            analysis.scan(table)
            .filter(game_id=chance["game_id"], possession=chance["possession"])
            .with_columns(pl.col("time") - chance["time"])
            .filter(pl.col("time").is_between(-BEFORE, chance["duration"] + AFTER))
            .collect()
        )

    eav = around("eav")
    during = eav.filter(pl.col("time").is_between(0, chance["duration"]), player_id=chance["player_id"])
    peak = during.sort("eav")["time"][-1]
    colours = {chance["handler_id"]: charts.BLUE, chance["player_id"]: charts.ORANGE}
    drawn = charts.figure("full", 310)
    floor, curves = drawn.subplots(1, 2, width_ratios=(2, 3))
    recent = around("positions").filter(pl.col("time").is_between(peak - TRAIL, peak))
    _draw_floor(floor, analysis, game["court"], recent, chance, colours)
    _draw_curves(curves, analysis, eav, chance, colours, game["threshold"])

    where = spot_of(game["court"], chance["x"], chance["y"]).phrase
    title = f"{chance['handler']} did not find {chance['player']} {where}"
    if chance["kind"] == "shot":
        title = f"{chance['handler']} passed up a shot {where}"
    scored = "" if chance["points"] is None else f", and it scored {chance['points']}"
    facts = (
        f"{chance['game']} · {chance['when']} · open for {chance['duration']:.1f} s and worth "
        f"{chance['epv']:.2f}; missing it cost the possession {chance['cost']:.2f}{scored}"
    )
    return charts.chart(drawn, title, subtitle=facts)


def _draw_floor(
    axes: Axes, analysis: Analysis, court: str, recent: pl.DataFrame, chance: Row, colours: dict[str, str]
) -> None:
    now = recent.filter(pl.col("time") == pl.max("time"))
    furthest = now.filter(pl.col("player_id").is_in(list(colours)))["x"].to_numpy().max()
    draw_court(axes, court, max(DEPTH, furthest + COURTS[court].half_length + 4))
    for player in now.iter_rows(named=True):
        track = recent.filter(player_id=player["player_id"])
        colour = colours.get(player["player_id"], TEAMMATE) if player["is_offense"] else charts.INK
        axes.plot(track["y"], track["x"], color=colour, alpha=0.35, linewidth=2)
        size, marker = (130, "o") if player["is_offense"] else (80, "X")
        dot = axes.scatter(
            player["y"], player["x"], size, colour, marker=marker, edgecolors="white", zorder=3
        )
        charts.add_tooltips(dot, [analysis.player_names[player["player_id"]]])
    spots = {id: (y, x) for id, x, y in now["player_id", "x", "y"].iter_rows()}
    goal = spots[chance["player_id"]] if chance["kind"] == "pass" else (0, -COURTS[court].hoop_x)
    arrow = {"arrowstyle": "-|>", "color": charts.ORANGE, "linewidth": 1.5, "shrinkA": 8, "shrinkB": 8}
    axes.annotate("", goal, spots[chance["handler_id"]], arrowprops=arrow)


def _draw_curves(
    axes: Axes,
    analysis: Analysis,
    eav: pl.DataFrame,
    chance: Row,
    colours: dict[str, str],
    threshold: float | None,
) -> None:
    axes.axvspan(0, chance["duration"], color=charts.ORANGE, alpha=0.1, linewidth=0)
    for (player_id,), rows in eav.group_by("player_id", maintain_order=True):
        # No line across the ticks in which the ball was in the air.
        stretches = rows.with_columns(
            stretch=(pl.col("time").diff() > 3 * TICK_SECONDS).cum_sum().fill_null(0)
        )
        for stretch in stretches.partition_by("stretch"):
            named = player_id in colours
            axes.plot(
                stretch["time"],
                stretch["eav"],
                color=colours.get(player_id, TEAMMATE),
                linewidth=2.5 if named else 1,
                zorder=3 if named else 2,
            )
    held = eav.filter("is_handler")
    ball = axes.scatter(
        held["time"], held["eav"], 14, "white", edgecolors=charts.INK, linewidths=0.8, zorder=4
    )
    key: list[tuple[Any, str]] = [
        (Line2D([], [], color=colour, lw=2.5), analysis.player_names[id]) for id, colour in colours.items()
    ]
    key.append((ball, "Has the ball"))
    if threshold is not None:
        key.append((axes.axhline(threshold, color=charts.MUTED, linewidth=1, linestyle="--"), "Threshold"))
    axes.legend(*zip(*key, strict=True), loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderpad=0)
    axes.set(xlabel="Seconds from the start of the opportunity", ylabel="EAV", ylim=(0, None))
    axes.grid(False, axis="x")
