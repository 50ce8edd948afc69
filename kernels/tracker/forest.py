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
def descend(forest: Records, index: int, features: Floats) -> int:
    """One step down a tree; a leaf stays where it is. It has no branch for the processor to guess."""
    node = forest[np.uint32(index)]
    value = features[np.uint32(max(node.feature, 0))]
    left = (value <= node.value) | (math.isnan(value) & (node.unknown_left != 0))
    child = node.right + left * (node.left - node.right)
    return int(index + (node.feature != LEAF) * (child - index))


@routine
def next_tree(forest: Records, root: int) -> int:
    return int(forest[root].next_tree) if root else 0


@routine
def log_odds(forest: Records, model: int, features: Floats) -> float:
    """Four trees are walked at once, since each step waits for memory. Node 0 stands in past the last."""
    total, a = float(forest[model].value), int(forest[model].next_tree)
    while a:
        b = next_tree(forest, a)
        c = next_tree(forest, b)
        d = next_tree(forest, c)
        following, before = next_tree(forest, d), 0
        while a + b + c + d != before:  # a child comes after its parent
            before = a + b + c + d
            a, b = descend(forest, a, features), descend(forest, b, features)
            c, d = descend(forest, c, features), descend(forest, d, features)
        for leaf in (a, b, c, d):
            total += forest[leaf].value if leaf else 0.0
        a = following
    return total


@routine
def probability(forest: Records, model: int, features: Floats) -> float:
    return 1 / (1 + math.exp(-log_odds(forest, model, features)))
