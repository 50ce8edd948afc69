"""Holes, followed from tick to tick as objects."""

import msgspec
from msgspec.structs import replace

from weakside.engine.events import Hole, Tick
from weakside.engine.events.space import OpenHole
from weakside.engine.saved_state import State
from weakside.engine.spans import known
from weakside.engine.valuers.base import Reading, Setting
from weakside.kernels.batch.record import HoleFacts
from weakside.kernels.records import NOBODY, STOPPAGE, TICK_SECONDS


class Followed(State):
    """A hole that is open now."""

    start: Hole
    x: float
    y: float
    peak_mass: float
    born: float  # the game's elapsed time then, and when it was last seen
    seen: float
    used: bool = False


class Holes:
    """Fills each tick's `holes`, and tells when they open and close.

    One does at nearly every tick, so these events are written out rather than made by `opened` and `closed`.
    """

    def __init__(self, setting: Setting) -> None:
        self._ids = setting.ids
        self._open: list[Followed] = []  # in the order of the last tick's

    def follow(self, reading: Reading) -> None:
        if (tick := reading.tick) is not None:
            if reading.holes or self._open:
                self._follow(reading, tick)
        elif reading.kind == STOPPAGE:
            reading.events += [_closed(hole, reading) for hole in self._open]
            self._open = []

    def _follow(self, reading: Reading, tick: Tick) -> None:
        gone: list[Followed | None] = self._open  # type: ignore[assignment]
        new, ranked, now = [], tick.holes, reading.elapsed
        ranked += reading.holes  # type: ignore[arg-type]
        self._open = []
        for facts in reading.holes:
            hole = None if facts.parent == NOBODY else gone[facts.parent]
            if hole is None:
                hole = Followed(self._opened(facts, tick), facts.x, facts.y, facts.mass, now, now)
                new.append(hole.start)
            else:
                gone[facts.parent] = None
                if facts.mass > hole.peak_mass:
                    hole.x, hole.y, hole.peak_mass = facts.x, facts.y, facts.mass
            hole.seen = now
            hole.used |= facts.entered
            self._open.append(hole)
            told = OpenHole(
                hole.start.id, facts.aim_x, facts.aim_y, facts.mass, tick.players[facts.cutter].id
            )
            if reading.options:
                told.p_pass, told.points, told.epv = facts.p_pass, facts.points, facts.epv
            ranked[facts.rank] = told
        for hole in gone:
            if hole is not None:
                reading.events.append(_closed(hole, reading))
        reading.events += new

    def _opened(self, facts: HoleFacts, tick: Tick) -> Hole:
        return Hole(
            time=tick.time,
            period=tick.period,
            game_clock=tick.game_clock,
            possession=tick.possession,
            chance=tick.chance,
            team_id=tick.team_id,
            attack_direction=tick.attack_direction,
            id=self._ids.next(Hole),
            phase="start",
            start_time=tick.time,
            start_clock=tick.game_clock,
            x=facts.x,
            y=facts.y,
        )

    def snapshot(self) -> object:
        return self._open

    def restore(self, state: object) -> None:
        self._open = msgspec.convert(state, list[Followed])


def _closed(hole: Followed, now: Reading) -> Hole:
    return replace(
        hole.start,
        time=now.time,
        period=now.period or None,
        game_clock=known(now.game_clock),
        phase="end",
        x=hole.x,
        y=hole.y,
        lifetime=round((hole.seen - hole.born + TICK_SECONDS) * 1000) / 1000,
        peak_mass=hole.peak_mass,
        used=hole.used,
    )
