"""Double teams as they happened: figures 5 to 8 of "The Advantage of Doubling"."""

import numpy as np
import polars as pl

from weakside.analysis.measures import doubling
from weakside.analysis.measures.repeats import agreements, halves, holds
from weakside.analysis.report import charts
from weakside.analysis.report.blocks import (
    Block,
    Chart,
    Column,
    Filter,
    Row,
    Section,
    Stat,
    Stats,
    Table,
    number,
)
from weakside.analysis.report.learned_doubling import learned_blocks
from weakside.analysis.report.names import player_column, team_column
from weakside.analysis.report.ranking import ranked
from weakside.analysis.tables.read import Analysis

FEWEST_DOUBLES = 10  # below this, points per possession are within ±0.7 of anything
MOST_OPENED = 4000  # possessions, which a link must list one by one
Z = 1.96
ENOUGH = pl.col("doubles") >= FEWEST_DOUBLES
WHERE = pl.format("{}:{}", "game_id", "possession").unique(maintain_order=True).head(MOST_OPENED)
DOUBLES = Column("doubles", "Possessions doubled", ",d", bar=True)


def section(analysis: Analysis) -> Section | None:
    if analysis.table("double_teams").is_empty():
        return None
    study = doubling.study(analysis)
    possessions, doubles = study.possessions, study.doubles
    if doubles.is_empty():
        return None
    teams = doubling.by_defense(possessions).with_columns(team=analysis.team_name("defense_id"))
    both = halves(analysis, possessions, doubling.by_defense, ["defense_id"], "defense_id")
    repeats = agreements(both)
    blocks: list[Block] = [
        headline(possessions),
        endings(possessions),
        responses(doubles),
        ranked(team_table(teams, doubles), repeats, "possessions", by="rate"),
        handler_table(analysis, doubles, possessions),
        pair_table(analysis, doubles),
        *learned_blocks(analysis, study, teams, holds(repeats["q"])),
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
    plays = _listed(possessions.filter("doubled").select(where=WHERE.implode()).row(0, named=True))

    def points(doubled: bool, label: str) -> Stat:
        rows = possessions.filter(pl.col("doubled") == doubled)
        mean, half = rows.select(pl.mean("points"), half=spread(pl.col("points"))).row(0)
        return Stat(
            number(mean, ".2f"),
            label,
            f"± {number(half, '.2f')}",
            plays if doubled else None,
        )

    doubled = possessions["doubled"]
    return Stats(
        [
            Stat(
                number(doubled.mean(), ".1%"),
                "Possessions doubled",
                f"{doubled.sum():,} of {len(doubled):,}",
                plays,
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
        .agg(
            doubles=pl.len(),
            points=pl.mean("points"),
            spread=spread(pl.col("points")),
            where=WHERE,
        )
        .with_columns(share=pl.col("doubles") / pl.sum("doubles"), few=pl.col("doubles") < FEWEST_DOUBLES)
        .sort("doubles", "response", descending=[True, False])
    )
    columns = [
        Column("response", "Handler"),
        Column("doubles", "Doubles", ",d", plays={"of": "double_teams"}),
        Column("share", "Share", ".0%", bar=True),
        Column("points", "Points", ".2f", "In the whole possession"),
        Column("spread", "±", ".2f", "95% interval", plays=None),
    ]
    return Table(
        "double_responses",
        "What the handler did next",
        rows,
        columns,
        width="half",
        faint="few",
        plays=_listed,
    )


def team_table(teams: pl.DataFrame, doubles: pl.DataFrame) -> Table:
    columns = [
        team_column("Defense", "defense_id"),
        Column("possessions", "Half-court possessions", ",d", plays=None),
        Column("rate", "Doubled", ".1%", bar=True),
        Column("doubled", "Conceded with a double", ".2f", "Points a possession"),
        Column("otherwise", "Without", ".2f", plays=None),
    ]
    teams = teams.join(
        doubles.group_by("defense_id").agg(where=WHERE), "defense_id", "left", maintain_order="left"
    )
    rows = teams.with_columns(few=(pl.col("rate") * pl.col("possessions")).round() < FEWEST_DOUBLES)
    return Table(
        "double_rates",
        "Who doubles",
        rows,
        columns,
        faint="few",
        plays=_listed,
    )


def handler_table(analysis: Analysis, doubles: pl.DataFrame, possessions: pl.DataFrame) -> Table:
    def figures(half: pl.DataFrame) -> pl.DataFrame:
        return doubling.by_handler(doubles.join(half, on=doubling.POSSESSION, how="semi"), half).filter(
            ENOUGH
        )

    teams = doubles.group_by("handler_id").agg(pl.last("team_id"), where=WHERE)
    rows = (
        doubling.by_handler(doubles, possessions)
        .join(teams, on="handler_id", maintain_order="left")
        .with_columns(
            player=analysis.player_name("handler_id"), team=analysis.team_name(short=True), few=~ENOUGH
        )
    )
    columns = [
        player_column("Handler", "handler_id"),
        team_column(),
        DOUBLES,
        Column("doubled", "Team's points, doubled", ".2f", "A possession"),
        Column(
            "otherwise",
            "Otherwise",
            ".2f",
            "In his other half-court possessions on the floor",
            plays=None,
        ),
        Column("change", "Difference", "+.2f"),
    ]
    table = Table(
        "doubled_handlers",
        "Who is doubled, and what it yields",
        rows,
        columns,
        faint="few",
        plays=_listed,
    )
    return ranked(table, agreements(halves(analysis, possessions, figures, ["handler_id"])), "doubles")


def pair_table(analysis: Analysis, doubles: pl.DataFrame) -> Table:
    keys = ["defense_id", "first_id", "second_id"]
    found = doubles.with_columns(
        first_id=pl.col("defender_ids").list.first(), second_id=pl.col("defender_ids").list.last()
    )
    rows = (
        doubling.by_pair(doubles)
        .join(found.group_by(keys).agg(where=WHERE), on=keys, maintain_order="left")
        .with_columns(
            pair=analysis.player_name("first_id") + " and " + analysis.player_name("second_id"),
            team=analysis.team_name("defense_id", short=True),
            few=~ENOUGH,
        )
    )
    columns = [
        Column("pair", "Defenders"),
        team_column(id="defense_id"),
        DOUBLES,
        Column("conceded", "Points conceded", ".2f", "A possession"),
        Column("baskets", "Baskets", ".0%", plays={"outcome": "made"}),
        Column("turnovers", "Turnovers", ".0%", plays={"outcome": "turnover"}),
        Column("fouls", "Free throws", ".0%", plays={"outcome": "free_throws"}),
    ]
    table = Table(
        "doubling_pairs",
        "Pairs that double together",
        rows,
        columns,
        faint="few",
        plays=_listed,
    )
    both = halves(analysis, doubles, lambda half: doubling.by_pair(half).filter(ENOUGH), keys, "defense_id")
    return ranked(table, agreements(both), "doubles")


def _listed(row: Row) -> Filter:
    return {"of": "possessions", "possession": row["where"] or []}
