"""Reading an analysis folder: one Parquet file for each table, in the shape that it has today."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar

import polars as pl

from weakside.analysis.progress import Progress, silently, tracked
from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import CourtName, Matchup, Team

Rows = TypeVar("Rows", pl.DataFrame, pl.LazyFrame)

FORMAT = {"weakside_format": "1"}  # in each file's Parquet metadata
# Every version has written these, so a folder that lacks one is incomplete rather than old.
ALWAYS_WRITTEN = frozenset(
    {
        "games",
        "players",
        "possessions",
        "ticks",
        "positions",
        "eav",
        "touches",
        "passes",
        "shots",
        "opportunities",
    }
)
GAMES_AT_ONCE = 16  # whose positions take 250 MB
TEAM_COLUMNS = ("team_id", "player_team_id", "opponent_id")
NOT_PLAYERS = ("game_id", "home_id", "away_id", "set_id", *TEAM_COLUMNS)


@cache
def table_schemas() -> dict[str, pl.Schema]:
    from weakside.analysis.tables.build import game_tables  # which reads tables itself

    return {name: table.schema for name, table in game_tables("", Matchup(Team("1"), Team("2")), []).items()}


def scan_table(folder: Path | str, name: str, whole: bool = False) -> pl.LazyFrame:
    """The rows that count. Version 0.1.0 also stored attempts that the scorer lacks: `whole` keeps those."""
    rows = _with_todays_columns(folder, name)
    if whole or name not in ("shots", "free_throws"):
        return rows
    return rows.filter((pl.col("outcome_source") != "tracking") | ~_logged_by_first_version(folder))


def _with_todays_columns(folder: Path | str, name: str) -> pl.LazyFrame:
    """A table that is newer than the folder has no rows, and a column that is newer is null."""
    path, schema = Path(folder) / f"{name}.parquet", table_schemas().get(name, pl.Schema())
    if not path.is_file():
        if schema and name not in ALWAYS_WRITTEN and path.with_stem("games").is_file():
            return pl.LazyFrame(schema=schema)
        raise WeaksideError(f"{folder} has no {path.name}; make it with `weakside analyze GAMES --out DIR`")
    try:
        stored = pl.read_parquet_metadata(path)
    except pl.exceptions.PolarsError:
        raise WeaksideError(f"{path} is not a Parquet file; run `weakside analyze` again") from None
    # A table that an analyst has filtered and saved again has no version, and is taken as it is.
    if any(stored.get(key, version) != version for key, version in FORMAT.items()):
        raise WeaksideError(f"{path} is from a later version of Weakside; upgrade to open it")
    rows = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    present = rows.collect_schema()
    if not (lacking := [column for column in schema if column not in present]):
        return rows
    filled = (_stand_in(folder, column).cast(schema[column]).alias(column) for column in lacking)
    return rows.with_columns(filled).select(*schema, *(column for column in present if column not in schema))


def _stand_in(folder: Path | str, column: str) -> pl.Expr:
    if column != "outcome_source":
        return pl.lit(None)
    # Version 0.1.0 gave every possession of a game with a log the scorer's result, and did not say so.
    return (
        pl.when(_logged_by_first_version(folder)).then(pl.lit("play_by_play")).otherwise(pl.lit("tracking"))
    )


def _logged_by_first_version(folder: Path | str) -> pl.Expr:
    """Such a game has a log and no box score."""
    logged = read_table(folder, "games").drop_nulls("log_shots_matched")
    old = logged.join(read_table(folder, "box_score"), on="game_id", how="anti")
    return pl.col("game_id").is_in(old["game_id"].implode())


def read_table(folder: Path | str, name: str) -> pl.DataFrame:
    return scan_table(folder, name, whole=True).collect()


class Analysis:
    """The tables of a folder, and the names behind their ids."""

    def __init__(self, folder: Path | str, progress: Progress = silently) -> None:
        self.folder, self.progress = Path(folder), progress
        self._tables: dict[str, pl.DataFrame] = {}
        self.games = read_table(folder, "games")

    def table(self, name: str) -> pl.DataFrame:
        """A whole table, read once. Use `scan` for those with rows for every tick."""
        if name not in self._tables:
            self._tables[name] = self.scan(name).collect()
        return self._tables[name]

    def scan(self, name: str, whole: bool = False) -> pl.LazyFrame:
        """Only the games in `games` count, so filtering that table filters them all."""
        return self._stored(name, whole).filter(pl.col("game_id").is_in(self.games["game_id"].implode()))

    def _stored(self, name: str, whole: bool) -> pl.LazyFrame:
        return scan_table(self.folder, name, whole)

    def only(self, game_ids: Collection[str]) -> "Analysis":
        """The tables of some of the games. The others' rows are not read."""
        return SomeGames(self.games, self._stored, game_ids)

    def batches(self, text: str, game_ids: Collection[str] | None = None) -> Iterator["Analysis"]:
        """A few games at a time, in order, for work on their ticks: a season's do not fit in memory.

        There is always one batch. `text` says what is being done.
        """
        ids, stored = (
            sorted(set(self.games["game_id"] if game_ids is None else game_ids)),
            cache(self._stored),
        )
        for start in tracked(range(0, max(len(ids), 1), GAMES_AT_ONCE), text, self.progress):
            yield SomeGames(self.games, stored, ids[start : start + GAMES_AT_ONCE])

    def by_games(self, text: str, work: Callable[["Analysis"], pl.DataFrame]) -> pl.DataFrame:
        """The rows that `work` makes of each of the `batches`."""
        return pl.concat(map(work, self.batches(text)))

    @property
    def court(self) -> CourtName:
        """The court that most games were played on."""
        return "fiba" if 2 * (self.games["court"] == "fiba").sum() > len(self.games) else "nba"

    @cached_property
    def sides(self) -> pl.DataFrame:
        """Two rows a game: game_id, team_id, opponent_id, and the team's `team` (name) and `abbreviation`."""
        return pl.concat(
            self.games.select(
                "game_id",
                team_id=f"{side}_id",
                opponent_id=f"{other}_id",
                team=pl.coalesce(f"{side}_name", f"{side}_abbreviation", f"{side}_id"),
                abbreviation=pl.coalesce(f"{side}_abbreviation", f"{side}_name", f"{side}_id"),
            )
            for side, other in (("home", "away"), ("away", "home"))
        )

    @cached_property
    def titles(self) -> pl.DataFrame:
        """game_id, and `game`, such as "WAS at TOR"."""
        away, home = pl.last("abbreviation"), pl.first("abbreviation")
        return self.sides.group_by("game_id", maintain_order=True).agg(game=away + " at " + home)

    @cached_property
    def player_names(self) -> dict[str, str]:
        name = pl.coalesce(
            pl.col("name").drop_nulls().last(),
            "No. " + pl.col("jersey").drop_nulls().last(),
            "Player " + pl.col("player_id").first(),
        )
        return dict(self.table("players").group_by("player_id").agg(name).iter_rows())

    def player_name(self, column: str = "player_id") -> pl.Expr:
        return pl.col(column).replace(self.player_names)

    def team_name(self, column: str = "team_id", short: bool = False) -> pl.Expr:
        names = self.sides.select("team_id", "abbreviation" if short else "team")
        return pl.col(column).replace(dict(names.iter_rows()))

    def with_defense(self, table: pl.DataFrame) -> pl.DataFrame:
        """Add `defense_id` to a table whose `team_id` is the offense."""
        opponents = self.sides.select("game_id", "team_id", defense_id="opponent_id")
        return table.join(opponents, on=["game_id", "team_id"], how="left", maintain_order="left")

    def with_names(self, table: Rows) -> Rows:
        """A name beside each id: `handler` after `handler_id`, `team` after `team_id`."""
        columns, schema = [], table.collect_schema()
        for column, kind in schema.items():
            columns.append(pl.col(column))
            name, names = column.removesuffix("_id"), column.removesuffix("_ids") + "_names"
            if kind == pl.List(pl.String) and column.endswith("_ids") and names not in schema:
                columns.append(pl.col(column).list.eval(pl.element().replace(self.player_names)).alias(names))
            if kind != pl.String or name in schema:
                continue
            if column in TEAM_COLUMNS:
                columns.append(self.team_name(column).alias(name))
            elif column not in NOT_PLAYERS and "name" not in schema:
                columns.append(self.player_name(column).alias(name))
        return table.select(columns)


