"""Setting the selectivity. It is part of a model folder, so a game's record says which one advised it."""

import shutil
from pathlib import Path

import msgspec

from weakside.engine.errors import WeaksideError
from weakside.engine.models.advice import AdviceManifest, untested, write_advice_manifest
from weakside.engine.models.sets import SHARED_PARTS, ModelSet
from weakside.engine.models.value import odds_beside


def with_selectivity(manifest: AdviceManifest, selectivity: float) -> AdviceManifest:
    if selectivity not in manifest.shooting_evidence:
        raise WeaksideError(untested(selectivity, manifest))
    return msgspec.structs.replace(manifest, selectivity=selectivity)


def save_models(models: ModelSet, manifest: AdviceManifest, out: Path) -> None:
    """Copy all that `models` runs on into a new model folder, with this manifest for its advice."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise WeaksideError(f"{out} already exists: give a new or empty folder")
    odds = odds_beside(models.part("advice"))
    if odds.folder != models.folder:
        raise WeaksideError(f"the advice belongs with {odds.name}: set its selectivity there")
    for name, folder in {
        "default": models.folder,
        **{name: models.part(name) for name in SHARED_PARTS},
    }.items():
        shutil.copytree(folder, out / name)
    write_advice_manifest(out / "advice", manifest)
