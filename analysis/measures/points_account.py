"""Why a team has its score: parts that add up to it exactly.

A possession brings attempts, which are shots and trips to the line: one, less one for a turnover, and one
more for each second chance. So its points are the league's, plus what turnovers and second chances did
to the number of attempts, plus what each attempt brought beyond the league's.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from weakside.analysis.plays import attempts_in
from weakside.analysis.score_sheet import Line

PartName = Literal[
    "possessions", "turnovers", "shot_quality", "shot_making", "second_chances", "free_throws", "not_tracked"
]
# The NBA's, from the logs of 154 games of 2015-16.
ATTEMPT_POINTS, SHOT_POINTS = 1.078, 0.998
TURNOVERS, SECOND_CHANCES = 0.148, 0.142  # a possession
POSSESSION_POINTS = ATTEMPT_POINTS * (1 - TURNOVERS + SECOND_CHANCES)


class Part(Struct):
    """`lines` are the plays that the part counts."""

    name: PartName
    points: float
    lines: list[Line]


def label_of(part: str) -> str:
    return part.replace("_", " ").capitalize()


def points_account(lines: Sequence[Line], team_id: str, score: int | None = None) -> list[Part]:
    """One team's parts, from both teams' lines in order of play.

    `score` is the scoreboard's, where that is known and the lines may lack some of it.
    """
    plays = [(each[0], second) for each, second in attempts_in(lines) if each[0].team_id == team_id]
    firsts, seconds = ([line for line, second in plays if second == which] for which in (False, True))
    own = [line for line in lines if line.team_id == team_id]
    shots, throws, lost = (
        [line for line in own if line.kind == kind] for kind in ("shot", "free_throw", "turnover")
    )
    tracked = [line for line in shots if line.expected is not None]
    unseen = [line for line in shots if line.expected is None]
    expected = sum(line.expected or 0 for line in tracked)
    attempts = len(plays) - len(lost)
    counted = sum(line.points for line in own)
    total = counted if score is None else score
    parts = [
        Part("possessions", len(firsts) * POSSESSION_POINTS, firsts),
        Part("turnovers", (TURNOVERS * len(firsts) - len(lost)) * ATTEMPT_POINTS, lost),
        Part("shot_quality", expected - SHOT_POINTS * len(tracked), tracked),
        Part("shot_making", _points(tracked) - expected, tracked),
        Part("second_chances", (len(seconds) - SECOND_CHANCES * len(firsts)) * ATTEMPT_POINTS, seconds),
        Part("free_throws", _points(throws) + SHOT_POINTS * len(shots) - ATTEMPT_POINTS * attempts, throws),
        Part("not_tracked", _points(unseen) - SHOT_POINTS * len(unseen) + total - counted, unseen),
    ]
    for part in parts:
        part.points = round(part.points, 2)
    parts[0].points = round(total - sum(part.points for part in parts[1:]), 2)  # it takes up the rounding
    return parts


def _points(lines: Sequence[Line]) -> int:
    return sum(line.points for line in lines)
