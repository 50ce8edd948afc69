"""Model folders: the nets and maps that the engine runs, and the manifests that say what they expect."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from weakside import model_artifacts
from weakside.engine.errors import WeaksideError
from weakside.engine.models.nets import Net
from weakside.engine.models.shooter_types import SHOOTERS, read_types
from weakside.kernels.court import COURTS
from weakside.kernels.features.record import FEATURES, FEATURES_VERSION
from weakside.kernels.records import Floats

SHIPPED = Path(model_artifacts.__file__).parent
SETS = ("default", "paper")
MANIFEST = "manifest.json"
MANIFEST_FORMAT = 1
SHARED_PARTS = (
    "reading",
    "value",
    "advice",
)  # what the sets of a model folder share, each in a folder beside them


class Manifest(msgspec.Struct, kw_only=True):
    """What a model set expects of the code, and how it was made."""

    format: int = MANIFEST_FORMAT
    name: str
    features: list[str]
    features_version: int
    frozen: bool  # whether a teammate is valued where he stands, not where the pass would reach him
    threshold: float
    courts: list[str] = []  # those of the games it was trained on
    training: dict[str, Any] = {}
    metrics: dict[str, Any] = {}


class ModelSet:
    """A pass net, a shot net a value map for each court, and the threshold that suits them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)
        self.threshold = self.manifest.threshold
        self.name = folder.name if folder.parent == SHIPPED.resolve() else str(folder)
        self.pass_net, self.shot_net = (
            Net(folder / name, ("features", len(FEATURES)), ("probability", 1))
            for name in ("pass.onnx", "shot.onnx")
        )
        # The sets of a folder share their types of shooter. A folder without any has the shipped ones.
        homes = folder, folder.parent / "default", SHIPPED / "default"
        types = next(home / SHOOTERS for home in homes if (home / SHOOTERS).is_file())
        self.shooter_types = read_types(types)
        self._value_maps = {court: read_value_map(folder / f"value_map_{court}.npy") for court in COURTS}
        parts = folder, *map(self.part, SHARED_PARTS)
        self.digest = digest_of([types, *(path for part in parts for path in sorted(part.glob("*")))])
        self.odds_digest = digest_of(
            [folder / "pass.onnx", folder / "shot.onnx"]
        )  # for what is trained on them

    def part(self, name: str) -> Path:
        """The folder of a shared part: the one beside this set, or else the shipped one."""
        beside = self.folder.parent / name
        return (
            beside if any(path.suffix in (".onnx", ".npz") for path in beside.glob("*")) else SHIPPED / name
        )

    def value_map(self, court: str) -> Floats:
        """The points that an open shot is worth from each cell of the attacked half."""
        return self._value_maps[court]

    def caveat(self, court: str) -> str | None:
        """What to tell whoever reads this set's numbers for a game on `court`, if anything."""
        if court in self.manifest.courts:
            return None
        trained = " and ".join(self.manifest.courts).upper()
        return f"These models were trained on {trained} games and are unvalidated on {court.upper()} play."


def read_value_map(path: Path) -> Floats:
    try:
        return np.ascontiguousarray(np.load(path), np.float32)
    except (OSError, ValueError, EOFError):
        raise WeaksideError(f"the model folder {path.parent} has no readable {path.name}") from None


def read_manifest(folder: Path) -> Manifest:
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except msgspec.DecodeError as error:
        raise WeaksideError(f"{folder / MANIFEST} is not a model set's manifest: {error}") from None
    if difference := mismatch(manifest):
        raise WeaksideError(
            f"the models in {folder} do not match this version of Weakside: {difference}. "
            "Retrain them with `weakside train`."
        )
    return manifest


def mismatch(manifest: Manifest) -> str | None:
    if manifest.format != MANIFEST_FORMAT:
        return f"their manifest has format {manifest.format}, not {MANIFEST_FORMAT}"
    unknown = [f"they expect the feature {name!r}" for name in manifest.features if name not in FEATURES]
    lacking = [f"they lack the feature {name!r}" for name in FEATURES if name not in manifest.features]
    if unknown or lacking:
        return "; ".join(unknown[:3] + lacking[:3])
    if tuple(manifest.features) != FEATURES:
        return "their features are in another order"
    if manifest.features_version != FEATURES_VERSION:
        return f"their features are of version {manifest.features_version}, not {FEATURES_VERSION}"
    return None


def digest_of(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        if path.suffix in (".json", ".onnx", ".npy", ".npz"):
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


@cache
def load_models(name: str | Path = "default") -> ModelSet:
    """The set called `default` or `paper`, a set's folder, or the default set of a model folder."""
    folder = SHIPPED / name if name in SETS else Path(name).expanduser()
    for candidate in (folder, folder / "default"):
        if (candidate / MANIFEST).is_file():
            return ModelSet(candidate.resolve())
    raise WeaksideError(f"no models in {name}: give default, paper or a folder made by `weakside train`")
