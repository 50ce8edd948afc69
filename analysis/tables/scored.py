"""The tables that a scorer would keep: each play that counts, the box score and the points account."""

from typing import NamedTuple

import polars as pl
from msgspec import Struct

from weakside.analysis import costs
from weakside.analysis.measures.box_score import BoxRow, box_rows, official_lines
from weakside.analysis.measures.points_account import PartName, points_account
from weakside.analysis.possessions import Record
from weakside.analysis.score_sheet import Line, opponent
from weakside.analysis.tables.columns import to_frame
from weakside.engine.events import Shot, Tick


class LineRow(Struct, kw_only=True):
    """What a `Line` can give to its table. `team_id` is the offense, as everywhere."""

    table: str
    id: int | None  # of its event
    possession: int | None
    period: int | None
    team_id: str | None
    time: float | None
    game_clock: float | None
    player_id: str | None
    player_team_id: str | None
    other_player_id: str | None  # who assisted, blocked or stole
    value: int | None
    made: bool | None
    made_tracked: bool | None
    offensive: bool
    kind: str | None
    cost: float | None
    outcome_source: str


class AccountRow(Struct):
    team_id: str
    part: PartName
    points: float
    count: int


class Layout(NamedTuple):
    table: str
    columns: tuple[str, ...]


SHARED = ("possession", "period", "team_id", "time", "game_clock", "player_id", "outcome_source")
LAYOUTS = {
    "shot": Layout("shots", ("value", "made", "made_tracked", "cost", "other_player_id")),
    "free_throw": Layout("free_throws", ("made", "made_tracked")),
    "rebound": Layout("rebounds", ("player_team_id", "offensive")),
    "turnover": Layout("turnovers", ("kind", "cost", "other_player_id")),
    "foul": Layout("fouls", ("player_team_id", "kind")),
}
TABLE_NAMES = ("fouls", "box_score", "points_account")


def scored_tables(
    record: Record, tracked: dict[str, pl.DataFrame], latest: Tick | None
) -> dict[str, pl.DataFrame]:
    """A row for each of the record's lines. Its other columns come from its event in `tracked`, if any."""
    rows = to_frame(LineRow, _line_rows(record))
    tables = {}
    for name, columns in LAYOUTS.values():
        lines = rows.filter(table=name).select("id", *SHARED, *columns)
        if (events := tracked.get(name)) is None:
            tables[name] = lines.drop("id").insert_column(3, pl.lit(None, pl.Int64).alias("chance"))
        else:
            seen = events.drop(*SHARED, *columns, strict=False)
            order = dict.fromkeys([*events.columns, *columns])
            tables[name] = lines.join(seen, on="id", how="left", maintain_order="left").select(*order)
    scores, official = record.scoreboard(latest), official_lines(record)
    account = [
        AccountRow(team.id, part.name, part.points, len(part.lines))
        for team in (record.matchup.home, record.matchup.away)
        for part in points_account(official, team.id, scores.get(team.id))
    ]
    return tables | {
        "box_score": to_frame(BoxRow, box_rows(record)),
        "points_account": to_frame(AccountRow, account),
    }


def _line_rows(record: Record) -> list[LineRow]:
    homes = {each.number: each for each in record.possessions}

    def row(line: Line) -> LineRow:
        home = homes.get(line.possession or 0)
        defending = line.detail == "defensive" or (line.kind == "foul" and line.detail != "offensive")
        offense = opponent(record.matchup, line.team_id) if defending else line.team_id
        poor = costs.poor_shot_cost(line.event) if isinstance(line.event, Shot) else None
        return LineRow(
            table=LAYOUTS[line.kind].table,
            id=line.event.id if line.event else None,
            possession=line.possession,
            period=home.period if home else line.period,
            team_id=home.team_id if home and line.kind == "foul" else offense,
            time=line.time,
            game_clock=line.game_clock,
            player_id=line.player_id,
            player_team_id=line.team_id,
            other_player_id=line.other_player_id,
            value=line.value,
            made=line.made,
            made_tracked=line.made_tracked,
            offensive=line.detail == "offensive",
            kind=line.detail,
            cost=costs.turnover_cost(home, line) if line.kind == "turnover" else poor,
            outcome_source=line.outcome_source,
        )

    return list(map(row, record.lines))
