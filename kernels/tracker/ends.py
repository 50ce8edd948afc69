"""Which way each team attacks.

Defenders stand between their men and their basket, so at either end of the floor the team that defends
+x is, on average, further toward +x. That holds whoever has the ball.
"""

import math

from weakside.kernels.records import NOBODY, ON_COURT, Record
from weakside.kernels.routine import routine
from weakside.kernels.tracker.history import hoop_distance, newest

MOST_PER_SECOND = 3.0  # ft: so that one fast break cannot outvote a set offense
MOST_EVIDENCE = 150.0  # ft·s: more than a press or a zone can outweigh
MOST_WITHOUT_PERIODS = 45.0  # so that a change of ends nobody announced is seen within a possession
CARRIED_OVER = 25.0  # ft·s that survive a break between periods
ENOUGH_EVIDENCE = 0.3  # ft·s
HALF_TIME_SECONDS = 420.0  # with no period to go by, the teams may have changed ends after such a silence
SET_DEPTH = 22.0  # ft from centre court: the players' mean position in a half-court set
SECOND_HALF = 3


@routine
def direction_of(state: Record, side: int) -> int:
    return 1 if (state.home_attacks > 0) == (side == 0) else -1


@routine
def side_attacking(state: Record, direction: int) -> int:
    return 0 if (state.home_attacks > 0) == (direction > 0) else 1


@routine
def mean_hoop_distance(state: Record, row: Record, side: int, direction: int) -> float:
    total, count = 0.0, 0
    for slot in range(ON_COURT):
        if row.player[side, slot] != NOBODY:
            total += hoop_distance(state, direction, row.xy[side, slot, 0], row.xy[side, slot, 1])
            count += 1
    return total / count if count else math.nan


@routine
def weigh_ends(state: Record, seconds: float) -> None:
    row = newest(state)
    centre = (row.mean_x[0] + row.mean_x[1]) / 2
    vote = float(row.mean_x[1] - row.mean_x[0])
    if abs(centre) > SET_DEPTH:
        end = 1 if centre > 0 else -1
        vote = end * (mean_hoop_distance(state, row, 0, end) - mean_hoop_distance(state, row, 1, end))
    if not math.isnan(vote):
        evidence = state.home_attacks + seconds * max(-MOST_PER_SECOND, min(MOST_PER_SECOND, vote))
        most = MOST_EVIDENCE if row.period > 0 else MOST_WITHOUT_PERIODS
        state.home_attacks = max(-most, min(most, evidence))


@routine
def carry_ends(state: Record, before: Record, frame: Record) -> None:
    """Across a cut: teams change ends at half time and keep them in overtime."""
    if frame.period > 0 and before.period > 0:
        if frame.period != before.period:
            swapped = (before.period < SECOND_HALF) != (frame.period < SECOND_HALF)
            kept = max(-CARRIED_OVER, min(CARRIED_OVER, state.home_attacks))
            state.home_attacks = -kept if swapped else kept
    elif frame.time - before.time > HALF_TIME_SECONDS:
        state.home_attacks = 0.0
