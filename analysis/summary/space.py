"""Where an offense is finding room, and which actions are making it."""

from collections import defaultdict
from statistics import fmean

from weakside.analysis.measures.action_space import ActionTally, Grouping, tally_actions
from weakside.analysis.possessions import PossessionRecord
from weakside.analysis.spots import attack_frame, spot_at
from weakside.analysis.summary.shapes import ActionLine, HoleSpot, moments
from weakside.analysis.words import Names, times
from weakside.engine.events import Hole

SPOTS_TOLD = 3
FEWEST_OPENINGS = 2
FEWEST_ACTIONS = 3

ACTIONS = {
    "pick": "Picks",
    "drive": "Drives",
    "closeout": "Closeouts",
    "handoff": "Handoffs",
    "off_ball_screen": "Off-ball screens",
    "isolation": "Isolations",
    "post_up": "Post-ups",
    "cut": "Cuts",
    "transition": "Fast breaks",
}
COVERAGES = {
    "over": "defended over",
    "under": "defended under",
    "switch": "against a switch",
    "ice": "against ice",
    "blitz": "against a blitz",
    "show": "against a show",
    "drop": "against a drop",
    "trailed": "when trailed",
    "whipped": "when the defender cuts through",
}


def hole_spots(records: list[PossessionRecord], court: str) -> list[HoleSpot]:
    by_spot: dict[str, list[Hole]] = defaultdict(list)
    for record in records:
        for hole in record.holes:
            by_spot[spot_at(court, hole).name].append(hole)
    spots = []
    for spot, holes in by_spot.items():
        x, y = (round(fmean(axis), 1) for axis in zip(*map(attack_frame, holes), strict=True))
        holes.sort(key=lambda hole: (not hole.used, -(hole.peak_mass or 0.0)))
        plays = moments((hole.possession, hole.start_time) for hole in holes)
        used = len({hole.possession for hole in holes if hole.used})
        spots.append(HoleSpot(spot, x, y, len(plays), used, plays))
    spots.sort(key=lambda spot: -spot.count)
    return [spot for spot in spots[:SPOTS_TOLD] if spot.count >= FEWEST_OPENINGS]


def action_lines(records: list[PossessionRecord], names: Names) -> tuple[list[ActionLine], list[ActionLine]]:
    """For the offense and for the defense: the action, the coverage and the player with the most space."""
    actions = [action for record in records for action in record.actions]

    def top(by: Grouping) -> list[ActionLine]:
        often = [tally for tally in tally_actions(actions, by) if tally.count >= FEWEST_ACTIONS]
        return [_line(tally, by, names) for tally in often[:1] if tally.total > 0]

    shared = top("action") + top("coverage")
    return shared + top("player"), shared + top("defender")


def _line(tally: ActionTally, by: Grouping, names: Names) -> ActionLine:
    text = ACTIONS[tally.kind]
    if tally.label is None:
        pass
    elif by == "coverage":
        text += f" {COVERAGES[tally.label]}"
    elif by == "defender":
        text += f" {'by' if tally.kind == 'closeout' else 'against'} {names[tally.label]}"
    else:
        link = {"drive": "by", "cut": "by", "transition": "led by", "closeout": "on"}.get(tally.kind, "for")
        text += f" {link} {names[tally.label]}"
    plays = moments((play.possession, play.start_time) for play in tally.plays)
    return ActionLine(text, tally.count, tally.space_change, times(tally.count), plays)
