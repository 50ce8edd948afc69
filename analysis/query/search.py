"""The one query for plays, behind `find_plays`, `GET /v1/plays` and `weakside clips`."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import get_args
from weakref import WeakKeyDictionary

import polars as pl
from polars import col

from weakside.analysis.query import values
from weakside.analysis.query.filters import Query, query_of
from weakside.analysis.query.kinds import KINDS, LEAD_SECONDS, in_words
from weakside.analysis.query.names import Directory
from weakside.analysis.query.rows import LINEUPS, PLACE, POSSESSION, Searchable, fives, searchable
from weakside.analysis.query.values import Test, listed, word
from weakside.analysis.tables.read import NOT_PLAYERS, Analysis, Source, analysis_of
from weakside.engine.errors import WeaksideError
from weakside.engine.events.play import PlayType
from weakside.engine.events.space import ActionKind, Coverage, Mismatch, ScreenerCoverage

VOCABULARY = {
    "play_type": get_args(PlayType),
    "action": get_args(ActionKind),
    "coverage": tuple(dict.fromkeys(get_args(Coverage) + get_args(ScreenerCoverage))),
    "screener_coverage": get_args(ScreenerCoverage),
    "mismatch": get_args(Mismatch),
}
# How the filters that name a player read.
PARTS = {
    "handler": "{} with the ball",
    "screener": "{} screening",
    "defender": "Guarded by {}",
    "action_defender": "{} on the ball",
    "screener_defender": "{} on the screener",
    "passer": "{} as passer",
    "open": "{} open",
    "on_floor": "{} on the floor",
    "any": "{} involved",
}
IN_OPPORTUNITIES = ("passer", "open")
MOST_HELD = 256 << 20  # bytes of searchable tables


def find_plays(tables: Source, **filters: object) -> pl.DataFrame:
    """The plays that meet every filter, in the order of play, with names beside their ids.

    `tables` are those of `analyze` or `read_tables`, or a folder. The filters are `game`, `team`, `opponent`,
    `player` and `role`, `handler`, `screener`, `defender`, `lineup`, `play_type`, `action`, `coverage`,
    `set`, `outcome`, `period`, `clock`, `missed` and the others of `query.filters.FILTERS`. A list means any
    of its values. A name that could be two people raises `WeaksideError`.
    """
    search = Search(analysis_of(tables), query_of(filters))
    return search.told(search.rows)


class Index:
    """What every search of one analysis needs. It holds no reference to it, so that both can be freed."""

    def __init__(self, analysis: Analysis) -> None:
        self.names = Directory(analysis)
        self.tables: dict[str, Searchable] = {}  # the last used last
        self.fives: dict[str, pl.DataFrame] = {}


_indexes: WeakKeyDictionary[Analysis, Index] = WeakKeyDictionary()


class Search:
    """`found` gives the rows, for `take` or for counting, and `labels` has each filter in words."""

    def __init__(self, analysis: Analysis, query: Query) -> None:
        self.analysis, self.query = analysis, query
        self._index = _indexes.get(analysis) or _indexes.setdefault(analysis, Index(analysis))
        self.names = self._index.names
        self.of = word(self._one("of") or "plays", KINDS, "table")
        self.kind, (self.found, self.schema, _) = KINDS[self.of], self._table(self.of)
        self.labels: dict[str, str] = {}
        self.games = [self.names.game(text) for text in listed(query.get("game", ()))]
        self.teams = {
            side: [self.names.team(text) for text in listed(query.get(side, ()))]
            for side in ("team", "opponent")
        }
        if "role" in query and "player" not in query:
            raise WeaksideError("a role needs a player")
        self._by_place()
        self._by_words()
        self._by_players()
        self._by_set()
        self.ordered = self.found
        if order := self._one("order"):
            plain = [name for name, kind in self.schema.items() if not kind.is_nested()]
            column, largest_first = word(order, plain, "column"), order.startswith("-")
            self.ordered = self.found.sort(
                column, descending=largest_first, nulls_last=True, maintain_order=True
            )

    @cached_property
    def rows(self) -> pl.DataFrame:
        return self.take(self.ordered)

    def take(self, rows: pl.LazyFrame) -> pl.DataFrame:
        """Some of those found, with the columns of their table."""
        return rows.drop(PLACE).collect().cast(self.schema)

    def told(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Some of the rows, with names and in words."""

        def who(column: str) -> pl.Expr:
            return col(column).replace(self.names.surnames)

        return (
            self.analysis.with_names(rows.lazy())
            .with_columns(text=self.kind.text(who), detail=self.kind.detail(who))
            .collect()
            .insert_column(1, col("game_id").replace(self.names.games).alias("game"))
        )

    def columns_of(self, role: str, of: str | None = None) -> list[str]:
        """Those that say who had this role."""
        roles = self._roles(of or self.of)
        return list(roles.get(role) or roles[word(role, roles, f"role in {of or self.of}")])

    def _roles(self, of: str) -> dict[str, tuple[str, ...]]:
        ids = [
            name
            for name, kind in self._table(of).schema.items()
            if name.endswith("_id") and kind == pl.String and name not in NOT_PLAYERS
        ]
        roles = dict(KINDS[of].roles)
        others: dict[str, tuple[str, ...]] = {name.removesuffix("_id"): (name,) for name in ids}
        others |= {"on_floor": ("offense_ids",), "any": tuple(ids) or LINEUPS}
        return roles | {role: columns for role, columns in others.items() if role not in roles}

    def _table(self, name: str) -> Searchable:
        held = self._index.tables
        table = held[name] = held.pop(name) if name in held else searchable(self.analysis, name)
        while len(held) > 2 and sum(each.size for each in held.values()) > MOST_HELD:
            del held[next(iter(held))]
        return table

    def _lists(self, column: str, player_id: str) -> pl.Expr:
        if column not in LINEUPS:
            return col(column).list.contains(player_id)
        self._index.fives = self._index.fives or fives(self.analysis)
        return col(PLACE).is_in(self._index.fives[column].filter(player_id=player_id)[PLACE].implode())

    def _within(self, possessions: pl.DataFrame) -> None:
        keys = possessions.lazy().select(POSSESSION).cast(self.found.select(POSSESSION).collect_schema())
        self.found = self.found.join(keys, on=POSSESSION, how="semi", maintain_order="left")

    def _one(self, name: str) -> str | None:
        if len(given := self.query.get(name, [])) > 1:
            raise WeaksideError(f"{name} takes one value, not {' and '.join(given)}")
        return given[0] if given else None

    def _keep(self, name: str, tests: Iterable[Test], form: str = "{}") -> None:
        """Those that pass any of a filter's tests, if it was given."""
        if name not in self.query:
            return
        tests = list(tests)
        if any(set(test.holds.meta.root_names()) - {*self.schema, PLACE} for test in tests):
            raise WeaksideError(f"{self.of} have no {name}")
        self.found = self.found.filter(pl.any_horizontal(False, *(test.holds for test in tests)))
        self.labels[name] = form.format(" or ".join(test.label for test in tests))

    def _each(self, name: str) -> list[str]:
        return listed(self.query.get(name, ()))

    def _by_place(self) -> None:
        names, games = self.names, self.games
        title = names.games[games[0]] if len(games) == 1 else f"{len(games)} games"
        self._keep("game", [Test(col("game_id").is_in(games), title)])
        for side, form in (("team", "{}"), ("opponent", "Against {}")):
            self._keep(
                side, (Test(col(f"{side}_id") == id, names.teams[id]) for id in self.teams[side]), form
            )
        self._keep("period", map(values.period, self._each("period")))
        self._keep("clock", map(values.clock, self._each("clock")))
        chances = (Test(col("chance") == values.whole(text, "chance"), text) for text in self._each("chance"))
        self._keep("chance", chances, "Chance {}")
        if "possession" in self.query:
            places = pl.DataFrame(
                list(map(self._place, self._each("possession"))),
                {name: self.schema[name] for name in POSSESSION},
                orient="row",
            )
            self._within(places)
            self.labels["possession"] = "Chosen possessions"

    def _place(self, text: str) -> tuple[str, int]:
        game, _, number = text.rpartition(":")
        if not game and len(only := self.games or list(self.names.games)) != 1:
            raise WeaksideError(f"with several games a possession is written GAME:{text}")
        return self.names.game(game) if game else only[0], values.whole(number, "a possession")

    def _by_words(self) -> None:
        for name, known in VOCABULARY.items():
            chosen = [word(text, known, name.replace("_", " ")) for text in self._each(name)]
            self._keep(name, (Test(self.is_(name, each), in_words(each)) for each in chosen))
        if "outcome" in self.query and not self.kind.outcomes:
            raise WeaksideError(f"{self.of} have no outcome")
        outcomes = [word(text, self.kind.outcomes, "outcome") for text in self._each("outcome")]
        self._keep("outcome", (Test(self.kind.outcomes[each], in_words(each)) for each in outcomes))
        if telling := self._one("telling"):
            wanted = values.truth(telling, "telling")
            self._keep("telling", [Test(col("telling") == wanted, f"{'No g' if wanted else 'G'}arbage time")])
        if tests := [values.column_test(text, self.schema) for text in self.query.get("where", ())]:
            every = pl.all_horizontal(test.holds for test in tests)
            self._keep("where", [Test(every, ", ".join(test.label for test in tests))])

    def is_(self, name: str, value: str) -> pl.Expr:
        if name == "coverage":
            return (col("coverage") == value) | (col("screener_coverage") == value)
        return col("kind" if (name, self.of) == ("action", "actions") else name) == value

    def _by_players(self) -> None:
        role = self._one("role")
        roles = [*self._roles(self.of), *IN_OPPORTUNITIES]
        role = word(role, dict.fromkeys(roles), "role") if role else None
        in_opportunities = None
        if role and role not in self._roles(self.of):
            in_opportunities = self._player_test("player", self.columns_of(role, "opportunities"))
            self.labels["player"] = PARTS[role].format(in_opportunities.label)
        elif "player" in self.query:
            columns = self.columns_of(role or next(iter(self.kind.roles)))
            self._keep("player", [self._player_test("player", columns)], PARTS.get(role or "", "{}"))
        for name in (name for name in PARTS if name in self.query):
            if name not in self._roles(self.of):
                raise WeaksideError(f"{self.of} have no {name}")
            self._keep(name, [self._player_test(name, self.columns_of(name))], PARTS[name])
        for name, column, form in zip(
            ("lineup", "opponent_lineup"), LINEUPS, ("With {}", "Against {}"), strict=True
        ):
            if ids := self._players(name, [column]):
                for id in ids:
                    self.found = self.found.filter(self._lists(column, id))
                self.labels[name] = form.format(", ".join(self.names.surnames[id] for id in ids))
        self._by_opportunities(in_opportunities)

    def _players(self, name: str, columns: Collection[str]) -> list[str]:
        sides = {"opponent" if "defen" in column or "helper" in column else "team" for column in columns}
        # A rebounder, a fouler or the other man of a play may be of either team.
        either = len(sides) > 1 or "player_team_id" in self.schema or "other_player_id" in columns
        teams = [] if either else self.teams[sides.pop()]
        return [
            id for text in self.query.get(name, ()) for id in self.names.players_in(text, self.games, teams)
        ]

    def _player_test(self, name: str, columns: Collection[str]) -> Test:
        ids = self._players(name, columns)
        tests = [col(column).is_in(ids) for column in columns if column.endswith("_id")]
        tests += [self._lists(column, id) for column in columns if column.endswith("_ids") for id in ids]
        return Test(pl.any_horizontal(False, *tests), " or ".join(self.names.players[id] for id in ids))

    def _by_set(self) -> None:
        if "set" not in self.query:
            return
        from weakside.analysis.query.sets import runs_of

        teams = self.teams["team"] or list(self.names.teams)
        runs = runs_of(self.analysis, self.query["set"], {id: self.names.teams[id] for id in teams})
        self._within(runs)
        self.labels["set"] = " or ".join(runs["set"].unique(maintain_order=True))

    def _by_opportunities(self, his: Test | None) -> None:
        text = self._one("missed")
        missed = text and values.truth(text, "missed")
        if text:
            self.labels["missed"] = "Missed opportunity" if missed else "No missed opportunity"
        if self.of == "opportunities":
            self.found = self.found.filter(col("missed").fill_null(False) == missed) if text else self.found
            return
        if not (text or his):
            return
        found = self._table("opportunities").rows.filter(his.holds if his else True)
        if text:
            found = found.filter(col("missed").fill_null(False) == (missed or not his))
        first = found.group_by(POSSESSION).agg(opening=pl.min("time") - LEAD_SECONDS)
        first = first.cast(self.found.select(POSSESSION).collect_schema())
        if text and not missed and not his:
            self.found = self.found.join(first, on=POSSESSION, how="anti", maintain_order="left")
            return
        self.found = (
            self.found.join(first, on=POSSESSION, maintain_order="left")
            .with_columns(
                clip_start=pl.when(col("clip_start") > col("opening")).then("opening").otherwise("clip_start")
            )
            .drop("opening")
        )
