"""The value net's inputs for many games. A season's take gigabytes, so they are held once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.records import Floats

SCORED_AT_ONCE = 1024


@dataclass(frozen=True)
class States:
    """Some `rows` of `every` state. Indexing by rows, or by rows and a list of columns, gives an array."""

    every: NDArray[np.float16]
    rows: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, key: Any) -> Floats:
        places = np.ix_(self.rows[key[0]], key[1]) if isinstance(key, tuple) else self.rows[key]
        return self.every[places].astype(np.float32)

    def where(self, kept: NDArray[np.bool_]) -> "States":
        return States(self.every, self.rows[kept])

    def scored(self, net: Callable[[Floats], Floats]) -> Floats:
        starts = range(0, len(self), SCORED_AT_ONCE)
        return np.concatenate([net(self[start : start + SCORED_AT_ONCE]) for start in starts])
