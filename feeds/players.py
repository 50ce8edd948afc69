"""The players file: size, position and shooting by zone."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
import polars as pl
from msgspec.structs import replace

from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import HEAVIEST, MOST_SHOTS, SHORTEST, TALLEST, Matchup, Player, Team
from weakside.feeds.archives import read_bytes
from weakside.feeds.discovery import StrPath
from weakside.feeds.tabular.cells import Sheet
from weakside.feeds.tabular.read import read_sheet

MAX_BYTES = 32 << 20
NOBODY_KNOWN = "The players file has nobody on the rosters, so all shoot as the league does"
COUNTED = [name.removesuffix("_made") for name in Player.__struct_fields__ if name.endswith("_made")]
COUNTS = [f"{zone}_{count}" for zone in COUNTED for count in ("made", "attempts")]
# A measure's headings, and what turns each into inches or pounds.
HEIGHTS = {"height": 1, "height_in": 1, "height_inches": 1, "height_cm": 1 / 2.54, "height_m": 1 / 0.0254}
WEIGHTS = {"weight": 1, "weight_lb": 1, "weight_lbs": 1, "weight_kg": 2.20462}
NAMES = ("name", "player_name")
FEET_AND_INCHES = r"""^([4-7])\s*(?:-|'|’|′|ft)\s*(\d\d?(?:\.\d+)?)?\s*(?:"|''|”|″|in)?$"""
THINNEST = 15  # kg/m²: a squad of athletes under it has been weighed in kilograms


def is_players_file(path: Path) -> bool:
    return "player" in path.name.lower()


def read_players(path: StrPath) -> dict[str, Player]:
    path = Path(path)
    known = ["player_id", *NAMES, "jersey", "position", *HEIGHTS, *WEIGHTS, *COUNTS]
    sheet = read_sheet(read_bytes(path, MAX_BYTES), path, known, "a players file")
    sheet.require("player_id")
    height = heights(sheet)
    table = pl.DataFrame(
        {
            "name": sheet.texts(sheet.first_of(*NAMES)),
            "jersey": sheet.ids("jersey"),
            "position": sheet.texts("position"),
            "height": height,
            "weight": weights(sheet, height),
            **shooting(sheet),
        }
    )
    informative = table.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    if not informative.any():
        raise WeaksideError(f"{path} gives no player a name, height, weight, position or shooting count.")
    table = table.with_columns(id=sheet.ids("player_id"))
    sheet.refuse("player_id", informative & table["id"].is_null(), "so the row is nobody's")
    again = table.select(~pl.col("id").is_first_distinct() & pl.struct(pl.all()).is_first_distinct())
    sheet.refuse("player_id", again.to_series() & informative, "as on an earlier line with other values")
    return {row["id"]: Player(**row) for row in table.filter(informative).to_dicts()}


def heights(sheet: Sheet) -> pl.Series:
    """Inches. `6-9` and `6'9"` are understood; 0 is unknown."""
    name = sheet.first_of(*HEIGHTS)
    parts = sheet.texts(name).str.extract_groups(FEET_AND_INCHES).struct.unnest().cast(pl.Float64)
    typed = parts["1"] * 12 + parts["2"].fill_null(0)
    plain = sheet.blanked(name, typed.is_not_null()).numbers(name) * HEIGHTS[name]
    inches = typed.fill_null(plain).round(2).replace(0, None)
    why = "not a height in inches. For centimetres, call the column height_cm"
    sheet.refuse(name, ~inches.is_between(SHORTEST, TALLEST), why)
    return inches


def weights(sheet: Sheet, inches: pl.Series) -> pl.Series:
    name = sheet.first_of(*WEIGHTS)
    pounds = (sheet.numbers(name) * WEIGHTS[name]).round(2).replace(0, None)
    thin = 703 * pounds / inches.fill_null(72) ** 2 < THINNEST
    wrong = ~pounds.is_between(0, HEAVIEST) | (thin & (2 * thin.sum() > pounds.count()))
    sheet.refuse(name, wrong, "not a weight in pounds. For kilograms, call the column weight_kg")
    return pounds


def shooting(sheet: Sheet) -> dict[str, pl.Series]:
    counts = {name: sheet.counts(name) for name in COUNTS}
    for name, count in counts.items():
        sheet.refuse(name, ~count.is_between(0, MOST_SHOTS), "not a count")
    for made, attempts in zip(COUNTS[::2], COUNTS[1::2], strict=True):
        if made in sheet or attempts in sheet:
            sheet.require(made, attempts)
        sheet.refuse(made, counts[made] > counts[attempts], f"more than {attempts}")
    return counts


def with_players(matchup: Matchup, players: Mapping[str, Player]) -> Matchup:
    """The matchup with what `players` knows about those on its rosters."""

    def informed(team: Team) -> Team:
        return replace(team, players=tuple(merged(player, players.get(player.id)) for player in team.players))

    return replace(matchup, home=informed(matchup.home), away=informed(matchup.away))


def knows_nobody(players: Mapping[str, Player], matchup: Matchup) -> bool:
    """Whether there is a players file and a roster, and they share no id."""
    ids = {player.id for player in matchup.home.players + matchup.away.players}
    return bool(players and ids) and ids.isdisjoint(players)


def merged(player: Player, listed: Player | None) -> Player:
    """The file wins where both know, but for the jersey, which is that night's."""
    if listed is None:
        return player
    return replace(player, **msgspec.to_builtins(replace(listed, jersey=player.jersey or listed.jersey)))
