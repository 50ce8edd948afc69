"""Which actions and coverages create and concede space, and by whom."""

from typing import get_args

import polars as pl

from weakside.analysis.measures.costly_plays import telling
from weakside.analysis.measures.repeats import agreement, halves
from weakside.analysis.report import charts
from weakside.analysis.report.blocks import Chart, Column, Filter, Note, Row, Section, Table
from weakside.analysis.report.names import WHEN, team_column
from weakside.analysis.report.ranking import ranked
from weakside.analysis.tables.labelled_actions import best_actions
from weakside.analysis.tables.read import Analysis
from weakside.engine.events.space import ActionKind

PLAYS_LISTED = 5
FEW = 5  # actions, under which a row is faint
KEYS = ["side_id", "kind", "label"]
READ = (
    *("game_id", "possession", "period", "game_clock", "team_id", "kind", "space_change"),
    *("player_id", "screener_id", "defender_id", "coverage", "screener_coverage"),
)
COLUMNS = [
    Column("what", "Action"),
    team_column(id="side_id"),
    Column("count", "Times", ",d"),
    Column("space_change", "Space each", "+.0f", "ft²·points, after less before", bar=True),
    Column("total", "In all", "+,.0f"),
]
CHANGE = pl.col("space_change")
_WORDS = {"off_ball_screen": "off-ball screen", "post_up": "post-up"}
KIND = pl.col("kind").replace(
    {kind: f"{_WORDS.get(kind, kind).capitalize()}s" for kind in get_args(ActionKind)}
)


def section(analysis: Analysis) -> Section | None:
    rows = telling(analysis, best_actions(analysis, *READ).drop_nulls(["space_change", "player_id"]))
    if rows.is_empty():
        return None
    rows = analysis.with_defense(rows).join(analysis.titles, on="game_id", maintain_order="left")
    made, faced = rows.with_columns(side_id="team_id"), rows.with_columns(side_id="defense_id")
    # A pick has two coverages, one for each defender.
    covered = faced.with_columns(label=pl.concat_list("coverage", "screener_coverage").list.unique())
    covered = covered.explode("label").drop_nulls("label")
    his = analysis.player_name("label") + ": " + KIND.str.to_lowercase()
    tables = [
        _table(analysis, "created", "Created, by action", made.with_columns(label=pl.lit("")), KIND, "team"),
        _table(
            analysis,
            "conceded",
            "Conceded, by coverage",
            covered,
            KIND + ": " + pl.col("label"),
            "opponent",
            "coverage",
        ),
        _table(
            analysis,
            "creators",
            "Who creates it",
            made.with_columns(label="player_id"),
            his,
            "team",
            "player",
        ),
        _table(
            analysis,
            "defenders",
            "Which defender concedes it",
            faced.with_columns(label="defender_id").drop_nulls("label"),
            his,
            "opponent",
            "defender",
        ),
    ]
    pictures = [_bars(rows.with_columns(label=KIND), "Space made by each action")]
    if len(picks := covered.filter(kind="pick")):
        pictures.append(_bars(picks, "Space made by a pick, by its coverage"))
    source = "Actions are detected from the tracking; only picks have been checked against labels."
    if len(analysis.table("labelled_actions")):
        source = "Actions are the provider's own labels in games that have them, and detected in any others."
    return Section(
        "Space",
        "How much the offense's space grew in the 1.5 s after each action. Open a row for its biggest plays.",
        [*pictures, *tables, Note(f"{source} Space also drifts up a little when nothing happens.")],
    )


def _table(
    analysis: Analysis,
    name: str,
    title: str,
    actions: pl.DataFrame,
    what: pl.Expr,
    side: str,
    label: str | None = None,
) -> Table:
    """A row for each of the KEYS. `side` and `label` are the keywords that find its plays."""
    rows = (
        actions.group_by(KEYS)
        .agg(count=pl.len(), space_change=CHANGE.mean().round(1), total=CHANGE.sum().round(1))
        .join(_biggest(analysis, actions), on=KEYS)
        .with_columns(what=what, team=analysis.team_name("side_id", short=True), few=pl.col("count") < FEW)
        .sort("count", *KEYS, descending=[True, False, False, False])
        .select("team", "what", pl.exclude("team", "what"))
    )

    def plays(row: Row) -> Filter:
        found = {"of": "actions", side: row["side_id"], "action": row["kind"], "telling": True}
        return (
            found
            | {"where": "space_change!=null", "order": "-space_change"}
            | ({label: row["label"]} if label else {})
        )

    detected = analysis.table("labelled_actions").is_empty()  # the play query has no provider's labels

    def means(half: pl.DataFrame) -> pl.DataFrame:
        return half.group_by(KEYS).agg(CHANGE.mean(), pl.len()).filter(pl.col("len") >= FEW)

    # That drives make more space than picks repeats whoever runs them, so each is set against its like.
    alike = ["kind", "label"] if label == "coverage" else ["kind"]
    beyond = actions.select("game_id", *KEYS, CHANGE - CHANGE.mean().over(alike))
    found = agreement(halves(analysis, beyond, means, KEYS, "side_id"), "space_change")
    table = Table(
        f"space_{name}",
        title,
        rows,
        COLUMNS,
        width="half",
        faint="few",
        opens="plays",
        plays=plays if detected else None,
    )
    return ranked(table, dict.fromkeys(("space_change", "total"), found), "times")


def _biggest(analysis: Analysis, actions: pl.DataFrame) -> pl.DataFrame:
    game = pl.col("game") + " " if len(analysis.games) > 1 else pl.lit("")
    screener = (" with " + analysis.player_name("screener_id")).fill_null("")
    size = CHANGE.round().cast(pl.Int64).cast(pl.String).str.replace(r"^([1-9])", "+$1").str.replace("-", "−")
    return (
        actions.filter(CHANGE.rank("ordinal", descending=True).over(KEYS) <= PLAYS_LISTED)
        .sort(CHANGE, descending=True, maintain_order=True)
        .with_columns(plays=pl.format("{}{}: {}{}, {}", game, WHEN, analysis.player_name(), screener, size))
        .group_by(KEYS)
        .agg("plays")
    )


def _bars(rows: pl.DataFrame, title: str) -> Chart:
    groups = rows.group_by("label").agg(
        n=pl.len(), mean=CHANGE.mean(), doubt=1.96 * CHANGE.std() / pl.len().sqrt()
    )
    groups = groups.sort("mean", "label")
    drawn = charts.figure("half", 240)
    axes = drawn.subplots()
    labels = [f"{label} ({count:,})" for label, count in groups["label", "n"].iter_rows()]
    colours = [charts.ORANGE if mean > 0 else charts.BLUE for mean in groups["mean"]]
    axes.barh(
        labels, groups["mean"], 0.6, xerr=groups["doubt"].fill_null(0), color=colours, ecolor=charts.MUTED
    )
    axes.set(xlabel="Change in space, ft²·points")
    axes.grid(False, axis="y")
    return charts.chart(drawn, title, "All teams together. The lines are 95% intervals.")
