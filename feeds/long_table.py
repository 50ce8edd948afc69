"""A long table: one row for each player and ball in each frame."""

from pathlib import Path

import numpy as np
import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.engine.game import Player, Team
from weakside.feeds.archives import bare_name
from weakside.feeds.assembly import AWAY, HOME, Instants, NoTracking, Sightings, assemble
from weakside.feeds.coordinates import FEET
from weakside.feeds.game import Game
from weakside.feeds.mapping import SECONDS, Columns, Mapping
from weakside.feeds.nba import NBA_TEAMS, game_id_of
from weakside.feeds.sheets import Sheet, by_distinct
from weakside.feeds.sportvu import COORDINATES
from weakside.feeds.timeline import CLOCKS, differs, with_times
from weakside.kernels.sightings import BALL, IGNORED

# The names that SportVU's columns go by, the usual one first.
SPORTVU_COLUMNS = {
    "team": ("team_id", "team"),
    "player": ("player_id", "entity"),
    "x": ("x_loc", "x"),
    "y": ("y_loc", "y"),
    "z": ("radius", "z", "z_loc"),
    "time": ("unix_ms", "timestamp", "time"),
    "period": ("quarter", "period"),
    "game_clock": ("game_clock",),
    "shot_clock": ("shot_clock",),
    "game": ("game_id", "game"),
    "event": ("event_id",),
}


def sportvu_mapping(sheet: Sheet) -> Mapping:
    names = {role: sheet.first_of(*names) for role, names in SPORTVU_COLUMNS.items()}
    needed = ("team", "player", "x", "y", *(() if names["time"] in sheet else ("period", "game_clock")))
    if missing := [names[role] for role in needed if names[role] not in sheet]:
        raise WeaksideError(
            f"{sheet.path} has no column {', '.join(missing)}. "
            "A table that is not SportVU's needs a mapping.toml beside it (docs/formats.md)."
        )
    columns = Columns(**{role: name for role, name in names.items() if name in sheet})
    return Mapping(columns, **COORDINATES._asdict(), ball="-1", time_unit="ms")


def read_long_table(sheet: Sheet, mapping: Mapping, game_id: str | None) -> Game:
    columns, path = mapping.columns, sheet.path
    sheet.require(*columns.names())
    sheet, game_id = one_game(sheet, columns.game, game_id)
    rows = pl.DataFrame(
        {
            "team": sheet.ids(columns.team),
            "player": sheet.ids(columns.player),
            "event": sheet.column(columns.event or ""),
            "game_clock": sheet.clocks(columns.game_clock or ""),
            "time": times(sheet, mapping),
            **{
                role: sheet.numbers(getattr(columns, role) or "")
                for role in ("x", "y", "z", "period", "shot_clock", "error")
            },
        }
    )
    if rows["x"].is_null().all():
        raise NoTracking(path)
    return game_of(rows, sheet, mapping, game_id)


def game_of(rows: pl.DataFrame, sheet: Sheet, mapping: Mapping, game_id: str) -> Game:
    path = sheet.path
    is_first = rows.select(pl.struct("team", "player").is_first_distinct()).to_series()
    pairs = rows.filter(is_first).select("team", "player").with_row_index("who").cast({"who": pl.Int32})
    rows = rows.join(pairs, on=["team", "player"], nulls_equal=True, maintain_order="left")
    teams, people = sides(pairs, sheet.where(is_first), mapping)

    repeated = 0
    if rows["time"].is_null().all():
        if rows["game_clock"].is_null().all():
            raise WeaksideError(f"{path} has neither times nor a game clock.")
        rows, repeated = with_times(rows, len(people), path)
    rows = rows.sort("time", maintain_order=True)
    first_rows = rows.select(differs("time").arg_true()).to_series().to_numpy().astype(np.int64)
    time, period, game_clock, shot_clock = rows[first_rows].select("time", *CLOCKS).to_numpy().T
    sizes = np.diff(first_rows, append=len(rows))
    instants = Instants(time, period, game_clock, shot_clock, first_rows, sizes)
    sightings = Sightings(people, rows["who"].to_numpy(), rows.select("x", "y", "z").to_numpy())
    if mapping.columns.error:
        sightings.errors = (rows["error"].clip(0) * FEET[mapping.unit]).to_numpy().astype(np.float32)
    return assemble(path, game_id, teams, instants, sightings, mapping.coordinates, {"repeated": repeated})


def one_game(sheet: Sheet, column: str | None, wanted: str | None) -> tuple[Sheet, str]:
    ids = by_distinct(sheet.ids(column or ""), lambda ids: pl.Series(map(game_id_of, ids), dtype=pl.String))
    games = ids.drop_nulls().unique(maintain_order=True).to_list()
    if wanted is not None and games:
        if game_id_of(wanted) not in games:
            raise WeaksideError(f"{sheet.path} does not hold game {wanted}.")
        return sheet.where(ids == game_id_of(wanted)), game_id_of(wanted)
    if len(games) > 1:
        raise WeaksideError(
            f"{sheet.path} holds {len(games)} games ({games[0]}, {games[1]}…): give each its own file."
        )
    return sheet, games[0] if games else wanted or game_id_of(bare_name(sheet.path))


def times(sheet: Sheet, mapping: Mapping) -> pl.Series:
    return sheet.numbers(mapping.columns.time or "") / (mapping.rate or SECONDS[mapping.time_unit])


def sides(
    pairs: pl.DataFrame, firsts: Sheet, mapping: Mapping
) -> tuple[tuple[Team, Team], list[tuple[int, str]]]:
    """The teams, and the side and id of each pair of team and player. `firsts` has the first row of each."""
    path: Path = firsts.path
    ball = str(mapping.ball).casefold()
    entries = pairs.select("team", "player").rows()
    is_ball = [ball in (str(team).casefold(), str(player).casefold()) for team, player in entries]
    found = list(
        dict.fromkeys(team for (team, _), skip in zip(entries, is_ball, strict=True) if team and not skip)
    )
    if mapping.home is not None and mapping.away is not None:
        found = [str(mapping.home), str(mapping.away)]
    if len(found) != 2:
        raise WeaksideError(
            f"{path} has {len(found)} teams ({', '.join(found[:5])}), where two were expected."
        )
    side_of = {found[0]: HOME, found[1]: AWAY}
    people = [
        (BALL if skip else side_of.get(team, IGNORED) if player else IGNORED, player or "")
        for (team, player), skip in zip(entries, is_ball, strict=True)
    ]
    names, jerseys = firsts.texts(mapping.columns.name or ""), firsts.ids(mapping.columns.jersey or "")
    teams = []
    for side, team_id in enumerate(found):
        roster = sorted(
            (player, name, jersey)
            for (own, player), name, jersey in zip(people, names, jerseys, strict=True)
            if own == side
        )
        known = NBA_TEAMS.get(team_id, Team(team_id))
        teams.append(Team(team_id, known.name, known.abbreviation, tuple(Player(*entry) for entry in roster)))
    return (teams[0], teams[1]), people
