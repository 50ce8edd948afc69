"""Ids for the players whom a log names only in its descriptions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from weakside.feeds.names import named, words_of
from weakside.feeds.play_by_play.descriptions import from_player, other_name, player_name
from weakside.feeds.play_by_play.entries import Entry, other_team

LONGEST_NAME = 4  # words
MOST_NAMES = 3  # of one player: in full, with an initial, and without
People = Mapping[str | None, set[tuple[str, str]]]  # for each team, ids with a name that each goes by


def people_in(entries: Iterable[Entry]) -> defaultdict[str | None, set[tuple[str, str]]]:
    people: defaultdict[str | None, set[tuple[str, str]]] = defaultdict(set)
    names: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for entry in entries:
        if entry.player_id and entry.team_id:
            names[entry.team_id, entry.player_id].update(filter(None, (player_name(entry), entry.full_name)))
    for (team_id, player_id), counts in names.items():
        people[team_id].update((player_id, name) for name, _ in counts.most_common(MOST_NAMES))
    return people


def players_named(entry: Entry, people: Iterable[tuple[str, str]]) -> set[str]:
    """Those who fit the name that the description starts with."""
    words = from_player(entry).split()[:LONGEST_NAME]
    starts = (" ".join(words[:length]) for length in range(len(words), 0, -1))
    return next(filter(None, (named(start, people) for start in starts)), set())


def team_of_other(entry: Entry, teams: Iterable[str | None]) -> str | None:
    helped = entry.made or entry.kind == "substitution"
    return entry.team_id if helped else other_team(entry.team_id, teams)


def name_players(entries: Sequence[Entry], people: People) -> None:
    """Fill in the ids that descriptions give away. A name that two teammates share stays unknown."""
    teams = {entry.team_id for entry in entries} | set(people)
    called = defaultdict(set)
    for entry in entries:
        if entry.player_id and entry.kind != "substitution" and (name := player_name(entry)):
            called[entry.player_id].add(words_of(name))
    for entry in entries:
        if entry.player_id is None and entry.team_id and entry.kind not in ("timeout", "other"):
            entry.player_id = only(players_named(entry, people.get(entry.team_id, set())))
        if entry.other_player_id is None and (name := other_name(entry)):
            fitting = named(name, people.get(team_of_other(entry, teams), set()))
            if len(fitting) > 1:  # where one is always G. Hill, plain Hill is the other
                fitting = {each for each in fitting if not called[each] or words_of(name) in called[each]}
            entry.other_player_id = only(fitting - {entry.player_id})


def only(ids: set[str]) -> str | None:
    return next(iter(ids)) if len(ids) == 1 else None
