"""What is costing a team the most points, at each end of the floor.

Each kind of fault lists its cases. Cases that share a player or a spot make a pattern, and the dearest
patterns are told, each about plays that the ones before it have not mostly told already.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from weakside.analysis.possessions import Trip, spot_at
from weakside.analysis.summary.shapes import Finding, moments
from weakside.analysis.words import Names, counted, times

AVERAGE_SHOT = 1.0  # points from a field-goal attempt, at an effective 50%
NOTABLE = 0.15  # points from that average, beyond which a shot is good or poor
LATE_CLOCK = 4.0  # s left, when any shot beats none
FEWEST_CASES = 2
LEAST_POINTS = 0.25
TOLD = 3


class Case(NamedTuple):
    possession: int
    time: float
    player: str | None
    spot: str | None  # a phrase: "on the left wing"
    points: float
    taken: bool = False  # of an opportunity


class Pattern(NamedTuple):
    cases: list[Case]
    who: str | None  # if all are one player's
    where: str  # " on the left wing" if all are at one spot, else ""
    mostly: str  # "3 on the left wing" or "#7 Lowry 3 times" if many are, else ""

    @property
    def size(self) -> int:
        return len(self.cases)

    @property
    def taken(self) -> int:
        return sum(case.taken for case in self.cases)


def _open_man(pattern: Pattern, nobody: str, verb: str) -> str:
    found = f"found {times(pattern.taken)}" if pattern.taken else "never found"
    return f"{pattern.who or nobody} {verb}{pattern.where} {times(pattern.size)}, {found}"


def _passed_up(pattern: Pattern) -> str:
    looks = f"{pattern.size - pattern.taken} of {pattern.size} good looks{pattern.where}"
    return f"{pattern.who or 'We'} passed up {looks}"


WORDS: dict[str, Callable[[Pattern], str]] = {
    "not_found": lambda p: _open_man(p, "A man", "open"),
    "passed_up": _passed_up,
    "poor_shots": lambda p: f"{p.who or 'We'} took {p.size} poor shots{p.where}",
    "turnovers": lambda p: f"{p.who or 'We'} lost the ball {times(p.size)}",
    "left_open": lambda p: _open_man(p, "Their man", "left open"),
    "good_shots": lambda p: f"{p.who or 'They'} got {p.size} good shots{p.where}",
    "second_shots": lambda p: f"{p.who or 'They'} got {p.size} second shots",
}
TOLD_WHOLE = {"turnovers", "second_shots"}  # one line each, or they would crowd out what no box score shows


def offense_costs(trips: list[Trip], court: str, names: Names) -> list[Finding]:
    """What the team that had these possessions left on the floor."""
    cases: dict[str, list[Case]] = defaultdict(list)
    for trip in trips:
        possession = trip.possession
        for chance in trip.opportunities:
            lost = max(chance.delta or 0.0, 0.0) if chance.missed else 0.0
            spot = spot_at(court, chance).phrase
            case = Case(possession.id, chance.start_time, chance.player_id, spot, lost, not chance.missed)
            cases["not_found" if chance.kind == "pass" else "passed_up"].append(case)
        for shot in trip.shots:
            lost = AVERAGE_SHOT - shot.p_make * shot.value
            clocks = [clock for clock in (shot.shot_clock, shot.start_clock) if clock is not None]
            if lost > NOTABLE and min(clocks, default=LATE_CLOCK) >= LATE_CLOCK:
                spot = spot_at(court, shot).phrase
                cases["poor_shots"].append(Case(possession.id, shot.start_time, shot.player_id, spot, lost))
        if possession.outcome == "turnover" and possession.end_time is not None:
            case = Case(possession.id, possession.end_time, trip.last_handler, None, AVERAGE_SHOT)
            cases["turnovers"].append(case)
    return _dearest(cases, len(trips), names)


def defense_costs(trips: list[Trip], court: str, names: Names) -> list[Finding]:
    """What the team that defended these possessions gave up."""
    cases: dict[str, list[Case]] = defaultdict(list)
    for trip in trips:
        number = trip.possession.id
        for chance in trip.opportunities:
            if chance.kind == "pass":
                given = 0.0 if chance.missed else max(chance.peak_eav - AVERAGE_SHOT, 0.0)
                spot = spot_at(court, chance).phrase
                case = Case(number, chance.start_time, chance.player_id, spot, given, not chance.missed)
                cases["left_open"].append(case)
        for index, shot in enumerate(trip.shots):
            worth = shot.p_make * shot.value
            if index > 0:
                cases["second_shots"].append(Case(number, shot.start_time, shot.player_id, None, worth))
            elif worth - AVERAGE_SHOT > NOTABLE:
                spot = spot_at(court, shot).phrase
                case = Case(number, shot.start_time, shot.player_id, spot, worth - AVERAGE_SHOT)
                cases["good_shots"].append(case)
    return _dearest(cases, len(trips), names)


def _dearest(cases: dict[str, list[Case]], possessions: int, names: Names) -> list[Finding]:
    findings: list[Finding] = []
    told: set[tuple[int, str | None]] = set()
    for points, kind, group in _candidates(cases):
        subjects = {(case.possession, case.player) for case in group}
        if 2 * len(subjects & told) >= len(subjects):
            continue
        told |= subjects
        plays = moments((case.possession, case.time) for case in sorted(group, key=lambda case: -case.points))
        pattern = _pattern(group, names)
        sample = f"in {len(plays)} of {counted(possessions, 'possession')}"
        sample += f" · {pattern.mostly}" if pattern.mostly else ""
        findings.append(Finding(kind, WORDS[kind](pattern), round(points, 2), len(group), sample, plays))
        if len(findings) == TOLD:
            break
    return sorted(findings, key=lambda finding: -finding.points)


def _candidates(cases: dict[str, list[Case]]) -> Iterator[tuple[float, str, list[Case]]]:
    """The patterns, dearest first; then, to fill any room left, each kind of fault as a whole."""
    patterns: dict[tuple[str, str | None, str | None], list[Case]] = defaultdict(list)
    for kind, of_kind in cases.items():
        for case in of_kind:
            if kind in TOLD_WHOLE:
                patterns[kind, None, None].append(case)
            else:
                patterns[kind, case.player, None].append(case)
                patterns[kind, None, case.spot].append(case)
    for groups in ([(key[0], group) for key, group in patterns.items()], cases.items()):
        priced = [(_points(group), kind, group) for kind, group in groups if len(group) >= FEWEST_CASES]
        yield from sorted((each for each in priced if each[0] >= LEAST_POINTS), key=lambda each: -each[0])


def _points(cases: list[Case]) -> float:
    """A possession can be scored on only once, so it counts for its dearest case alone."""
    dearest: dict[int, float] = defaultdict(float)
    for case in cases:
        dearest[case.possession] = max(dearest[case.possession], case.points)
    return sum(dearest.values())


def _pattern(cases: list[Case], names: Names) -> Pattern:
    [(player, by_player)] = Counter(case.player for case in cases).most_common(1)
    [(spot, at_spot)] = Counter(case.spot for case in cases).most_common(1)
    size = len(cases)
    mostly = ""
    if spot is not None and max(size / 2, FEWEST_CASES) <= at_spot < size:
        mostly = f"{at_spot} {spot}"
    elif player is not None and max(size / 3, FEWEST_CASES) <= by_player < size:
        mostly = f"{names[player]} {times(by_player)}"
    who = names[player] if player is not None and by_player == size else None
    return Pattern(cases, who, f" {spot}" if spot is not None and at_spot == size else "", mostly)
