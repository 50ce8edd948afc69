"""How players' choices compare with the learned advice, and the tests that the advice was put to."""

import polars as pl

from weakside.analysis.report.blocks import Block, Column, Note, Section, Table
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
        blocks += [
            verdicts(shots.with_columns(name=analysis.team_name()), "team_id", "Team"),
            verdicts(shots.with_columns(name=analysis.player_name()), "player_id", "Player"),
        ]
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


def verdicts(shots: pl.DataFrame, key: str, label: str) -> Table:
    endorsed, points = pl.col("decision_advice") == "shoot", pl.col("value") * pl.col("made")
    rows = (
        shots.group_by(key)
        .agg(
            pl.first("name"),
            shots=pl.len(),
            endorsed=endorsed.mean(),
            points_endorsed=points.filter(endorsed).mean(),
            points_otherwise=points.filter(~endorsed).mean(),
        )
        .with_columns(few=pl.col("shots") < FEWEST_SHOTS)
        .sort("shots", key, descending=[True, False])
    )
    columns = [
        Column("name", label),
        Column("shots", "Shots", ",d"),
        Column("endorsed", "Endorsed", ".0%", "Worth more than playing on", bar=True),
        Column("points_endorsed", "Those scored", ".2f", "Points a shot"),
        Column("points_otherwise", "The rest", ".2f", "Points a shot"),
    ]
    title = f"Shot selection by {label.lower()}"
    return Table(f"shot_selection_by_{label.lower()}", title, rows, columns, width="half", faint="few")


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
