"""Does the field say anything about the next 3 s that simpler features do not? Judged on held-out games."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import polars as pl
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from weakside.analysis.progress import Progress
from weakside.analysis.report.blocks import Block, Column, Note, Section
from weakside.analysis.studies.estimates import Row, mean_of, table, with_interval
from weakside.analysis.tables.timeline import Array

Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # `map`, perhaps over processes

FITTING = "Fitting"
FOLDS = 3
MOST_ROWS = 90_000
FEWEST_EVENTS = 10  # of each outcome, to fit on

BASELINE = ("ball", "spacing")
FIELD = (*BASELINE, "probabilistic")
SETS = {
    "Ball only": ("ball",),
    "Baseline": BASELINE,
    "+ Voronoi": (*BASELINE, "voronoi"),
    "+ kinematic": (*BASELINE, "kinematic"),
    "+ field": FIELD,
    "+ field, trend": (*FIELD, "trend"),
    "+ field, ball-aware": (*FIELD, "ball_aware"),
}
FOR_POINTS = ("Ball only", "Baseline", "+ field")
# Each outcome, with the paper's logistic gain from adding the field to the baseline.
OUTCOMES = {
    "shot": ("Any shot", 0.044),
    "open_shot": ("Open shot", 0.041),
    "rim_shot": ("Shot at the rim", 0.022),
    "assist_chance": ("Shot off a pass", 0.045),
    "paint_touch": ("Paint touch", 0.039),
}
TREES = {"max_iter": 60, "max_leaf_nodes": 15, "min_samples_leaf": 100, "learning_rate": 0.15, "max_bins": 63}
# For each family, a classifier and a regressor.
FAMILIES: dict[str, tuple[Callable[[], Any], Callable[[], Any]]] = {
    "logistic": (
        lambda: make_pipeline(StandardScaler(copy=False), LogisticRegression(solver="newton-cholesky")),
        lambda: make_pipeline(StandardScaler(copy=False), Ridge()),
    ),
    "boosted": (
        lambda: HistGradientBoostingClassifier(**TREES, early_stopping=False, random_state=0),
        lambda: HistGradientBoostingRegressor(**TREES, early_stopping=True, random_state=0),
    ),
}


class Trial:
    """The sampled ticks of all games, dealt by game into folds."""

    def __init__(self, outlook: pl.DataFrame) -> None:
        self.rows = outlook.gather_every(-(-len(outlook) // MOST_ROWS) or 1)
        self.ids = self.rows["game_id"].unique().sort()
        self.fold = (self.rows["game_id"].rank("dense").to_numpy() - 1) % FOLDS

    def can_learn(self, outcome: str) -> bool:
        """Whether every fold's training games have enough rows, with the outcome and without."""
        happened = self.rows[outcome].to_numpy() > 0
        return len(self.ids) >= FOLDS and all(
            np.bincount(happened[self.fold != fold], minlength=2).min() >= FEWEST_EVENTS
            for fold in range(FOLDS)
        )

    def held_out(self, make: Callable[[], Any], groups: tuple[str, ...], outcome: str) -> Array:
        """Each row's score, from a model that never saw its game."""
        names = [name for name in self.rows.columns if name.partition(".")[0] in groups]
        known = self.rows.select(pl.col(names).fill_null(strategy="mean").fill_null(0))
        features = np.ascontiguousarray(known.to_numpy(), float)  # by rows, which are what folds pick
        truth, scores = self.rows[outcome].to_numpy(), np.zeros(len(self.rows))
        for fold in range(FOLDS):
            seen, unseen = (self.fold != fold) & np.isfinite(truth), self.fold == fold
            model = make().fit(features[seen], truth[seen])
            scores[unseen] = getattr(model, "decision_function", model.predict)(features[unseen])
        return scores

    def aucs(self, family: str, outcome: str) -> pl.DataFrame:
        """A row for each game, and a column for each set of features."""
        scores = {
            label: self.held_out(FAMILIES[family][0], groups, outcome) for label, groups in SETS.items()
        }
        rows = self.rows.select("game_id", happened=pl.col(outcome) > 0).with_columns(**scores)
        wins, losses = pl.sum("happened").cast(pl.Float64), (~pl.col("happened")).sum()
        ranks = pl.col(*SETS).rank().filter("happened").sum()
        aucs = rows.group_by("game_id").agg((ranks - wins * (wins + 1) / 2) / (wins * losses))
        return aucs.fill_nan(None).sort("game_id")

    def explained(self, family: str, groups: tuple[str, ...]) -> float:
        """R² for the points that the possession ends with."""
        truth, scores = self.rows["points"].to_numpy(), self.held_out(FAMILIES[family][1], groups, "points")
        return float(1 - np.nanmean((truth - scores) ** 2) / np.nanvar(truth))

    def answer(self, question: tuple[str, str]) -> pl.DataFrame:
        """For a family and an outcome, a column for each set of features."""
        family, outcome = question
        if outcome != "points":
            return self.aucs(family, outcome)
        return pl.DataFrame({label: self.explained(family, SETS[label]) for label in FOR_POINTS})


