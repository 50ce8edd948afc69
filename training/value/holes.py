"""Fitting and judging the order of the holes."""

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression, Ridge

from weakside.analysis.measures.bootstrap import mean
from weakside.engine.models.sets import ModelSet
from weakside.engine.models.value import HoleWeights
from weakside.engine.survey import Surveyor
from weakside.kernels.records import NOBODY
from weakside.kernels.space.record import NO_HOLE
from weakside.kernels.value.record import HOLE_FEATURES, HOLE_VALUE_FEATURES
from weakside.training.eav.scores import Figures, estimate
from weakside.training.value.judge import calibration
from weakside.training.value.played import Played

AHEAD = 10  # ticks: 2 s
EVERY = 3  # ticks
# With too few holes to learn from: each is worth what its man's option is, and the nearer is used more.
UNFITTED = HoleWeights(
    use=[-1.0 * (name == "from_ball") for name in HOLE_FEATURES],
    epv=[1.0 * (name == "epv") for name in HOLE_VALUE_FEATURES],
)
FEWEST_USED = 200
SCHEMA = {"reading": int, "rank": int, "value": float, "used": bool} | dict.fromkeys(HOLE_FEATURES, float)


def hole_rows(played: Played, models: ModelSet) -> pl.DataFrame:
    """The holes of a sample of the ticks with a handler, best first.

    One is `used` if an attacker soon has the ball in it. It moves as he nears, so it is taken as it was.
    """
    game, ticks = played.game, list(played.ticks)
    court = game.matchup.court
    scenes, surveyor = game.scenes[ticks], Surveyor(court, models.value_map(court))
    held = np.where(scenes["handler"] == NOBODY, -1, surveyor.cells_at(scenes["ball"][:, :2]))
    ends = np.searchsorted(scenes["run"], scenes["run"], side="right")
    rows = []
    for row in range(0, len(ticks), EVERY):
        tick, features = played.ticks[ticks[row]], played.hole_features.get(ticks[row])
        if features is None:
            continue
        surveyor.count = 0
        surveyor.survey(game.scenes, ticks[row])
        labels = np.append(surveyor.labels, NO_HOLE)
        visited = labels[held[row + 1 : min(row + 1 + AHEAD, ends[row])]].tolist()
        aims = -tick.attack_direction * np.array([(hole.x, hole.y) for hole in tick.holes])
        for rank, (hole, label) in enumerate(
            zip(tick.holes, labels[surveyor.cells_at(aims)].tolist(), strict=True)
        ):
            used = label in visited
            rows.append((ticks[row], rank, hole.epv, used, *features[rank].tolist()))
    return pl.DataFrame(rows, SCHEMA, orient="row").with_columns(game_id=pl.lit(game.id))


def fit_holes(holes: pl.DataFrame) -> HoleWeights:
    """`holes` need their ticks' `luck_free`. A hole's value is fitted as a change to its man's."""
    used = holes.filter("used")
    if len(used) < FEWEST_USED:
        return UNFITTED
    use = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    use.fit(holes.select(HOLE_FEATURES).to_numpy(), holes["used"].to_numpy())
    change = Ridge(fit_intercept=False)
    change.fit(used.select(HOLE_VALUE_FEATURES).to_numpy(), (used["luck_free"] - used["epv"]).to_numpy())
    return HoleWeights(use.coef_[0].round(4).tolist(), (change.coef_ + UNFITTED.epv).round(4).tolist())


def hole_figures(holes: pl.DataFrame) -> Figures:
    """Among ticks with a choice of holes: how often the first is used, and how often the nearest."""
    used = pl.col("used").cast(float)
    ticks = (
        holes.filter(pl.len().over("game_id", "reading") > 1)
        .group_by("game_id", "reading", maintain_order=True)
        .agg(first=used.get(pl.col("rank").arg_min()), nearest=used.get(pl.col("from_ball").arg_min()))
    )
    return {
        "ticks": len(ticks),
        "first_used": estimate(mean, ticks, "first"),
        "nearest_used": estimate(mean, ticks, "nearest"),
        "first_less_nearest": estimate(mean, ticks, pl.col("first") - pl.col("nearest")),
        "when_used": calibration(holes.filter("used"), "value"),
    }
