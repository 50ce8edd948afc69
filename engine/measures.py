"""All that kernels and nets work out about readings, before any event is made.

Each game first puts its readings into the batch. The nets then run once, however many games are in it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from weakside.engine.batch import Batch, this_thread
from weakside.engine.matchup import Player
from weakside.engine.models.advice import AdviceModels, load_advice
from weakside.engine.models.sets import ModelSet
from weakside.engine.models.shooters import Shooters
from weakside.engine.models.styles import style_of
from weakside.engine.models.value import ValueModels, load_value
from weakside.engine.saved_state import SavedArray
from weakside.kernels.batch import actions, answers, holes, odds, scenes, states
from weakside.kernels.batch.record import BATCH_SIZE, NEW_GAME
from weakside.kernels.court import COURTS
from weakside.kernels.features.shooters import SIGHTINGS
from weakside.kernels.records import NOBODY, READING, SCENE, Records, copied
from weakside.kernels.unchecked import unchecked
from weakside.kernels.value.record import STYLE

take_readings, find_holes = unchecked(scenes.take_readings), unchecked(holes.find_holes)
find_actions, describe_options = unchecked(actions.find_actions), unchecked(odds.describe_options)
describe_states, give_answers = unchecked(states.describe_states), unchecked(answers.give_answers)


class Measures:
    """One game's part of that work. `players` is the tracker's list, by code."""

    def __init__(self, court: str, models: ModelSet, players: list[Player]) -> None:
        self._court, self._models, self._players = court, models, players
        self._shooters = Shooters(court, models.shooter_types)
        self._styles = np.zeros(0, STYLE)
        self._game = game = copied(NEW_GAME)
        game["court"], game["types"] = COURTS[court], self._shooters.types
        game["newcomer"] = models.shooter_types.newcomer
        self._watch = game["carried"]["watch"]
        self.watches: dict[int, list[Records]] = {}  # by row, a copy for each time that it told actions

    def take(self, batch: Batch, start: int, stop: int, readings: Records, scenes: Records) -> None:
        """Put the first of these readings into the rows from `start` to `stop`."""
        records, game, shooters = batch.records, self._game, self._shooters
        if len(self._players) > len(self._styles):
            shooters.meet(self._players)
            self._styles = np.array(list(map(style_of, self._players)), STYLE)
        take_readings(records, start, stop, game, readings, scenes, shooters.known, shooters.seen)
        find_holes(records, start, stop, game, batch.survey(self._models, self._court))
        while start < stop:
            told, start = find_actions(records, start, stop, game)
            if told != NOBODY:
                self.watches.setdefault(told, []).append(copied(self._watch))

    def batches(self, readings: Records, scenes: Records) -> Iterator[tuple[Batch, int]]:
        """Take stored readings a batch at a time, and give it with how many rows they fill."""
        readings, scenes = np.ascontiguousarray(readings, READING), np.ascontiguousarray(scenes, SCENE)
        for start in range(0, len(readings), BATCH_SIZE):
            count = min(len(readings) - start, BATCH_SIZE)
            self.take(this_thread.batch, 0, count, readings[start:], scenes[start:])
            yield this_thread.batch, count

    def describe(self, batch: Batch, start: int, stop: int) -> int:
        """What `describe_states` does, once `ask_odds` has run."""
        return describe_states(batch.records, start, stop, self._game, self._styles)

    def snapshot(self) -> object:
        seen = self._shooters.seen
        return SavedArray.of(self._game["carried"]), len(seen), SavedArray.of(seen)

    def restore(self, state: object) -> None:
        carried, players, seen = msgspec.convert(state, tuple[SavedArray, int, SavedArray])
        carried.copy_to(self._game["carried"])
        self._shooters.seen = np.zeros(players, SIGHTINGS)
        seen.copy_to(self._shooters.seen)


class Share(msgspec.Struct, gc=False):
    """A game's rows in a batch."""

    measures: Measures
    start: int
    stop: int


def ask_odds(batch: Batch, stop: int, models: ModelSet) -> None:
    if count := describe_options(batch.records, stop, models.manifest.frozen):
        batch.ask_pass[models.pass_net, count]()
        batch.ask_shot[models.shot_net, count]()


class Nets(NamedTuple):
    """Games that have the same ones can share a batch."""

    models: ModelSet
    value: ValueModels
    advice: AdviceModels | None  # none while the value net, on which it rests, is being trained
    other_odds: bool  # the set's odds are not those that the value net learned from

    def answer(self, batch: Batch, shares: Sequence[Share]) -> None:
        """Finish a batch that these games have filled."""
        (models, value, advice, other_odds), count = self, shares[-1].stop
        ask_odds(batch, count, value.odds)
        for share in shares:
            defenses = share.measures.describe(batch, share.start, share.stop)
        batch.ask_value[value.net, count]()
        if defenses and advice:
            batch.ask_doubling[advice.doubling, defenses]()
        if other_odds:
            ask_odds(batch, count, models)
        give_answers(batch.records, count, value.hole_weights)


def nets_of(models: ModelSet) -> Nets:
    value = load_value(models.part("value"))
    return Nets(models, value, load_advice(models.part("advice")), models.folder != value.odds.folder)
