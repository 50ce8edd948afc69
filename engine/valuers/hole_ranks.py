"""Which hole to use: each one's value, and the odds that the ball goes there."""

import math
from operator import attrgetter, mul

import msgspec

from weakside.engine.events import Tick
from weakside.engine.events.space import OpenHole
from weakside.engine.matchup import Matchup
from weakside.engine.models.sets import ModelSet
from weakside.engine.models.value import HOLD, SHOOT, Outlook, ValueModels, load_value
from weakside.engine.valuers.base import Batch
from weakside.kernels.court import COURTS

SOON = 0.7  # s for which the hole's man is taken to hold his course
NEAR_RIM = 7.0  # ft
RARE = 0.01  # odds below which the net's view of a pass makes no more difference
HOLE_FEATURES = ("one", "own", "epv", "at_rim", "p_pass", "likely", "mass", "from_ball", "from_man", "soon")
WORTH = 5  # the features that tell a hole's value come first


def hole_features(tick: Tick, outlook: Outlook, hole: OpenHole, hoop_x: float) -> tuple[float, ...]:
    """`HOLE_FEATURES`. `epv` is that of a pass to the hole's man, or of playing on if he is on the ball."""
    assert hole.p_pass is not None
    slot = 0
    while tick.players[slot].id != hole.player_id:
        slot += 1
    man, handler, option = tick.players[slot], tick.players[outlook.handler], outlook.option(slot)
    x, y = hole.x - man.x, hole.y - man.y
    return (
        1.0,
        option == 0,
        outlook.q[SHOOT + option if option else HOLD],
        1 / (1 + (math.hypot(hole.x - tick.attack_direction * hoop_x, hole.y) / NEAR_RIM) ** 3),
        hole.p_pass,
        math.log(outlook.likely[option] + RARE) if option else 0.0,
        math.log1p(hole.mass),
        math.sqrt(math.hypot(hole.x - handler.x, hole.y - handler.y)),
        math.sqrt(math.hypot(x, y)),
        math.sqrt(math.hypot(x - SOON * man.vx, y - SOON * man.vy)),
    )


class HoleRanks:
    """Fills each open hole's `epv` and `points`, and puts the best first."""

    def __init__(
        self,
        matchup: Matchup,
        models: ModelSet,
        threshold: float | None = None,
        value: ValueModels | None = None,
    ) -> None:
        self._weights = (value or load_value(models.part("value"))).manifest.holes
        self._hoop_x = COURTS[matchup.court].hoop_x

    def value(self, batch: Batch) -> None:
        for index, tick in batch.ticks.items():
            if tick.handler_id is not None:
                for hole in tick.holes:
                    features = hole_features(tick, batch.outlooks[index], hole, self._hoop_x)
                    epv = max(sum(map(mul, self._weights.epv, features)), 0.0)
                    points = epv / (1 + math.exp(-sum(map(mul, self._weights.use, features))))
                    hole.epv, hole.points = round(epv * 1000) / 1000, round(points * 1000) / 1000
                tick.holes.sort(key=attrgetter("points"), reverse=True)

    def snapshot(self) -> object:
        return None

    def restore(self, state: object) -> None:
        msgspec.convert(state, None)
