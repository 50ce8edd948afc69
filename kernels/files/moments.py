"""SportVU's `moments` arrays, read straight from JSON text.

A moment is `[period, unix_ms, game_clock, shot_clock, null, [[team, player, x, y, z], ...]]`. A game
repeats each one two or three times, so a first pass only finds them and a second parses those wanted.
"""

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.compile import kernel, part

Text = NDArray[np.uint8]
Indexes = NDArray[np.int64]
Numbers = NDArray[np.float64]

OPEN, CLOSE, COMMA, MINUS, PLUS, POINT, ZERO, SPACE, QUOTE, LOWER_E, UPPER_E = b'[],-+.0 "eE'
NULL_STARTS = tuple(b"nNI{")  # null, NaN, Infinity and {}
POWERS_OF_TEN = 10.0 ** np.arange(23)  # the exact ones
HEAD, ROW = 4, 5  # numbers read from the start of a moment, and from each of its rows
DAMAGED = -1


@part(_nrt=False)
def peek(text: Text, at: int) -> int:
    # An unsigned index spares numba's test for a negative one.
    return np.int64(text[np.uint64(at)])  # type: ignore[return-value]


@part(_nrt=False)
def read_digits(text: Text, at: int, value: float) -> tuple[float, int]:
    digit = peek(text, at) - ZERO
    while digit >= 0 and digit <= 9:
        value = value * 10 + digit
        at += 1
        digit = peek(text, at) - ZERO
    return value, at


@part(_nrt=False)
def read_number(text: Text, at: int) -> tuple[float, int]:
    """The number or null at `at`, and where it ends, or DAMAGED. A `]` must follow somewhere."""
    negative = peek(text, at) == MINUS
    start = at + negative
    value, at = read_digits(text, start, 0.0)
    if at == start:
        if peek(text, at) not in NULL_STARTS:
            return np.nan, DAMAGED
        while peek(text, at) not in (COMMA, CLOSE, OPEN):
            at += 1
        return np.nan, at
    exponent = 0.0
    if peek(text, at) == POINT:
        value, end = read_digits(text, at + 1, value)
        exponent, at = at + 1.0 - end, end
    if peek(text, at) in (LOWER_E, UPPER_E):
        sign = peek(text, at + 1)
        power, at = read_digits(text, at + 1 + (sign in (MINUS, PLUS)), 0.0)
        exponent += -power if sign == MINUS else power
    value = value / POWERS_OF_TEN[int(-exponent)] if -23 < exponent <= 0 else value * 10.0**exponent
    return -value if negative else value, at


@kernel(nogil=True, _nrt=False)
def find_moments(text: Text, at: int, starts: Indexes, sizes: Indexes, count: int) -> tuple[int, int]:
    """Add each moment of the array that opens at `at` to `starts`, and its number of rows to `sizes`.

    Returns where the array ends, or DAMAGED, and the new count of moments.
    """
    depth = 0
    for position in range(at, len(text)):
        byte = peek(text, position)
        if byte == OPEN:
            depth += 1
            if depth == 2:
                if count == len(starts):
                    break
                starts[count], sizes[count] = position, 0
                count += 1
            elif depth == 4:
                sizes[count - 1] += 1
        elif byte == CLOSE:
            depth -= 1
            if depth == 0:
                return position + 1, count
    return DAMAGED, count


@kernel(nogil=True, _nrt=False)
def read_moments(text: Text, starts: Indexes, heads: Numbers, rows: Numbers) -> int:
    """Fill `heads` from the moments at `starts`, and `rows` too unless it is empty.

    Returns how many moments were read: fewer than asked for if the next is damaged.
    """
    row = -1
    for moment in range(len(starts)):
        at, depth, column = starts[moment] + 1, 1, 0
        while depth > 0:
            byte = peek(text, at)
            if byte == COMMA:
                column += 1
            elif byte == OPEN:
                if len(rows) == 0:
                    break
                depth += 1
                column = 0 if depth == 3 else ROW
                row += depth == 3
            elif byte == CLOSE:
                depth -= 1
                column = ROW
            elif byte > SPACE and byte != QUOTE:
                value, at = read_number(text, at)
                if at == DAMAGED:
                    return moment
                if depth == 1 and column < HEAD:
                    heads[moment, column] = value
                elif depth == 3 and column < ROW:
                    rows[row, column] = value
                continue
            at += 1
    return len(starts)
