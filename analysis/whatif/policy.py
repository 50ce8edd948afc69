"""A change to how a team plays, as written in a TOML file or sent as JSON."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from weakside.analysis.whatif.names import find
from weakside.analysis.whatif.states import PRESSURES, REGIONS, SHOT_CLOCK
from weakside.engine.errors import WeaksideError

MOST_RULES = 200


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _spelt(text: str, choices: tuple[str, ...], what: str) -> str:
    try:
        return choices[find(text, dict.fromkeys(choices, ()), what)]
    except WeaksideError as error:
        raise ValueError(str(error)) from None


def _span(ends: tuple[float, float]) -> tuple[float, float]:
    if abs(ends[0] - ends[1]) < 0.5:
        raise ValueError("the two ends must be at least half a second apart")
    return min(ends), max(ends)


Name = Annotated[str, Field(max_length=100)]
Names = Annotated[list[Name], Field(max_length=32), BeforeValidator(_listed)]
Region = Annotated[Name, AfterValidator(lambda text: _spelt(text, REGIONS, "region"))]
Pressure = Annotated[Name, AfterValidator(lambda text: _spelt(text, PRESSURES, "pressure"))]
Seconds = Annotated[float, Field(ge=0, le=SHOT_CLOCK)]
Scale = Annotated[
    float, Field(ge=0, le=10, strict=True, description="1 is no change, and 0.8 a fifth fewer.")
]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        keys = tuple(field.alias or name for name, field in cls.model_fields.items())
        spelt = {_spelt(key[:100], keys, "key"): value for key, value in given.items()}
        if len(spelt) < len(given):
            raise ValueError("a key is given twice")
        return spelt


class ShotRule(Table):
    """Scales the odds of shooting. What is left out means all."""

    scale: Scale
    player: Names = []
    region: Annotated[list[Region], Field(max_length=32), BeforeValidator(_listed)] = []
    pressure: Pressure | None = None
    shot_clock: Annotated[tuple[Seconds, Seconds], AfterValidator(_span)] = (0, SHOT_CLOCK)


class PassRule(Table):
    """Scales a player's share of the passes. The number of passes stays the same."""

    scale: Scale
    to: Annotated[Names, Field(min_length=1)]
    passer: Annotated[Names, Field(alias="from")] = []


class Absence(Table):
    player: Annotated[Names, Field(min_length=1)]


class Search(Table):
    """Looks for the best shot rules whose scales are `within` this of 1, on top of the other rules."""

    within: Annotated[float, Field(gt=0, le=1, description="0.2 is ±20%.")] = 0.2
    by: Literal["situation", "player"] = "situation"


class Policy(Table):
    name: Annotated[str, Field(max_length=200)] | None = None
    shots: Annotated[list[ShotRule], Field(max_length=MOST_RULES), BeforeValidator(_listed)] = []
    passes: Annotated[list[PassRule], Field(max_length=MOST_RULES), BeforeValidator(_listed)] = []
    out: Annotated[list[Absence], Field(max_length=MOST_RULES), BeforeValidator(_listed)] = []
    search: Search | None = None


def read_policy(path: Path | str) -> Policy:
    try:
        return Policy.model_validate(tomllib.loads(Path(path).read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise WeaksideError(f"{path} is not UTF-8 text, which TOML must be; save it as that") from None
    except tomllib.TOMLDecodeError as error:
        raise WeaksideError(f"{path} is not TOML: {error}") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(f"no. {part + 1}" if isinstance(part, int) else part for part in first["loc"][:3])
        message = first["msg"].removeprefix("Value error, ")
        raise WeaksideError(": ".join(filter(None, [str(path), place, message]))) from None
