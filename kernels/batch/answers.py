"""The last step: the nets' answers as events give them, and which hole to use."""

import math

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.batch.odds import SCALE, odds_of
from weakside.kernels.compile import kernel
from weakside.kernels.records import NOBODY, ON_COURT, Record, Records
from weakside.kernels.rounding import thousandths
from weakside.kernels.routine import routine
from weakside.kernels.value.record import ACTIONS, EPV, HABIT, HOLD, HOLE_FEATURES, LIKELY, SHOOT, Q
from weakside.kernels.value.state import place_of

SOON = 0.7  # s for which a hole's man is taken to hold his course
NEAR_RIM = 7.0  # ft
RARE = 0.01  # odds below which the net's view of a pass makes no more difference
FEATURE_COUNT = len(HOLE_FEATURES)
FIRST_Q, FIRST_HABIT, FIRST_LIKELY = Q.start, HABIT.start, LIKELY.start
USE, WORTH = range(2)  # the rows of the weights


@routine
def give_values(batch: Record, index: int) -> None:
    row, outlooks = batch.rows[index], batch.outlooks
    row.facts.epv = thousandths(outlooks[index, EPV])
    for action in range(ACTIONS):
        row.q[action] = thousandths(outlooks[index, FIRST_Q + action])
        row.habit[action] = thousandths(outlooks[index, FIRST_HABIT + action])
    for slot in range(ON_COURT):
        row.likely[slot] = thousandths(outlooks[index, FIRST_LIKELY + slot])
        passed, made, value = odds_of(batch, row, slot)
        if not math.isnan(value):
            row.p_pass[slot], row.p_make[slot], row.value[slot] = passed / SCALE, made / SCALE, value
            # The product of the rounded factors has eight decimals, so the identity is exact on the wire.
            row.eav[slot] = passed * made * value / SCALE**2
            row.epv[slot] = row.q[SHOOT + place_of(slot, row.facts.handler)]


@routine
def apart(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@routine
def describe_hole(hole: Record, row: Record) -> None:
    """HOLE_FEATURES. `epv` is that of a pass to the hole's man, or of playing on if he is on the ball."""
    facts, features, man, handler = hole.facts, hole.features, hole.facts.cutter, row.facts.handler
    option, x, y = place_of(man, handler), facts.aim_x - row.x[man], facts.aim_y - row.y[man]
    from_rim = apart(facts.aim_x - row.facts.direction * row.court.hoop_x, facts.aim_y)
    features[0], features[1], features[2] = 1.0, option == 0, row.q[SHOOT + option if option else HOLD]
    features[3], features[4] = 1 / (1 + (from_rim / NEAR_RIM) ** 3), facts.p_pass
    features[5] = math.log(row.likely[option] + RARE) if option else 0.0
    features[6] = math.log1p(facts.mass)
    features[7] = math.sqrt(apart(facts.aim_x - row.x[handler], facts.aim_y - row.y[handler]))
    features[8] = math.sqrt(apart(x, y))
    features[9] = math.sqrt(apart(x - SOON * row.vx[man], y - SOON * row.vy[man]))


@routine
def value_hole(batch: Record, hole: Record, row: Record, weights: NDArray[np.float64]) -> None:
    facts, use, epv = hole.facts, 0.0, 0.0
    facts.p_pass = 1.0 if hole.option == NOBODY else thousandths(batch.p_pass[hole.option, 0])
    describe_hole(hole, row)
    for column in range(FEATURE_COUNT):
        use += weights[USE, column] * hole.features[column]
        epv += weights[WORTH, column] * hole.features[column]
    epv = max(epv, 0.0)
    facts.epv, facts.points = thousandths(epv), thousandths(epv / (1 + np.exp(-use)))


@kernel(_nrt=False)
def give_answers(batches: Records, stop: int, weights: NDArray[np.float64]) -> None:
    """`weights` of HOLE_FEATURES give the log-odds that the ball goes to a hole, and the value if it does.

    Holes are ranked by their points, and then by the ball-aware field.
    """
    batch = batches[0]
    for index in range(stop):
        row = batch.rows[index]
        give_values(batch, index)
        first, last = row.facts.first_hole, row.facts.first_hole + row.facts.hole_count
        for number in range(first, last):
            if row.facts.handler != NOBODY:
                value_hole(batch, batch.holes[number], row, weights)
        for number in range(first, last):
            hole = batch.holes[number]
            hole.facts.rank = 0
            for place in range(first, last):
                other = batch.holes[place]
                sooner = other.worth > hole.worth or (other.worth == hole.worth and place < number)
                more = other.facts.points - hole.facts.points
                hole.facts.rank += more > 0 or (sooner and not more < 0)
