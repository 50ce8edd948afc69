"""`weakside train advice`: fit both kinds of advice, test them on held-out games, and write their folder."""

from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl
import torch

from weakside.engine.errors import WeaksideError
from weakside.engine.models.advice import (
    ACTIONS,
    DOUBLE_TEAM,
    SHOOT_OR_PASS,
    AdviceManifest,
    odds_beside,
    write_advice_manifest,
)
from weakside.engine.models.sets import ModelSet
from weakside.kernels.features.entities import ENTITIES_VERSION, STATE_SIZE
from weakside.kernels.records import Floats
from weakside.training.advice import doubling, nbnet, shooting
from weakside.training.advice.learner import Trial, fit_adviser, scored
from weakside.training.advice.nets import Adviser, shooting_slopes
from weakside.training.advice.plays import Plays
from weakside.training.advice.transitions import Transitions, joined
from weakside.training.corpus import Corpus
from weakside.training.export import export_onnx
from weakside.training.split import Split

SELECTIVITY = 0.0
SELECTIVITIES = (-0.1, SELECTIVITY, 0.1, 0.2)  # each is tested, so that any of them can be set later
EXPORT_CHECK_ROWS = 500


class Games(NamedTuple):
    shooting: Transitions
    shots: pl.DataFrame
    doubling: Transitions
    nbnet_rows: Floats


def games_of(corpus: Corpus, odds: ModelSet, *splits: Split) -> Games:
    handlers, shots, defenses, images = [], [], [], []
    count = 0
    for game in corpus.games(*splits):
        plays = Plays(game, odds)
        (handler, readings), (defense, seconds) = plays.shooting(), plays.doubling()
        if len(handler) and len(defense):
            shots.append(plays.shots(readings).with_columns(pl.col("release", "last_tick") + count))
            images.append(nbnet.rows_of(game, seconds))
            handlers.append(handler)
            defenses.append(defense)
            count += len(handler)
    if not count:
        raise WeaksideError(
            f"advice needs half-court play in a game of the {splits[0]} split: give more games"
        )
    return Games(joined(handlers), pl.concat(shots), joined(defenses), np.concatenate(images))


def on_trial(adviser: Adviser, known: Transitions, unseen: Transitions, path: Path) -> Trial:
    states = {"state": torch.from_numpy(known.state[:EXPORT_CHECK_ROWS])}
    export_onnx(adviser.cpu(), states, ["q", "usual"], path)
    return Trial(adviser.values, scored(adviser, known), scored(adviser, unseen))


def train(corpus: Corpus, out: Path, seed: int) -> None:
    odds = odds_beside(out)
    known, unseen = games_of(corpus, odds, "train", "validation"), games_of(corpus, odds, "test")
    train_on(known, unseen, out, seed, odds.odds_digest)


def train_on(known: Games, unseen: Games, out: Path, seed: int, odds_digest: str) -> None:
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)
    slopes = shooting_slopes(ACTIONS[SHOOT_OR_PASS], STATE_SIZE)
    adviser = fit_adviser(known.shooting, slopes)
    handlers = on_trial(adviser, known.shooting, unseen.shooting, out / f"{SHOOT_OR_PASS}.onnx")
    adviser = fit_adviser(known.doubling, torch.zeros(ACTIONS[DOUBLE_TEAM], STATE_SIZE), doubling.PER_PLAYER)
    defenses = on_trial(adviser, known.doubling, unseen.doubling, out / f"{DOUBLE_TEAM}.onnx")

    sanity = shooting.sanity(known.shots)
    by_selectivity = {}
    for selectivity in SELECTIVITIES:
        tests = [
            shooting.shot_selection(handlers.unseen, unseen.shots, selectivity),
            shooting.shoot_or_pass(handlers, selectivity),
        ]
        unsound = [msgspec.structs.replace(test, passed=False, claim=sanity.claim) for test in tests]
        by_selectivity[selectivity] = tests if sanity.passed else unsound
    manifest = AdviceManifest(
        entities_version=ENTITIES_VERSION,
        odds_digest=odds_digest,
        selectivity=SELECTIVITY,
        double_margin=doubling.MARGIN,
        shooting_evidence=by_selectivity,
        doubling_evidence=[doubling.double_team(defenses), doubling.defense_value(defenses)],
        training={
            "seed": seed,
            "games": len(set(known.shooting.game.tolist())),
            "handler_decisions": int(known.shooting.served.sum()),
            "defense_decisions": len(known.doubling),
            "sanity": sanity,
            "encoders": doubling.beside_nbnet(defenses, known.nbnet_rows, unseen.nbnet_rows),
        },
    )
    write_advice_manifest(out, manifest)
