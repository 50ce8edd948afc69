"""SportVU JSON: a whole game, one event of it, or the NBA statistics site's reply for one event."""

import re
from pathlib import Path

import msgspec
import numpy as np
import polars as pl
from msgspec import Raw, Struct

from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Player, Team
from weakside.feeds.archives import bare_name, no_tracking
from weakside.feeds.coordinates import Coordinates
from weakside.feeds.game import Game
from weakside.feeds.nba import game_id_of
from weakside.feeds.providers.assembly import (
    AWAY,
    HOME,
    MAX_FRAMES,
    Indexes,
    Instants,
    Numbers,
    Sightings,
    assemble,
    carried_on,
    in_order,
    refuse_a_crowd,
    refuse_too_many,
)
from weakside.feeds.providers.base import Source
from weakside.feeds.tabular.cells import factorize
from weakside.kernels.files.moments import DAMAGED, HEAD, ROW, Text, find_moments, read_moments
from weakside.kernels.files.sightings import BALL, IGNORED

# Feet from a corner of a 94 × 50 court, with y down the page: only when mirrored do left-handers finish
# on the left of the rim, and shots fall on the side that the league's shot chart gives them.
COORDINATES = Coordinates("nba", "ft", "corner", mirrored=True)

MOMENTS = re.compile(rb'"moments"\s*:\s*(?=\[)')
SHORTEST_MOMENT = 3  # bytes: "[],"
MOST_ROWS = 64  # in a moment


class RosterEntry(Struct):
    playerid: int | str
    firstname: str | None = None
    lastname: str | None = None
    jersey: int | str | None = None
    position: str | None = None


class Roster(Struct):
    teamid: int | str
    name: str | None = None
    abbreviation: str | None = None
    players: list[RosterEntry] | None = None


class Event(Struct):
    home: Raw = Raw()
    visitor: Raw = Raw()


class Document(Event):
    gameid: int | str | None = None
    events: list[Event] | None = None


def read(source: Source) -> Game:
    path, content = source.path, source.content
    text = np.frombuffer(content, np.uint8)
    outline, starts, sizes = cut_out_moments(content, text, path)
    try:
        parsed = msgspec.json.decode(outline, type=Document | list[Event], strict=False)
        document = Document(events=parsed) if isinstance(parsed, list) else parsed
        events = [document, *(document.events or ())]
        home, away = team_of([event.home for event in events]), team_of([event.visitor for event in events])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise WeaksideError(f"{path} is not SportVU JSON: {error}") from error
    if not len(starts):
        raise no_tracking(path)
    if home is None or away is None:
        raise WeaksideError(f"{path} is not SportVU JSON: it names no `home` and `visitor` teams.")

    period, unix_ms = parse(text, starts, 0, path)[0][:, :2].T
    kept, dropped = in_order(time := carried_on(unix_ms / 1000, period))
    refuse_too_many(len(kept), path)
    sizes = sizes[kept]
    if sizes.max(initial=0) > MOST_ROWS:
        raise WeaksideError(f"{path} is not SportVU JSON: a moment has {sizes.max():,} rows.")
    heads, rows = parse(text, starts[kept], int(sizes.sum()), path)
    period, _, game_clock, shot_clock = heads.T
    instants = Instants(time[kept], period, game_clock, shot_clock, np.cumsum(sizes) - sizes, sizes)
    game_id = game_id_of(str(document.gameid or bare_name(path)))
    return assemble(
        path, game_id, (home, away), instants, sightings_of(rows, home, away, path), COORDINATES, dropped
    )


def cut_out_moments(content: bytes, text: Text, path: Path) -> tuple[bytes, Indexes, Indexes]:
    """The JSON with its `moments` emptied; where each moment starts; and how many rows it has."""
    starts, sizes = np.empty((2, min(len(text) // SHORTEST_MOMENT, 10 * MAX_FRAMES)), np.int64)
    pieces, at, count = [], 3 * content.startswith(b"\xef\xbb\xbf"), 0
    while found := MOMENTS.search(content, at):
        pieces.append(content[at : found.end()])
        at, count = find_moments(text, found.end(), starts, sizes, count)
        if at == DAMAGED:
            raise WeaksideError(f"{path} is cut short or damaged: a list of moments never ends.")
    return b"[]".join([*pieces, content[at:]]), starts[:count], sizes[:count]


def parse(text: Text, starts: Indexes, row_count: int, path: Path) -> tuple[Numbers, Numbers]:
    heads, rows = np.full((len(starts), HEAD), np.nan), np.full((row_count, ROW), np.nan)
    count = read_moments(text, starts, heads, rows)
    if count < len(starts):
        raise WeaksideError(f"{path} is damaged: the moment at byte {starts[count]:,} is not all numbers.")
    return heads, rows


def team_of(copies: list[Raw]) -> Team | None:
    """Every event repeats the roster, and one may list a player whom another lacks."""
    distinct = dict.fromkeys(bytes(copy) for copy in copies if len(copy))
    rosters = [
        roster for text in distinct if (roster := msgspec.json.decode(text, type=Roster | None, strict=False))
    ]
    if not rosters:
        return None
    players = {
        str(entry.playerid): Player(
            str(entry.playerid),
            " ".join(filter(None, (entry.firstname, entry.lastname))).strip() or None,
            None if entry.jersey is None else str(entry.jersey),
            position=entry.position or None,
        )
        for roster in rosters
        for entry in roster.players or ()
    }
    return Team(str(rosters[0].teamid), rosters[0].name, rosters[0].abbreviation, tuple(players.values()))


def sightings_of(rows: Numbers, home: Team, away: Team, path: Path) -> Sightings:
    pairs = pl.DataFrame({"team": rows[:, 0], "player": rows[:, 1]}).cast(pl.Int64, strict=False)
    firsts, who = factorize(pairs)
    refuse_a_crowd(len(firsts), path)
    sides = {home.id: HOME, away.id: AWAY, "-1": BALL}
    rostered = {player.id: side for side, team in ((HOME, home), (AWAY, away)) for player in team.players}
    people = [
        (IGNORED if player is None else sides.get(str(team), rostered.get(str(player), IGNORED)), str(player))
        for team, player in pairs[firsts].rows()
    ]
    return Sightings(people, who.to_numpy(), rows[:, 2:])
