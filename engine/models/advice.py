"""A model folder's advice: the double-team net, the margins, and how the advice fared on held-out games."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from weakside.engine.errors import WeaksideError
from weakside.engine.models.evidence import Evidence
from weakside.engine.models.sets import MANIFEST, SHIPPED, digest_of
from weakside.engine.models.value import VALUE_NET, odds_beside, state_net
from weakside.kernels.value.record import DEFENSES, MATES, STATE_VERSION

ADVICE_FORMAT = 2
SHOOT_OR_PASS, DOUBLE_TEAM = "shoot_or_pass", "double_team"

LEAST_USUAL = 0.05  # of the odds of the commonest action

# Points. The best of four noisy values usually beats a fifth, so a pass must be clearly better than holding.
PASS_MARGIN = 0.1

OTHER_ODDS = "Its test may not hold for the nets that now feed it: run `weakside train advice` again."


class AdviceManifest(msgspec.Struct, kw_only=True):
    format: int = ADVICE_FORMAT
    state_version: int | None = None
    nets_digest: str | None = None  # of the nets that it was trained and tested on
    selectivity: float  # points by which a shot must beat playing on
    double_margin: float  # points by which a double must beat staying home
    shooting_evidence: dict[float, list[Evidence]]  # by selectivity
    doubling_evidence: list[Evidence]
    training: dict[str, Any] = {}

    @property
    def evidence(self) -> list[Evidence]:
        return self.shooting_evidence[self.selectivity] + self.doubling_evidence


def shooting_margins(selectivity: float) -> list[float]:
    return [0, selectivity, *[PASS_MARGIN] * MATES]


def doubling_margins(margin: float) -> list[float]:
    return [0, *[margin] * MATES]


def usual_of(habit: Sequence[float]) -> list[bool]:
    """The actions that players take often enough there, by their odds, for their values to be known."""
    least = LEAST_USUAL * max(habit)
    return [odds >= least for odds in habit]


def choose(q: Sequence[float], usual: Sequence[bool], margins: Sequence[float]) -> int:
    """The policy: the best of the usual actions once each has paid its margin."""
    best, most = 0, -math.inf
    for action, value in enumerate(q):
        if usual[action] and value - margins[action] > most:
            best, most = action, value - margins[action]
    return best


def best_by_teammate(q: Sequence[float], usual: Sequence[bool]) -> tuple[bool, float, int]:
    """Of the last four actions, a usual one if there is any: whether it is, its value and the teammate."""
    best = False, -math.inf, 0
    for mate in range(MATES):
        if (this := (usual[mate - MATES], q[mate - MATES], mate)) > best:
            best = this
    return best


class AdviceModels:
    """`doubling` gives the value of each of the defense's actions, and then the odds of each."""

    def __init__(self, folder: Path) -> None:
        self.manifest = read_advice_manifest(folder)
        self.doubling = state_net(folder / f"{DOUBLE_TEAM}.onnx", 2 * DEFENSES)
        self.passed = {test.name for test in self.manifest.evidence if test.passed}


def value_beside(folder: Path) -> Path:
    """The folder of the value net that the advice in `folder` rests on."""
    beside = folder.parent / "value"
    return beside if (beside / VALUE_NET).is_file() else SHIPPED / "value"


def nets_digest(folder: Path) -> str:
    """Of that net, and of the pass and shot nets that feed it."""
    return odds_beside(folder).odds_digest + digest_of([value_beside(folder) / VALUE_NET])


def read_advice_manifest(folder: Path) -> AdviceManifest:
    """No test counts as passed if the advice was trained on other nets than it will now be given."""
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=AdviceManifest)
    except (OSError, msgspec.DecodeError) as error:
        raise WeaksideError(f"{folder / MANIFEST} is not a manifest of advice: {error}") from None
    if (manifest.format, manifest.state_version) != (ADVICE_FORMAT, STATE_VERSION):
        raise WeaksideError(
            f"the advice in {folder} is for another version of Weakside. Retrain it with `weakside train`."
        )
    if manifest.selectivity not in manifest.shooting_evidence:
        raise WeaksideError(untested(manifest.selectivity, manifest))
    if manifest.nets_digest != nets_digest(folder):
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
