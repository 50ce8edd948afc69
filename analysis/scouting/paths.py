"""Finds the openings that repeat.

A path is an array (6, seconds, 2) in feet of the attack frame: the ball, the man who brought it up, and the
other four. Two paths are the same set whoever of the four fills which role, and on either side of the floor.
"""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

Paths = NDArray[np.float32]
Indexes = NDArray[np.intp]

NEAR = 7.5  # ft, root mean square, from a set's mean path
SEED_NEAR = 1.25 * NEAR  # between two runs, which both stray from the mean
SAME = 0.8 * NEAR  # between two means
FEWEST_RUNS = 3  # in each half of the games
CANDIDATES = 12  # from each half
MOST_SEEDS = 500
SHUFFLES = 8
SPOT = 5.0  # ft across: men who start in one square trade paths in a shuffle
FALSE_SETS = 0.05  # the odds of any set for a team whose players move independently
LEAST_RATIO = 2.0  # of real runs to shuffled ones, as a season makes even a slight excess significant

ORDERS = np.array([(0, 1, *others) for others in permutations(range(2, 6))])
PAIRINGS = np.eye(4, dtype=np.float32)[ORDERS[:, 2:] - 2].reshape(len(ORDERS), 16)
MIRROR = np.array([1, -1], np.float32)


def distances(first: Paths, second: Paths) -> NDArray[np.float32]:
    """(first, second): the root mean square of the gaps, under the best mirroring and order of the four."""
    rows, columns, size = len(first), len(second), 2 * first.shape[2]
    products = []
    for other in (second, second * MIRROR):
        ball_and_lead = first[:, :2].reshape(rows, 2 * size) @ other[:, :2].reshape(columns, 2 * size).T
        ours, theirs = (each[:, 2:].reshape(len(each), 4, size).swapaxes(0, 1) for each in (first, other))
        pairs = (ours[:, None] @ theirs.swapaxes(1, 2)).reshape(16, rows * columns)
        products.append(ball_and_lead + (PAIRINGS @ pairs).max(axis=0).reshape(rows, columns))
    squares = (first**2).sum(axis=(1, 2, 3))[:, None] + (second**2).sum(axis=(1, 2, 3))
    gaps = np.maximum(squares - 2 * np.maximum(*products), 0)
    return np.asarray(np.sqrt(gaps / (6 * first.shape[2])))


def aligned(paths: Paths, mean: Paths) -> tuple[Paths, Indexes, NDArray[np.bool_]]:
    """The paths as they best fit `mean`; who fills each of its places; and which were mirrored."""
    sides = np.stack([paths, paths * MIRROR], axis=1)
    products = np.einsum("nmisk,jsk->nmij", sides, mean)
    fits = products[:, :, ORDERS, np.arange(6)].sum(axis=3).reshape(len(paths), 2 * len(ORDERS))
    side, order = np.divmod(fits.argmax(axis=1), len(ORDERS))
    return sides[np.arange(len(paths))[:, None], side[:, None], ORDERS[order]], ORDERS[order], side == 1


def nearest(paths: Paths, means: list[Paths]) -> Indexes:
    """Each path's set, or `len(means)` if it is near none."""
    gaps = distances(paths, np.array(means, np.float32).reshape(-1, *paths.shape[1:]))
    return np.asarray(np.column_stack([gaps, np.full(len(paths), NEAR)]).argmin(axis=1))


def shuffled(paths: Paths, random: np.random.Generator) -> Paths:
    """The same formations and cuts from each spot, with nothing to tie one man's cut to another's."""
    cuts = paths[:, 2:].reshape(-1, *paths.shape[2:])
    along, across = (cuts[:, 0] // SPOT).T
    traded = np.empty_like(cuts)
    traded[np.lexsort((across, along))] = cuts[np.lexsort((random.random(len(cuts)), across, along))]
    mixed = np.concatenate([paths[:, :2], traded.reshape(paths[:, 2:].shape)], axis=1)
    # The ball stays with its man. Left behind, it would make any real possession look like a set.
    holder = 1 + ((paths[:, 1:] - paths[:, :1]) ** 2).sum(axis=3, keepdims=True).argmin(axis=1, keepdims=True)
    mixed[:, :1] += np.take_along_axis(mixed - paths, holder, axis=1)
    return mixed


def repeated(paths: Paths, odd: NDArray[np.bool_], known: list[Paths]) -> list[Paths]:
    """The mean paths of the sets, but for those that are `known`.

    Each is found in one half of the games, and must then be far commoner in the other than in its shuffles.
    """
    random, confirmed = np.random.default_rng(0), []
    for found, tried in ((paths[odd], paths[~odd]), (paths[~odd], paths[odd])):
        means = _candidates(found)
        real = _runs(tried, means)
        by_luck = sum(_runs(shuffled(tried, random), means) for _ in range(SHUFFLES))
        odds = bdtrc(real - 1, real + by_luck, 1 / (SHUFFLES + 1))
        passed = (odds < FALSE_SETS / (2 * CANDIDATES)) & (real * SHUFFLES >= LEAST_RATIO * by_luck)
        confirmed += [(real[index], means[index]) for index in np.flatnonzero(passed)]
    kept = list(known)
    for _, half_mean in sorted(confirmed, key=lambda each: -each[0]):
        mean = _settled(paths, half_mean)
        if not kept or distances(mean[None], np.array(kept)).min() > SAME:
            kept.append(mean)
    return kept[len(known) :]


def _runs(paths: Paths, means: list[Paths]) -> Indexes:
    return np.bincount(nearest(paths, means), minlength=len(means) + 1)[:-1]


def _candidates(paths: Paths) -> list[Paths]:
    """The means of the densest groups, each taken from what the ones before it left."""
    seeds = paths[:: len(paths) // MOST_SEEDS + 1]
    neighbours = distances(seeds, seeds) < SEED_NEAR
    free = np.ones(len(seeds), bool)
    means: list[Paths] = []
    while len(means) < CANDIDATES and free.any():
        best = np.where(free, neighbours[:, free].sum(axis=1), 0).argmax()
        if (group := neighbours[best] & free).sum() < FEWEST_RUNS:
            break
        means.append(_settled(paths, aligned(seeds[group], seeds[best])[0].mean(axis=0)))
        free &= ~group & (nearest(seeds, means[-1:]) > 0)
        paths = paths[nearest(paths, means[-1:]) > 0]
    return means


def _settled(paths: Paths, mean: Paths) -> Paths:
    paths = paths[distances(paths, mean[None])[:, 0] < 2 * NEAR]  # a mean does not move so far
    for _ in range(3):
        if (runs := nearest(paths, [mean]) == 0).any():
            mean = aligned(paths[runs], mean)[0].mean(axis=0)
    return mean
