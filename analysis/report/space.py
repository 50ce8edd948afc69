"""Which actions and coverages create and concede space, and by whom."""

import polars as pl
from msgspec.structs import replace

from weakside.analysis.measures.action_space import Grouping, tally_actions
from weakside.analysis.report import charts
from weakside.analysis.report.blocks import Chart, Column, Note, Section, Table, number
from weakside.analysis.report.costliest import WHEN
from weakside.analysis.summary.space import ACTIONS
from weakside.analysis.tables.labelled_actions import best_actions
from weakside.analysis.tables.read import Analysis
from weakside.engine.events import Action

PLAYS_LISTED = 8
PLAYERS_LISTED = 150
FEW = 5  # actions, under which a row is faint
COLUMNS = [
    Column("what", "Action"),
    Column("team", "Team"),
    Column("count", "Times", ",d"),
    Column("space_change", "Space each", "+.0f", "ft²·points, after less before", bar=True),
    Column("total", "In all", "+,.0f"),
]
ROW = pl.Schema(
    {
        "team": pl.String(),
        "what": pl.String(),
        "count": pl.Int64(),
        "space_change": pl.Float64(),
        "total": pl.Float64(),
        "few": pl.Boolean(),
        "plays": pl.List(pl.String),
    }
)


def section(analysis: Analysis) -> Section | None:
    rows = analysis.with_defense(best_actions(analysis).drop_nulls(["space_change", "player_id"]))
    if rows.is_empty():
        return None
    made, lines = _as_events(rows), _lines(analysis, rows)
    faced = [replace(action, team_id=team) for action, team in zip(made, rows["defense_id"], strict=True)]
    tallies: dict[str, tuple[str, list[Action], Grouping, int | None]] = {
        "created": ("Created, by action", made, "action", None),
        "conceded": ("Conceded, by coverage", faced, "coverage", None),
        "creators": ("Who creates it", made, "player", PLAYERS_LISTED),
        "defenders": ("Which defender concedes it", faced, "defender", PLAYERS_LISTED),
    }
    tables = [
        Table(
            f"space_{name}",
            title,
            _rows(analysis, actions, by, most, lines),
            COLUMNS,
            width="half",
            faint="few",
            opens="plays",
        )
        for name, (title, actions, by, most) in tallies.items()
    ]
    source = "Actions are detected from the tracking; only picks have been checked against labels."
    if len(analysis.table("labelled_actions")):
        source = "Actions are the provider's own labels in games that have them, and detected in any others."
    return Section(
        "Space",
        "How much the offense's space grew in the 1.5 s after each action. Open a row for its biggest plays.",
        [*_pictures(rows), *tables, Note(f"{source} Space also drifts up a little when nothing happens.")],
    )


def _as_events(rows: pl.DataFrame) -> list[Action]:
    """An action's id is its row here, which is how a tally's plays lead back to their lines."""
    fields = rows.with_columns(
        id=pl.int_range(pl.len()), start_time="time", start_clock="game_clock", phase=pl.lit("end")
    )
    return [
        Action(**row) for row in fields.select(set(Action.__struct_fields__) - {"seq"}).iter_rows(named=True)
    ]


def _lines(analysis: Analysis, rows: pl.DataFrame) -> list[str]:
    game = pl.col("game") + " " if len(analysis.games) > 1 else pl.lit("")
    screener = (" with " + analysis.player_name("screener_id")).fill_null("")
    play = pl.format("{}{}: {}{}", game, WHEN, analysis.player_name(), screener)
    titled = rows.join(analysis.titles, on="game_id", maintain_order="left")
    return titled.select(play).to_series().to_list()


def _rows(
    analysis: Analysis, actions: list[Action], by: Grouping, most: int | None, lines: list[str]
) -> pl.DataFrame:
    teams = dict(analysis.sides.select("team_id", "abbreviation").iter_rows())
    rows = [
        (
            teams[tally.team_id],
            _what(analysis, ACTIONS[tally.kind], tally.label, by),
            *(tally.count, tally.space_change, tally.total, tally.count < FEW),
            [f"{lines[play.id]}, {number(play.space_change, '+.0f')}" for play in tally.plays[:PLAYS_LISTED]],
        )
        for tally in tally_actions(actions, by)[:most]
    ]
    return pl.DataFrame(rows, ROW, orient="row")


def _what(analysis: Analysis, kind: str, label: str | None, by: Grouping) -> str:
    if label is None:
        return kind
    return (
        f"{kind}: {label}"
        if by == "coverage"
        else f"{analysis.player_names.get(label, label)}: {kind.lower()}"
    )


def _pictures(rows: pl.DataFrame) -> list[Chart]:
    picks = rows.filter(kind="pick")
    cover = picks.unpivot(
        ["coverage", "screener_coverage"], index=["game_id", "id", "space_change"], value_name="label"
    )
    cover = cover.drop_nulls("label").unique(["game_id", "id", "label"])
    pictures = [_bars(rows.with_columns(label=pl.col("kind").replace(ACTIONS)), "Space made by each action")]
    return [*pictures, _bars(cover, "Space made by a pick, by its coverage")] if len(cover) else pictures


def _bars(rows: pl.DataFrame, title: str) -> Chart:
    change = pl.col("space_change")
    groups = rows.group_by("label").agg(
        n=pl.len(), mean=change.mean(), doubt=1.96 * change.std() / pl.len().sqrt()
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
