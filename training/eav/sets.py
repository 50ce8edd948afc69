"""Fitting the two model sets, writing their folders and judging them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import polars as pl
import torch
from torch import nn

from weakside.engine.errors import WeaksideError
from weakside.engine.models.sets import MANIFEST, SETS, Manifest, ModelSet, read_manifest
from weakside.engine.models.shooter_types import SHOOTERS, read_types
from weakside.kernels.features.record import FEATURES, FEATURES_VERSION
from weakside.training.corpus import FULL_RATE, Corpus
from weakside.training.eav import default, paper
from weakside.training.eav.fit import features_of
from weakside.training.eav.judge import judge
from weakside.training.eav.rows import Rows, collect_rows
from weakside.training.eav.shooter_types import fit_types
from weakside.training.export import export_onnx
from weakside.training.split import Split
from weakside.training.value_map import write_value_maps

# The least EAV of an opportunity: as published, and a little over an ordinary possession.
THRESHOLDS = {"paper": 1.25, "default": 1.1}
# At a low rate a release is too blurred to judge by, and passes go unseen, but shots still teach something.
LOW_RATE_WEIGHT = 0.5


def write_json(content: msgspec.Struct, path: Path) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(content)) + b"\n")


def amend(folder: Path, **fields: Any) -> ModelSet:
    write_json(msgspec.structs.replace(read_manifest(folder), **fields), folder / MANIFEST)
    return ModelSet(folder)


def write_set(name: str, rows: Rows, folder: Path, seed: int) -> ModelSet:
    torch.manual_seed(seed)
    nets = {"paper": paper.fit_nets, "default": default.fit_nets}[name](rows)
    folder.mkdir(parents=True, exist_ok=True)
    sample = {"features": torch.cat([features_of(table.head(500)) for table in (rows.shots, rows.passes)])}
    differences = [
        export_onnx(nn.Sequential(net, nn.Sigmoid()), sample, ["probability"], folder / f"{kind}.onnx")
        for kind, net in nets.items()
    ]
    shots = rows.shots.filter(court="nba")
    columns = (shots[column].to_numpy() for column in ("value", "outcome", "defender_distance"))
    training = {
        "seed": seed,
        "games": rows.shots["game_id"].n_unique(),
        "shots": len(rows.shots),
        "games_with_passes": rows.passes["game_id"].n_unique(),
        "passes": len(rows.passes),
        "failed_passes": len(rows.passes.filter(outcome=0)),
        "shots_off_passes": rows.catches["outcome"].count(),
        "onnx_difference": float(f"{max(differences):.1e}"),
        "value_map": write_value_maps(folder, shots.select("x", "y").to_numpy(), *columns),
    }
    manifest = Manifest(
        name=name,
        features=list(FEATURES),
        features_version=FEATURES_VERSION,
        frozen=name == "paper",
        threshold=THRESHOLDS[name],
        courts=rows.shots["court"].unique().sort().to_list(),
        training=training,
    )
    write_json(manifest, folder / MANIFEST)
    return ModelSet(folder)


def training_rows(corpus: Corpus) -> Rows:
    every = collect_rows(corpus.games("train"))
    full = pl.col("rate") >= FULL_RATE
    rows = every.where(full)._replace(shots=every.shots)
    needed = {
        "made shot": rows.shots.filter(outcome=1),
        "missed shot": rows.shots.filter(outcome=0),
        "bad pass": rows.passes.filter(outcome=0),
        "shot straight off a pass": rows.catches.drop_nulls("outcome"),
    }
    for what, table in needed.items():
        if table.is_empty():
            raise WeaksideError(
                f"too little to learn from: tracking and log agree on no {what} in the training games"
            )
    weight = pl.when(full).then(1.0).otherwise(LOW_RATE_WEIGHT)
    return Rows(*(table.with_columns(weight=weight) for table in rows))


def train(corpus: Corpus, out: Path, seed: int, say: Callable[[str], None], judged: Split = "test") -> None:
    """Write `out`/default and `out`/paper, with their figures on the `judged` games if there are any."""
    if not (types := fit_types(partial(corpus.games, "train"))):
        say("Too few players have a size and a record to fit the types of shooter: keeping the shipped ones")
    corpus.shooter_types = types or read_types()
    (out / "default").mkdir(parents=True, exist_ok=True)
    write_json(corpus.shooter_types, out / "default" / SHOOTERS)
    rows = training_rows(corpus)
    say(f"Fitting both sets on {len(rows.shots):,} shots and {len(rows.passes):,} passes")
    sets = {name: write_set(name, rows, out / name, seed) for name in SETS}
    if not corpus.select(judged, min_rate=FULL_RATE):
        say(f"No game falls in the {judged} split, so the sets are not judged")
        return
    say(f"Judging them on the {judged} games")
    unseen = collect_rows(corpus.games(judged, min_rate=FULL_RATE))
    earlier = rows.where(pl.col("rate") >= FULL_RATE)
    for models in sets.values():
        amend(models.folder, metrics=judge(models, sets["paper"], unseen, earlier))
