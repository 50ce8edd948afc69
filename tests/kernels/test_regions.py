"""Holes against SciPy's labelling, on value maps so ragged that holes take every shape."""

import numpy as np
import pytest
from scipy import ndimage

from weakside.kernels.records import NOBODY, OFFENSE, SCENE
from weakside.kernels.space.record import new_survey
from weakside.kernels.space.survey import survey


def labelled(record, offense):
    """The holes, numbered in the order of their first cells, and the space in them and in reach."""
    x, y, field = (record[name][:2350].astype(float).reshape(47, 50) for name in ("x", "y", "field"))
    in_reach = (np.hypot(x - offense[:, 0, None, None], y - offense[:, 1, None, None]) <= 5).any(axis=0)
    excess = np.maximum(field - 0.5, 0)
    parts, _ = ndimage.label((excess > 0) & ~in_reach)
    large = np.bincount(parts.ravel()) >= 6
    large[0] = False
    return (large * np.cumsum(large))[parts].ravel(), excess[~in_reach].sum(), excess[in_reach].sum()


def parents(labels, before):
    overlaps = np.zeros((labels.max() + 1, before.max() + 1), int)
    np.add.at(overlaps, (labels, before), 1)
    overlaps, found = overlaps[1:, 1:], np.full(labels.max(), NOBODY)
    while overlaps.any():
        hole, old = np.unravel_index(overlaps.argmax(), overlaps.shape)
        found[hole], overlaps[hole], overlaps[:, old] = old, 0, 0
    return found


@pytest.mark.parametrize("worthless", [0.0, 0.3, 0.45])
def test_holes_are_the_connected_cells_and_follow_the_greatest_overlap(worthless):
    rng = np.random.default_rng(0)
    surveys = new_survey("nba", rng.uniform(1, 3, (47, 50)) * (rng.random((47, 50)) > worthless))
    scenes = np.zeros(40, SCENE)
    scenes["half_court"], scenes["xy"] = True, rng.normal((-25, 0), 18, scenes["xy"].shape)
    record, before = surveys[0], np.zeros(2350, int)
    for index, scene in enumerate(scenes):
        in_holes, in_reach, _ = survey(scenes, index, surveys)
        labels, *space = labelled(record, scene["xy"][OFFENSE])
        assert (in_holes, in_reach) == pytest.approx(space, rel=1e-5)
        assert np.array_equal(record["labels"][:2350], labels)
        regions, numbers = record["regions"][: record["count"]], np.arange(1, labels.max() + 1)
        field = record["field"][:2350]
        assert regions["mass"] == pytest.approx(ndimage.sum_labels(field - 0.5, labels, numbers), abs=0.006)
        best = np.ravel(ndimage.maximum_position(field, labels, numbers)).astype(int)
        assert np.array_equal([regions["x"], regions["y"]], [record["x"][best], record["y"][best]])
        assert np.array_equal(regions["parent"], parents(labels, before))
        before = labels
