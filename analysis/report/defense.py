"""What each team concedes."""

from weakside.analysis.report.blocks import Column, Section
from weakside.analysis.report.clouds import team_cloud
from weakside.analysis.report.teams import named_rates, team_table
from weakside.analysis.tables.read import Analysis

OPPORTUNITIES = Column("opportunities_per_100", "Opportunities per 100 possessions", ".1f", bar=True)
EXPECTED = Column("expected_per_shot", "Expected points per shot", ".2f")
SCORED = Column("points_per_shot", "Points scored per shot", ".2f")


def section(analysis: Analysis) -> Section | None:
    teams = named_rates(analysis, "defense_id").sort(OPPORTUNITIES.name, maintain_order=True)
    if teams.is_empty():
        return None
    columns = [
        Column("team", "Defense"),
        Column("possessions", "Possessions", ",d"),
        Column("points_per_100", "Points per 100", ".1f"),
        OPPORTUNITIES,
        Column("shot_opportunities_per_100", "Of those, shot", ".1f"),
        Column("pass_opportunities_per_100", "Of those, pass", ".1f"),
        Column("mor", "Opponents' MOR", ".0%"),
        Column("left_per_100", "Unpunished per 100", ".1f", "Points that opponents left on the table"),
        Column("holes_per_100", "Holes per 100", ",.0f", "Those that lasted a second or more"),
        EXPECTED,
        SCORED,
    ]
    return Section(
        "Defense",
        "The same measures, turned round: what opponents got against each team.",
        [
            *team_cloud(
                teams,
                OPPORTUNITIES,
                EXPECTED,
                (
                    "Few openings, good shots",
                    "Gives up both",
                    "Gives up neither",
                    "Many openings, hard shots",
                ),
                "Openings and shots conceded",
                "The best defenses are at the lower left.",
            ),
            *team_cloud(
                teams,
                EXPECTED,
                SCORED,
                ("Hard shots that fell", "Good shots that fell", "Hard shots, missed", "Good shots, missed"),
                "Shots conceded, and what came of them",
                "A defense controls where it is from left to right; over few games, height is largely luck.",
            ),
            team_table("defense", "What each team concedes", teams, columns),
        ],
    )
