"""The keys: the few supported comparisons that matter most, in a coach's sentences."""

from collections.abc import Iterable
from typing import NamedTuple

from weakside.analysis.report.blocks import number
from weakside.analysis.scouting.evidence import FEWEST_PLAYS, Comparison
from weakside.analysis.scouting.tallies import Filter, Tally
from weakside.analysis.scouting.team import Scouted, leader
from weakside.analysis.scouting.words import COVERAGES, TYPES, capital
from weakside.analysis.words import counted

FEWEST_KEYS, MOST_KEYS = 3, 5
MOST_AT_AN_END = 3  # while the other end has any left
FEWEST_OF_A_TYPE = 10
MOST_ALIKE = 2
LEAST_STAKE = 0.15  # points per 100 plays: less is true, but no key to a game
PLAYER_TOPICS = ("usage", "player", "pair", "shooter", "guarded", "picks", "rim")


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
        if each.stake < LEAST_STAKE:
            continue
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
    for each in distinct:
        alike = sum(_form(other) == _form(each) for other in first)
        if each not in first and (alike < MOST_ALIKE or len(first) < FEWEST_KEYS):
            first.append(each)
    return sorted(first[:MOST_KEYS], key=lambda each: each.subject[0] == "defense")


def _form(comparison: Comparison) -> tuple[str, str, bool]:
    return comparison.subject[1], comparison.measure, comparison.gap > 0


def about_player(supported: Iterable[Comparison], player_id: str) -> list[Comparison]:
    return [each for each in supported if each.subject[1] in PLAYER_TOPICS and player_id in each.subject[2:]]


def key_of(team: Scouted, comparison: Comparison) -> Key:
    habit = _player_habit if comparison.subject[1] in PLAYER_TOPICS else _habit
    headline, evidence = (habit if comparison.measure == "share" else _yield)(team, comparison)
    return Key(capital(headline) + ".", evidence, comparison)


def _player_habit(team: Scouted, comparison: Comparison) -> tuple[str, Words]:
    (_, topic, player, *kind), own, league = comparison.subject, comparison.own, comparison.league
    man, games = team.surnames[player], team.offense.plays.own.by("player_id")[player,].games
    each: Words = [" Each brings ", Linked(f"{own.points:.2f}", own.plays), " points"]
    if topic == "player":
        by = TYPES[kind[0]].by
        words = [
            *_share_of(own, "his plays", games),
            ", against ",
            Linked(f"{league.share:.0%}", league.plays),
        ]
        return team.say(f"expect {man} {by}", f"opponents expect {man} {by}"), [
            *words,
            f" for the {team.league}.",
            *each,
            ".",
        ]
    words = ["He ends ", *_share_of(own, "the plays that he is on the floor for", games), ".", *each]
    types = team.offense.plays.own.under({"player_id": player}, "play_type").items()
    for link, ((name,), tally) in zip(
        ("; the most come", " and"), (each for each in types if each[0][0] in TYPES), strict=False
    ):
        words += [f"{link} {TYPES[name].by} (", Linked(f"{tally.size:,}", tally.plays), ")"]
    rivals = [each for each in team.usage.values() if each.size >= FEWEST_PLAYS]
    first = all(own.share >= each.share and own.size >= each.size for each in rivals)
    through = f"{team.say('their', 'our')} offense runs through {man}"
    return through if first else f"{man} gets more than his share", [*words, "."]


def _share_of(own: Tally, things: str, games: int) -> Words:
    sample = f"{own.size:,} of {round(own.size / own.share):,} in {counted(games, 'game')}"
    return [Linked(f"{own.share:.0%}", own.plays), f" of {things} (", Linked(sample, own.plays), ")"]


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
        does, them = f"{TYPES[what].verb} {'more' if more else 'less'}", team.say("them", "us")
        headline = f"{they} {does} than most" if attacking else f"opponents {does} against {them}"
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
    words = [*_share_of(own, things, len(team.game_ids)), ", against "]
    words += [Linked(f"{league.share:.0%}", league.plays), f" for the {team.league}."]
    if yields:
        words += [" Each brings ", Linked(f"{yields.points:.2f}", yields.plays), " points."]
    if attacking and more and topic == "type":
        words += _led_by(team, team.offense.plays.own.under({"play_type": what}, "player_id"))
    return headline, words


def _yield(team: Scouted, comparison: Comparison) -> tuple[str, Words]:
    (end, topic, *about), own, league = comparison.subject, comparison.own, comparison.league
    they, high = team.say("they", "we"), comparison.gap > 0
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
            headline = f"picks score {well} {COVERAGES[about[0]].against(team.ours)}"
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
