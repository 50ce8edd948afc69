"""Who guards whom: at each tick, on each touch and shot, and over each run of live play."""

import msgspec

from weakside.engine.events import Assignments, Shot, Tick, Touch
from weakside.engine.events.defense import Assignment, Defense
from weakside.engine.saved_state import State
from weakside.engine.spans import Stamp, closed
from weakside.engine.valuers.base import Reading, Setting
from weakside.kernels.records import (
    SHOT,
    STOPPAGE,
    TICK_SECONDS,
    TOUCH,
)

BEFORE_HELP = 1.0  # s before a man gives the ball up
SETTLED_SECONDS = 1.5  # on a man, for it to be a switch and not a stunt
SLOWEST_TICK = 0.5  # s by which a tick can be late, on a slow feed, with no gap in the play
ZONE_CROSSINGS = 3  # men who were let go, at the least


class Spell(State):
    """A stretch in which no pair changed. `pairs` has the ids of each attacker and his defender."""

    start: float
    end: float
    half_court: bool
    pairs: list[tuple[str, str]]


class Run(State):
    began: Stamp
    spells: list[Spell] = []  # noqa: RUF012 (msgspec copies it)
    helps: list[tuple[int, str, str]] = []  # noqa: RUF012 (the touch, the helper and the man he left)
    followed: int = 0
    let_go: int = 0


class AssignmentValuer:
    """Fills each touch's defender, and plays' distances from the rim. Tells `assignments`."""

    def __init__(self, setting: Setting) -> None:
        self._ids = setting.ids
        self._run: Run | None = None
        self._from_rim: dict[int, float] = {}  # the latest distance of each touch that is still to be told

    def follow(self, reading: Reading) -> None:
        kind, from_rim = reading.kind, reading.from_rim
        if reading.options:
            self._from_rim[reading.touch] = from_rim
        if (tick := reading.tick) is not None:
            if reading.whole:
                self._add_tick(reading, tick)
        elif kind == SHOT:
            shot = reading.events[0]
            assert isinstance(shot, Shot)
            shot.distance = round(from_rim, 1)
        elif kind == TOUCH:
            event = reading.events[0]
            assert isinstance(event, Touch)
            event.catch_distance = round(from_rim, 1)
            event.release_distance = round(self._from_rim.pop(reading.touch, from_rim), 1)
            event.defender_id = self._guard_of(event)
        elif kind == STOPPAGE:
            if self._run:
                span = closed(self._ids.next(Assignments), self._run.began, reading.stamp)
                reading.events.append(
                    Assignments(**span, pairs=_pairs(self._run), defense=_defense(self._run))
                )
            self._run, self._from_rim = None, {}

    def _add_tick(self, reading: Reading, tick: Tick) -> None:
        if (run := self._run) is None:
            run = self._run = Run(reading.stamp)
        _extend(run.spells, tick, reading.changed)
        run.followed += reading.followed
        run.let_go += reading.let_go
        if tick.helper is not None:
            left = (
                reading.touch,
                tick.players[tick.helper].id,
                tick.players[tick.guards.index(tick.helper)].id,
            )
            if left not in run.helps:
                run.helps.append(left)

    def _guard_of(self, touch: Touch) -> str | None:
        spells = self._run.spells if self._run else []
        when = touch.start_time + touch.duration - BEFORE_HELP
        spell = next(
            (each for each in reversed(spells) if round(when - each.start, 3) >= 0),
            spells[0] if spells else None,
        )
        return dict(spell.pairs).get(touch.player_id) if spell else None

    def snapshot(self) -> object:
        return self._run, list(self._from_rim.items())

    def restore(self, state: object) -> None:
        self._run, from_rim = msgspec.convert(state, tuple[Run | None, list[tuple[int, float]]])
        self._from_rim = dict(from_rim)


def _extend(spells: list[Spell], tick: Tick, changed: bool) -> None:
    if spells and not changed and spells[-1].half_court == tick.half_court:
        spells[-1].end = tick.time + TICK_SECONDS
        return
    if spells and tick.time - spells[-1].end < SLOWEST_TICK:
        spells[-1].end = tick.time
    pairs = [(man.id, tick.players[guard].id) for man, guard in zip(tick.players, tick.guards, strict=False)]
    spells.append(Spell(tick.time, tick.time + TICK_SECONDS, tick.half_court, pairs))


def _pairs(run: Run) -> list[Assignment]:
    pairs: dict[tuple[str, str], Assignment] = {}
    settled: dict[str, str] = {}  # each attacker's last defender to have stayed with him
    joined: dict[str, tuple[str, float]] = {}  # his present one, and since when
    for spell in run.spells:
        seconds = spell.end - spell.start
        for man, defender in spell.pairs:
            if (pair := pairs.get((defender, man))) is None:
                pair = pairs[defender, man] = Assignment(defender, man, 0.0, 0.0, 0, 0)
            pair.seconds += seconds
            if not spell.half_court:
                continue
            pair.half_court_seconds += seconds
            if man not in joined or joined[man][0] != defender:
                joined[man] = defender, spell.start
            if round(spell.end - joined[man][1], 3) >= SETTLED_SECONDS:
                pair.switches += settled.get(man, defender) != defender
                settled[man] = defender
    for _, defender, man in run.helps:
        pairs[defender, man].helps += 1
    for pair in pairs.values():
        pair.seconds, pair.half_court_seconds = round(pair.seconds, 3), round(pair.half_court_seconds, 3)
    return list(pairs.values())


def _defense(run: Run) -> Defense | None:
    """In a zone, defenders pass on the men who cross the floor, with no screen to make them."""
    if run.let_go >= ZONE_CROSSINGS and run.let_go >= ZONE_CROSSINGS * run.followed:
        return "zone"
    return "man" if run.followed > run.let_go else None
