"""The action that is scoring tonight and the matchup that is being attacked, in the scouting page's terms."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Literal

from weakside.analysis.plays import Play
from weakside.analysis.possessions import PossessionRecord
from weakside.analysis.scouting.words import COVERAGES, TYPES, capital
from weakside.analysis.summary.shapes import ActionLine, moments
from weakside.analysis.words import Names

FEWEST_PLAYS = 3
USUAL_PLAY = 0.95  # points
LEAST_GAIN = 1.0  # points in all above the usual, between what was scored and what should have been
DETAIL = 1.25  # what a name or a coverage multiplies a line's gain by, since it says what to change
MOSTLY = 0.6


def action_lines(records: list[PossessionRecord], names: Names) -> tuple[list[ActionLine], list[ActionLine]]:
    """For the offense and for the defense."""
    plays = [play for record in records for play in record.plays if play.play_type]
    best, attacked = _best_action(plays, names), _attacked(plays)
    ends: tuple[list[ActionLine], list[ActionLine]] = [], []
    for lines, (defending, who) in zip(ends, ((False, "We"), (True, "They")), strict=True):
        if best:
            (what, coverage), group = best
            against = f" {COVERAGES[coverage].against(defending)}" if coverage else ""
            lines.append(_line("action", capital(what) + against, group))
        if attacked:
            lines.append(_matchup_line(attacked, who, names))
    return ends


def _best_action(plays: list[Play], names: Names) -> tuple[tuple[str, str | None], list[Play]] | None:
    groups: dict[tuple[str, str | None, int], list[Play]] = defaultdict(list)
    for play in plays:
        for reading in _readings(play, names):
            groups[reading].append(play)
    gains = {reading: _gain(group) for reading, group in groups.items() if len(group) >= FEWEST_PLAYS}
    notable = [reading for reading, gain in gains.items() if gain >= LEAST_GAIN]
    best = max(notable, key=lambda reading: gains[reading] * DETAIL ** reading[2], default=None)
    return (best[:2], groups[best]) if best else None


def _readings(play: Play, names: Names) -> Iterator[tuple[str, str | None, int]]:
    """Each way to name a play: what was run, against which coverage, and how many details that gives."""
    if play.action == "pick":
        men = [_surname(names, id) for id in (play.action_player_id, play.screener_id) if id]
        coverages = dict.fromkeys((None, play.screener_coverage, play.coverage))
        for named in range(len(men) + 1):
            for coverage in (each for each in coverages if each is None or each in COVERAGES):
                yield f"{'–'.join(men[:named])} picks".strip(), coverage, named + bool(coverage)
    elif words := TYPES.get(str(play.play_type)):
        yield words.plays, None, 0
        if play.player_id:
            yield f"{_surname(names, play.player_id)} {words.by}", None, 1


def _worth(play: Play) -> float:
    return play.points if play.luck_free_points is None else play.luck_free_points


def _gain(plays: list[Play]) -> float:
    """Nothing unless they scored above the usual, and on shots that should have."""
    scored, worth = (
        sum(values) - USUAL_PLAY * len(plays)
        for values in ([each.points for each in plays], map(_worth, plays))
    )
    return (scored + worth) / 2 if min(scored, worth) > 0 else 0.0


def _attacked(plays: list[Play]) -> list[Play]:
    """Those at the defender who is picked on most: alone, in the post, in a mismatch or after a switch."""
    by_defender: dict[str, list[Play]] = defaultdict(list)
    for play in plays:
        switched = play.play_type == "pick_handler" and play.coverage == "switch"
        if play.defender_id and (play.play_type in ("isolation", "post_up") or play.mismatch or switched):
            by_defender[play.defender_id].append(play)
    most = max(
        by_defender.values(), key=lambda group: (len(group), sum(each.points for each in group)), default=[]
    )
    return most if len(most) >= FEWEST_PLAYS else []


def _matchup_line(plays: list[Play], who: str, names: Names) -> ActionLine:
    [(attacker, his)] = Counter(play.player_id for play in plays).most_common(1)
    goes, detail = f"{who} are", ""
    if attacker and his == len(plays):
        goes = f"{_surname(names, attacker)} is"
    elif attacker and his >= MOSTLY * len(plays):
        detail = f" · {his} by {_surname(names, attacker)}"
    if mismatches := sum(play.mismatch is not None for play in plays):
        detail += f" · {mismatches} in a mismatch"
    held = ", to little effect" if fmean(play.points for play in plays) < USUAL_PLAY else ""
    return _line("matchup", f"{goes} going at {names[str(plays[0].defender_id)]}{held}", plays, detail)


def _line(kind: Literal["action", "matchup"], text: str, plays: list[Play], detail: str = "") -> ActionLine:
    points = sum(play.points for play in plays)
    sample = f"{len(plays)} plays, {points / len(plays):.1f} a play"
    sample += detail or f" · {fmean(map(_worth, plays)):.1f} without the luck"
    return ActionLine(
        kind, text, len(plays), points, sample, moments((each.possession, each.time) for each in plays)
    )


def _surname(names: Names, id: str) -> str:
    """With his jersey only if another player has that name."""

    def bare(name: str) -> str:
        return name.split(" ", 1)[-1] if name.startswith("#") else name

    surname = bare(names[id])
    return (
        surname
        if sum(name.endswith(surname) and bare(name) == surname for name in names.values()) == 1
        else names[id]
    )
