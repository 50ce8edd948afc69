"""Which of many comparisons the games support. Every one that was tried counts against the rest."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple

from weakside.analysis.scouting.tallies import Tally

FEWEST_PLAYS = 25
FEWEST_GAMES = 3  # one or two may be all about the opponent
FEWEST_FOR_A_YIELD = 6  # games
# The share of those that pass that may be luck. Opponents differ too, which no error here allows for.
FALSE_KEYS = {"share": 0.05, "yield": 0.01}
LEAST_YIELD = 0.08  # points a play
LEAST_RATIO = 1.2  # between two shares
LEAST_SHARE = 0.015


class Comparison(NamedTuple):
    """A team's `own` figure and the league's. `subject` says of what, such as ("offense", "type", "cut")."""

    subject: tuple[str, ...]
    measure: Literal["share", "yield"]
    own: Tally
    league: Tally
    weight: float  # points per 100 of the team's plays, for each unit of `gap`
    only_more: bool = False  # a lower figure is not worth telling
    model_error: float = 0.0  # points a play, of the luck-free figure

    @property
    def gap(self) -> float:
        if self.measure == "share":
            return self.own.share - self.league.share
        return self.own.worth - self.league.worth

    @property
    def real_gap(self) -> float:
        return self.gap if self.measure == "share" else self.own.points - self.league.points

    @property
    def error(self) -> float:
        if self.measure == "yield":
            return float((self.own.worth_error**2 + self.league.worth_error**2 + self.model_error**2) ** 0.5)
        # A share that is low by luck has too small an error of its own.
        if_usual = self.league.share * (1 - self.league.share) * self.own.share / self.own.size
        return float((max(self.own.share_error**2, if_usual) + self.league.share_error**2) ** 0.5)

    @property
    def by_luck(self) -> float:
        """The odds of such a gap, either way, if there were none."""
        return 2 * NormalDist().cdf(-abs(self.gap) / self.error) if self.error else 1.0

    @property
    def stake(self) -> float:
        """A cautious figure for the points per 100 plays that hang on it."""
        return (abs(self.gap) - self.error) * self.weight

    @property
    def testable(self) -> bool:
        games = FEWEST_GAMES if self.measure == "share" else FEWEST_FOR_A_YIELD

        def enough(tally: Tally, other: Tally) -> bool:
            expected = other.share * tally.size / tally.share if self.measure == "share" else 0
            return max(tally.size, expected) >= FEWEST_PLAYS and tally.games >= games

        return enough(self.own, self.league) and enough(self.league, self.own)

    @property
    def matters(self) -> bool:
        """It is large enough to act on, and real points bear out at least half of it."""
        if self.only_more and self.gap < 0:
            return False
        if self.measure == "yield":
            return abs(self.gap) >= LEAST_YIELD and self.real_gap / self.gap >= 0.5
        low, high = sorted((self.own.share, self.league.share))
        return high - low >= LEAST_SHARE and (
            high >= LEAST_RATIO * low or 1 - low >= LEAST_RATIO * (1 - high)
        )


def supported(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """The dearest first. Habits are tested apart from yields, or their many sure cases would let luck in."""
    kept = [
        each
        for measure, rate in FALSE_KEYS.items()
        for each in _discoveries(
            [each for each in comparisons if each.testable and each.measure == measure], rate
        )
        if each.matters
    ]
    return sorted(kept, key=lambda each: (-each.stake, each.subject))


def _discoveries(tried: list[Comparison], rate: float) -> list[Comparison]:
    """By Benjamini and Hochberg's rule."""
    tried = sorted(tried, key=lambda each: each.by_luck)
    passing = [rank for rank, each in enumerate(tried, 1) if each.by_luck <= rate * rank / len(tried)]
    return tried[: max(passing, default=0)]
