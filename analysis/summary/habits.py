"""What a team runs and how it guards picks in its other games, and what it is doing differently tonight."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import NormalDist

from weakside.analysis.possessions import PossessionRecord
from weakside.analysis.scouting.words import COVERAGES, TYPES
from weakside.analysis.summary.shapes import ActionLine, moments
from weakside.analysis.words import counted

FALSE_CHANGES = 0.05  # the odds of a line at one end of the floor when nothing has changed
FEWEST_TONIGHT = 10  # plays or picks
LEAST_CHANGE = 0.1  # of them
ALL = "all"

Instant = tuple[int | None, float | None]


@dataclass(frozen=True)
class Habits:
    """Its own plays by type, and the picks that it guarded by coverage, each with a count of `ALL`."""

    games: int = 0
    plays: Counter[str] = field(default_factory=Counter)
    picks: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of_game(
        cls, play_types: Iterable[str | None], coverages: Iterable[tuple[str | None, str | None]]
    ) -> "Habits":
        plays = Counter(name for kind in play_types if kind for name in (kind, ALL))
        picks = Counter(name for both in coverages for name in _named(*both))
        return cls(int(bool(plays)), plays, picks) if plays else cls()

    def __add__(self, other: "Habits") -> "Habits":
        return Habits(self.games + other.games, self.plays + other.plays, self.picks + other.picks)


def habits_of(records: Iterable[PossessionRecord], team_id: str) -> Habits:
    """Of one game. One that was stored before plays had types counts for nothing."""
    telling = [each for each in records if each.telling]
    guarded = (action for each in telling if each.team_id != team_id for action in each.actions)
    return Habits.of_game(
        (play.play_type for each in telling if each.team_id == team_id for play in each.plays),
        ((action.coverage, action.screener_coverage) for action in guarded if action.kind == "pick"),
    )


def _named(coverage: str | None, screener_coverage: str | None) -> list[str]:
    parts = {"coverage": coverage, "screener_coverage": screener_coverage}
    return [ALL, *(name for name, words in COVERAGES.items() if parts[words.column] == name)]


def play_change(records: list[PossessionRecord], usual: Habits) -> list[ActionLine]:
    """Of the team that had these possessions, for its opponent."""
    tonight = [
        ([play.play_type, ALL], (play.possession, play.time))
        for record in records
        for play in record.plays
        if play.play_type
    ]
    texts = {name: f"They {words.verb} {{}} than usual" for name, words in TYPES.items()}
    return _change(tonight, usual.plays, usual.games, texts, "plays")


def coverage_change(records: list[PossessionRecord], usual: Habits) -> list[ActionLine]:
    """Of the team that defended these possessions, for its opponent."""
    tonight = [
        (_named(action.coverage, action.screener_coverage), (action.possession, action.start_time))
        for record in records
        for action in record.actions
        if action.kind == "pick"
    ]
    texts = {name: f"They {words.verb} {{}} picks than usual" for name, words in COVERAGES.items()}
    return _change(tonight, usual.picks, usual.games, texts, "picks")


def _change(
    tonight: Iterable[tuple[Iterable[str], Instant]],
    usual: Counter[str],
    games: int,
    texts: Mapping[str, str],
    things: str,
) -> list[ActionLine]:
    """The surest change that is too large for luck with so many tried, and a rise before a fall."""
    instants: dict[str, list[Instant]] = {name: [] for name in (ALL, *texts)}
    for names, instant in tonight:
        for name in instants.keys() & names:
            instants[name].append(instant)
    total, before = len(instants[ALL]), usual[ALL]
    if total < FEWEST_TONIGHT or not before:
        return []
    gaps = {name: len(instants[name]) / total - usual[name] / before for name in texts}
    odds = {
        name: _by_luck(len(instants[name]), total, usual[name], before)
        for name in texts
        if abs(gaps[name]) >= LEAST_CHANGE
    }
    sure = [name for name in odds if odds[name] <= FALSE_CHANGES / len(texts)]
    if not sure:
        return []
    name = min(sure, key=lambda name: (gaps[name] < 0, odds[name]))
    count, more = len(instants[name]), gaps[name] > 0
    sample = f"{count} of {total} {things}, {count / total:.0%}"
    sample += f" · {usual[name] / before:.0%} in {counted(games, 'stored game')}"
    shown = moments(instants[name if more else ALL])
    return [
        ActionLine(
            "change",
            texts[name].format("more" if more else "fewer" if things == "picks" else "less"),
            count,
            None,
            sample,
            shown,
        )
    ]


def _by_luck(count: int, total: int, usual: int, before: int) -> float:
    """The odds of two shares so far apart, by the ratio of their likelihoods."""
    share = (count + usual) / (total + before)
    cells = (
        (count, total * share),
        (total - count, total * (1 - share)),
        (usual, before * share),
        (before - usual, before * (1 - share)),
    )
    ratio = 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)
    return 2 * NormalDist().cdf(-math.sqrt(max(ratio, 0)))
