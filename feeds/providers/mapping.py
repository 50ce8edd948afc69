"""A mapping: which columns of a long table hold what, and in which units."""

import re
import tomllib
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import CourtName
from weakside.feeds.coordinates import FEET, Coordinates, Origin, Unit

UNITS = (
    f"The unit is one of {', '.join(FEET)}, or a scale: the feet in one unit, "
    "such as `unit = 0.1` for pixels on a 94 ft court drawn 940 wide."
)


class Columns(Struct, frozen=True, forbid_unknown_fields=True):
    """The table's name for each column; empty for one that it lacks."""

    team: str
    player: str
    x: str
    y: str
    z: str = ""
    time: str = ""
    period: str = ""
    game_clock: str = ""
    shot_clock: str = ""
    name: str = ""
    jersey: str = ""
    error: str = ""
    game: str = ""
    event: str = ""

    def names(self) -> list[str]:
        return [name for name in msgspec.structs.astuple(self) if name]


class Mapping(Struct, frozen=True, forbid_unknown_fields=True):
    columns: Columns
    court: CourtName
    unit: Unit | Annotated[float, Meta(ge=1e-6, le=1e3)]  # a number is the feet in one unit
    origin: Origin
    ball: str | int  # in the team or the player column
    mirrored: bool = False
    rate: Annotated[float, Meta(gt=0)] | None = None  # Hz, where the time column counts frames
    home: str | int | None = None
    away: str | int | None = None

    @property
    def coordinates(self) -> Coordinates:
        return Coordinates(self.court, self.unit, self.origin, self.mirrored)


def read_mapping(path: Path) -> Mapping:
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), Mapping)
    except (msgspec.ValidationError, tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        advice = f". {UNITS}" if re.search(r"\bunit`", str(error)) else ""
        raise WeaksideError(f"{path} is not a valid mapping: {error}{advice}") from error
