"""`space` for each tick, and holes followed from tick to tick as objects."""

import math
from typing import Any

import msgspec
import numpy as np

from weakside.engine.batch import Batch
from weakside.engine.events import Hole
from weakside.engine.events.space import OpenHole
from weakside.engine.game import Matchup
from weakside.engine.models import ModelSet
from weakside.engine.survey import Surveyor
from weakside.kernels.records import NOBODY, STOPPAGE, TICK, TICK_SECONDS


class Followed(msgspec.Struct, gc=False):
    """A hole that is open now."""

    id: int
    birth: dict[str, Any]  # the stamp of its first tick
    x: float
    y: float
    peak_mass: float
    born: float  # the game's elapsed time then, and when it was last seen
    seen: float
    used: bool = False


class SpaceValuer:
    """Fills each tick's `space` and `holes`, and tells when holes open and close."""

    def __init__(self, matchup: Matchup, models: ModelSet, threshold: float | None = None) -> None:
        self._surveyor = Surveyor(matchup.court, models.value_map(matchup.court))
        self._open: list[Followed] = []  # in the order of the surveyor's regions
        self._last_id = 0

    def value(self, batch: Batch) -> None:
        for index, kind in enumerate(batch.kinds):
            if kind == TICK:
                self._survey(batch, index)
            elif kind == STOPPAGE:
                batch.events[index] += [_closed(hole, batch.stamps[index]) for hole in self._open]
                self._open, self._surveyor.count = [], 0

    def _survey(self, batch: Batch, index: int) -> None:
        tick, stamp, surveyor = batch.ticks[index], batch.stamps[index], self._surveyor
        in_holes, in_reach = surveyor.survey(batch.scenes, index)
        if not math.isnan(in_holes):
            tick.space_holes, tick.space_open = round(in_holes, 2), round(in_reach, 2)
            tick.space = round(tick.space_holes + tick.space_open, 2)

        turn, now = -tick.attack_direction, batch.scenes["elapsed"].item(index)
        gone: list[Followed | None] = list(self._open)
        opened, self._open = [], []
        for mass, x, y, _, cutter, parent, entered in surveyor.regions[: surveyor.count].tolist():
            x, y, mass = turn * x, turn * y, round(mass, 2)
            hole = None if parent == NOBODY else gone[parent]
            if hole is None:
                self._last_id += 1
                hole = Followed(self._last_id, stamp, x, y, mass, now, now)
                opened.append(_opened(hole))
            else:
                gone[parent] = None
                if mass > hole.peak_mass:
                    hole.x, hole.y, hole.peak_mass = x, y, mass
            hole.seen = now
            hole.used |= entered
            self._open.append(hole)
            tick.holes.append(OpenHole(hole.id, x, y, mass, tick.players[cutter].id))
        tick.holes.sort(key=lambda hole: -hole.mass)
        batch.events[index] += [_closed(hole, stamp) for hole in gone if hole] + opened

    def number_from(self, last_id: int) -> None:
        self._last_id = last_id

    def snapshot(self) -> Any:
        labels = self._surveyor.labels.astype("<i2").tobytes() if self._open else b""
        return [self._last_id, msgspec.to_builtins(self._open), labels]

    def restore(self, state: Any) -> None:
        self._last_id, holes, labels = state
        self._open = msgspec.convert(holes, list[Followed])
        self._surveyor.count = len(self._open)
        if self._open:
            self._surveyor.labels[:] = np.frombuffer(labels, "<i2")


def _opened(hole: Followed) -> Hole:
    birth = hole.birth
    return Hole(
        **birth,
        id=hole.id,
        phase="start",
        start_time=birth["time"],
        start_clock=birth["game_clock"],
        x=hole.x,
        y=hole.y,
    )


def _closed(hole: Followed, now: dict[str, Any]) -> Hole:
    event = _opened(hole)
    event.phase, event.time, event.period, event.game_clock = (
        "end",
        now["time"],
        now["period"],
        now["game_clock"],
    )
    event.lifetime = round(hole.seen - hole.born + TICK_SECONDS, 3)
    event.peak_mass, event.used = hole.peak_mass, hole.used
    return event
