"""`space` for each tick, and holes followed from tick to tick as objects."""

import math

import msgspec

from weakside.engine.events import Hole
from weakside.engine.events.space import OpenHole
from weakside.engine.matchup import Matchup
from weakside.engine.models.features import Describer
from weakside.engine.models.sets import ModelSet
from weakside.engine.saved_state import SavedArray, State
from weakside.engine.spans import Stamp, closed, opened
from weakside.engine.valuers.base import Batch
from weakside.engine.valuers.survey import Surveyor
from weakside.kernels.records import NOBODY, STOPPAGE, TICK, TICK_SECONDS
from weakside.kernels.space.record import Region

# A pass into a hole: the hole, the index of the scene, the cutter's slot and the spot.
Lead = tuple[OpenHole, int, int, tuple[float, float]]


class Followed(State):
    """A hole that is open now."""

    id: int
    began: Stamp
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
                hole.p_pass = 1.0
            elif tick.handler_id is not None:
                leads.append((hole, index, region.cutter, (region.aim_x, region.aim_y)))

    def _follow(self, batch: Batch, index: int, regions: list[Region]) -> None:
        stamp, now = batch.stamps[index], batch.scenes["elapsed"].item(index)
        turn = -stamp["attack_direction"]
        gone: list[Followed | None] = list(self._open)
        new, self._open = [], []
        for region in regions:
            hole = None if region.parent == NOBODY else gone[region.parent]
            if hole is None:
                x, y = turn * region.x, turn * region.y
                hole = Followed(batch.ids.next(Hole), stamp, x, y, region.mass, now, now)
                new.append(Hole(**opened(hole.id, stamp, stamp), x=x, y=y))
            else:
                gone[region.parent] = None
                if region.mass > hole.peak_mass:
                    hole.x, hole.y, hole.peak_mass = turn * region.x, turn * region.y, region.mass
            hole.seen = now
            hole.used |= region.entered
            self._open.append(hole)
        batch.events[index] += [_closed(hole, stamp) for hole in gone if hole] + new

    def _throw(self, batch: Batch, leads: list[Lead]) -> None:
        """Ask the pass net about all of a batch's passes at once."""
        holes, indexes, cutters, spots = zip(*leads, strict=True)
        odds = self._pass_net(self._describe(batch.scenes, indexes, batch.profiles, cutters, spots))
        for hole, p_pass in zip(holes, odds[:, 0].tolist(), strict=True):
            hole.p_pass = _trim(p_pass)

    def snapshot(self) -> object:
        return (self._open, SavedArray.of(self._surveyor.labels)) if self._open else None

    def restore(self, state: object) -> None:
        if state is not None:
            self._open, labels = msgspec.convert(state, tuple[list[Followed], SavedArray])
            labels.copy_to(self._surveyor.labels)
            self._surveyor.count = len(self._open)


def _trim(value: float) -> float:
    """To three decimals, several times faster than `round(value, 3)`."""
    return round(value * 1000) / 1000


def _closed(hole: Followed, now: Stamp) -> Hole:
    return Hole(
        **closed(hole.id, hole.began, now),
        x=hole.x,
        y=hole.y,
        lifetime=_trim(hole.seen - hole.born + TICK_SECONDS),
        peak_mass=hole.peak_mass,
        used=hole.used,
    )
