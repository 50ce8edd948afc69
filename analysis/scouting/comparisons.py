"""Everything about a team that might become a key, each beside the league's figure."""

from collections.abc import Iterator

from weakside.analysis.measures.repeats import Repeats, holds
from weakside.analysis.scouting.evidence import Comparison
from weakside.analysis.scouting.tallies import Rows, Tally
from weakside.analysis.scouting.team import Beside, End, Scouted
from weakside.analysis.scouting.words import COVERAGES, TYPES
from weakside.kernels.records import ON_COURT

# Points for each play of a habit: one that yields no more than other plays is still what a team will meet.
HABIT = 0.15
COVERAGE_HABIT = 0.05
SHOOTER_ERROR = 0.05  # points a play: the shot model can misjudge one man on every shot alike


def comparisons(team: Scouted, repeats: Repeats) -> list[Comparison]:
    """A subject is an end, a topic, and what the topic needs: a player first, then a type or a coverage."""
    regulars = {each.id for each in team.regulars}
    return [
        *_team(team.offense, "offense"),
        *_team(team.defense, "defense"),
        *_coverages(team.defense),
        *(each for man in team.regulars for each in _habits(team, man.id)),
        *(each for each in _attackers(team.offense) if each.subject[2] in regulars),
        *(each for each in _defenders(team.defense, repeats) if each.subject[2] in regulars),
    ]


def _per_100(end: End, size: float) -> float:
    return 100 * size / max(len(end.plays.own.frame), 1)


def _share(
    end: End, subject: tuple[str, ...], own: Tally | None, league: Tally | None, each: float
) -> Iterator[Comparison]:
    if own and league:
        weight = _per_100(end, own.size / own.share) * each
        # Of the plays and coverages on offer, what they do says more than what they do not.
        if subject[1] in ("type", "coverage") and own.share < league.share:
            weight /= 2
        yield Comparison(subject, "share", own, league, weight, only_more=subject[1] in ("usage", "player"))


def _at_stake(league: Tally | None, whole: Tally | None) -> float:
    """What such a play is worth more, or less, than the rest."""
    if league and whole and league.share < 1:
        return max(abs(league.worth - whole.worth) / (1 - league.share), HABIT)
    return HABIT


def _yield(
    end: End, subject: tuple[str, ...], own: Tally | None, league: Tally | None
) -> Iterator[Comparison]:
    if own and league:
        model_error = SHOOTER_ERROR if subject[1] in ("player", "pair") else 0.0
        yield Comparison(subject, "yield", own, league, _per_100(end, own.size), model_error=model_error)


def _team(end: End, name: str) -> Iterator[Comparison]:
    splits: list[tuple[Beside, str, dict[object, tuple[str, str]]]] = [
        (end.plays, "play_type", {each: ("type", each) for each in TYPES}),
        (end.plays, "ending", {each: ("ending", each) for each in ("turnover", "free_throws")}),
        (end.shots, "value", {3: ("shots", "threes")}),
        (end.shots, "rim", {True: ("shots", "rim")}),
    ]
    for rows, column, topics in splits:
        for value, topic in topics.items():
            own, league = (side.by(column).get((value,)) for side in rows)
            yield from _share(end, (name, *topic), own, league, _at_stake(league, rows.league.whole))
            if column == "play_type":
                yield from _yield(end, (name, *topic), own, league)
    at_the_rim = (side.as_scored.whole for side in end.shots.only(rim=True))
    yield from _yield(end, (name, "shots", "rim"), *at_the_rim)


def _coverages(end: End) -> Iterator[Comparison]:
    for coverage, words in COVERAGES.items():
        subject = ("defense", "coverage", coverage)
        own, league = (side.by(words.column).get((coverage,)) for side in end.picks)
        yield from _share(end, subject, own, league, COVERAGE_HABIT)
        yield from _yield(
            end, subject, *(side.by(words.column).get((coverage,)) for side in end.plays.only(action="pick"))
        )


def _habits(team: Scouted, player: str) -> Iterator[Comparison]:
    """How many of the plays he ends, beside an even share, and of which types."""
    end = team.offense
    if own := team.usage.get(player):
        even = own._replace(share=1 / ON_COURT, share_error=0.0)
        yield from _share(end, ("offense", "usage", player), own, even, HABIT)
    for (kind,), own in end.plays.own.only(player_id=player).by("play_type").items():
        if kind in TYPES:
            league = end.plays.league.by("play_type").get((kind,))
            each = _at_stake(league, end.plays.league.whole)
            yield from _share(end, ("offense", "player", player, kind), own, league, each)


def _attackers(end: End) -> Iterator[Comparison]:
    plays, picks, threes = end.plays, end.plays.only(action="pick"), end.shots.only(value=3, open=True)
    for (player, kind), own in plays.own.by("player_id", "play_type").items():
        if kind in TYPES:
            yield from _yield(
                end, ("offense", "player", player, kind), own, plays.league.by("play_type").get((kind,))
            )
    for pair, own in picks.own.by("action_player_id", "screener_id").items():
        yield from _yield(end, ("offense", "pair", *pair), own, picks.league.whole)
    for (player,), own in threes.own.as_scored.by("player_id").items():
        yield from _yield(end, ("offense", "shooter", player), own, threes.league.as_scored.whole)


def _defenders(end: End, repeats: Repeats) -> Iterator[Comparison]:
    for measure, (own, league, column) in defender_rows(end).items():
        if holds(repeats[measure]):
            for (defender,), tally in own.by(column).items():
                yield from _yield(end, ("defense", measure, defender), tally, league.whole)


def defender_rows(end: End) -> dict[str, tuple[Rows, Rows, str]]:
    """For each measure of `defender_repeats`: the team's rows, the league's, and the defender's column."""
    picks, rim = end.plays.only(action="pick"), end.shots.only(rim=True, met=True)
    return {
        "guarded": (end.plays.own.beyond_usual, end.plays.league.beyond_usual, "defender_id"),
        "picks": (picks.own.beyond_usual, picks.league.beyond_usual, "screener_defender_id"),
        "rim": (rim.own.as_scored, rim.league.as_scored, "defender_id"),
    }
