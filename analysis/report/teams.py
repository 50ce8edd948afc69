"""Each team's offense: strategy against execution, expected against actual points, and points left."""

import numpy as np
import polars as pl

from weakside.analysis.measures.team_rates import KINDS, ledger, rates
from weakside.analysis.report import charts, scoring
from weakside.analysis.report.blocks import Block, Chart, Column, Section, Table
from weakside.analysis.report.clouds import ENOUGH_POSSESSIONS, team_cloud
from weakside.analysis.tables.read import Analysis


def named_rates(analysis: Analysis, column: str) -> pl.DataFrame:
    """The ledger's rates for each team, as offense (`team_id`) or defense (`defense_id`)."""
    names = {"team": analysis.team_name(column), "abbreviation": analysis.team_name(column, short=True)}
    # One game is what it is; only a season's table claims to describe teams.
    small = (pl.col("possessions") < ENOUGH_POSSESSIONS) & (len(analysis.games) > 1)
    teams = rates(ledger(analysis), column).with_columns(**names, small_sample=small)
    return teams.select("team", pl.exclude("team"))


def team_table(name: str, title: str, teams: pl.DataFrame, columns: list[Column]) -> Table:
    small = f" Teams in italics have fewer than {ENOUGH_POSSESSIONS}." * teams["small_sample"].any()
    caption = f"Rates are per 100 possessions whose end is known.{small}"
    return Table(
        name, title, teams.sort("small_sample", maintain_order=True), columns, caption, faint="small_sample"
    )


def section(analysis: Analysis) -> Section | None:
    teams = named_rates(analysis, "team_id")
    if teams.is_empty():
        return None
    blocks: list[Block] = []
    for kind in KINDS:
        blocks += team_cloud(
            teams,
            Column(
                f"{kind}_opportunities_per_100",
                f"{kind.capitalize()} opportunities per 100 possessions",
                ".1f",
            ),
            Column(f"{kind}_mor", "Share missed", ".0%"),
            (
                "Creates few, misses more",
                "Creates many, misses more",
                "Creates few, takes them",
                "Creates many, takes them",
            ),
            f"Strategy against execution: {kind} opportunities",
            "Further right, an offense creates more; lower down, it takes more of what it creates. "
            f"The median team's sample is {teams[f'{kind}_opportunities'].quantile(0.5):.0f}.",
        )
    if len(teams) == 2:
        blocks.append(_taken_and_missed(teams))
        blocks.append(_left_by_team(teams))
    blocks += [_table(teams), *scoring.expected_against_actual(analysis)]
    if len(teams) > 2:
        blocks.append(_left_by_team(teams))
    return Section(
        "Teams",
        "Strategy is how many opportunities an offense creates; execution is how many of them it takes, "
        "and whether the shots then fall.",
        blocks,
    )


def _table(teams: pl.DataFrame) -> Table:
    columns = [
        Column("team", "Team"),
        *[Column("games", "Games", "d")] * (len(teams) > 2),
        Column("possessions", "Possessions", ",d"),
        Column("points_per_100", "Points per 100", ".1f"),
        Column("shot_opportunities_per_100", "Shot opps. per 100", ".1f", bar=True),
        Column("shot_mor", "Shot MOR", ".0%"),
        Column("pass_opportunities_per_100", "Pass opps. per 100", ".1f", bar=True),
        Column("pass_mor", "Pass MOR", ".0%"),
        Column("expected_per_shot", "Expected per shot", ".2f"),
        Column("points_per_shot", "Scored per shot", ".2f"),
        Column("left_per_100", "Left per 100", ".1f", "The cost of each possession's dearest miss"),
    ]
    rows = teams.sort("opportunities_per_100", descending=True, maintain_order=True)
    return team_table("teams", "Offense", rows, columns)


def _taken_and_missed(teams: pl.DataFrame) -> Chart:
    drawn = charts.figure("half", 220)
    axes = drawn.subplots()
    rows = [(team, kind) for team in teams.iter_rows(named=True) for kind in KINDS]
    counts = np.array([team[f"{kind}_opportunities"] for team, kind in rows])
    taken = counts - [team[f"{kind}_missed"] for team, kind in rows]
    places = [0, 1, 2.4, 3.4]
    axes.barh(places, taken, color=charts.BLUE, label="Taken")
    bars = axes.barh(places, counts - taken, left=taken, color=charts.FAINT, label="Missed")
    axes.bar_label(bars, [f"{a} of {b}" for a, b in zip(taken, counts, strict=True)], padding=5)
    charts.bar_rows(axes, places, [f"{team['abbreviation']} {kind}" for team, kind in rows])
    drawn.legend(loc="outside upper left", ncols=2)
    return charts.chart(drawn, "Strategy against execution", "A longer bar is more opportunities created.")


def _left_by_team(teams: pl.DataFrame) -> Chart:
    per_100 = (teams["games"] > 1).any() or len(teams) > 2
    name = "left" + "_per_100" * per_100
    teams = teams.with_columns(pl.col(name).fill_null(0)).sort(name, descending=True, maintain_order=True)
    drawn = charts.figure("half", max(220, 50 + 15 * len(teams)))
    axes = drawn.subplots()
    places = np.arange(len(teams))
    axes.bar_label(axes.barh(places, teams[name], 0.7, color=charts.ORANGE), fmt="{:.1f}", padding=5)
    charts.bar_rows(axes, places.tolist(), teams["abbreviation"].to_list())
    caption = "A possession ends only once, so it counts for its dearest missed opportunity alone."
    return charts.chart(drawn, "Points left on the table" + ", per 100 possessions" * per_100, caption)
