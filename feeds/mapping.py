"""A mapping: which columns of a long table hold what, and in which units."""

import tomllib
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from weakside.engine.errors import WeaksideError
from weakside.engine.game import CourtName
from weakside.feeds.archives import bare_name
from weakside.feeds.coordinates import Coordinates, Origin, Unit

SECONDS = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}


class Columns(Struct, frozen=True, forbid_unknown_fields=True):
    team: str
    player: str
    x: str
    y: str
    z: str | None = None
    time: str | None = None
    period: str | None = None
    game_clock: str | None = None
    shot_clock: str | None = None
    name: str | None = None
    jersey: str | None = None
    error: str | None = None
    game: str | None = None
    event: str | None = None

    def names(self) -> list[str]:
        return [name for name in msgspec.structs.astuple(self) if name]


class Mapping(Struct, frozen=True, forbid_unknown_fields=True):
    columns: Columns
    court: CourtName
    unit: Unit
    origin: Origin
    ball: str | int  # in the team or the player column
    mirrored: bool = False
    time_unit: Literal["s", "ms", "us", "ns"] = "s"
    rate: float | None = None  # Hz
    home: str | int | None = None
    away: str | int | None = None

    @property
    def coordinates(self) -> Coordinates:
        return Coordinates(self.court, self.unit, self.origin, self.mirrored)


def mapping_beside(table: Path) -> Path | None:
    candidates = (table.with_name(f"{bare_name(table)}.mapping.toml"), table.with_name("mapping.toml"))
    return next((path for path in candidates if path.is_file()), None)


def read_mapping(path: Path) -> Mapping:
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), Mapping)
    except (msgspec.ValidationError, tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise WeaksideError(f"{path} is not a valid mapping: {error}") from error
