"""SportVU as a table: long, with a row for each player, or wide, with a row for each frame."""

from itertools import chain

import polars as pl

from weakside.engine.errors import WeaksideError
from weakside.feeds.game import Game
from weakside.feeds.providers.base import Source
from weakside.feeds.providers.mapped_table import NUMERIC, frame_columns, game_of, one_game, read_long_table
from weakside.feeds.providers.mapping import Columns, Mapping
from weakside.feeds.providers.sportvu import COORDINATES
from weakside.feeds.tabular.cells import Sheet, factorize
from weakside.feeds.tabular.read import read_sheet

BALL_ID = "-1"
# The names that each column goes by, the usual one first. In a wide table x, y and z are the ball's.
NAMES = {
    "team": ("team_id", "team"),
    "player": ("player_id", "player", "entity"),
    "x": ("x_loc", "x", "ball_x"),
    "y": ("y_loc", "y", "ball_y"),
    "z": ("radius", "z", "z_loc", "ball_z", "ball_radius"),
    "time": ("unix_ms", "timestamp", "time"),
    "period": ("quarter", "period"),
    "game_clock": ("game_clock",),
    "shot_clock": ("shot_clock",),
    "name": ("player_name",),
    "jersey": ("jersey", "player_jersey"),
    "game": ("game_id", "game"),
    "event": ("event_id",),
}
# A wide table's places for players, such as h1 and away_5, and the columns of each.
SLOTS = [
    (side, f"{prefix}{number}")
    for side in ("home", "away")
    for prefix in (side[0], f"{side}_")
    for number in range(1, 7)
]
SLOT_COLUMNS = [f"{slot}_{part}" for _, slot in SLOTS for part in ("ent", "id", "team", "team_id", "x", "y")]


def read(source: Source) -> Game:
    path, content, _, game_id = source
    known = [*chain(*NAMES.values()), *SLOT_COLUMNS, "home_team_id", "away_team_id"]
    numeric = [name for role in NUMERIC for name in NAMES.get(role, ())]
    numeric += [f"{slot}_{axis}" for _, slot in SLOTS for axis in "xy"]
    what = "SportVU tracking, and has no mapping.toml beside it"
    sheet = read_sheet(content, path, known, what, stack=True, numeric=numeric)
    names = {role: sheet.first_of(*names) for role, names in NAMES.items()}
    slots = [(side, slot) for side, slot in SLOTS if f"{slot}_x" in sheet]
    needed = ["x", "y"]
    needed += [] if slots else ["team", "player"]
    needed += [] if names["time"] in sheet else ["period", "game_clock"]
    if missing := [names[role] for role in needed if names[role] not in sheet]:
        raise WeaksideError(
            f"{path} has no column {', '.join(missing)}. "
            "A table that is not SportVU's needs a mapping.toml beside it (docs/formats.md)."
        )
    columns = Columns(**{role: name if name in sheet else "" for role, name in names.items()})
    mapping = Mapping(columns, **COORDINATES._asdict(), ball=BALL_ID)
    if not slots:
        return read_long_table(sheet, mapping, game_id)
    sheet, game_id = one_game(sheet, columns.game, game_id)
    rows = as_long(sheet, columns, slots)
    firsts, who = factorize(rows.select("team", "player"))
    entries = rows[firsts].select("team", "player", name=None, jersey=None)
    return game_of(rows.drop("team", "player").with_columns(who=who), entries, mapping, game_id, path)


def as_long(sheet: Sheet, columns: Columns, slots: list[tuple[str, str]]) -> pl.DataFrame:
    frames = frame_columns(sheet, columns).with_row_index()
    ball = {axis: sheet.numbers(getattr(columns, axis)) for axis in "xyz"}
    parts = [frames.with_columns(team=pl.lit(BALL_ID), player=pl.lit(BALL_ID), **ball)]
    for side, slot in slots:
        id_column = sheet.first_of(f"{slot}_ent", f"{slot}_id")
        sheet.require(id_column, f"{slot}_y")
        place = {axis: sheet.numbers(f"{slot}_{axis}") for axis in "xy"}
        team = sheet.ids(sheet.first_of(f"{slot}_team", f"{slot}_team_id", f"{side}_team_id")).alias("team")
        parts.append(
            frames.with_columns(
                team=team, side=pl.lit(side), player=sheet.ids(id_column), **place
            ).drop_nulls("player")
        )
    named = pl.col("team").drop_nulls().first().over("side")
    rows = pl.concat(parts, how="diagonal").with_columns(team=pl.coalesce("team", named, "side"))
    return rows.sort("index", maintain_order=True).drop("index", "side")
