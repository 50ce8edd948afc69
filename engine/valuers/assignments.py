"""Who guards whom: at each tick, on each touch and shot, and over each run of live play."""

import math

import msgspec
import numpy as np

from weakside.engine.events import Assignments, Shot, Tick, Touch
from weakside.engine.events.defense import Assignment, Defense
from weakside.engine.matchup import Matchup
from weakside.engine.models.sets import ModelSet
from weakside.engine.saved_state import SavedArray, State
from weakside.engine.spans import Stamp, closed
from weakside.engine.valuers.base import Batch
from weakside.kernels.actions.assignments import GUARDING, NOBODY_YET, assign
from weakside.kernels.court import COURTS
from weakside.kernels.records import (
    DEFENSE,
    NOBODY,
    ON_COURT,
    PASS,
    SHOT,
    STOPPAGE,
    TICK,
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
    """Fills `guards`, `helper`, each touch's and shot's defender and distances, and tells `assignments`."""

    def __init__(
        self, matchup: Matchup, models: ModelSet | None = None, threshold: float | None = None
    ) -> None:
        self._hoop_x = COURTS[matchup.court].hoop_x
        self._following = NOBODY_YET.copy()
        self._run: Run | None = None
        self._from_rim: dict[int, float] = {}  # the latest distance of each touch that is still to be told

    def value(self, batch: Batch) -> None:
        count = len(batch.kinds)
        batch.guards, guardings = np.zeros((count, ON_COURT), np.int64), np.zeros(count, GUARDING)
        assign(batch.readings, batch.scenes, self._hoop_x, self._following, batch.guards, guardings)
        for index, (kind, guards, seen) in enumerate(
            zip(batch.kinds, batch.guards.tolist(), guardings.tolist(), strict=True)
        ):
            touch, from_rim, whole, changed, helper, followed, let_go, nearest, room = seen
            if kind in (TICK, PASS, SHOT) and not math.isnan(from_rim):
                self._from_rim[touch] = from_rim
            if kind == TICK and whole:
                run = self._run = self._run or Run(batch.stamps[index])
                tick = batch.ticks[index]
                tick.guards = [ON_COURT + guard for guard in guards]
                _extend(run.spells, tick, bool(changed))
                run.followed += followed
                run.let_go += let_go
                if helper != NOBODY:
                    tick.helper = ON_COURT + helper
                    left = touch, tick.players[tick.helper].id, tick.players[guards.index(helper)].id
                    if left not in run.helps:
                        run.helps.append(left)
            elif kind == SHOT:
                shot = batch.events[index][0]
                assert isinstance(shot, Shot)
                shot.distance = round(from_rim, 1)
                if nearest != NOBODY:
                    shot.defender_id = batch.players[batch.scenes["player"][index, DEFENSE, nearest]].id
                    shot.defender_distance = round(room, 1)
            elif kind == TOUCH:
                event = batch.events[index][0]
                assert isinstance(event, Touch)
                event.catch_distance = round(from_rim, 1)
                event.release_distance = round(self._from_rim.pop(touch, from_rim), 1)
                event.defender_id = self._guard_of(event)
            elif kind == STOPPAGE:
                if self._run:
                    span = closed(batch.ids.next(Assignments), self._run.began, batch.stamps[index])
                    batch.events[index].append(
                        Assignments(**span, pairs=_pairs(self._run), defense=_defense(self._run))
                    )
                self._run, self._from_rim = None, {}

    def _guard_of(self, touch: Touch) -> str | None:
        spells = self._run.spells if self._run else []
        when = touch.start_time + touch.duration - BEFORE_HELP
        spell = next(
            (each for each in reversed(spells) if round(when - each.start, 3) >= 0),
            spells[0] if spells else None,
        )
        return dict(spell.pairs).get(touch.player_id) if spell else None

    def snapshot(self) -> object:
        return SavedArray.of(self._following), self._run, list(self._from_rim.items())

    def restore(self, state: object) -> None:
        following, self._run, from_rim = msgspec.convert(
            state, tuple[SavedArray, Run | None, list[tuple[int, float]]]
        )
        following.copy_to(self._following)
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
