"""Fitting the classifiers, and packing their trees for the tracker."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from weakside.engine.errors import WeaksideError
from weakside.engine.tracker import FOREST
from weakside.feeds.game import Game
from weakside.kernels.records import Records
from weakside.kernels.tracker import arc_features, offense
from weakside.kernels.tracker.forest import LEAF, NODE, lay_out
from weakside.kernels.tracker.state import (
    FEATURES_VERSION,
    HAS_BALL,
    IS_BAD_PASS,
    IS_FUMBLE,
    IS_LOSER,
    IS_MADE,
    IS_REBOUNDED,
    IS_REBOUNDER,
    IS_SHOOTER,
    IS_SHOT,
    IS_THREE,
    IS_TURNOVER,
)
from weakside.training.progress import shown
from weakside.training.reading.accuracy import accuracy
from weakside.training.reading.ending_labels import ending_rows
from weakside.training.reading.labels import Rows, arc_rows, offense_rows
from weakside.training.split import Split

Games = Callable[..., Iterable[Game]]  # of the splits named, each with its log
Classifiers = dict[int, HistGradientBoostingClassifier]


class Size(NamedTuple):
    trees: int
    leaves: int
    learning_rate: float = 0.05
    feature_share: float = 0.15


SIZES = {
    HAS_BALL: Size(80, 31, 0.2, 0.4),  # it runs at every tick, so it is kept small
    IS_SHOT: Size(400, 24),
    IS_MADE: Size(200, 15, 0.07),
    IS_SHOOTER: Size(120, 15, 0.07, 0.4),
    IS_THREE: Size(80, 7, 0.07, 0.4),
    IS_TURNOVER: Size(300, 16, feature_share=0.1),
    IS_REBOUNDED: Size(120, 8),
    IS_LOSER: Size(200, 20, feature_share=0.1),
    IS_BAD_PASS: Size(100, 6),
    IS_FUMBLE: Size(100, 6),
    IS_REBOUNDER: Size(200, 15, 0.07),
}
# How many of the leading features a feed may lack.
OPTIONAL = {
    HAS_BALL: (offense.SHOT_CLOCK_FEATURES,),
    IS_SHOT: (arc_features.SHOT_CLOCK_FEATURES, arc_features.CLOCK_FEATURES),
    IS_MADE: (arc_features.SHOT_CLOCK_FEATURES, arc_features.CLOCK_FEATURES),
}
MOST_ROWS = 2_000_000  # of one classifier: a season has ten million ticks, and a few small trees need few
HIDDEN_SHARE = 0.4
CLOCKS_HIDDEN = ((), ("shot_clock",), ("shot_clock", "game_clock"))
ARC_ROUNDS = 2  # matching arcs to the log improves with the classifier, and that with the matches
FOLDS = 3
HELD_OUT: tuple[Split, ...] = ("validation", "test")


def with_clocks_hidden(rows: Rows, model: int, random: np.random.Generator) -> Rows:
    features, labels = [rows.features], [rows.labels]
    for count in OPTIONAL.get(model, ()):
        chosen = random.random(len(rows.labels)) < HIDDEN_SHARE
        features.append(rows.features[chosen])
        features[-1][:, :count] = np.nan
        labels.append(rows.labels[chosen])
    return Rows(np.concatenate(features), np.concatenate(labels))


def sampled(parts: Iterable[dict[int, Rows]], most: int = MOST_ROWS) -> dict[int, Rows]:
    """Each model's rows or, where those are over `most`, every second, fourth or eighth of each game's."""

    def thinned(rows: Rows, step: int) -> Rows:
        return rows if step == 1 else Rows(rows.features[::step].copy(), rows.labels[::step].copy())

    pieces: dict[int, list[Rows]] = defaultdict(list)
    steps: dict[int, int] = defaultdict(lambda: 1)
    for part in parts:
        for model, rows in part.items():
            if len(rows.labels):
                pieces[model].append(thinned(rows, steps[model]))
                if sum(len(each.labels) for each in pieces[model]) > most:
                    pieces[model], steps[model] = (
                        [thinned(each, 2) for each in pieces[model]],
                        2 * steps[model],
                    )
    return {model: Rows(*map(np.concatenate, zip(*own, strict=True))) for model, own in pieces.items()}


def fit_classifiers(parts: Iterable[dict[int, Rows]], seed: int) -> Classifiers:
    classifiers = {}
    for model, rows in shown(sampled(parts).items(), "Fitting classifiers"):
        size = SIZES[model]
        classifiers[model] = HistGradientBoostingClassifier(
            learning_rate=size.learning_rate,
            max_iter=size.trees,
            max_leaf_nodes=size.leaves,
            l2_regularization=3.0,
            max_features=size.feature_share,
            early_stopping=False,
            random_state=seed,
        ).fit(*with_clocks_hidden(rows, model, np.random.default_rng(seed)))
    return classifiers


def fit_endings(
    games: Games, classifiers: Classifiers, arcs: list[dict[int, Rows]], seed: int
) -> Classifiers:
    """Most false turnovers are shots that were not seen, which is rare in games that IS_SHOT learned from.

    So each game is read with an IS_SHOT fitted to other games, as a new one will be. It is also read without
    each clock, since the ball is then seen to change hands at another moment.
    """
    forests = []
    for fold in range(FOLDS):
        others = [rows for index, rows in enumerate(arcs) if index % FOLDS != fold and rows]
        forests.append(
            lay_out(pack(classifiers | fit_classifiers(({IS_SHOT: rows[IS_SHOT]} for rows in others), seed)))
        )
    parts = (
        ending_rows(game, forest, hidden)
        for game, forest in zip(games("train"), cycle(forests))
        for hidden in CLOCKS_HIDDEN
    )
    return fit_classifiers(parts, seed)


def pack(classifiers: Classifiers) -> Records:
    """One array of NODEs. A model that is missing has even odds."""
    heads = np.zeros(len(SIZES), NODE)
    heads["feature"] = LEAF
    trees, size = [heads], len(heads)
    for model, classifier in classifiers.items():
        heads["value"][model] = classifier._baseline_prediction.item()
        before = heads[model : model + 1]
        for (predictor,) in classifier._predictors:
            source = predictor.nodes
            leaf = source["is_leaf"] == 1
            tree = np.zeros(len(source), NODE)
            tree["feature"] = np.where(leaf, LEAF, source["feature_idx"])
            tree["value"] = np.where(leaf, source["value"], source["num_threshold"])
            tree["left"], tree["right"] = source["left"] + size, source["right"] + size
            tree["unknown_left"] = source["missing_go_to_left"]
            before["next_tree"][0] = size
            trees.append(tree)
            before, size = tree, size + len(tree)
    return np.concatenate(trees, out=np.zeros(size, NODE))  # zeros, so that the file's padding is repeatable


def train(games: Games, out: Path, seed: int = 0) -> None:
    """Fit on `games("train")`, and write the classifiers and their accuracy on the other games to `out`."""
    classifiers = fit_classifiers((offense_rows(game, lay_out(pack({}))) for game in games("train")), seed)
    for _ in range(ARC_ROUNDS):
        odds = classifiers[IS_SHOT].decision_function if IS_SHOT in classifiers else None
        forest = lay_out(pack(classifiers))
        arcs = [arc_rows(game, forest, odds) for game in games("train")]
        classifiers |= fit_classifiers(arcs, seed)
    classifiers |= fit_endings(games, classifiers, arcs, seed)
    if len(classifiers) < len(SIZES):
        raise WeaksideError(
            "no training game has both tracking and logged shots, rebounds and turnovers that match it"
        )
    forest = pack(classifiers)
    out.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(out / FOREST, nodes=forest, features_version=FEATURES_VERSION)
    manifest = {"seed": seed, "metrics": accuracy(games(*HELD_OUT), lay_out(forest))}
    (out / "manifest.json").write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
