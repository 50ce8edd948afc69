"""A search as REST gives it and the page shows it."""

from msgspec import Struct


class Clip(Struct, kw_only=True):
    """With the other columns of its table. `clip_start` and `clip_end` are null if it was not tracked."""

    game_id: str
    game: str
    possession: int | None
    period: int | None
    game_clock: float | None
    time: float | None
    team_id: str | None
    team: str | None
    text: str
    detail: str
    clip_start: float | None
    clip_end: float | None


class Choice(Struct):
    """Adding `filters` to the query leaves `count` of its plays."""

    label: str
    count: int
    filters: dict[str, str]


class ChoiceGroup(Struct):
    title: str
    choices: list[Choice]


class Chosen(Struct):
    """A part of the query in words, and the filters that make it."""

    label: str
    filters: list[str]


class Playlist(Struct, kw_only=True):
    """`count`, `games` and `points` are of all that was found, and `plays` are those from `offset` on."""

    of: str
    singular: str
    count: int
    games: int
    points: int | None
    chosen: list[Chosen]
    choices: list[ChoiceGroup]
    plays: list[Clip]
