"""Plays out seasons, half a second at a time, from the tensors of a team's Markov chain."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.compile import kernel, part
from weakside.kernels.records import Floats

SPOTS = 12  # six regions, each open or contested
# What a handler does in a step: keeps the ball into one of the spots, passes into one, or ends the play.
KEEP, PASS, TURNOVER, FOULED, SHOOT = 0, 12, 24, 25, 26
# What is counted: field-goal attempts in each of six regions, then their points, turnovers and makes.
# The remaining plays end at the free-throw line.
POINTS_SCORED, TURNOVERS, MAKES, TALLIES = 6, 7, 8, 9

# An alias table draws from any distribution in one look-up. The top bits of a 32-bit random number choose
# a column; if the rest fall under the column's threshold it is the answer, and otherwise its alias is.
COLUMN_BITS = 5
COLUMNS = 1 << COLUMN_BITS
CERTAIN = 1 << (32 - COLUMN_BITS)

Table = NDArray[np.uint32]
Ints = NDArray[Any]


@part(inline="always")
def random_bits(counter: np.uint64) -> np.uint64:
    """SplitMix64's output for a counter. Any season can start anywhere, so threads change no result."""
    bits = counter * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@part(inline="always")
def low_half(bits: np.uint64) -> int:
    return np.int64(bits & np.uint64(0xFFFFFFFF))  # type: ignore[return-value]


@part(inline="always")
def high_half(bits: np.uint64) -> int:
    return np.int64(bits >> np.uint64(32))  # type: ignore[return-value]


@part(inline="always")
def draw(table: Table, row: int, bits: int) -> int:
    column = bits >> (32 - COLUMN_BITS)
    entry = np.int64(table[np.uint64(row * COLUMNS + column)])
    aliased = bits & (CERTAIN - 1) >= entry >> COLUMN_BITS
    return column + aliased * ((entry & (COLUMNS - 1)) - column)  # type: ignore[return-value]


@kernel(nogil=True)
def alias_tables(probabilities: Floats) -> Table:
    """Vose's tables for rows of up to `COLUMNS` probabilities: threshold above alias, rows end to end."""
    rows, width = probabilities.shape
    table = np.empty(rows * COLUMNS, np.uint32)
    share = np.empty(COLUMNS)
    small, large = np.empty(COLUMNS, np.int64), np.empty(COLUMNS, np.int64)
    for row in range(rows):
        total = 0.0
        for column in range(width):
            total += probabilities[row, column]
        smalls = larges = 0
        for column in range(COLUMNS):
            share[column] = probabilities[row, column] * COLUMNS / total if column < width else 0.0
            table[row * COLUMNS + column] = column  # its own alias: what is left over after rounding
            if share[column] < 1:
                small[smalls] = column
                smalls += 1
            else:
                large[larges] = column
                larges += 1
        while smalls and larges:
            short, donor = small[smalls - 1], large[larges - 1]
            table[row * COLUMNS + short] = int(share[short] * CERTAIN) << COLUMN_BITS | donor
            share[donor] -= 1 - share[short]
            if share[donor] < 1:
                small[smalls - 1] = donor
                larges -= 1
            else:
                smalls -= 1
    return table


@part()
def take_step(
    states: Ints,
    shoot: Ints,
    moves: Table,
    counter: np.uint64,
    kept: Ints,
    others: Ints,
) -> int:
    """Give each play an action, and return how many kept the ball.

    Those go to `kept` in their new state, and the rest to `others` as state × COLUMNS + action. Nearly all
    the time is spent here, so the loop has no branch: it writes to both lists and advances one.
    """
    keeps = np.uint64(0)
    for play in range(len(states)):
        state, bits = int(states[play]), random_bits(counter + np.uint64(play))
        action = max(draw(moves, state, low_half(bits)), SHOOT * (high_half(bits) < shoot[np.uint64(state)]))
        kept[keeps] = state // SPOTS * SPOTS + action
        others[np.uint64(play) - keeps] = state * COLUMNS + action
        keeps += np.uint64(action < PASS)
    return np.int64(keeps)  # type: ignore[return-value]


@kernel(nogil=True)
def play_season(
    starts: NDArray[np.float64],
    shoot: Ints,
    moves: Table,
    receivers: Table,
    lapses: Table,
    shots: Floats,
    points: Ints,
    plays: int,
    seed: np.uint64,
) -> Ints:
    """One season's tallies. All its plays move down the shot clock together, so that none waits on memory.

    A state is player × SPOTS + spot.

    starts     [step, state]: the share of plays that start there
    shoot      [step, state]: the odds of shooting, out of 2³²
    moves      for each slice of the clock, rows [state] of what else he does
    receivers  rows [spot passed to, passer] of who catches
    lapses     one row: how many steps a pass takes, less one
    shots      [state, 2]: a shot scores below the first figure, and is fouled above the second
    """
    steps, states = starts.shape
    tallies = np.zeros(TALLIES, np.int64)
    # The plays that have reached each step. The first COLUMNS lists are for those that ran out of time.
    waiting, count = np.empty((COLUMNS + steps, plays + 1), np.uint16), np.zeros(COLUMNS + steps, np.int64)
    others = np.empty(plays + 1, np.uint32)  # unsigned, so that no index or remainder needs a sign check
    counter = random_bits(seed)
    # Starts are dealt out in turn, so that each season has the observed mix of them.
    owed = np.float64(low_half(counter) / 2**32)
    for step in range(steps - 1, -1, -1):
        now = COLUMNS + step
        for state in range(states):
            owed += starts[step, state] * plays
            while owed >= 1:
                owed -= 1
                waiting[now, count[now]] = state
                count[now] += 1
        here, kept = waiting[now, : count[now]], waiting[now - 1, count[now - 1] :]
        keeps = take_step(here, shoot[step], moves[step * len(moves) // steps], counter, kept, others)
        count[now - 1] += keeps
        counter += np.uint64(len(here))
        for other in range(len(here) - keeps):
            state, action = others[other] >> COLUMN_BITS, others[other] & (COLUMNS - 1)
            bits = random_bits(counter)
            counter += np.uint64(1)
            if action < TURNOVER:
                spot, passer = action - PASS, state // SPOTS
                receiver = draw(receivers, spot * (states // SPOTS) + passer, low_half(bits))
                caught = now - 1 - draw(lapses, 0, high_half(bits))
                waiting[caught, count[caught]] = receiver * SPOTS + spot
                count[caught] += 1
            else:
                region, luck, shot = state % SPOTS // 2, low_half(bits) / 2**32, action == SHOOT
                tallies[TURNOVERS] += action == TURNOVER
                tallies[region] += shot & (luck < shots[state, 1])
                made = shot & (luck < shots[state, 0])
                tallies[MAKES] += made
                tallies[POINTS_SCORED] += points[region] * made
    for late in range(COLUMNS):
        tallies[TURNOVERS] += count[late]
    return tallies
