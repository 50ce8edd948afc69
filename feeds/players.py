"""The players file: size, position and shooting by zone."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import msgspec
import polars as pl
from msgspec.structs import replace

from weakside.engine.game import Matchup, Player, Team
from weakside.feeds.archives import read_bytes
from weakside.feeds.sheets import read_sheet

MAX_BYTES = 32 << 20
COUNTS = [name for name in Player.__struct_fields__ if name.endswith(("_made", "_attempts"))]


def read_players(path: str | PathLike[str]) -> dict[str, Player]:
    path = Path(path)
    known = ["player_id", "name", "jersey", "position", "height", "weight", *COUNTS]
    sheet = read_sheet(read_bytes(path, MAX_BYTES), path, known, "a players file")
    sheet.require("player_id")
    table = pl.DataFrame(
        {
            "id": sheet.ids("player_id"),
            "name": sheet.texts("name"),
            "jersey": sheet.ids("jersey"),
            "position": sheet.texts("position"),
            **{name: sheet.numbers(name) for name in ("height", "weight", *COUNTS)},
        }
    )
    return {row["id"]: Player(**row) for row in table.drop_nulls("id").to_dicts()}


def with_players(matchup: Matchup, players: Mapping[str, Player]) -> Matchup:
    """The matchup with what `players` knows about those on its rosters. The file wins where both know."""

    def informed(team: Team) -> Team:
        roster = (
            replace(player, **msgspec.to_builtins(players[player.id])) if player.id in players else player
            for player in team.players
        )
        return replace(team, players=tuple(roster))

    return replace(matchup, home=informed(matchup.home), away=informed(matchup.away))
