"""Tracking frames, held as one array."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from weakside.kernels.records import FRAME, Records, copied

UNKNOWN_FRAME = np.zeros(1, FRAME)
for _field in ("time", "game_clock", "shot_clock", "ball", "xy", "error"):
    UNKNOWN_FRAME[_field] = np.nan
UNKNOWN_FRAME["score"] = -1


class Lineup(NamedTuple):
    """The ids in a frame, each side sorted."""

    home: tuple[str, ...]
    away: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Frames:
    """Frames in order of time. `records` are `FRAME`s, whose `lineup` field indexes `lineups`.

    Those are best a tuple, which the engine need not look through again for each slice.
    """

    records: Records
    lineups: Sequence[Lineup]

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, span: slice) -> "Frames":
        return Frames(self.records[span], self.lineups)


def unknown_frames(count: int) -> Records:
    """Records to fill in, with every value unknown."""
    return copied(UNKNOWN_FRAME, count)
