"""Numbering the distinct rows of a table, from their hashes."""

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.compile import kernel
from weakside.kernels.files.sightings import Codes


@kernel(_nrt=False, nogil=True)
def number_keys(keys: NDArray[np.uint64], slots: Codes, firsts: Codes, codes: Codes) -> int:
    """Fill `firsts` with where each distinct key first occurs, and `codes` with each key's index among those.

    `slots` is zeros, a power of two of them and more than the keys. Returns how many keys are distinct.
    """
    count, code, last = 0, 0, len(slots) - 1
    for row in range(len(keys)):
        # Repeated rows mostly come in their first order, and guessing so spares a wait for memory.
        code += 1
        if code < count and keys[firsts[code]] == keys[row]:
            codes[row] = code
            continue
        slot = np.int64(keys[row]) & last
        while slots[slot] and keys[firsts[slots[slot] - 1]] != keys[row]:
            slot = (slot + 1) & last
        if not slots[slot]:
            firsts[count] = row
            count += 1
            slots[slot] = count
        codes[row] = code = slots[slot] - 1
    return count
