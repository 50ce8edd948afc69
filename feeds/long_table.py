"""A long table: one row for each player and ball in each frame."""

from pathlib import Path

import numpy as np
import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.engine.game import Player, Team
from weakside.feeds.archives import bare_name, no_tracking
from weakside.feeds.assembly import AWAY, HOME, Instants, Sightings, assemble, refuse_a_crowd
from weakside.feeds.clock_time import CLOCKS, by_game_clock, differs
from weakside.feeds.coordinates import FEET
from weakside.feeds.game import Game
from weakside.feeds.mapping import Columns, Mapping
from weakside.feeds.nba import NBA_TEAMS, game_id_of
from weakside.feeds.sheets import Sheet, by_distinct, each
from weakside.feeds.wall_time import by_wall_time, times_in
from weakside.kernels.sightings import BALL, IGNORED


def read_long_table(sheet: Sheet, mapping: Mapping, game_id: str | None) -> Game:
    columns = mapping.columns
    sheet.require(*columns.names())
    sheet, game_id = one_game(sheet, columns.game, game_id)
    rows = frame_columns(sheet, columns).with_columns(
        team=sheet.ids(columns.team),
        player=sheet.ids(columns.player),
        name=sheet.texts(columns.name),
        jersey=sheet.ids(columns.jersey),
        **{role: sheet.numbers(getattr(columns, role)) for role in ("x", "y", "z", "error")},
    )
    if mapping.away is None:  # with both teams named, all else is a referee or a spare sensor
        needs_id = rows["x"].is_not_null() & ~is_ball(rows, mapping)
        sheet.refuse(columns.team, needs_id & rows["team"].is_null(), "though the row has a position")
        sheet.refuse(columns.player, needs_id & rows["player"].is_null(), "though the row has a position")
    return game_of(rows, mapping, game_id, sheet.path)


def frame_columns(sheet: Sheet, columns: Columns) -> pl.DataFrame:
    """What a row says about its frame."""
    return pl.DataFrame(
        {
            "time": times_in(sheet, columns.time),
            "period": sheet.periods(columns.period),
            "game_clock": sheet.clocks(columns.game_clock),
            "shot_clock": sheet.clocks(columns.shot_clock),
            "event": sheet.texts(columns.event),
        }
    )


def one_game(sheet: Sheet, column: str, wanted: str | None) -> tuple[Sheet, str]:
    ids = by_distinct(sheet.ids(column), each(game_id_of))
    games = ids.drop_nulls().unique(maintain_order=True).to_list()
    if wanted is not None and games:
        if game_id_of(wanted) not in games:
            raise WeaksideError(f"{sheet.path} does not hold game {wanted}.")
        return sheet.where(ids == game_id_of(wanted)), game_id_of(wanted)
    if len(games) > 1:
        some = ", ".join(games[:2])
        raise WeaksideError(f"{sheet.path} holds {len(games)} games ({some}…): give each its own file.")
    return sheet, games[0] if games else wanted or game_id_of(bare_name(sheet.path))


def game_of(rows: pl.DataFrame, mapping: Mapping, game_id: str, path: Path) -> Game:
    """`rows` has the `frame_columns`, with team, player, name, jersey, x, y, z and error."""
    rows = rows.filter(pl.any_horizontal(pl.col("x", "time", "game_clock").is_not_null()))
    if rows["x"].is_null().all():
        raise no_tracking(path)
    entries = rows.select("team", "player", "name", "jersey").unique(
        ["team", "player"], keep="first", maintain_order=True
    )
    refuse_a_crowd(len(entries), path)
    teams, people = sides(entries, mapping, path)
    numbered = entries.select("team", "player", who=pl.int_range(pl.len(), dtype=pl.Int32))
    rows = rows.join(numbered, on=["team", "player"], nulls_equal=True, maintain_order="left")
    rows = rows.drop(entries.columns)

    timed = by_wall_time(rows, mapping.rate, path)
    if timed is None and rows["game_clock"].is_null().all():
        raise WeaksideError(
            f"{path} has no game clock, and no times that tell its frames apart. "
            "Were they rounded? If they count frames, give the mapping a `rate`."
        )
    rows, repeated = timed or by_game_clock(rows, len(people), path)
    first_rows = rows.select(differs("time").arg_true()).to_series().to_numpy().astype(np.int64)
    time, period, game_clock, shot_clock = rows[first_rows].select("time", *CLOCKS).to_numpy().T
    sizes = np.diff(first_rows, append=len(rows))
    instants = Instants(time, period, game_clock, shot_clock, first_rows, sizes)
    sightings = Sightings(people, rows["who"].to_numpy(), rows.select("x", "y", "z").to_numpy())
    if mapping.columns.error:
        sightings.errors = (rows["error"].clip(0) * FEET[mapping.unit]).to_numpy().astype(np.float32)
    return assemble(path, game_id, teams, instants, sightings, mapping.coordinates, {"repeated": repeated})


def is_ball(rows: pl.DataFrame, mapping: Mapping) -> pl.Series:
    def names_ball(ids: pl.Series) -> pl.Series:
        return ids.str.to_lowercase().is_in([str(mapping.ball).lower(), "ball"])

    return (by_distinct(rows["team"], names_ball) | by_distinct(rows["player"], names_ball)).fill_null(False)


def sides(
    entries: pl.DataFrame, mapping: Mapping, path: Path
) -> tuple[tuple[Team, Team], list[tuple[int, str]]]:
    """The two teams, and the side and id of each entry."""
    balls = is_ball(entries, mapping)
    team_ids = home_and_away(entries.filter(~balls).drop_nulls("player")["team"].drop_nulls(), mapping, path)
    side_of = {team_ids[HOME]: HOME, team_ids[AWAY]: AWAY}
    people = [
        (BALL if ball else side_of.get(team, IGNORED) if player else IGNORED, player or "")
        for (team, player, *_), ball in zip(entries.rows(), balls, strict=True)
    ]

    def team(team_id: str) -> Team:
        roster = entries.filter(~balls, team=team_id).drop_nulls("player").sort("player").drop("team")
        known = NBA_TEAMS.get(team_id, Team(team_id))
        return Team(team_id, known.name, known.abbreviation, tuple(Player(*row) for row in roster.rows()))

    return (team(team_ids[HOME]), team(team_ids[AWAY])), people


def home_and_away(teams: pl.Series, mapping: Mapping, path: Path) -> list[str]:
    """Unless the mapping or their names tell, the team listed first is at home, as in SportVU's files."""
    found = teams.unique(maintain_order=True).to_list()
    named = [str(team) for team in (mapping.home, mapping.away) if team is not None]
    listed = ", ".join(found[:6])
    if unknown := [team for team in named if team not in found]:
        raise WeaksideError(f"{path} has no team {unknown[0]}, which its mapping names. It has: {listed}.")
    if len(set(named)) == 2:
        return named
    if len(found) != 2:
        raise WeaksideError(f"{path} has {len(found)} teams ({listed}), where two were expected.")
    home, away = str(mapping.home or "home").lower(), str(mapping.away or "away").lower()
    return sorted(found, key=lambda team: (team.lower() != home, team.lower() == away))
