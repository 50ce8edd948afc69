"""A search's playlist, with the ways to narrow it that are worth a tap."""

from collections.abc import Callable, Iterator
from typing import Any

import polars as pl
import polars.selectors as cs
from polars import col

from weakside.analysis.query.kinds import in_words
from weakside.analysis.query.playlist import Choice, ChoiceGroup, Chosen, Playlist
from weakside.analysis.query.rows import POSSESSION, coded
from weakside.analysis.query.search import Search
from weakside.analysis.query.sets import has_sets
from weakside.analysis.query.values import period_name
from weakside.analysis.scouting.sets import sets_of

MOST_CHOICES = 6
MOST_TEAMS = 40
PAIR = ("action", "handler", "screener")
PLAYERS = ("player", "handler", "screener", "defender")
# What the choices are counted from, beside the ids.
COUNTED = (
    *("possession", "period", "kind", "action", "play_type", "coverage", "screener_coverage"),
    *("outcome", "ending", "points", "made", "missed", "completed"),
)
OUTCOMES_NOT_OFFERED = ("shot", "scored", "cut", "unknown")


def playlist(search: Search, offset: int, limit: int, choices: bool) -> Playlist:
    counted = [name for name in search.schema if name in COUNTED or name.endswith("_id")]
    rows = coded(
        search.found.select(counted if choices else cs.by_name("game_id", "points", require_all=False))
    ).collect()
    shown: Any = search.told(search.take(search.ordered.slice(offset, limit))).to_dicts()
    return Playlist(
        of=search.of.replace("_", " "),
        singular=search.kind.singular,
        count=len(rows),
        games=rows["game_id"].n_unique(),
        points=int(rows["points"].sum()) if search.of == "plays" else None,
        chosen=list(_chosen(search)),
        choices=[group for group in _groups(search, rows) if group.choices] if choices else [],
        plays=shown,
    )


def _chosen(search: Search) -> Iterator[Chosen]:
    labels = dict(search.labels)
    if all(len(search.query.get(name, ())) == 1 for name in PAIR):
        handler, screener = (search.query[name][0] for name in PAIR[1:])
        if handler in search.names.players and screener in search.names.players:
            labels = {name: label for name, label in labels.items() if name not in PAIR[1:]}
            labels["action"] = _pair(search, labels["action"], handler, screener)
    for name, label in labels.items():
        paired = name == "action" and "handler" in search.query.keys() - labels.keys()
        names = PAIR if paired else ("player", "role") if name == "player" else (name,)
        yield Chosen(_titled(label), list(names))


def _pair(search: Search, action: str, handler: str, screener: str) -> str:
    return f"{search.names.surnames[handler]}–{search.names.surnames[screener]} {in_words(action)}s"


def _titled(label: str) -> str:
    return label[:1].upper() + label[1:]


def _sets(search: Search, rows: pl.DataFrame) -> Iterator[Choice]:
    teams = search.teams["team"]
    if len(teams) == 1 and "set" not in search.query and has_sets(search.analysis):
        runs = sets_of(search.analysis, teams[0]).join(
            rows[POSSESSION].cast({"game_id": pl.String}), on=POSSESSION
        )
        counts = runs.group_by("set_id", "set").len().sort("len", "set_id", descending=True)
        yield from (Choice(name, count, {"set": id}) for id, name, count in counts.head(MOST_CHOICES).rows())


def _groups(search: Search, rows: pl.DataFrame) -> Iterator[ChoiceGroup]:
    names, query = search.names, search.query

    def group(
        title: str, columns: dict[str, str], label: Callable[..., str], most: int = MOST_CHOICES
    ) -> ChoiceGroup:
        """The commonest values of these filters' columns, unless one is chosen, or would change nothing."""
        if columns.keys() & query.keys() or set(columns.values()) - set(rows.columns):
            return ChoiceGroup(title, [])
        by = list(columns.values())
        counts = rows.lazy().drop_nulls(by).group_by(by).len().filter(col("len") < len(rows))
        counts = counts.cast({pl.Categorical: pl.String})
        for name in set(columns) & set(PLAYERS):
            counts = counts.filter(col(columns[name]).is_in(list(names.players)))
        top = (
            counts.sort("len", *by, descending=[True] + [False] * len(by))
            .head(most)
            .collect(engine="in-memory")
        )
        return ChoiceGroup(
            title,
            [
                Choice(_titled(label(*values)), count, dict(zip(columns, map(str, values), strict=True)))
                for *values, count in top.iter_rows()
            ],
        )

    def counted(title: str, name: str, tests: dict[str, pl.Expr]) -> ChoiceGroup:
        counts = {} if name in query or not tests else rows.select(**tests).sum().row(0, named=True)
        choices = (Choice(_titled(in_words(each)), count, {name: each}) for each, count in counts.items())
        return ChoiceGroup(title, [each for each in choices if 0 < each.count < len(rows)])

    def in_order(found: ChoiceGroup, name: str | None = None) -> ChoiceGroup:
        found.choices.sort(key=lambda each: int(each.filters[name]) if name else each.label)
        return found

    action, handler = ("kind", "player_id") if search.of == "actions" else ("action", "action_player_id")
    yield in_order(group("Offense", {"team": "team_id"}, names.teams.__getitem__, MOST_TEAMS))
    pair = dict(zip(PAIR, (action, handler, "screener_id"), strict=True))
    yield group("Pairs", pair, lambda *values: _pair(search, *values))
    if "coverage" in rows:
        kinds = sorted({*rows["coverage"].unique(), *rows["screener_coverage"].unique()} - {None})
        coverages = counted("Coverage", "coverage", {each: search.is_("coverage", each) for each in kinds})
        coverages.choices.sort(key=lambda each: -each.count)
        yield coverages
    yield group("Play type", {"play_type": "play_type"}, in_words, MOST_TEAMS)
    if len(his := search.columns_of(next(iter(search.kind.roles)))) == 1 and his[0].endswith("_id"):
        yield group("Player", {"player": his[0]}, names.players.__getitem__)
    outcomes = {name: test for name, test in search.kind.outcomes.items() if name not in OUTCOMES_NOT_OFFERED}
    yield counted("Outcome", "outcome", outcomes)
    yield ChoiceGroup("Set", list(_sets(search, rows)))
    yield group("Action", {"action": action}, in_words, MOST_TEAMS)
    yield group("Defender", {"defender": "defender_id"}, names.players.__getitem__)
    yield in_order(group("Period", {"period": "period"}, period_name), "period")
    yield in_order(group("Defense", {"opponent": "opponent_id"}, names.teams.__getitem__, MOST_TEAMS))
