"""However many the games, a classifier is fitted to a bounded number of rows."""

import numpy as np

from weakside.training.reading.fit import sampled
from weakside.training.reading.labels import Rows


def game(number, count):
    return Rows(np.column_stack([np.full(count, number), np.arange(count)]), np.arange(count) % 3 == 0)


def test_too_many_rows_are_thinned_evenly_over_the_games_and_few_are_kept():
    rows = sampled(({0: game(number, 40), 1: game(number, 2)} for number in range(10)), most=120)
    games, places = rows[0].features.T
    assert np.bincount(games).tolist() == [10] * 10
    assert (rows[0].labels == (places % 3 == 0)).all()
    assert len(rows[1].labels) == 20
