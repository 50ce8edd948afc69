"""Which actions and coverages create or concede space, and by whom."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from weakside.engine.events.space import Action, ActionKind

Grouping = Literal["action", "coverage", "player", "defender"]


class ActionTally(Struct):
    """One team's actions of one kind. `label` is the coverage or the player's id, if grouped by either.

    `space_change` is their mean and `total` their sum. `plays` has the one that made the most space first.
    """

    team_id: str
    kind: ActionKind
    label: str | None
    count: int
    space_change: float
    total: float
    plays: list[Action]


def _labels(action: Action, by: Grouping) -> set[str | None]:
    if by == "action":
        return {None}
    labels: set[str | None] = {action.player_id if by == "player" else action.defender_id}
    if by == "coverage":  # a pick has two, one for each defender
        labels = {action.coverage, action.screener_coverage}
    return labels - {None}


def _made(action: Action) -> float:
    return action.space_change or 0.0


def tally_actions(actions: Iterable[Action], by: Grouping = "action") -> list[ActionTally]:
    """Group the actions whose effect is known; the group that made the most space in all comes first."""
    groups: dict[tuple[str, ActionKind, str | None], list[Action]] = defaultdict(list)
    for action in actions:
        if action.space_change is not None:
            for label in _labels(action, by):
                groups[action.team_id, action.kind, label].append(action)
    tallies = []
    for group, plays in groups.items():
        total = sum(map(_made, plays))
        plays.sort(key=_made, reverse=True)
        tallies.append(ActionTally(*group, len(plays), round(total / len(plays), 1), round(total, 1), plays))
    return sorted(tallies, key=lambda tally: (-tally.total, tally.team_id, tally.kind, tally.label or ""))
