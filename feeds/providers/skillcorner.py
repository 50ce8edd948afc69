"""SkillCorner's basketball data: a game's tracking, its game data and its dynamic events."""

import dataclasses
import io
from array import array
from collections.abc import Callable
from functools import cache
from math import nan
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
from msgspec import Struct

from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Player, Team
from weakside.feeds.archives import bare_name, read_bytes
from weakside.feeds.coordinates import Coordinates
from weakside.feeds.game import Game
from weakside.feeds.providers.assembly import (
    AWAY,
    HOME,
    Instants,
    Sightings,
    assemble,
    refuse_a_crowd,
    refuse_too_many,
)
from weakside.feeds.providers.base import Source
from weakside.feeds.providers.skillcorner_events import DynamicEvents, Id, actions_of, log_of
from weakside.feeds.tabular.read import read_sheet
from weakside.kernels.files.sightings import BALL

Document = TypeVar("Document")

# Feet from centre court, x to the camera's right and y away from it: Weakside's own axes.
COORDINATES = Coordinates("fiba", "ft", "centre", mirrored=False)
MAX_SIDE_FILE = 64 << 20
NOWHERE = (None, None, None)


class Body(Struct, rename="camel", gc=False):
    """A player or the ball."""

    player_id: Id | None = None
    xyz: tuple[float | None, float | None, float | None] | None = None
    is_detected: float | bool | None = None
    pred_error: float | None = None


class Line(Struct, rename="camel", gc=False):
    wall_clock: float | None  # ms of video
    period: int | None = None
    game_clock: float | None = None
    shot_clock: float | None = None
    home_players: list[Body] | None = None
    away_players: list[Body] | None = None
    ball: Body | None = None


class RosterEntry(Struct, rename="camel"):
    player_id: Id
    first_name: str | None = None
    last_name: str | None = None
    jersey: Id | None = None


class Roster(Struct, rename="camel"):
    team_id: Id
    team_name: str | None = None
    players: list[RosterEntry] = []


class GameData(Struct, rename="camel"):
    game_id: Id
    home_team: Roster
    away_team: Roster


def read(source: Source) -> Game:
    path, content, beside, _ = source
    canonical = canonical_ids(beside.get("aliases"))
    if "game_data" in beside:
        data = read_json(beside["game_data"], GameData)
    elif "dynamic_events" in beside:
        raise WeaksideError(
            f"{path} has its dynamic events beside it, but not the game data that names the teams."
        )
    else:
        data = GameData(bare_name(path).removesuffix("_tracking_data"), Roster("home"), Roster("away"))
    teams = team_of(data.home_team, canonical), team_of(data.away_team, canonical)
    game = assemble(path, str(data.game_id), teams, *read_lines(content, path, canonical), COORDINATES, {})
    if "dynamic_events" not in beside:
        return game
    events = read_json(beside["dynamic_events"], DynamicEvents)
    if others := {str(row.game_id) for row in events.shots if row.game_id is not None} - {game.id}:
        raise WeaksideError(
            f"{beside['dynamic_events']} has the events of game {min(others)}, not of {game.id}."
        )
    log = log_of(events, game.id, canonical)
    return dataclasses.replace(
        game, play_by_play=log if len(log) else None, actions=actions_of(events, canonical)
    )


def read_json(path: Path, shape: type[Document]) -> Document:
    try:
        return msgspec.json.decode(
            read_bytes(path, MAX_SIDE_FILE).removeprefix(b"\xef\xbb\xbf"), type=shape, strict=False
        )
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise WeaksideError(f"{path} is not as SkillCorner writes it: {error}") from error


def canonical_ids(aliases: Path | None) -> Callable[[Id], str]:
    """A few players have two ids over a season, which the aliases file merges."""
    merged = {}
    if aliases:
        columns = ("player_id", "canonical_player_id")
        sheet = read_sheet(read_bytes(aliases, MAX_SIDE_FILE), aliases, columns, "a list of aliases")
        merged = dict(zip(*map(sheet.ids, columns), strict=True))
    return cache(lambda player: merged.get(str(player)) or str(player))


def team_of(roster: Roster, canonical: Callable[[Id], str]) -> Team:
    players = (
        Player(
            canonical(entry.player_id),
            " ".join(filter(None, (entry.first_name, entry.last_name))) or None,
            None if entry.jersey is None else str(entry.jersey),
        )
        for entry in roster.players
    )
    return Team(str(roster.team_id), roster.team_name, players=tuple(players))


def read_lines(content: bytes, path: Path, canonical: Callable[[Id], str]) -> tuple[Instants, Sightings]:
    """Lines are empty in dead time, and are kept: they still carry the clocks."""
    refuse_too_many(content.count(b"\n"), path)
    decoder = msgspec.json.Decoder(Line, strict=False)
    people: dict[tuple[int, Id | None], int] = {}
    heads, bodies = [], array("d")
    for number, text in enumerate(io.BytesIO(content), 1):
        if text.isspace():
            continue
        try:
            line = decoder.decode(text.removeprefix(b"\xef\xbb\xbf").replace(b"NaN", b"null"))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise WeaksideError(f"{path}, line {number}, is not SkillCorner tracking: {error}") from error
        heads.append((line.wall_clock, line.period, line.game_clock, line.shot_clock, len(bodies)))
        for side, seen in (
            (HOME, line.home_players),
            (AWAY, line.away_players),
            (BALL, line.ball and [line.ball]),
        ):
            for body in seen or ():
                x, y, z = body.xyz or NOWHERE
                if x is None or y is None or (body.player_id is None and side != BALL):
                    continue
                who = people.setdefault((side, body.player_id), len(people))
                bound = nan if body.pred_error is None else body.pred_error
                bodies.extend((who, x, y, nan if z is None else z, bound, body.is_detected == 0))
    refuse_a_crowd(len(people), path)
    wall_clock, period, game_clock, shot_clock, offsets = np.array(heads, np.float64).T
    rows = np.frombuffer(bodies).reshape(-1, 6)
    first_rows = offsets.astype(np.int64) // rows.shape[1]
    sizes = np.diff(first_rows, append=len(rows))
    return Instants(wall_clock / 1000, period, game_clock, shot_clock, first_rows, sizes), Sightings(
        [(side, canonical(player or 0)) for side, player in people],
        who=rows[:, 0].astype(np.int32),
        xyz=rows[:, 1:4],
        errors=rows[:, 4].clip(0).astype(np.float32),  # one in a hundred is negative
        extrapolated=rows[:, 5] == 1,
    )
