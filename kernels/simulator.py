"""Plays out seasons, half a second at a time, from the tensors of a team's Markov chain."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.compile import kernel, part
from weakside.kernels.records import Floats

# What a handler does in a step: keeps the ball into one of twelve spots, passes into one, or ends the play.
KEEP, PASS, TURNOVER, FOULED, SHOOT = 0, 12, 24, 25, 26
# What is counted: field-goal attempts in each of six regions, then their points, then turnovers.
# The remaining plays end at the free-throw line.
POINTS_SCORED, TURNOVERS, TALLIES = 6, 7, 8

# An alias table draws from any distribution in one look-up. The top bits of a 32-bit random number choose
# a column; if the rest fall under the column's threshold it is the answer, and otherwise its alias is.
COLUMN_BITS = 5
COLUMNS = 1 << COLUMN_BITS
CERTAIN = 1 << (32 - COLUMN_BITS)

Table = NDArray[np.uint32]
Shares = Any  # float64, indexed down to single numbers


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
    return column if bits & (CERTAIN - 1) < entry >> COLUMN_BITS else entry & (COLUMNS - 1)  # type: ignore[return-value]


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


@kernel(nogil=True)
def play_seasons(
    actions: Table,
    receivers: Table,
    lapses: Table,
    starts: Shares,
    shots: Floats,
    points: NDArray[np.int64],
    plays: int,
    seeds: NDArray[np.uint64],
) -> NDArray[np.int64]:
    """The tallies of one season for each seed.

    actions    rows [step, player, spot] of what the handler does
    receivers  rows [spot passed to, passer] of who catches
    lapses     one row: how many steps a pass takes, less one
    starts     [step, player, spot], the share of plays that start there
    shots      [player, spot, 2]: a shot scores below the first figure, and is fouled above the second
    """
    steps, players, spots = starts.shape
    tallies = np.zeros((len(seeds), TALLIES), np.int64)
    for season in range(len(seeds)):
        counter = random_bits(seeds[season])
        # Starts are dealt out in turn, so that every season has the observed mix of them.
        owed = low_half(counter) / 2**32
        for first_step, first_player, first_spot in np.ndindex(steps, players, spots):
            owed += starts[first_step, first_player, first_spot] * plays
            while owed >= 1:
                owed -= 1
                step, player, spot = first_step, first_player, first_spot
                while True:
                    counter += np.uint64(1)
                    bits = random_bits(counter)
                    action = draw(actions, (step * players + player) * spots + spot, low_half(bits))
                    if action < PASS:
                        spot = action
                        step -= 1
                    elif action < TURNOVER:
                        spot = action - PASS
                        player = draw(receivers, spot * players + player, high_half(bits))
                        counter += np.uint64(1)
                        step -= 1 + draw(lapses, 0, low_half(random_bits(counter)))
                    else:
                        break
                    if step < 0:
                        action = TURNOVER
                        break
                if action == TURNOVER:
                    tallies[season, TURNOVERS] += 1
                elif action == SHOOT:
                    luck = high_half(bits) / 2**32
                    tallies[season, spot // 2] += luck < shots[player, spot, 1]
                    tallies[season, POINTS_SCORED] += points[spot // 2] * (luck < shots[player, spot, 0])
    return tallies