def prediction_section(outlook: pl.DataFrame, spread: Spread, progress: Progress) -> tuple[Section, Block]:
    """The section, and what the ball-aware measure adds for open shots."""
    trial = Trial(outlook)
    intro = (
        f"From one half-court tick a second ({len(trial.rows):,} in all), each game is predicted by "
        f"models fitted on other games, in {FOLDS} folds. An AUC is the mean over games. The baseline has "
        "16 features of the ball, spacing and defenders; the trend is the last second's change in space."
    )
    if not trial.can_learn("shot"):
        too_few = Note(f"Prediction needs {FOLDS} or more games, with shots in them.")
        return Section("The next three seconds", intro, [too_few]), too_few
    # The slowest first, so that no worker is left with one at the end.
    asked = [
        (family, outcome)
        for family in reversed(FAMILIES)
        for outcome in (*OUTCOMES, "points")
        if trial.can_learn(outcome)
    ]
    found = {}
    progress(FITTING, 0, len(asked))
    for question, answer in zip(asked, spread(trial.answer, asked), strict=True):
        found[question] = answer
        progress(FITTING, len(found), len(asked))
    blocks: list[Block] = []
    added: list[Row] = []
    for family in FAMILIES:
        rows = []
        for outcome, (label, published) in OUTCOMES.items():
            if (aucs := found.get((family, outcome))) is not None:
                row = {"outcome": label, "rate": trial.rows[outcome].mean(), "paper": published}
                row |= aucs.drop("game_id").mean().row(0, named=True)
                rows.append(row | mean_of(aucs, pl.col("+ field") - pl.col("Baseline"), "gain"))
                if outcome == "open_shot":
                    gain = pl.col("+ field, ball-aware") - pl.col("+ field")
                    added.append(row | {"model": family.capitalize()} | mean_of(aucs, gain, "gain"))
        columns = [Column("outcome", "Within 3 s"), Column("rate", "Rate", ".2f")]
        columns += [
            *(Column(label, label, ".3f") for label in SETS),
            *with_interval("gain", "Field's gain", "+.3f"),
        ]
        columns += [Column("paper", "Paper", "+.3f")] * (family == "logistic")
        blocks.append(table(f"prediction_{family}", f"AUC, {family}", rows, columns))
    if trial.can_learn("points"):
        blocks.append(_points([found[family, "points"] for family in FAMILIES]))
    columns = [
        Column("model", "Model"),
        *(Column(label, label, ".3f") for label in ("+ field", "+ field, ball-aware")),
    ]
    columns += with_interval("gain", "Gain", "+.4f")
    return Section("The next three seconds", intro, blocks), table(
        "ball_aware", "AUC for an open shot within 3 s", added, columns
    )


def _points(explained: list[pl.DataFrame]) -> Block:
    rows = [
        {"model": label} | each.row(0, named=True)
        for each, label in zip(explained, ("Linear", "Boosted"), strict=True)
    ]
    columns = [Column("model", "Model"), *(Column(label, label, ".4f") for label in FOR_POINTS)]
    return table(
        "prediction_points", "R² for the possession's points", rows, columns, "The paper found under 0.005."
    )
