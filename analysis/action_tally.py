"""Which actions and coverages create or concede space, and by whom: for the timeout and the report alike."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct

from weakside.engine.events.space import Action, ActionKind

Grouping = Literal["action", "coverage", "player", "defender"]


class TalliedPlay(NamedTuple):
    possession: int
    start_time: float
    space_change: float


class ActionTally(Struct):
    """One offense's actions of one kind. `label` is the coverage or the player's id, if grouped by either.

    `space_change` is their mean and `total` their sum. `plays` has the one that made the most space first.
    """

    team_id: str
    kind: ActionKind
    label: str | None
    count: int
    space_change: float
    total: float
    plays: list[TalliedPlay]


def _labels(action: Action, by: Grouping) -> set[str | None]:
    if by == "action":
        return {None}
    labels: set[str | None] = {action.player_id if by == "player" else action.defender_id}
    if by == "coverage":  # a pick has two, one for each defender
        labels = {action.coverage, action.screener_coverage}
    return labels - {None}


def tally_actions(actions: Iterable[Action], by: Grouping = "action") -> list[ActionTally]:
    """Group the actions whose effect is known; the group that made the most space in all comes first."""
    groups: dict[tuple[str, ActionKind, str | None], list[TalliedPlay]] = defaultdict(list)
    for action in actions:
        if action.space_change is not None:
            play = TalliedPlay(action.possession, action.start_time, action.space_change)
            for label in _labels(action, by):
                groups[action.team_id, action.kind, label].append(play)
    tallies = []
    for (team_id, kind, label), plays in groups.items():
        total = sum(play.space_change for play in plays)
        plays.sort(key=lambda play: -play.space_change)
        mean = round(total / len(plays), 1)
        tallies.append(ActionTally(team_id, kind, label, len(plays), mean, round(total, 1), plays))
    return sorted(tallies, key=lambda tally: (-tally.total, tally.team_id, tally.kind, tally.label or ""))
