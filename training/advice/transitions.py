"""Logged play as the trainer and the evaluation take it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from weakside.kernels.records import Floats

END = -1


@dataclass(frozen=True)
class Transitions:
    """A row for each decision. An episode's rows are in order, and only its end is rewarded."""

    state: Floats
    action: NDArray[np.intp]
    step: NDArray[np.intp]  # how many rows further on the episode's next decision is; 0 at its end
    outcome: Floats  # the reward at the end of the row's episode
    game: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.action)

    @property
    def following(self) -> NDArray[np.intp]:
        """Each row's next row, or END."""
        return np.where(self.step > 0, np.arange(len(self)) + self.step, END)

    def episodes(self) -> NDArray[np.intp]:
        """(episodes, longest): the rows of each episode, padded with END."""
        following = self.following
        columns = [np.setdiff1d(np.arange(len(self)), following)]
        while (columns[-1] != END).any():
            columns.append(np.where(columns[-1] == END, END, following[columns[-1]]))
        return np.stack(columns, axis=1)


def steps_within(episode: NDArray[np.integer]) -> NDArray[np.intp]:
    """For each row, 1 if its episode goes on in the next, or else 0."""
    return np.append(episode[1:] == episode[:-1], False)[: len(episode)].astype(np.intp)
