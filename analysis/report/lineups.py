"""Five-man units, on offense and on defense."""

from functools import lru_cache

import polars as pl

from weakside.analysis.measures.costly_plays import POSSESSION
from weakside.analysis.measures.repeats import Repeats
from weakside.analysis.measures.team_rates import ledger, rate_repeats, rates
from weakside.analysis.report.blocks import Column, Filter, Row, Section, Table
from weakside.analysis.report.costliest import PLAYS
from weakside.analysis.report.margin import PLAYED, TRACKED_SHOTS
from weakside.analysis.report.names import team_column
from weakside.analysis.report.ranking import ranked
from weakside.analysis.tables.read import Analysis
from weakside.kernels.records import ON_COURT

ENOUGH = 50  # possessions: with fewer, points per 100 has a standard error over 15
MOST_SHOWN = 3000  # a season has five times as many, and a team's page has all of its own
FIVES = {"team_id": "offense_ids", "defense_id": "defense_ids"}
OPPORTUNITIES: Filter = {"of": "opportunities", "telling": True}


def section(analysis: Analysis) -> Section | None:
    if lineup_rates(analysis).is_empty():
        return None
    intro = (
        "What each five created and conceded in the tracked play. A possession goes to the five who began it."
    )
    return Section("Lineups", intro, [table(analysis)])


def table(analysis: Analysis, team_id: str | None = None) -> Table:
    def conceded(name: str, label: str, plays: Filter) -> Column:
        def defending(row: Row) -> Filter:
            return {"opponent": row["team_id"], "opponent_lineup": row["lineup"], **plays}

        return Column(f"{name}_conceded", label, ".0f", "Per 100 possessions on defense", plays=defending)

    columns = [
        team_column(),
        Column("players", "Lineup", full="names"),
        Column("possessions", "Possessions", ",d", "On offense", bar=True, plays=PLAYED),
        Column("points_per_100", "Points per 100", ".0f", plays=PLAYED),
        Column("expected_per_shot", "Expected per shot", ".2f", plays=TRACKED_SHOTS),
        Column("opportunities_per_100", "Opps. per 100", ".0f", plays=OPPORTUNITIES),
        Column("left_per_100", "Left per 100", ".1f", "Points, by missing them", plays=PLAYS["missed"]),
        conceded("points_per_100", "Points conceded", PLAYED),
        conceded("opportunities_per_100", "Opps. conceded", OPPORTUNITIES),
    ]
    rows = lineup_rates(analysis).filter(team_id=team_id) if team_id else lineup_rates(analysis)
    rows = rows.select(
        *("team_id", "lineup", "names", *(each.name for each in columns), "mor"),
        small_sample=pl.col("possessions") < ENOUGH,
    )
    lineups = Table(
        "lineups",
        "Lineups",
        rows,
        columns,
        f"Rows in italics have fewer than {ENOUGH} possessions.",
        faint="small_sample",
        plays=lambda row: {"team": row["team_id"], "lineup": row["lineup"]},
        most=MOST_SHOWN,
    )
    return ranked(lineups, _repeats(analysis), "possessions")


@lru_cache(maxsize=1)
def lineup_rates(analysis: Analysis) -> pl.DataFrame:
    """The ledger's rates for each five on offense and, with the suffix `_conceded`, on defense."""
    offense, defense = (
        rates(_by_five(analysis, end), end, "lineup").rename({end: "team_id"}) for end in FIVES
    )
    name = pl.element().replace(analysis.player_names)
    names = pl.col("lineup").list.eval(name.sort_by(name.str.extract(r"^\S+ (.*)"), maintain_order=True))
    # "Kyle Lowry" is shown as "K. Lowry"; "No. 7" and "Player 201" stay as they are.
    short = names.list.eval(pl.element().str.replace(r"^(\pL)[^\s.]* (\pL)", "$1.\xa0$2"))
    return (
        offense.join(defense, on=["team_id", "lineup"], how="full", suffix="_conceded", coalesce=True)
        .with_columns(
            pl.col("possessions").fill_null(0),
            team=analysis.team_name(short=True),
            players=short.list.join(", "),
            names=names.list.join(", "),
        )
        .sort("possessions", "team_id", "lineup", descending=[True, False, False])
    )


def _by_five(analysis: Analysis, end: str) -> pl.DataFrame:
    fives = analysis.table("possessions").select(*POSSESSION, lineup=pl.col(FIVES[end]).list.sort())
    return ledger(analysis).join(fives.filter(pl.col("lineup").list.len() == ON_COURT), on=POSSESSION)


@lru_cache(maxsize=1)
def _repeats(analysis: Analysis) -> Repeats:
    offense, defense = (rate_repeats(analysis, _by_five(analysis, end), end, "lineup") for end in FIVES)
    return {**offense, **{f"{name}_conceded": found for name, found in defense.items()}}
