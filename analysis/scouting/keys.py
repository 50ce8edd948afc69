"""The keys: the few supported comparisons that matter most, in a coach's sentences."""

from collections.abc import Iterable
from typing import NamedTuple

from weakside.analysis.report.blocks import number
from weakside.analysis.scouting.evidence import Comparison
from weakside.analysis.scouting.tallies import Filter, Tally
from weakside.analysis.scouting.team import Scouted, leader
from weakside.analysis.scouting.words import COVERAGES, TYPES, capital
from weakside.analysis.words import counted

FEWEST_KEYS, MOST_KEYS = 3, 5
MOST_AT_AN_END = 3  # while the other end has any left
FEWEST_OF_A_TYPE = 10
PLAYER_TOPICS = ("player", "pair", "shooter", "guarded", "picks", "rim")


class Linked(NamedTuple):
    text: str
    plays: Filter


Words = list[str | Linked]


class Key(NamedTuple):
    headline: str
    evidence: Words
    comparison: Comparison

    @property
    def text(self) -> str:
        return "".join(each if isinstance(each, str) else each.text for each in self.evidence)


def chosen(supported: Iterable[Comparison]) -> list[Comparison]:
    """The dearest, with no two about one player or play. Both ends and unlike sentences come first."""
    told: set[tuple[str, str]] = set()
    distinct = []
    for each in supported:
        end, topic, *about = each.subject
        # Shows and drops are two sides of one habit, as are going over and going under.
        about = [COVERAGES[about[0]].column] if topic == "coverage" else about
        if not told & (subjects := {(end, name) for name in about}):
            told |= subjects
            distinct.append(each)
    first: list[Comparison] = []
    for each in distinct:
        at_its_end = [other for other in first if other.subject[0] == each.subject[0]]
        if len(at_its_end) < MOST_AT_AN_END and _form(each) not in map(_form, at_its_end):
            first.append(each)
    first = [*first, *(each for each in distinct if each not in first)][:MOST_KEYS]
    return sorted(first, key=lambda each: each.subject[0] == "defense")


def _form(comparison: Comparison) -> tuple[str, str, bool]:
    return comparison.subject[1], comparison.measure, comparison.gap > 0


def about_player(supported: Iterable[Comparison], player_id: str) -> list[Comparison]:
    return [each for each in supported if each.subject[1] in PLAYER_TOPICS and player_id in each.subject[2:]]


def key_of(team: Scouted, comparison: Comparison) -> Key:
    headline, evidence = (_habit if comparison.measure == "share" else _yield)(team, comparison)
    return Key(capital(headline) + ".", evidence, comparison)


def _habit(team: Scouted, comparison: Comparison) -> tuple[str, Words]:
    (end, topic, what), own, league = comparison.subject, comparison.own, comparison.league
    they, their, more = team.say("they", "we"), team.say("their", "our"), comparison.gap > 0
    attacking, many = end == "offense", "a lot of" if more else "few"
    whose = their if attacking else "opponents'"
    if topic == "coverage":
        headline = f"{they} {COVERAGES[what].verb} {'more' if more else 'fewer'} picks than most"
        things, rows = "picks", team.defense.plays.own.only(action="pick")
        yields = rows.by(COVERAGES[what].column).get((what,))
    elif topic == "type":
        headline = f"{they} {'get' if attacking else 'give up'} {many} {TYPES[what].plays}"
        things, yields = f"{whose} plays", own
    else:
        offense, defense = {
            "turnover": (f"commit {many} turnovers", f"force {many} turnovers"),
            "free_throws": (
                f"{'often' if more else 'seldom'} get to the line",
                f"{'often' if more else 'seldom'} put men on the line",
            ),
            "threes": (f"take {many} threes", f"give up {many} threes"),
            "rim": (f"get {many} shots at the rim", f"give up {many} shots at the rim"),
        }[what]
        headline = f"{they} {offense if attacking else defense}"
        things, yields = (f"{whose} plays", None) if topic == "ending" else (f"{whose} shots", own)
    sample = f"{own.size:,} of {round(own.size / own.share):,} in {counted(len(team.game_ids), 'game')}"
    words: Words = [
        Linked(f"{own.share:.0%}", own.plays),
        f" of {things} (",
        Linked(sample, own.plays),
        "), against ",
    ]
    words += [Linked(f"{league.share:.0%}", league.plays), f" for the {team.league}."]
    if yields:
        words += [" Each brings ", Linked(f"{yields.points:.2f}", yields.plays), " points."]
    if attacking and more and topic == "type":
        words += _led_by(team, team.offense.plays.own.under({"play_type": what}, "player_id"))
    return headline, words


