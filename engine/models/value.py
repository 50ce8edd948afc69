"""A model folder's value net, which values a possession, and how it fared on held-out games."""

from bisect import bisect
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from weakside.engine.errors import WeaksideError
from weakside.engine.models.nets import Net
from weakside.engine.models.sets import MANIFEST, ModelSet, load_models
from weakside.engine.saved_state import State
from weakside.kernels.court import MID_ENDS, RIM_ENDS, SHORT_ENDS, THREE
from weakside.kernels.value.record import (
    FIRST_PASS,
    HOLE_FEATURES,
    OUTLOOK_SIZE,
    SHOOT,
    STATE_SIZE,
    STATE_VERSION,
)

VALUE_FORMAT = 1
VALUE_NET = "value.onnx"

ACTS_WITHIN = 0.55  # s: an option that is taken this soon is taken now
TAKEN_WITHIN = 1.5  # s

REBOUND_FROM, REBOUND_BY = 1.5, 5.0  # s left at a release: too few for any second chance, and enough


class Outlook(State, array_like=True):
    """What the net makes of one tick. With no handler, only `epv` means anything."""

    elapsed: float
    touch: int
    handler: int  # his slot
    epv: float
    q: list[float]  # by action: the possession's value if he takes it now
    habit: list[float]  # by action: the odds that he does
    likely: list[float]  # by option: the odds that he takes it within TAKEN_WITHIN

    def option(self, slot: int) -> int:
        """That of the attacker in this slot."""
        return 0 if slot == self.handler else slot + (slot < self.handler)

    def by_slot(self) -> list[float]:
        """The value of each attacker's option."""
        values = self.q[FIRST_PASS:]
        values.insert(self.handler, self.q[SHOOT])
        return values


class Aftermath(msgspec.Struct):
    """The points that a possession still brings after a make and after a miss, by zone."""

    make: list[float]
    miss: list[float]

    def shot_value(self, p_make: float, value: int, distance: float, game_clock: float | None) -> float:
        zone = THREE if value == 3 else bisect((RIM_ENDS, SHORT_ENDS, MID_ENDS), distance)
        left = REBOUND_BY if game_clock is None else min(max(game_clock, REBOUND_FROM), REBOUND_BY)
        in_time = (left - REBOUND_FROM) / (REBOUND_BY - REBOUND_FROM)
        return p_make * (value + self.make[zone]) + (1 - p_make) * self.miss[zone] * in_time


class HoleWeights(msgspec.Struct):
    """Of a hole's features: for the log-odds that the ball goes there, and for the value if it does."""

    use: list[float]
    epv: list[float]


class ValueManifest(msgspec.Struct, kw_only=True):
    format: int = VALUE_FORMAT
    state_version: int
    aftermath: Aftermath
    holes: HoleWeights
    training: dict[str, Any] = {}
    metrics: dict[str, Any] = {}


def state_net(path: Path, width: int) -> Net:
    return Net(path, ("state", STATE_SIZE), ("values", width))


class ValueModels:
    def __init__(self, folder: Path) -> None:
        self.manifest = read_value_manifest(folder)
        self.net = state_net(folder / VALUE_NET, OUTLOOK_SIZE)
        self.odds = odds_beside(folder)
        self.weigh_holes(self.manifest.holes)

    def weigh_holes(self, weights: HoleWeights) -> None:
        self.manifest.holes = weights
        self.hole_weights = np.zeros((2, len(HOLE_FEATURES)))
        self.hole_weights[0], self.hole_weights[1, : len(weights.epv)] = weights.use, weights.epv


def odds_beside(folder: Path) -> ModelSet:
    """The set whose odds of passes and shots the net in `folder` takes as features."""
    return load_models(folder.parent if (folder.parent / "default" / MANIFEST).is_file() else "default")


def read_value_manifest(folder: Path) -> ValueManifest:
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=ValueManifest)
    except (OSError, msgspec.DecodeError) as error:
        raise WeaksideError(f"{folder / MANIFEST} is not a value net's manifest: {error}") from None
    if (manifest.format, manifest.state_version) != (VALUE_FORMAT, STATE_VERSION):
        raise WeaksideError(
            f"the value net in {folder} is for another version of Weakside. Retrain it with `weakside train`."
        )
    return manifest


@cache
def load_value(folder: Path) -> ValueModels:
    return ValueModels(folder)
