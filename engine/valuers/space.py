"""`space` for each tick, and holes followed from tick to tick as objects."""

import math
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np

from weakside.engine.events import Hole
from weakside.engine.events.space import OpenHole
from weakside.engine.matchup import Matchup
from weakside.engine.models.features import Describer
from weakside.engine.models.sets import ModelSet
from weakside.engine.valuers.base import Batch
from weakside.engine.valuers.survey import Surveyor
from weakside.kernels.records import NOBODY, STOPPAGE, TICK, TICK_SECONDS
from weakside.kernels.space.regions import Region

# A pass into a hole: the hole, its worth, the index of the scene, the cutter's slot and the spot.
Lead = tuple[OpenHole, float, int, int, tuple[float, float]]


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
        self._describe = Describer(matchup.court, models.manifest.frozen)
        self._pass_net = models.pass_net
        self._open: list[Followed] = []  # in the order of the surveyor's regions
        self._last_id = 0

    def value(self, batch: Batch) -> None:
        leads: list[Lead] = []
        for index, kind in enumerate(batch.kinds):
            if kind == TICK:
                self._survey(batch, index, leads)
            elif kind == STOPPAGE:
                batch.events[index] += [_closed(hole, batch.stamps[index]) for hole in self._open]
                self._open, self._surveyor.count = [], 0
        if leads:
            self._throw(batch, leads)
        for tick in batch.ticks.values():
            if tick.handler_id is not None:
                tick.holes.sort(key=attrgetter("points"), reverse=True)

    def _survey(self, batch: Batch, index: int, leads: list[Lead]) -> None:
        tick, surveyor = batch.ticks[index], self._surveyor
        in_holes, in_reach, for_ball = surveyor.survey(batch.scenes, index)
        if not math.isnan(in_holes):
            tick.space_holes, tick.space_open = _trim(in_holes), _trim(in_reach)
            tick.space = _trim(tick.space_holes + tick.space_open)
            tick.space_ball = None if math.isnan(for_ball) else _trim(for_ball)

        regions = list(map(Region._make, surveyor.regions[: surveyor.count].tolist()))
        if regions or self._open:
            self._follow(batch, index, regions)
        turn = -tick.attack_direction
        for region, followed in sorted(
            zip(regions, self._open, strict=True), key=lambda pair: -pair[0].worth
        ):
            cutter = tick.players[region.cutter].id
            hole = OpenHole(followed.id, turn * region.aim_x, turn * region.aim_y, region.mass, cutter)
            tick.holes.append(hole)
            if cutter == tick.handler_id:
                hole.p_pass, hole.points = 1.0, _trim(region.worth)
            elif tick.handler_id is not None:
                leads.append((hole, region.worth, index, region.cutter, (region.aim_x, region.aim_y)))

    def _follow(self, batch: Batch, index: int, regions: list[Region]) -> None:
        stamp, now = batch.stamps[index], batch.scenes["elapsed"].item(index)
        turn = -stamp["attack_direction"]
        gone: list[Followed | None] = list(self._open)
        opened, self._open = [], []
        for region in regions:
            hole = None if region.parent == NOBODY else gone[region.parent]
            if hole is None:
                self._last_id += 1
                hole = Followed(self._last_id, stamp, turn * region.x, turn * region.y, region.mass, now, now)
                opened.append(_opened(hole))
            else:
                gone[region.parent] = None
                if region.mass > hole.peak_mass:
                    hole.x, hole.y, hole.peak_mass = turn * region.x, turn * region.y, region.mass
            hole.seen = now
            hole.used |= region.entered
            self._open.append(hole)
        batch.events[index] += [_closed(hole, stamp) for hole in gone if hole] + opened

    def _throw(self, batch: Batch, leads: list[Lead]) -> None:
        """Ask the pass net about all of a batch's passes at once."""
        holes, worths, indexes, cutters, spots = zip(*leads, strict=True)
        chances = self._pass_net(self._describe(batch.scenes, indexes, batch.players, cutters, spots))
        for hole, worth, chance in zip(holes, worths, chances[:, 0].tolist(), strict=True):
            hole.p_pass, hole.points = _trim(chance), _trim(chance * worth)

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


def _trim(value: float) -> float:
    """To three decimals, several times faster than `round(value, 3)`."""
    return round(value * 1000) / 1000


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
    event.lifetime = _trim(hole.seen - hole.born + TICK_SECONDS)
    event.peak_mass, event.used = hole.peak_mass, hole.used
    return event
