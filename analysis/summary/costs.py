"""What is costing a team the most points, at each end of the floor.

Each kind of fault lists its cases. Cases that share a player or a spot make a pattern, and the dearest
patterns are told, each about plays that the ones before it have not mostly told already.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import NamedTuple

from weakside.analysis import costs
from weakside.analysis.possessions import was_taken
from weakside.analysis.spots import spot_at
from weakside.analysis.summary.shapes import Finding, moments
from weakside.analysis.summary.windows import Window
from weakside.analysis.words import Names, counted, times
from weakside.engine.events import Opportunity, Shot

FEWEST_CASES = 2
LEAST_POINTS = 0.25
TOLD = 3
TIP_REACH = 6.0  # ft from the rim


class Case(NamedTuple):
    possession: int | None  # None if only the scorer saw it
    time: float | None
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


def offense_costs(window: Window, court: str, names: Names) -> list[Finding]:
    """What the team that had these possessions left on the floor."""
    cases: dict[str, list[Case]] = defaultdict(list)
    for record in filter(attrgetter("telling"), window.possessions):
        for each in record.opportunities:
            if each.missed or was_taken(each):
                case = _case(each, court, each.cost or 0.0, not each.missed)
                cases["not_found" if each.kind == "pass" else "passed_up"].append(case)
        for shot in record.shots:
            if cost := costs.poor_shot_cost(shot):
                cases["poor_shots"].append(_case(shot, court, cost))
    # Every one, tracked or not and garbage time too, so that the count is the box score's.
    records = {record.number: record for record in window.possessions}
    for line in window.lines:
        if line.kind == "turnover":
            home = records.get(line.possession or 0)
            time, cost = home.time_of(line) if home else None, costs.turnover_cost(home, line)
            cases["turnovers"].append(Case(line.possession, time, line.player_id, None, cost))
    return _dearest(cases, len(records), names)


def defense_costs(window: Window, court: str, names: Names) -> list[Finding]:
    """What the team that defended these possessions gave up."""
    cases: dict[str, list[Case]] = defaultdict(list)
    for record in filter(attrgetter("telling"), window.possessions):
        for each in record.opportunities:
            if each.kind == "pass" and (each.missed or was_taken(each)):
                given = 0.0 if each.missed else costs.opportunity_gain(record, each)
                cases["left_open"].append(_case(each, court, given, not each.missed))
        for index, line in enumerate(record.attempts):
            shot = line.event if isinstance(line.event, Shot) else None
            if index > 0:
                worth = costs.shot_value(shot) if shot else costs.USUAL_VALUE
                # Among the hands at the rim, only the scorer can tell whose it was.
                tip = not line.confirmed and shot and shot.distance is not None and shot.distance < TIP_REACH
                who = None if tip else line.player_id
                cases["second_shots"].append(Case(record.number, line.time, who, None, worth))
            elif shot and (gain := costs.good_shot_gain(record, shot)):
                cases["good_shots"].append(_case(shot, court, gain))
    return _dearest(cases, len(window.possessions), names)


def _case(event: Shot | Opportunity, court: str, points: float, taken: bool = False) -> Case:
    return Case(
        event.possession, event.start_time, event.player_id, spot_at(court, event).phrase, points, taken
    )


def _dearest(cases: dict[str, list[Case]], possessions: int, names: Names) -> list[Finding]:
    findings: list[Finding] = []
    told: set[tuple[int | None, str | None]] = set()
    for points, kind, group in _candidates(cases):
        subjects = {(case.possession, case.player) for case in group}
        if 2 * len(subjects & told) >= len(subjects):
            continue
        told |= subjects
        plays = moments((case.possession, case.time) for case in sorted(group, key=lambda case: -case.points))
        pattern = _pattern(group, names)
        sample = f"in {len(plays)} of {counted(possessions, 'possession')}"
        if unseen := sum(case.possession is None for case in group):
            sample += f", and {unseen} not tracked"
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
        priced = [
            (_points(group), kind, group)
            for kind, group in groups
            if sum(case.points > 0 for case in group) >= FEWEST_CASES
        ]
        yield from sorted((each for each in priced if each[0] >= LEAST_POINTS), key=lambda each: -each[0])


def _points(cases: list[Case]) -> float:
    """A possession can be scored on only once, so it counts for its dearest case alone."""
    dearest: dict[int, float] = defaultdict(float)
    for index, case in enumerate(cases):
        number = case.possession or -index
        dearest[number] = max(dearest[number], case.points)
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
