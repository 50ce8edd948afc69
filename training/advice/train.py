"""`weakside train advice`: fit the double-team net, test both kinds of advice, and write their folder."""

from pathlib import Path

import msgspec
import numpy as np
import polars as pl
import torch

from weakside.engine.errors import WeaksideError
from weakside.engine.models.advice import (
    DOUBLE_TEAM,
    AdviceManifest,
    nets_digest,
    value_beside,
    write_advice_manifest,
)
from weakside.engine.models.evidence import Evidence
from weakside.engine.models.nets import Net
from weakside.engine.models.value import ValueModels
from weakside.kernels.records import Floats
from weakside.kernels.value.record import HABIT, SHOOT, STATE_VERSION, Q
from weakside.training.advice import doubling, nbnet, plays, shooting
from weakside.training.advice.q_learning import scores_of
from weakside.training.advice.trial import Trial
from weakside.training.corpus import Corpus
from weakside.training.export import export_onnx
from weakside.training.value.ticks import Ticks

SELECTIVITY = 0.0
SELECTIVITIES = (-0.1, SELECTIVITY, 0.1, 0.2)  # each is tested, so that any of them can be set later
EXPORT_CHECK_ROWS = 500


def shooting_tests(net: Net, unseen: Ticks, sanity: Evidence) -> dict[float, list[Evidence]]:
    decisions = plays.shooting(unseen)
    scores = net(decisions.play.state)
    trial = Trial(decisions, scores[:, HABIT], scores[:, Q])
    last_ticks = (
        plays.in_attacks(unseen).filter(action=SHOOT).group_by("game_id", "ending").agg(pl.last("row"))
    )
    shots = unseen.endings.drop_nulls("p_make").join(last_ticks, ["game_id", "ending"], maintain_order="left")
    at_shots = net(unseen.states[shots["row"].to_numpy()])
    by_selectivity = {}
    for selectivity in SELECTIVITIES:
        tests = [
            shooting.shot_selection(shots, at_shots, selectivity),
            shooting.shoot_or_pass(trial, selectivity),
        ]
        unsound = [msgspec.structs.replace(test, passed=False, claim=sanity.claim) for test in tests]
        by_selectivity[selectivity] = tests if sanity.passed else unsound
    return by_selectivity


def nbnet_rows(corpus: Corpus, decisions: plays.Decisions) -> Floats:
    readings = {id: rows["reading"].to_numpy() for (id,), rows in decisions.labels.group_by("game_id")}
    return np.concatenate(
        [nbnet.rows_of(game, readings[game.id]) for game in corpus.games() if game.id in readings]
    )


def train(corpus: Corpus, ticks: Ticks, out: Path, seed: int, with_nbnet: bool = False) -> None:
    """`ticks` are the corpus's. The shoot-or-pass advice is that of the value net beside `out`."""
    held_out = ticks.where(pl.col("split") == "test")
    known, unseen = plays.doubling(ticks.where(pl.col("split") != "test")), plays.doubling(held_out)
    for split, decisions in (("train", known), ("test", unseen)):
        if not len(decisions.play):
            raise WeaksideError(
                f"advice needs half-court play in a game of the {split} split: give more games"
            )
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)
    adviser = doubling.fit_adviser(known.play)
    trial, q = doubling.trial_of(adviser, known.play, unseen), scores_of(adviser.values, unseen.play.state)
    states = {"state": torch.from_numpy(known.play.state[:EXPORT_CHECK_ROWS])}
    export_onnx(adviser.cpu(), states, ["values"], out / f"{DOUBLE_TEAM}.onnx")
    shots = ticks.endings.filter(pl.col("split") != "test").drop_nulls("p_make")
    sanity = shooting.sanity(shots.rename({"rim_distance": "distance"}))
    notes = {
        "seed": seed,
        "games": len(set(known.play.game.tolist())),
        "defense_decisions": len(known.play),
        "sanity": sanity,
    }
    if with_nbnet:
        rows = nbnet_rows(corpus, known), nbnet_rows(corpus, unseen)
        notes["encoders"] = doubling.beside_nbnet(adviser, known.play, trial, *rows)
    manifest = AdviceManifest(
        state_version=STATE_VERSION,
        nets_digest=nets_digest(out),
        selectivity=SELECTIVITY,
        double_margin=doubling.MARGIN,
        shooting_evidence=shooting_tests(ValueModels(value_beside(out)).net, held_out, sanity),
        doubling_evidence=[doubling.double_team(trial, q), doubling.defense_value(known.play, unseen, q)],
        training=notes,
    )
    write_advice_manifest(out, manifest)
