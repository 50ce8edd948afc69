"""Five-man units, on offense and on defense."""

import polars as pl

from weakside.analysis.measures.team_rates import POSSESSION, ledger, rates
from weakside.analysis.report.blocks import Column, Section, Table
from weakside.analysis.tables.read import Analysis
from weakside.kernels.records import ON_COURT

ENOUGH = 50  # possessions: with fewer, points per 100 has a standard error over 15
FEWEST, LISTED = 3, 300


def section(analysis: Analysis) -> Section | None:
    rows = lineup_rates(analysis).filter(pl.col("possessions") >= FEWEST).head(LISTED)
    if rows.is_empty():
        return None
    columns = [
        Column("team", "Team"),
        Column("players", "Lineup"),
        Column("possessions", "Possessions", "d", "On offense", bar=True),
        Column("points_per_100", "Points per 100", ".0f"),
        Column("opportunities_per_100", "Opps. per 100", ".0f"),
        Column("mor", "MOR", ".0%"),
        Column("expected_per_shot", "Expected per shot", ".2f"),
        Column("points_per_100_conceded", "Points conceded", ".0f", "Per 100 possessions on defense"),
        Column("opportunities_per_100_conceded", "Opps. conceded", ".0f", "Per 100 possessions on defense"),
    ]
    caption = f"Rows in italics have fewer than {ENOUGH} possessions, too few to tell lineups apart."
    rows = rows.select(
        "lineup", *(each.name for each in columns), small_sample=pl.col("possessions") < ENOUGH
    )
    return Section(
        "Lineups",
        "What each five created and conceded. A possession goes to the five who began it.",
        [Table("lineups", "The most used lineups", rows, columns, caption, faint="small_sample")],
    )


def lineup_rates(analysis: Analysis) -> pl.DataFrame:
    """The ledger's rates for each five on offense and, with the suffix `_conceded`, on defense."""
    floor = analysis.table("possessions").select(*POSSESSION, "offense_ids", "defense_ids")
    possessions = ledger(analysis).join(floor, on=POSSESSION)
    offense, defense = (
        rates(possessions.with_columns(team_id=team, lineup=pl.col(five).list.sort()), "team_id", "lineup")
        for team, five in (("team_id", "offense_ids"), ("defense_id", "defense_ids"))
    )
    offense = offense.filter(pl.col("lineup").list.len() == ON_COURT)
    # "Kyle Lowry" is shown as "K. Lowry"; "No. 7" and "Player 201" stay as they are.
    short = pl.element().replace(analysis.player_names).str.replace(r"^(\pL)[^\s.]* (\pL)", "$1.\xa0$2")
    return (
        offense.join(defense, on=["team_id", "lineup"], how="left", suffix="_conceded", maintain_order="left")
        .with_columns(
            team=analysis.team_name(short=True),
            players=pl.col("lineup").list.eval(short.sort_by(short.str.extract(r"\xa0(.*)"))).list.join(", "),
        )
        .sort("possessions", descending=True, maintain_order=True)
    )
