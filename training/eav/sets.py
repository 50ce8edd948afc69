"""Fitting a model set and writing its folder."""

from pathlib import Path

import msgspec
import polars as pl
import torch
from torch import nn

from weakside.engine.models import MANIFEST, Manifest
from weakside.kernels.features_record import FEATURES, FEATURES_VERSION
from weakside.training.eav import default, paper
from weakside.training.eav.fit import features_of
from weakside.training.eav.rows import Rows
from weakside.training.export import export_onnx
from weakside.training.value_map import write_value_maps

PAPER_THRESHOLD = 1.25


def write_manifest(manifest: Manifest, folder: Path) -> None:
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def write_set(name: str, rows: Rows, folder: Path, seed: int) -> None:
    """Fit the set called `name` on `rows`."""
    torch.manual_seed(seed)
    if name == "paper":
        nets = {"pass": paper.pass_net(rows.passes), "shot": paper.shot_net(rows.shots)}
    else:
        nets = {"pass": default.pass_net(rows.passes), "shot": default.shot_net(rows.shots, rows.catches)}
    folder.mkdir(parents=True, exist_ok=True)
    sample = {"features": torch.cat([features_of(rows.shots)[:500], features_of(rows.passes)[:500]])}
    differences = [
        export_onnx(nn.Sequential(net, nn.Sigmoid()), sample, ["probability"], folder / f"{kind}.onnx")
        for kind, net in nets.items()
    ]
    shots = rows.shots
    columns = (shots[column].to_numpy() for column in ("value", "outcome", "defender_distance"))
    training = {
        "seed": seed,
        "games": shots["game_id"].n_unique(),
        "shots": len(shots),
        "passes": len(rows.passes),
        "failed_passes": len(rows.passes.filter(pl.col("outcome") == 0)),
        "onnx_difference": float(f"{max(differences):.1e}"),
        "value_map": write_value_maps(folder, shots.select("x", "y").to_numpy(), *columns),
    }
    manifest = Manifest(
        name=name,
        features=list(FEATURES),
        features_version=FEATURES_VERSION,
        frozen=name == "paper",
        threshold=PAPER_THRESHOLD,
        courts=shots["court"].unique().sort().to_list(),
        training=training,
    )
    write_manifest(manifest, folder)
