"""The best change of shot policy within a bound, as rules that a coach could give."""

from itertools import product

import numpy as np

from weakside.analysis.whatif.chain import Chain, expected, points_per_play
from weakside.analysis.whatif.changes import shot_scales, with_shots_scaled
from weakside.analysis.whatif.league import Offense
from weakside.analysis.whatif.policy import Search, ShotRule
from weakside.analysis.whatif.results import Found
from weakside.analysis.whatif.shrinkage import Array
from weakside.analysis.whatif.states import PRESSURES, REGIONS

PHASES = ((16, 24), (8, 16), (0, 8))  # of the shot clock
WORTH_SAYING = 0.005  # points per 100 possessions
ROUNDS = 3


def best_rules(chain: Chain, offense: Offense, search: Search) -> list[Found]:
    """Rules that do not overlap, each with the points lost by dropping it, largest first.

    Points are all but linear in one rule's scale, so its best is at an end of the range. Each round sets
    every rule to its better end, given where the last round left the others.
    """
    levers = _levers(offense, search)
    cells = np.array([shot_scales(offense, [lever]) == 0 for lever in levers], np.float32)
    copies = chain[np.zeros(len(levers), np.intp)]

    def points(changes: Array, own: Array | float) -> Array:
        """With each lever in turn at `own`, and the others at `changes`: per 100 possessions, and plays."""
        others = 1 + np.tensordot(changes, cells, 1)
        scales = others + cells * (own - changes)[:, None, None, None]
        tallies = expected(with_shots_scaled(copies, scales.astype(np.float32)))
        per_possession = offense.rating.per_possession(tallies, chain)
        return np.array([100 * per_possession, 100 * points_per_play(tallies, chain.trip_points)])

    changes = np.zeros(len(levers))
    for _ in range(ROUNDS):
        more, fewer = points(changes, search.within)[0], points(changes, -search.within)[0]
        changes, previous = np.where(more > fewer, search.within, -search.within), changes
        if (changes == previous).all():
            break
    gains, per_play = points(changes, changes) - points(changes, 0)
    return [
        Found(
            rule=levers[index].model_copy(update={"scale": round(1 + float(changes[index]), 6)}),
            points_per_100=per_play[index],
            points_per_100_possessions=gains[index],
        )
        for index in np.argsort(-gains)
        if gains[index] > WORTH_SAYING
    ]


def _levers(offense: Offense, search: Search) -> list[ShotRule]:
    if search.by == "player":
        return [
            ShotRule(scale=0, player=[label], region=[region])
            for label, region in product(offense.labels, REGIONS)
        ]
    return [
        ShotRule(scale=0, region=[region], pressure=pressure, shot_clock=phase)
        for region, pressure, phase in product(REGIONS, PRESSURES, PHASES)
    ]
