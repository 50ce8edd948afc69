"""A team's plays and the other teams', counted. Each count carries the filter that lists its plays."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl
from polars import col

from weakside.analysis.assignments import AT_THE_RIM, PROTECTS

Filter = Mapping[str, Any]  # keywords of `find_plays`
Group = tuple[Any, ...]

# The columns that have a filter of their own. The rest are tested by `where`.
KEYWORDS = {
    "player_id": "player",
    "action_player_id": "handler",
    "screener_id": "screener",
    "defender_id": "defender",
    "action_defender_id": "action_defender",
    "screener_defender_id": "screener_defender",
    "ending": "outcome",
    "kind": "action",
    **{name: name for name in ("play_type", "action", "coverage", "screener_coverage", "mismatch")},
}
OPEN = 6.0  # ft from the nearest defender: the NBA's "wide open"
BETWEEN_IDS = "\x1f"  # in a `five`
# Columns that are made here, and their tests for false and for true.
FLAGS = {
    "open": (col("defender_distance") > OPEN, f"defender_distance<={OPEN:g}", f"defender_distance>{OPEN:g}"),
    "rim": (col("distance") <= AT_THE_RIM, f"distance>{AT_THE_RIM:g}", f"distance<={AT_THE_RIM:g}"),
    "met": (
        col("defender_distance") <= PROTECTS,
        f"defender_distance>{PROTECTS:g}",
        f"defender_distance<={PROTECTS:g}",
    ),
}


class Tally(NamedTuple):
    """`points` and `worth` are means: as scored, and free of luck. `share` is of the rows that were split."""

    size: int
    games: int
    points: float
    worth: float
    worth_error: float
    share: float
    share_error: float
    plays: Filter


class Rows:
    """Rows with `game_id`, `points` and `worth`, which are those that the filter `plays` lists."""

    def __init__(self, frame: pl.DataFrame, plays: Filter) -> None:
        self.frame, self.plays = frame, plays
        self._parts: dict[Group, Rows] = {}
        self._tallies: dict[Group, dict[Group, Tally]] = {}

    def only(self, **values: object) -> "Rows":
        if (key := tuple(values.items())) not in self._parts:
            self._parts[key] = Rows(self.frame.filter(**values), narrowed(self.plays, values))
        return self._parts[key]

    @cached_property
    def as_scored(self) -> "Rows":
        """Judged on real points, for what the shot model cannot see."""
        return Rows(self.frame.with_columns(worth="points"), self.plays)

    @cached_property
    def beyond_usual(self) -> "Rows":
        """Less what each of these attackers usually gets from such a play."""
        return Rows(self.frame.with_columns(col("points", "worth") - col("usual")), self.plays)

    @cached_property
    def _by_game(self) -> tuple[pl.DataFrame, float]:
        """`all` the rows of each game, and the sum of their squares."""
        by_game = self.frame.group_by("game_id").agg(all=pl.len().cast(pl.Float64))
        return by_game, float(by_game["all"].dot(by_game["all"]) or 0)

    @property
    def whole(self) -> Tally | None:
        return self.by().get(())

    def by(self, *columns: str) -> dict[Group, Tally]:
        """The largest first. Rows with no value in one of the columns are in no group."""
        if columns not in self._tallies:
            self._tallies[columns] = {
                (group := row[: len(columns)]): Tally._make(
                    (*row[len(columns) :], narrowed(self.plays, dict(zip(columns, group, strict=True))))
                )
                for row in _tallied(self.frame, columns, *self._by_game).iter_rows()
            }
        return self._tallies[columns]

    def under(self, first: Mapping[str, object], *columns: str) -> dict[Group, Tally]:
        """`only(**first).by(*columns)` but for the shares, in one pass for all the values of `first`."""
        start = tuple(first.values())
        groups = self.by(*first, *columns).items()
        return {group[len(start) :]: tally for group, tally in groups if group[: len(start)] == start}


def narrowed(plays: Filter, values: Mapping[str, Any]) -> Filter:
    filters = dict(plays)
    for column, value in values.items():
        if column in KEYWORDS:
            filters[KEYWORDS[column]] = value
        elif column == "five":
            filters["lineup" if "team" in plays else "opponent_lineup"] = value.split(BETWEEN_IDS)
        else:
            test = FLAGS[column][2 if value else 1] if column in FLAGS else f"{column}={value}"
            filters["where"] = [*filters.get("where", ()), test]
    return filters


def _tallied(
    frame: pl.DataFrame, columns: tuple[str, ...], by_game: pl.DataFrame, squares: float
) -> pl.DataFrame:
    """A game's plays are not independent, so each error is the larger of that by play and that by game."""
    size, total = col("size").sum(), max(len(frame), 1)
    worth, share = col("worth").sum() / size, size / total
    worth_errors = (
        (col("squares").sum() / size - worth**2) / (size - 1).clip(1),
        ((col("worth") - worth * col("size")) ** 2).sum() / size**2 * pl.len() / (pl.len() - 1).clip(1),
    )
    in_games = (col("size") ** 2).sum() - 2 * share * (col("size") * col("all")).sum() + share**2 * squares
    share_errors = (share * (1 - share) / total, in_games / total**2)
    keys = [col(name) for name in columns] or [pl.lit(0).alias("_")]
    return (
        frame.lazy()
        .drop_nulls(columns or "game_id")
        .group_by(*columns, "game_id")
        .agg(pl.sum("points", "worth"), squares=(col("worth") ** 2).sum(), size=pl.len().cast(pl.Int64))
        .join(by_game.lazy(), on="game_id")
        .group_by(keys)
        .agg(
            size,
            games=pl.len(),
            points=col("points").sum() / size,
            worth=worth,
            worth_error=pl.max_horizontal(0, *worth_errors).sqrt(),
            share=share,
            share_error=pl.max_horizontal(0, *share_errors).sqrt(),
        )
        .drop("_", strict=False)
        .sort(-col("size"), *columns)
        .collect(engine="in-memory")  # which starts sooner, and a page makes a hundred of these
    )
