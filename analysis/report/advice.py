"""How players' choices compare with the learned advice, and the tests that the advice was put to."""

import polars as pl

from weakside.analysis.measures.costly_plays import telling
from weakside.analysis.measures.repeats import agreements, halves
from weakside.analysis.report.blocks import Block, Column, Note, Section, Table
from weakside.analysis.report.names import player_column, team_column
from weakside.analysis.report.ranking import ranked
from weakside.analysis.tables.read import Analysis
from weakside.engine.errors import WeaksideError
from weakside.engine.models.evidence import Evidence
from weakside.engine.models.sets import load_models
from weakside.engine.valuers.advice import evidence

FEWEST_SHOTS = 20
TITLES = {
    "shot_selection": "Which shots to take",
    "shoot_or_pass": "Shoot, pass or hold",
    "double_team": "When to double",
    "defense_value": "What a defensive position is worth",
}


def evidence_of(analysis: Analysis) -> list[Evidence]:
    """That of the very models that made the folder; nothing if they are not at hand, or were several."""
    used = analysis.games.select("models", "models_digest").unique()
    if len(used) != 1 or used.item(0, 0) is None:
        return []
    name, digest = used.row(0)
    try:
        models = load_models(name)
        return evidence(models) if models.digest == digest else []
    except WeaksideError:
        return []


def section(analysis: Analysis) -> Section | None:
    shots = analysis.table("shots").drop_nulls("decision_advice")
    if shots.is_empty():
        return None
    tests = evidence_of(analysis)
    passed = {test.name for test in tests if test.passed}
    blocks: list[Block] = []
    if passed & {"shot_selection", "shoot_or_pass"}:
        shots = telling(analysis, shots)
        blocks += [verdicts(analysis, shots, "team"), verdicts(analysis, shots, "player")]
    blocks += map(evidence_table, tests)
    if not tests:
        blocks.append(
            Note("The models that made these tables are not at hand, so their tests cannot be shown.")
        )
    intro = (
        "Was each shot better than playing on? Advice is used here only if it passed its test on games that "
        "it never saw. The rest stays in the tables, marked as not validated."
    )
    return Section("Learned advice", intro, blocks)


def verdicts(analysis: Analysis, shots: pl.DataFrame, who: str) -> Table:
    """For each `team` or `player`."""
    key, endorsed, points = (
        f"{who}_id",
        pl.col("decision_advice") == "shoot",
        pl.col("value") * pl.col("made"),
    )

    def figures(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.group_by(key).agg(
            team=analysis.team_name(short=True).last(),
            shots=pl.len(),
            endorsed=endorsed.mean(),
            points_endorsed=points.filter(endorsed).mean(),
            points_otherwise=points.filter(~endorsed).mean(),
            few=pl.len() < FEWEST_SHOTS,
        )

    rows = figures(shots).with_columns(name=analysis.team_name() if who == "team" else analysis.player_name())
    advised, not_advised = "decision_advice=shoot", ["decision_advice!=shoot", "decision_advice!=null"]
    names = (
        [team_column(name="name")] if who == "team" else [player_column(name="name"), Column("team", "Team")]
    )
    columns = [
        *names,
        Column("shots", "Shots", ",d", plays={"where": "decision_advice!=null"}),
        Column(
            "endorsed", "Endorsed", ".0%", "Worth more than playing on", bar=True, plays={"where": advised}
        ),
        Column("points_endorsed", "Those scored", ".2f", "Points a shot", plays={"where": advised}),
        Column("points_otherwise", "The rest", ".2f", "Points a shot", plays={"where": not_advised}),
    ]
    table = Table(
        f"shot_selection_by_{who}",
        f"Shot selection by {who}",
        rows.sort("shots", key, descending=[True, False]),
        columns,
        width="half",
        faint="few",
        plays=lambda row: {"of": "shots", who: row[key], "telling": True},
    )
    both = halves(analysis, shots, lambda half: figures(half).filter(~pl.col("few")), [key])
    return ranked(table, agreements(both), "shots")


def evidence_table(test: Evidence) -> Table:
    rows = pl.DataFrame(
        [(f"{row.label}, {row.unit}".removesuffix(", "), row.value, row.low, row.high) for row in test.rows],
        {"measure": pl.String, "value": pl.Float64, "low": pl.Float64, "high": pl.Float64},
        orient="row",
    )
    columns = [
        Column("measure", "Measure"),
        Column("value", "Value", ".3f"),
        Column("low", "From", ".3f", "95% interval"),
        Column("high", "To", ".3f", "95% interval"),
    ]
    title = f"{TITLES[test.name]}: {'passed' if test.passed else 'did not pass'}"
    return Table(
        f"evidence_{test.name}", title, rows, columns, f"{test.claim} Tested on {test.tested_on}.", "half"
    )
