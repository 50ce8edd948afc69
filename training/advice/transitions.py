"""Logged play as the trainer and the evaluation take it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.records import Floats

END = -1


@dataclass(frozen=True)
class Transitions:
    """A row for each decision. An episode's rows are in order, and only its end is rewarded.

    A row that is not `served` is one more example of its action, which no other row leads to.
    """

    state: Floats
    action: NDArray[np.intp]
    step: NDArray[np.intp]  # how many rows further on the episode's next decision is; 0 at its end
    outcome: Floats  # the reward at the end of the row's episode
    served: NDArray[np.bool_]
    game: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.action)

    @property
    def following(self) -> NDArray[np.intp]:
        """Each row's next row, or END."""
        return np.where(self.step > 0, np.arange(len(self)) + self.step, END)

    def episodes(self) -> NDArray[np.intp]:
        """(episodes, longest): the served rows of each episode, padded with END."""
        following = self.following
        columns = [np.setdiff1d(np.flatnonzero(self.served), following)]
        while (columns[-1] != END).any():
            columns.append(np.where(columns[-1] == END, END, following[columns[-1]]))
        return np.stack(columns, axis=1)


def steps_within(episode: NDArray[np.integer], served: NDArray[np.bool_]) -> NDArray[np.intp]:
    """For each row, the distance to the next served row of its episode, or 0."""
    rows = np.arange(len(episode))
    candidates = np.append(rows[served], 0)
    following = candidates[np.searchsorted(candidates[:-1], rows, side="right")]
    return np.where(episode[following] == episode, np.maximum(following - rows, 0), 0)


def joined(parts: Sequence[Transitions]) -> Transitions:
    return Transitions(
        *(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(Transitions))
    )
