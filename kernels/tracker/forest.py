"""Boosted decision trees, for the tracker's small classifiers."""

import math
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.core.types.misc import CPointer
from numba.extending import intrinsic

from weakside.kernels.records import Floats, Records
from weakside.kernels.routine import routine
from weakside.kernels.tracker.state import CLASSIFIERS

LEAF = -1
AT_ONCE = 512  # trees; a power of two

# As stored. Several models share one array. Node `m` is a leaf that holds model m's base log odds and leads,
# by `next_tree`, to its first tree; each root leads to the next, and the last to 0.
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

# As walked. Step `m` holds model m's base log odds, its first root as `child` and how many it has as
# `feature`. A split leads to `child`, or to the next step if sign × feature ≤ threshold, as NaN never is.
STEP = np.dtype([("threshold", "f4"), ("odds", "f4"), ("child", "u4"), ("feature", "u2"), ("sign", "i2")])


def lay_out(nodes: Records) -> Records:
    """NODEs as STEPs, a level of all trees after another."""
    roots: list[int] = []
    following, firsts = nodes["next_tree"].tolist(), []
    for model in range(CLASSIFIERS):
        firsts.append(len(roots))
        root = model
        while root := following[root]:
            roots.append(root)
    unknown_left, is_split = nodes["unknown_left"] != 0, nodes["feature"] != LEAF
    children = np.where(unknown_left, [nodes["left"], nodes["right"]], [nodes["right"], nodes["left"]]).T
    levels = [np.arange(CLASSIFIERS), np.array(roots, int)]
    while len(levels[-1]):
        levels.append(children[levels[-1][is_split[levels[-1]]]].ravel())
    order = np.concatenate(levels)
    value, turned, is_split = nodes["value"][order], unknown_left[order], is_split[order]

    steps = np.zeros(len(order), STEP)
    steps["threshold"] = np.where(turned, np.nextafter(-value, np.float32(-np.inf)), value)
    steps["threshold"][turned & (value == np.inf)] = np.nan  # all go left
    steps["odds"] = np.where(is_split, 0, value)
    steps["child"][is_split] = CLASSIFIERS + len(roots) + 2 * np.arange(is_split.sum())
    steps["feature"], steps["sign"] = np.maximum(nodes["feature"][order], 0), np.where(turned, -1, 1)
    steps["child"][:CLASSIFIERS] = np.add(firsts, CLASSIFIERS)
    steps["feature"][:CLASSIFIERS] = np.diff([*firsts, len(roots)])
    return steps


@intrinsic  # type: ignore[untyped-decorator]
def _room_on_stack(_: Any) -> Any:
    def emit(context: Any, builder: Any, *_: Any) -> Any:
        return cgutils.alloca_once(builder, cgutils.int32_t, AT_ONCE)

    return CPointer(types.uint32)(), emit


@routine
def log_odds(forest: Records, model: int, features: Floats) -> float:
    """The trees take a step each in turn, so that none waits for memory and there is no branch to guess."""
    total, first, trees = np.float64(forest[model].odds), forest[model].child, forest[model].feature
    queue = _room_on_stack()
    for start in range(0, trees, AT_ONCE):
        taken, queued = 0, min(trees - start, AT_ONCE)
        for tree in range(queued):
            queue[tree] = first + start + tree
        while taken < queued:
            step = forest[queue[taken & (AT_ONCE - 1)]]
            passes = np.float32(step.sign) * features[step.feature] <= step.threshold
            queue[queued & (AT_ONCE - 1)] = step.child + passes
            taken, queued = taken + 1, queued + (step.child != 0)
            total += step.odds
    return float(total)


@routine
def probability(forest: Records, model: int, features: Floats) -> float:
    return 1 / (1 + math.exp(-log_odds(forest, model, features)))
