"""Double teams as they happened: figures 5 to 8 of "The Advantage of Doubling"."""

import numpy as np
import polars as pl

from weakside.analysis.measures import doubling
from weakside.analysis.report import charts
from weakside.analysis.report.blocks import Block, Chart, Column, Section, Stat, Stats, Table, number
from weakside.analysis.report.learned_doubling import learned_blocks
from weakside.analysis.tables.read import Analysis

FEWEST_DOUBLES = 10  # below this, points per possession are within ±0.7 of anything
Z = 1.96
DOUBLES = Column("doubles", "Possessions doubled", ",d", bar=True)


def section(analysis: Analysis) -> Section | None:
    if analysis.table("double_teams").is_empty():
        return None
    seconds = doubling.advised_seconds(analysis)
    possessions = doubling.half_court_possessions(analysis, seconds)
    doubles = doubling.double_teams(analysis, possessions)
    if doubles.is_empty():
        return None
    teams = doubling.by_defense(possessions, seconds).with_columns(team=analysis.team_name("defense_id"))
    blocks: list[Block] = [
        headline(possessions),
        endings(possessions),
        responses(doubles),
        team_table(teams),
        handler_table(analysis, doubling.by_handler(doubles, possessions)),
        pair_table(analysis, doubling.by_pair(doubles)),
        *learned_blocks(analysis, seconds, teams),
    ]
    intro = (
        "Two defenders on the handler, and on nobody else, for over a second of half-court play. Defenses "
        "double when they are in trouble or the handler is, so these are outcomes, not effects."
    )
    return Section("Double teams", intro, blocks)


def spread(column: pl.Expr) -> pl.Expr:
    """Half the width of a mean's 95% interval."""
    return Z * column.std() / column.count().sqrt()


def headline(possessions: pl.DataFrame) -> Stats:
    def points(doubled: bool, label: str) -> Stat:
        rows = possessions.filter(pl.col("doubled") == doubled)
        mean, half = rows.select(pl.mean("points"), half=spread(pl.col("points"))).row(0)
        return Stat(number(mean, ".2f"), label, f"± {number(half, '.2f')}")

    doubled = possessions["doubled"]
    return Stats(
        [
            Stat(
                number(doubled.mean(), ".1%"), "Possessions doubled", f"{doubled.sum():,} of {len(doubled):,}"
            ),
            points(True, "Points a possession, doubled"),
            points(False, "Not doubled"),
        ]
    )


def endings(possessions: pl.DataFrame) -> Chart:
    drawn = charts.figure("half", 320)
    axes = drawn.subplots()
    places = np.arange(len(doubling.ENDINGS))
    for doubled, label, colour, offset in (
        (False, "Not doubled", charts.FAINT, 0.2),
        (True, "Doubled", charts.BLUE, -0.2),
    ):
        ended = possessions.filter(pl.col("doubled") == doubled)["ending"].drop_nulls()
        count = max(len(ended), 1)
        shares = np.array([(ended == ending).sum() / count for ending in doubling.ENDINGS])
        errors = Z * np.sqrt(shares * (1 - shares) / count)
        axes.barh(places + offset, shares, 0.38, xerr=errors, color=colour, ecolor=charts.INK, label=label)
    axes.set_yticks(places, doubling.ENDINGS)
    axes.invert_yaxis()
    axes.set_xlim(left=0)
    axes.grid(False, axis="y")
    axes.xaxis.set_major_formatter("{x:.0%}")
    drawn.legend(loc="outside upper right", ncols=2, reverse=True)
    return charts.chart(drawn, "How possessions ended", "Lines are 95% intervals.")


def responses(doubles: pl.DataFrame) -> Table:
    rows = (
        doubles.drop_nulls("response")
        .group_by("response")
        .agg(doubles=pl.len(), points=pl.mean("points"), spread=spread(pl.col("points")))
        .with_columns(share=pl.col("doubles") / pl.sum("doubles"), few=pl.col("doubles") < FEWEST_DOUBLES)
        .sort("doubles", "response", descending=[True, False])
    )
    columns = [
        Column("response", "Handler"),
        Column("doubles", "Doubles", ",d"),
        Column("share", "Share", ".0%", bar=True),
        Column("points", "Points", ".2f", "In the whole possession"),
        Column("spread", "±", ".2f", "95% interval"),
    ]
    return Table("double_responses", "What the handler did next", rows, columns, width="half", faint="few")


def team_table(teams: pl.DataFrame) -> Table:
    columns = [
        Column("team", "Defense"),
        Column("possessions", "Half-court possessions", ",d"),
        Column("rate", "Doubled", ".1%", bar=True),
        Column("doubled", "Conceded with a double", ".2f", "Points a possession"),
        Column("otherwise", "Without", ".2f"),
    ]
    rows = teams.with_columns(few=(pl.col("rate") * pl.col("possessions")).round() < FEWEST_DOUBLES)
    return Table("double_rates", "Who doubles", rows, columns, faint="few")


def handler_table(analysis: Analysis, handlers: pl.DataFrame) -> Table:
    rows = handlers.with_columns(
        player=analysis.player_name("handler_id"), few=pl.col("doubles") < FEWEST_DOUBLES
    )
    columns = [
        Column("player", "Handler"),
        DOUBLES,
        Column("doubled", "Team's points, doubled", ".2f", "A possession"),
        Column("otherwise", "Otherwise", ".2f", "In his other half-court possessions on the floor"),
        Column("change", "Difference", "+.2f"),
    ]
    return Table("doubled_handlers", "Who is doubled, and what it yields", rows, columns, faint="few")


def pair_table(analysis: Analysis, pairs: pl.DataFrame) -> Table:
    rows = pairs.with_columns(
        pair=analysis.player_name("first_id") + " and " + analysis.player_name("second_id"),
        team=analysis.team_name("defense_id", short=True),
        few=pl.col("doubles") < FEWEST_DOUBLES,
    )
    columns = [
        Column("pair", "Defenders"),
        Column("team", "Team"),
        DOUBLES,
        Column("conceded", "Points conceded", ".2f", "A possession"),
        Column("baskets", "Baskets", ".0%"),
        Column("turnovers", "Turnovers", ".0%"),
        Column("fouls", "Free throws", ".0%"),
    ]
    return Table("doubling_pairs", "Pairs that double together", rows, columns, faint="few")
