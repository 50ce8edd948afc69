import numba
import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from weakside.kernels.tracker.forest import AT_ONCE, lay_out, log_odds
from weakside.training.reading.fit import pack


@numba.njit
def odds_of(forest, model, rows):
    return [log_odds(forest, model, row) for row in rows]


def test_the_forest_answers_as_the_classifiers_that_it_was_packed_from():
    rng = np.random.default_rng(0)
    rows = rng.integers(-4, 5, (400, 4)).astype(np.float32)
    labels = rows[:, 0] * rows[:, 1] + rng.normal(0, 3, len(rows)) > 0
    rows[rng.random(rows.shape) < 0.15] = np.nan
    labels ^= np.isnan(rows[:, 2])
    classifiers = {
        model: HistGradientBoostingClassifier(max_iter=trees, max_leaf_nodes=6).fit(rows, labels)
        for model, trees in ((3, AT_ONCE + 9), (0, 7))
    }
    forest = lay_out(pack(classifiers))
    asked = np.concatenate([rows, rows + 0.5, rows * 1e30])  # the second lie on the thresholds
    for model, classifier in classifiers.items():
        assert odds_of(forest, model, asked) == pytest.approx(classifier.decision_function(asked), abs=1e-5)
    assert odds_of(forest, 1, rows[:1]) == [0.0]  # a missing model has even odds