def _yield(team: Scouted, comparison: Comparison) -> tuple[str, Words]:
    (end, topic, *about), own, league = comparison.subject, comparison.own, comparison.league
    they, their, high = team.say("they", "we"), team.say("their", "our"), comparison.gap > 0
    man, things = team.surnames.get(about[0], ""), "plays"
    well, more = "well" if high else "poorly", []
    match end, topic:
        case "offense", "type":
            headline = f"{they} score {well} {TYPES[about[0]].by}"
            more = _led_by(team, team.offense.plays.own.under({"play_type": about[0]}, "player_id"))
        case "defense", "type":
            headline = f"opponents score {well} {TYPES[about[0]].by}"
        case "offense", "shots":
            headline, things = f"{they} finish {well} at the rim", "shots"
        case "defense", "shots":
            headline, things = f"opponents finish {well} at the rim", "shots"
        case _, "coverage":
            headline = f"picks score {well} against {their} {COVERAGES[about[0]].noun}"
        case _, "player":
            by = TYPES[about[1]].by
            theirs = f"stop {man} {by}" if high else f"live with {man} {by}"
            headline = team.say(theirs, f"{man} scores {well} {by}")
        case _, "pair":
            headline = f"{man}–{team.surnames[about[1]]} picks score {well}"
        case _, "shooter":
            theirs = f"do not leave {man} open" if high else f"{man} can be left at the three-point line"
            headline, things = team.say(theirs, f"{man}'s open threes score {well}"), "open threes"
        case _, "rim":
            theirs = f"go at {man} at the rim" if high else f"do not challenge {man} at the rim"
            headline = team.say(theirs, f"opponents finish {well} against {man} at the rim")
            things = "shots that he met"
        case _:
            return _attacked(team, comparison)
    words: Words = [Linked(f"{own.points:.2f}", own.plays), " points each on "]
    words += [Linked(f"{own.size:,} {things}", own.plays), f" in {counted(own.games, 'game')}, against "]
    words += [Linked(f"{league.points:.2f}", league.plays), f" for the {team.league}"]
    if own.worth != own.points:
        words += ["; without the luck, ", Linked(f"{own.worth:.2f}", own.plays), " against "]
        words += [Linked(f"{league.worth:.2f}", league.plays)]
    return headline, [*words, ".", *more]


def _attacked(team: Scouted, comparison: Comparison) -> tuple[str, Words]:
    (_, topic, defender), own, high = comparison.subject, comparison.own, comparison.gap > 0
    man, well = team.surnames[defender], "well" if high else "poorly"
    if topic == "picks":
        theirs = f"put {man} in picks" if high else f"do not screen with {man}'s man"
        headline, things = (
            team.say(theirs, f"picks score {well} when {man} guards the screener"),
            "plays off picks",
        )
    else:
        theirs = f"attack {man}" if high else f"do not go at {man}"
        headline, things = team.say(theirs, f"{man}'s man scores {well}"), "plays by his man"
    words: Words = [Linked(f"{own.size:,} {things}", own.plays), f" in {counted(own.games, 'game')} brought "]
    words += [
        Linked(number(comparison.real_gap, "+.2f"), own.plays),
        " points each over what those men usually get",
    ]
    words += ["; without the luck, ", Linked(number(comparison.gap, "+.2f"), own.plays), "."]
    if high and topic == "guarded" and (way := best_way(team, defender)):
        words += [
            f" The most came {TYPES[way[0]].by} (",
            Linked(counted(way[1].size, "play"), way[1].plays),
            ").",
        ]
    return headline, words


def best_way(team: Scouted, defender_id: str) -> tuple[str, Tally] | None:
    """The type of play that has brought the most luck-free points against him, beyond the usual."""
    rows, him = team.defense.plays.own, {"defender_id": defender_id}
    gains = {
        kind: tally.worth * tally.size
        for (kind,), tally in rows.beyond_usual.under(him, "play_type").items()
        if kind in TYPES and tally.worth > 0 and tally.points > 0 and tally.size >= FEWEST_OF_A_TYPE
    }
    best = max(gains, key=lambda kind: gains[kind], default=None)
    return (best, rows.under(him, "play_type")[best,]) if best else None


def _led_by(team: Scouted, by_player: dict[tuple[str, ...], Tally]) -> Words:
    top = leader(by_player)
    return (
        [f" {team.surnames[top[0]]} has the most, ", Linked(f"{top[1].size:,}", top[1].plays), "."]
        if top
        else []
    )
