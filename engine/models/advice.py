"""The advice folder of a model folder: two nets, their margins, and how they fared on held-out games."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from weakside.engine.errors import WeaksideError
from weakside.engine.models.evidence import Evidence
from weakside.engine.models.sets import MANIFEST, ModelSet, load_models, open_net
from weakside.kernels.features.entities import ENTITIES_VERSION, STATE_SIZE
from weakside.kernels.records import Floats

ADVICE_FORMAT = 1
SHOOT_OR_PASS, DOUBLE_TEAM = "shoot_or_pass", "double_team"

# Each net's last four actions go by teammate: pass to him, or double the ball and leave him open.
MATES = 4
HOLD, SHOOT = range(2)
STAY = 0
ACTIONS = {SHOOT_OR_PASS: 2 + MATES, DOUBLE_TEAM: 1 + MATES}

# Points. The best of four noisy values usually beats a fifth, so a pass must be clearly better than holding.
PASS_MARGIN = 0.1

OTHER_ODDS = (
    "Its test may not hold for the pass and shot nets that now feed it: run `weakside train advice` again."
)

Mask = NDArray[np.bool_]


class AdviceManifest(msgspec.Struct, kw_only=True):
    format: int = ADVICE_FORMAT
    entities_version: int
    odds_digest: str | None = None  # of the pass and shot nets that it was trained and tested on
    selectivity: float  # points by which a shot must beat playing on
    double_margin: float  # points by which a double must beat staying home
    shooting_evidence: dict[float, list[Evidence]]  # by selectivity
    doubling_evidence: list[Evidence]
    training: dict[str, Any] = {}

    @property
    def evidence(self) -> list[Evidence]:
        return self.shooting_evidence[self.selectivity] + self.doubling_evidence


def shooting_margins(selectivity: float) -> Floats:
    return np.array([0, selectivity, *[PASS_MARGIN] * MATES], np.float32)


def doubling_margins(margin: float) -> Floats:
    return np.array([0, *[margin] * MATES], np.float32)


def choose(q: Floats, usual: Mask, margins: Floats) -> NDArray[np.intp]:
    """The policy: in each row, the best of the usual actions once each has paid its margin."""
    chosen: NDArray[np.intp] = np.where(usual, q - margins, -np.inf).argmax(1)
    return chosen


class QNet:
    """States in; each action's value out, and whether players take it often enough for that to be known."""

    def __init__(self, folder: Path, name: str) -> None:
        session = open_net(path := folder / f"{name}.onnx")
        inputs = [(each.name, each.shape[1:]) for each in session.get_inputs()]
        if inputs != [("state", [STATE_SIZE])] or [each.name for each in session.get_outputs()] != [
            "q",
            "usual",
        ]:
            raise WeaksideError(f"{path} does not turn this version's states into advice")
        self._run = session.run

    def __call__(self, states: Floats) -> tuple[Floats, Mask]:
        count = len(states)
        # onnxruntime sums a single row in another order.
        q, usual = self._run(("q", "usual"), {"state": states.repeat(2, axis=0) if count == 1 else states})
        return q[:count], usual[:count]


class AdviceModels:
    def __init__(self, folder: Path) -> None:
        self.manifest = read_advice_manifest(folder)
        self.shooting, self.doubling = QNet(folder, SHOOT_OR_PASS), QNet(folder, DOUBLE_TEAM)
        self.passed = {test.name for test in self.manifest.evidence if test.passed}
        self.odds = odds_beside(folder)


def odds_beside(folder: Path) -> ModelSet:
    """The set whose odds of passes and shots the advice in `folder` takes as features."""
    return load_models(folder.parent if (folder.parent / "default" / MANIFEST).is_file() else "default")


def read_advice_manifest(folder: Path) -> AdviceManifest:
    """No test counts as passed if the advice was trained on other odds than it will now be given."""
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=AdviceManifest)
    except (OSError, msgspec.DecodeError) as error:
        raise WeaksideError(f"{folder / MANIFEST} is not a manifest of advice: {error}") from None
    if (manifest.format, manifest.entities_version) != (ADVICE_FORMAT, ENTITIES_VERSION):
        raise WeaksideError(
            f"the advice in {folder} is for another version of Weakside. Retrain it with `weakside train`."
        )
    if manifest.selectivity not in manifest.shooting_evidence:
        raise WeaksideError(untested(manifest.selectivity, manifest))
    if manifest.odds_digest != odds_beside(folder).odds_digest:
        for tests in (*manifest.shooting_evidence.values(), manifest.doubling_evidence):
            for test in tests:
                test.passed, test.claim = False, OTHER_ODDS
    return manifest


def untested(selectivity: float, manifest: AdviceManifest) -> str:
    tested = ", ".join(f"{each:g}" for each in manifest.shooting_evidence)
    return f"the advice was not tested with a selectivity of {selectivity:g}: choose one of {tested}"


def write_advice_manifest(folder: Path, manifest: AdviceManifest) -> None:
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n")


@cache
def load_advice(folder: Path) -> AdviceModels:
    return AdviceModels(folder)