class SomeGames(Analysis):
    def __init__(
        self, games: pl.DataFrame, stored: Callable[[str, bool], pl.LazyFrame], game_ids: Collection[str]
    ) -> None:
        self._source, self._tables, self.progress = stored, {}, silently
        self.games = games.filter(pl.col("game_id").is_in(list(game_ids)))

    def _stored(self, name: str, whole: bool) -> pl.LazyFrame:
        # A range lets the reader pass over the rest of the file.
        ids = self.games["game_id"]
        first, last = (pl.lit(each, pl.String) for each in (ids.min(), ids.max()))
        return self._source(name, whole).filter(pl.col("game_id").is_between(first, last))


class HeldAnalysis(Analysis):
    """The same over tables that are in memory."""

    def __init__(self, tables: Mapping[str, pl.DataFrame]) -> None:
        self._held, self._tables, self.progress = tables, {}, silently
        self.games = self._whole("games")

    def _stored(self, name: str, whole: bool) -> pl.LazyFrame:
        return self._whole(name).lazy()

    def _whole(self, name: str) -> pl.DataFrame:
        if name not in self._held:
            raise WeaksideError(f"these tables lack `{name}`; give those of `analyze` or `read_tables`")
        return self._held[name]


class FolderTables(Mapping[str, pl.DataFrame]):
    """What `read_tables` returns."""

    def __init__(self, folder: Path, names: bool) -> None:
        self.analysis, self._names = Analysis(folder), names
        self._read: dict[str, pl.DataFrame] = {}

    def __getitem__(self, name: str) -> pl.DataFrame:
        if name not in self:
            raise KeyError(f"no table is called {name!r}; there are {', '.join(self)}")
        if name not in self._read:
            table = self.scan(name).collect()
            self._read[name] = self.analysis.with_names(table) if self._names else table
        return self._read[name]

    def scan(self, name: str) -> pl.LazyFrame:
        """A table to filter before it is read: a season's `positions` take gigabytes."""
        return self.analysis.scan(name, whole=True)

    def __contains__(self, name: object) -> bool:
        return name in table_schemas()

    def __iter__(self) -> Iterator[str]:
        return iter(table_schemas())

    def __len__(self) -> int:
        return len(table_schemas())

    def __repr__(self) -> str:
        return f"<Tables of {self.analysis.folder}: {', '.join(self)}>"


Source = Mapping[str, pl.DataFrame] | Analysis | Path | str


def read_tables(folder: Path | str, names: bool = False) -> FolderTables:
    """The tables of an analysis folder by name, as `analyze` returns them. Each is read when first used.

    `names` puts a name beside each id: `player` after `player_id`, and `team` after `team_id`.
    """
    return FolderTables(Path(folder).expanduser().absolute(), names)


def analysis_of(source: Source) -> Analysis:
    if isinstance(source, FolderTables):
        return source.analysis
    if isinstance(source, Mapping):
        return HeldAnalysis(source)
    return source if isinstance(source, Analysis) else Analysis(Path(source).expanduser())
