"""Events give numbers to a few decimals, which keeps a tick small."""

import numpy as np

from weakside.kernels.routine import routine


@routine
def hundredths(value: float) -> float:
    return float(np.rint(value * 100) / 100 + 0.0)  # the sum turns −0 into 0


@routine
def thousandths(value: float) -> float:
    return float(np.rint(value * 1000) / 1000 + 0.0)
