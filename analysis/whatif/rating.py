"""From points a play to points a possession."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from weakside.analysis.whatif.chain import Chain, Tallies, expected, points_per_play
from weakside.analysis.whatif.shrinkage import Array
from weakside.kernels.whatif.simulator import MAKES, POINTS_SCORED

# The NBA's in 2015-16: the plays that follow a miss, and the and-ones and technicals that come with a basket.
USUAL_SECOND_CHANCES, MISSES_ASSUMED = 0.28, 200
EXTRA_POINTS = 0.05
POSSESSIONS_ASSUMED = 150  # what the model's own level counts for, beside the team's real rating


@dataclass(frozen=True)
class Rating:
    """`offset` is the points a possession that the team really scored beyond its model, after shrinking.

    The model is drawn toward the league, and sees only plays that were tracked to their end. The offset is
    the same under any policy, so it sets the level and leaves every change alone.
    """

    real: float | None
    second_chances: float  # a miss
    offset: float = 0.0

    @classmethod
    def of(cls, counts: pl.DataFrame, mean: Chain) -> "Rating":
        """`counts` are the team's rows of `rating_counts`."""
        names = "points", "possessions", "second_chances", "misses"
        points, possessions, seconds, misses = counts.select(pl.sum(*names)).row(0)
        again = (seconds + USUAL_SECOND_CHANCES * MISSES_ASSUMED) / (misses + MISSES_ASSUMED)
        rating = cls(100 * points / possessions if possessions else None, again)
        modelled = float(rating.per_possession(expected(mean), mean)[0])
        return replace(rating, offset=(points - modelled * possessions) / (possessions + POSSESSIONS_ASSUMED))

    def per_possession(self, tallies: Tallies, chain: Chain) -> Array:
        """A miss starts another play with probability c, so a possession is 1 / (1 − c × misses) plays."""
        makes = tallies[:, MAKES]
        misses = tallies[:, :POINTS_SCORED].sum(axis=1) - makes
        points = points_per_play(tallies, chain.trip_points) + EXTRA_POINTS * makes
        return np.asarray(points / (1 - self.second_chances * misses) + self.offset)
