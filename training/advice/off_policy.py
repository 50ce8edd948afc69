"""What a policy would earn, estimated from play that did not follow it.

The estimator is Thomas and Brunskill's weighted doubly robust one: a critic's value for the policy, plus
the critic's errors on real outcomes, weighted by how likely the policy was to get that far.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from weakside.analysis.measures.bootstrap import Column, Estimate, by_game
from weakside.kernels.records import Floats
from weakside.training.advice.q_learning import taken
from weakside.training.advice.transitions import END, Transitions


class Tally(NamedTuple):
    """The estimator's sums for each game, which are all that a bootstrap over games needs."""

    episodes: Column
    start: Column  # the critic's value at the first decision
    weight: Column  # (games, steps)
    correction: Column  # (games, steps)


def per_episode(*sums: Column) -> float:
    episodes, start, weight, correction = (column.sum(0) for column in sums)
    return float(start / episodes + (correction[weight > 0] / weight[weight > 0]).sum())


def heeding(advice: Floats, habit: Floats, share: float) -> Floats:
    """The odds of each action for players who take `advice` at `share` of their decisions."""
    return (1 - share) * habit + share * advice


def always(actions: NDArray[np.intp], count: int) -> Floats:
    return np.eye(count, dtype=np.float32)[actions]


class OffPolicy:
    """Judges policies on `play`, in each row of which players took each action with the odds `habit`."""

    def __init__(self, play: Transitions, habit: Floats) -> None:
        self._play, self._habit, self._rows = play, habit, play.episodes()
        self._games, self._codes = np.unique(play.game[self._rows[:, 0]], return_inverse=True)
        self.episodes = len(self._rows)

    def players(self) -> Tally:
        """What the players really got."""
        nothing = np.zeros((self.episodes, 1))
        return self._tally(self._play.outcome, nothing, nothing)

    def policy(self, policy: Floats, critic: Floats) -> Tally:
        """`policy` is each action's probability in each row, and `critic` its value under that policy."""
        play, rows = self._play, self._rows
        values, after = (policy * critic).sum(1), play.following
        surprise = np.where(after == END, play.outcome, values[after]) - taken(critic, play.action)
        weights = self._weights(policy)
        return self._tally(values, weights, weights * np.where(rows == END, 0, surprise[rows]))

    def worth(self, tally: Tally) -> Estimate:
        return by_game(per_episode, self._games, *tally)

    def gain(self, tally: Tally, over: Tally) -> Estimate:
        split = len(tally)
        return by_game(
            lambda *sums: per_episode(*sums[:split]) - per_episode(*sums[split:]), self._games, *tally, *over
        )

    def _weights(self, policy: Floats) -> Column:
        ratio = taken(policy, self._play.action).astype(float) / taken(self._habit, self._play.action)
        return np.where(self._rows == END, 1.0, ratio[self._rows]).cumprod(1)

    def _tally(self, values: Floats, weights: Column, corrections: Column) -> Tally:
        def summed(column: Column | Floats) -> Column:
            sums = np.zeros((len(self._games), *column.shape[1:]))
            np.add.at(sums, self._codes, column)
            return sums

        starts = values[self._rows[:, 0]]
        return Tally(summed(np.ones(self.episodes)), summed(starts), summed(weights), summed(corrections))
