"""What the value net is told at each tick. Training and the live engine both ask here."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from weakside.engine.events import Action
from weakside.engine.events.value import ActionValue
from weakside.engine.matchup import Player
from weakside.engine.saved_state import SavedArray
from weakside.engine.valuers.base import Batch
from weakside.kernels.court import COURTS, THREE, ZONES
from weakside.kernels.records import ON_COURT, READING, STOPPAGE, TICK, Floats, Records
from weakside.kernels.value.record import (
    ACTION_KINDS,
    FOUND,
    NO_MEMORY,
    SPACE_FEATURES,
    STATE,
    STATE_SIZE,
    STYLE,
)
from weakside.kernels.value.state import describe_ticks

LEAGUE_MIX = 0.322, 0.265, 0.27  # shots at the rim, threes and free throws, for each shot in 2014-15
PRIOR_SHOTS = 60  # a player's own mix of shots counts for half at this many
MIX_SPREAD = 0.25
NO_ODDS = [math.nan] * (3 * ON_COURT)
ONE_TICK = np.zeros(1, READING)
ONE_TICK["kind"] = TICK


def style_of(player: Player) -> tuple[float, ...]:
    """A STYLE: his mix of shots and free throws against the league's, and how many he takes."""
    zones = [getattr(player, f"{zone}_attempts") for zone in ZONES[:THREE]]
    twos = player.two_attempts if None in zones else sum(zones)
    if twos is None or player.three_attempts is None or not (shots := twos + player.three_attempts):
        return 0, 0, 0, math.nan
    counts = player.rim_attempts, player.three_attempts, player.ft_attempts
    beyond = [
        0 if count is None else count - usual * shots for count, usual in zip(counts, LEAGUE_MIX, strict=True)
    ]
    return *(count / (shots + PRIOR_SHOTS) / MIX_SPREAD for count in beyond), math.log(shots + PRIOR_SHOTS)


def odds_of(options: list[ActionValue]) -> list[float]:
    odds: list[float] = []
    for option in options:
        odds += option.p_pass, option.p_make, option.value
    return odds + NO_ODDS[len(odds) :]


class TickStates:
    """Follows one game, after the valuers of EAV, space and actions."""

    def __init__(self, court: str) -> None:
        self._court = COURTS[court]
        self._styles = np.zeros(0, STYLE)
        self._memory = NO_MEMORY.copy()
        self._actions = [-math.inf] * len(ACTION_KINDS)  # when the latest of each kind began

    def of(self, batch: Batch, options: dict[int, list[ActionValue]]) -> Floats:
        """A row of STATE_SIZE for each of the batch's ticks. `options` go by reading."""
        if len(batch.players) > len(self._styles):
            self._styles = np.array(list(map(style_of, batch.players)), STYLE)
        return self._describe(batch, batch.readings, slice(None), self._found(batch, options), self._memory)

    def at_release(self, batch: Batch, index: int, options: list[ActionValue]) -> Floats:
        """One row, for a shot that no tick saw coming. Nothing is known of the play before it."""
        found = [math.nan] * (len(SPACE_FEATURES) + len(ACTION_KINDS)) + odds_of(options)
        return self._describe(batch, ONE_TICK, slice(index, index + 1), found, NO_MEMORY.copy())

    def _describe(
        self, batch: Batch, readings: Records, rows: slice, found: Sequence[float | None], memory: Records
    ) -> Floats:
        known = np.frombuffer(np.array(found, np.float32), FOUND)
        states = np.zeros((len(known), STATE_SIZE), np.float32)
        scenes, profiles = batch.scenes[rows], batch.profiles[rows]
        describe_ticks(
            np.frombuffer(states, STATE),
            states,
            self._court,
            readings,
            scenes,
            known,
            profiles,
            self._styles,
            memory,
        )
        return states

    def _found(self, batch: Batch, options: dict[int, list[ActionValue]]) -> list[float | None]:
        found: list[float | None] = []
        for index, kind in enumerate(batch.kinds):
            if kind == STOPPAGE:
                self._actions = [-math.inf] * len(ACTION_KINDS)
            elif kind == TICK:
                tick = batch.ticks[index]
                for event in batch.events[index]:
                    if isinstance(event, Action) and event.kind in ACTION_KINDS:
                        self._actions[ACTION_KINDS.index(event.kind)] = event.start_time
                found += tick.space_holes, tick.space_open, tick.space_ball
                # Rounded, so that a feed's choice of origin for its time changes nothing.
                found += [round(min(tick.time - began, 1e3) * 100) / 100 for began in self._actions]
                found += odds_of(options.get(index, []))
        return found

    def snapshot(self) -> object:
        return SavedArray.of(self._memory), self._actions

    def restore(self, state: object) -> None:
        memory, self._actions = msgspec.convert(state, tuple[SavedArray, list[float]])
        memory.copy_to(self._memory)
