"""A tracked game as the engine would value it, with a value net that is being trained."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from weakside.engine.events import Event, Tick
from weakside.engine.measures import Nets
from weakside.engine.models.value import ValueModels
from weakside.engine.valuation import Valuation
from weakside.engine.valuers.epv import EpvValuer
from weakside.engine.valuers.holes import Holes
from weakside.engine.valuers.opportunities import opportunity_rule
from weakside.training.corpus import TrackedGame


class Played(NamedTuple):
    game: TrackedGame
    events: list[Event]
    ticks: dict[int, Tick]  # by reading
    hole_features: dict[int, NDArray[np.float64]]  # likewise, with a handler: a row for each hole, best first


def played(game: TrackedGame, value: ValueModels) -> Played:
    nets, valuers = Nets(value.odds, value, None, False), (Holes, EpvValuer, opportunity_rule)
    valuation = Valuation(game.matchup, nets, value.odds.threshold, game.players, valuers)
    result = Played(game, [], {}, {})
    for index, (reading, batch) in enumerate(valuation.replay(game.readings, game.scenes)):
        result.events.extend(reading.events)
        if reading.tick:
            result.ticks[index] = reading.tick
        if reading.holes and reading.options:
            order = np.argsort([hole.rank for hole in reading.holes])
            result.hole_features[index] = batch.fields["holes"]["features"][reading.first_hole + order]
    return result
