"""Fitting the classifiers, and packing their trees for the tracker."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from weakside.engine.errors import WeaksideError
from weakside.engine.tracker import FOREST
from weakside.feeds.game import Game
from weakside.kernels.records import Records
from weakside.kernels.tracker import arc_features, offense
from weakside.kernels.tracker.forest import LEAF, NODE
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
from weakside.training.reading.accuracy import accuracy
from weakside.training.reading.ending_labels import ending_rows
from weakside.training.reading.labels import Rows, arc_rows, offense_rows
from weakside.training.split import Split

Games = Callable[..., Iterable[Game]]  # of the splits named, each with its log
Classifiers = dict[int, HistGradientBoostingClassifier]

# Trees, and leaves in each. HAS_BALL runs at every tick, so it is kept small.
SIZES = {
    HAS_BALL: (80, 31),
    IS_SHOT: (300, 31),
    IS_MADE: (200, 15),
    IS_SHOOTER: (120, 15),
    IS_THREE: (80, 7),
    IS_TURNOVER: (200, 15),
    IS_REBOUNDED: (100, 15),
    IS_LOSER: (200, 15),
    IS_BAD_PASS: (80, 7),
    IS_FUMBLE: (80, 7),
    IS_REBOUNDER: (200, 31),
}
# How many of the leading features a feed may lack.
OPTIONAL = {
    HAS_BALL: (offense.SHOT_CLOCK_FEATURES,),
    IS_SHOT: (arc_features.SHOT_CLOCK_FEATURES, arc_features.CLOCK_FEATURES),
    IS_MADE: (arc_features.SHOT_CLOCK_FEATURES, arc_features.CLOCK_FEATURES),
}
HIDDEN_SHARE = 0.4
CLOCKS_HIDDEN = ((), ("shot_clock",), ("shot_clock", "game_clock"))
ARC_ROUNDS = 2  # matching arcs to the log improves with the classifier, and that with the matches
HELD_OUT: tuple[Split, ...] = ("validation", "test")


def with_clocks_hidden(rows: Rows, model: int, random: np.random.Generator) -> Rows:
    features, labels = [rows.features], [rows.labels]
    for count in OPTIONAL.get(model, ()):
        chosen = random.random(len(rows.labels)) < HIDDEN_SHARE
        features.append(rows.features[chosen])
        features[-1][:, :count] = np.nan
        labels.append(rows.labels[chosen])
    return Rows(np.concatenate(features), np.concatenate(labels))


def fit_classifiers(
    games: Iterable[Game], rows_of: Callable[[Game], dict[int, Rows]], seed: int
) -> Classifiers:
    parts = defaultdict(list)
    for game in games:
        for model, rows in rows_of(game).items():
            if len(rows.labels):
                parts[model].append(rows)
    classifiers = {}
    for model, by_game in parts.items():
        rows = Rows(*map(np.concatenate, zip(*by_game, strict=True)))
        rows = with_clocks_hidden(rows, model, np.random.default_rng(seed))
        trees, leaves = SIZES[model]
        classifiers[model] = HistGradientBoostingClassifier(
            learning_rate=0.2 if model == HAS_BALL else 0.07,
            max_iter=trees,
            max_leaf_nodes=leaves,
            l2_regularization=3.0,
            max_features=0.4,
            early_stopping=False,
            random_state=seed,
        ).fit(*rows)
    return classifiers


def rows_of_each_feed(game: Game, forest: Records) -> dict[int, Rows]:
    """Without a clock the ball is seen to change hands at another moment, so the game is read again."""
    feeds = [ending_rows(game, forest, hidden) for hidden in CLOCKS_HIDDEN]
    return {
        model: Rows(*map(np.concatenate, zip(*(feed[model] for feed in feeds if model in feed), strict=True)))
        for model in set().union(*feeds)
    }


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
    classifiers = fit_classifiers(games("train"), partial(offense_rows, forest=pack({})), seed)
    for _ in range(ARC_ROUNDS):
        odds = classifiers[IS_SHOT].decision_function if IS_SHOT in classifiers else None
        classifiers |= fit_classifiers(
            games("train"), partial(arc_rows, forest=pack(classifiers), shot_odds=odds), seed
        )
    classifiers |= fit_classifiers(games("train"), partial(rows_of_each_feed, forest=pack(classifiers)), seed)
    if len(classifiers) < len(SIZES):
        raise WeaksideError("no training game has both tracking and logged shots that match it")
    forest = pack(classifiers)
    out.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(out / FOREST, nodes=forest, features_version=FEATURES_VERSION)
    manifest = {"seed": seed, "metrics": accuracy(games(*HELD_OUT), forest)}
    (out / "manifest.json").write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
