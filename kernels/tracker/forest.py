"""Boosted decision trees, for the tracker's small classifiers."""

import math

import numpy as np

from weakside.kernels.records import Floats, Records
from weakside.kernels.routine import routine

LEAF = -1

# Several models share one array. Node `m` is a leaf that holds model m's base log odds and leads, by
# `next_tree`, to its first tree; each root leads to the next, and the last to 0.
NODE = np.dtype(
    [
        ("value", "f4"),  # the threshold of a split, or the log odds of a leaf
        ("left", "i4"),
        ("right", "i4"),
        ("next_tree", "i4"),
        ("feature", "i2"),
        ("unknown_left", "u1"),
    ],
    align=True,
)


@routine
def log_odds(forest: Records, model: int, features: Floats) -> float:
    total = 0.0
    root = model
    while True:
        node = forest[root]
        while node.feature != LEAF:
            value = features[node.feature]
            left = node.unknown_left != 0 if math.isnan(value) else value <= node.value
            node = forest[node.left if left else node.right]
        total += node.value
        root = forest[root].next_tree
        if root == 0:
            return float(total)


@routine
def probability(forest: Records, model: int, features: Floats) -> float:
    return 1 / (1 + math.exp(-log_odds(forest, model, features)))
