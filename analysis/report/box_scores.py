"""Box scores: a game's two teams side by side, its players, and one player's games."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

import polars as pl
import polars.selectors as cs

from weakside.analysis.report.blocks import Column, Filter, Row, Table
from weakside.analysis.report.names import GAME, player_column, team_column
from weakside.analysis.tables.read import Analysis


class Count(NamedTuple):
    short: str
    label: str
    of: str  # the table that has its plays
    where: tuple[str, ...] = ()
    defending: bool = False  # whether the other team had the ball
    who: str = "player_id"


COUNTS: Mapping[str, Count] = {
    "points": Count("PTS", "Points", "plays", ("points>0",)),
    "field_goals": Count("FG", "Field goals", "shots"),
    "threes": Count("3P", "Threes", "shots", ("value=3",)),
    "free_throws": Count("FT", "Free throws", "free_throws"),
    "offensive_rebounds": Count("OR", "Offensive rebounds", "rebounds", ("offensive=true",)),
    "defensive_rebounds": Count("DR", "Defensive rebounds", "rebounds", ("offensive=false",), True),
    "assists": Count("AST", "Assists", "shots", ("made=true",), who="other_player_id"),
    "turnovers": Count("TO", "Turnovers", "turnovers"),
    "steals": Count("STL", "Steals", "turnovers", (), True, "other_player_id"),
    "blocks": Count("BLK", "Blocks", "shots", ("made=false",), True, "other_player_id"),
    "fouls": Count("PF", "Fouls", "fouls", ("kind!=technical",)),
}
SHOOTING = {
    "field_goals": ("field_goals_made", "field_goal_attempts"),
    "threes": ("threes_made", "three_attempts"),
    "free_throws": ("free_throws_made", "free_throw_attempts"),
}
MADE_OF = [pl.format("{}–{}", *columns).alias(name) for name, columns in SHOOTING.items()]


@lru_cache(maxsize=1)
def box_scores(analysis: Analysis) -> pl.DataFrame:
    """The table with names, and those who played the most possessions first."""
    floor = pl.concat_list("offense_ids", "defense_ids")
    played = analysis.table("possessions").select("game_id", player_id=floor).explode("player_id")
    return (
        analysis.table("box_score")
        .join(played.group_by("game_id", "player_id").len("played"), on=["game_id", "player_id"], how="left")
        .join(analysis.titles, on="game_id")
        .with_columns(*MADE_OF, team=analysis.team_name(), player=analysis.player_name().fill_null("Team"))
        .sort(
            "game_id",
            "team_id",
            "played",
            "player_id",
            descending=[False, False, True, False],
            nulls_last=True,
        )
    )


def plays_counted(name: str, game_id: str, team_id: str, player_id: str | None = None) -> Filter:
    """Those behind a player's count, or with no player behind his team's."""
    count = COUNTS[name]
    plays = {"of": count.of, "game": game_id}
    if player_id:
        return plays | {"where": [*count.where, f"{count.who}={player_id}"]}
    if count.of == "fouls":  # which are committed at both ends
        return plays | {"where": [*count.where, f"player_team_id={team_id}"]}
    named = [f"{count.who}!=null"] if count.who != "player_id" or count.of == "rebounds" else []
    return plays | {"opponent" if count.defending else "team": team_id, "where": [*count.where, *named]}


def count_columns(rows: pl.DataFrame) -> list[Column]:
    """Those that anyone counted: with no scorer there are no assists, steals, blocks or fouls."""

    def plays(name: str) -> Callable[[Row], Filter | None]:
        return lambda row: (
            row["player_id"] and plays_counted(name, row["game_id"], row["team_id"], row["player_id"])
        )

    return [
        Column(
            name,
            count.short,
            "s" if name in SHOOTING else "d",
            count.label,
            plays=plays(name),
            order=SHOOTING[name][1] if name in SHOOTING else None,
        )
        for name, count in COUNTS.items()
        if rows[name].count()
    ]


def season_table(analysis: Analysis) -> Table:
    """Every game's, with each count in a column of its own."""
    names = analysis.table("box_score").select(cs.integer()).columns
    counts = [Column(name, name.replace("_", " ").capitalize(), "d") for name in names]
    return Table(
        "box_scores", "Box scores", box_scores(analysis), [GAME, team_column(), player_column(), *counts]
    )


def players_table(rows: pl.DataFrame) -> Table:
    """One team's rows of a game."""
    rows = rows.filter(pl.col("player_id").is_not_null() | (pl.sum_horizontal(cs.integer()) > 0))
    return Table("box_score", rows["team"][0], rows, [player_column(), *count_columns(rows)], width="half")


def totals_table(rows: pl.DataFrame, away: Row, home: Row) -> Table:
    """As in any box score, the totals leave out the rebounds that are no player's."""
    own = pl.col("offensive_rebounds", "defensive_rebounds").filter(pl.col("player_id").is_not_null())
    totals = (
        rows.group_by("team_id")
        .agg((cs.integer() - cs.ends_with("_rebounds")).sum(), own.sum())
        .with_columns(MADE_OF)
        .rows_by_key("team_id", named=True, unique=True)
    )
    lines = [
        (name, count.label, *(str(totals.get(team["team_id"], {}).get(name, 0)) for team in (away, home)))
        for name, count in COUNTS.items()
        if rows[name].count()
    ]

    def side(name: str, team: Row) -> Column:
        return Column(
            name,
            team["abbreviation"],
            "s",
            plays=lambda row: plays_counted(row["name"], team["game_id"], team["team_id"]),
        )

    return Table(
        "totals",
        "Box score",
        pl.DataFrame(lines, ["name", "label", "away", "home"], orient="row"),
        [Column("label", ""), side("away", away), side("home", home)],
        width="half",
        sorts=False,
    )
