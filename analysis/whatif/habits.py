"""What handlers do: the transition and shot-policy tensors, and who catches the passes.

A team's few games leave most cells of its tensors empty, so a row starts as the league's at that spot and
slice of the clock. It is tilted by what the player's position, his team, and he himself do more or less of
over the whole clock. Only then do the row's own counts come in, as in the paper's eq. 5.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from weakside.analysis.whatif.shrinkage import (
    TINY,
    Array,
    best_strength,
    best_tilt_strength,
    normalised,
    shrunk,
    tilt,
)
from weakside.analysis.whatif.states import SLICES
from weakside.kernels.whatif.simulator import FOULED, KEEP, PASS, SHOOT, TURNOVER

ACTIONS = SHOOT + 1
KINDS = (
    slice(KEEP, PASS),
    slice(PASS, TURNOVER),
    slice(TURNOVER, FOULED),
    slice(FOULED, SHOOT),
    slice(SHOOT, None),
)
# Counts are [slice, player, region, pressure, action]. A tilt pools these axes: it is the team's, then the
# player's, then the player's in one region.
TILTS = ((-5, -4, -3, -2), (-5, -3, -2), (-5, -2))
# What is assumed before any game is seen, and how many steps it counts for: that every action is as likely
# as another, and that shots grow likelier as the clock runs down, about as they do in the NBA.
FLAT_STRENGTH, CLOCK_STRENGTH = 0.5, 5.0
USUAL_HURRY = np.ones((SLICES, 1, 1, 1, ACTIONS), np.float32)
USUAL_HURRY[:, 0, 0, 0, SHOOT] = 4 * np.arange(1, SLICES + 1) ** -0.7


class Habits:
    def __init__(self, counts: Sequence[Array], positions: Sequence[Array]) -> None:
        """For each team, its counts, and a number for each player's position."""
        self._counts, self._positions = counts, positions
        everyone, position = np.concatenate(counts, axis=1), np.concatenate(positions)
        self._league_counts = everyone.sum(axis=1, keepdims=True)
        self._league_strength = best_strength(self._league_counts, self._by_clock(1, None)[0])
        league = self._league(1, None)[0]

        members = np.eye(position.max() + 1, dtype=np.float32)[position].T
        self._position_counts = [
            np.tensordot(members, part.sum(axis=0), 1) for part in (everyone, _expected(everyone, league))
        ]
        self._position_strength = _strengths(*self._position_counts)

        rows = [self._by_position(team, 1, None)[0] for team in range(len(counts))]
        self._tilt_strengths = []
        for axes in TILTS:
            observed = [team.sum(axes).reshape(-1, ACTIONS) for team in counts]
            expected = [
                _expected(*team).sum(axes).reshape(-1, ACTIONS) for team in zip(counts, rows, strict=True)
            ]
            strength = _strengths(np.concatenate(observed), np.concatenate(expected))
            rows = [
                _tilted(own, prior, axes, strength, None) for own, prior in zip(counts, rows, strict=True)
            ]
            self._tilt_strengths.append(strength)
        self.strength = best_strength(everyone, np.concatenate(rows, axis=1))

    def of(self, team: int, draws: int, random: Generator | None) -> Array:
        """[draw, slice, player, region, pressure, action]"""
        rows = self._by_position(team, draws, random)
        for axes, strength in zip(TILTS, self._tilt_strengths, strict=True):
            rows = _tilted(self._counts[team], rows, axes, strength, random)
        return shrunk(self._counts[team], rows, self.strength, random)

    def _by_clock(self, draws: int, random: Generator | None) -> Array:
        """Each spot's row, tilted by the clock's effect on all spots: few see enough of its end alone."""
        any_time = _copies(self._league_counts.sum(axis=0, keepdims=True), draws)
        rows = shrunk(any_time, np.full(ACTIONS, 1 / ACTIONS, np.float32), FLAT_STRENGTH, random)
        rows = normalised(rows * USUAL_HURRY)
        for last_round in (None, random):  # rows must sum to one, so a single round falls short
            rows = _tilted(self._league_counts, rows, (-3, -2), CLOCK_STRENGTH, last_round)
        return rows

    def _league(self, draws: int, random: Generator | None) -> Array:
        return shrunk(self._league_counts, self._by_clock(draws, random), self._league_strength, random)

    def _by_position(self, team: int, draws: int, random: Generator | None) -> Array:
        observed, expected = self._position_counts
        tilts = tilt(observed, _copies(expected, draws), self._position_strength, random)
        return normalised(self._league(draws, random) * tilts[:, None, self._positions[team]])


def receivers(passes: Array, usual_spots: Array, draws: int, random: Generator | None) -> Array:
    """[draw, spot, passer, receiver] from counts of that shape, and each player's position's [player, spot].

    A player catches his share of the team's passes, where his position does; that is tilted by where he
    does, and by who finds him, which is also what keeps bench units together.
    """
    players = passes.shape[-1]
    usual = (passes.sum(axis=(0, 1)) + 0.5) * usual_spots.T[:, None] * (1 - np.eye(players))
    mean = normalised(usual + TINY).astype(np.float32)
    rows = _copies(mean, draws)
    for axes in ((-2,), (-3,)):
        strength = best_tilt_strength(passes.sum(axes), _expected(passes, mean).sum(axes))
        mean, rows = (
            _tilted(passes, mean, axes, strength, None),
            _tilted(passes, rows, axes, strength, random),
        )
    return rows


def _copies(array: Array, draws: int) -> Array:
    return np.broadcast_to(array, (draws, *array.shape))


def _expected(counts: Array, rows: Array) -> Array:
    return np.asarray(counts.sum(axis=-1, keepdims=True) * rows)


def _tilted(
    counts: Array, rows: Array, axes: tuple[int, ...], strength: Array | float, random: Generator | None
) -> Array:
    observed, expected = (part.sum(axes, keepdims=True) for part in (counts, _expected(counts, rows)))
    return normalised(rows * tilt(observed, expected, strength, random))


def _strengths(observed: Array, expected: Array) -> Array:
    """One for each action. Players differ more in how readily they shoot than in, say, where they pass."""
    strengths = np.empty(ACTIONS, np.float32)
    for kind in KINDS:
        strengths[kind] = best_tilt_strength(observed[..., kind], expected[..., kind])
    return strengths
