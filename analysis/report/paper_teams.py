"""The EAV paper's figures for teams: strategy against execution, expected points, and points left."""

from weakside.analysis.measures.repeats import holds
from weakside.analysis.measures.team_rates import KINDS
from weakside.analysis.report import scoring
from weakside.analysis.report.addresses import team_page
from weakside.analysis.report.blocks import Bar, Bars, Block, Column, Section
from weakside.analysis.report.clouds import team_cloud
from weakside.analysis.report.costliest import PLAYS
from weakside.analysis.report.teams import end_table, named_rates, team_repeats
from weakside.analysis.tables.read import Analysis

OPPORTUNITIES = Column("opportunities_per_100", "Opportunities per 100 possessions", ".1f")
EXPECTED = Column("expected_per_shot", "Expected points per shot", ".2f")
SCORED = Column("points_per_shot", "Points scored per shot", ".2f")


def section(analysis: Analysis) -> Section | None:
    if named_rates(analysis, "team_id").is_empty():
        return None
    blocks: list[Block] = []
    columns = []
    for kind in KINDS:
        plays, name = {"of": "opportunities", "where": f"kind={kind}"}, kind.capitalize()
        count = Column(f"{kind}_opportunities_per_100", f"{name} opportunities per 100", ".1f", plays=plays)
        mor = Column(f"{kind}_mor", f"{name} MOR", ".0%", plays={**plays, "outcome": "missed"})
        columns += [Column(f"{kind}_opportunities", f"{name} opportunities", ",d", plays=plays), count, mor]
        blocks += team_cloud(
            analysis,
            "team_id",
            count,
            mor,
            (
                "Creates few, misses more",
                "Creates many, misses more",
                "Creates few, takes them",
                "Creates many, takes them",
            ),
            f"Strategy against execution: {kind} opportunities",
        )
    blocks += [
        end_table(analysis, "teams_mor", "Offense", "team_id", columns),
        *scoring.expected_against_actual(analysis),
        *team_cloud(
            analysis,
            "defense_id",
            OPPORTUNITIES,
            EXPECTED,
            ("Few openings, good shots", "Gives up both", "Gives up neither", "Many openings, hard shots"),
            "Openings and shots conceded",
        ),
        *team_cloud(
            analysis,
            "defense_id",
            EXPECTED,
            SCORED,
            ("Hard shots that fell", "Good shots that fell", "Hard shots, missed", "Good shots, missed"),
            "Shots conceded, and what came of them",
        ),
        end_table(analysis, "defense_mor", "Defense: what opponents got", "defense_id", columns),
        *_left_by_team(analysis),
    ]
    intro = (
        "After “Leveraging expected action value to measure on-court decision-making skills in basketball”. "
        "Strategy is how many opportunities an offense creates. MOR is the share of them that it misses."
    )
    return Section("Strategy and execution", intro, blocks)


def _left_by_team(analysis: Analysis) -> list[Bars]:
    name = "left_per_100"
    teams = named_rates(analysis, "team_id").drop_nulls(name)
    caption = "The value net's cost of each possession's dearest miss, where the paper sums delta."
    if holds(team_repeats(analysis, "team_id").get(name)):
        teams = teams.sort(name, descending=True, maintain_order=True)
    else:
        caption += (
            " In order of name: it is not seen to repeat between odd and even games, so it ranks nobody."
        )
    bars = [
        Bar(short, left, f"{left:.1f}", plays={"team": id, **PLAYS["missed"]}, page=team_page(id))
        for id, short, left in teams["team_id", "abbreviation", name].iter_rows()
    ]
    return [Bars("Points left on the table, per 100 possessions", bars, caption)] * bool(bars)
