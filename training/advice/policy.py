"""The engine's policy, over many decisions at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from weakside.engine.models.advice import choose, usual_of
from weakside.kernels.records import Floats

Mask = NDArray[np.bool_]


def usual_in(habit: Floats) -> Mask:
    return np.array(list(map(usual_of, habit.tolist())), bool).reshape(habit.shape)


def choices(q: Floats, usual: Mask, margins: Sequence[float]) -> NDArray[np.intp]:
    rows = zip(q.tolist(), usual.tolist(), strict=True)
    return np.array([choose(values, known, margins) for values, known in rows], np.intp)
