"""What a player did to the value of the possessions in which he had the ball.

A touch's `points_added` is split where he lets go of the ball. Until then it is his as a `driver`. The rest
is his as a `passer` or, against playing on, as a shot `chooser`. `making` stands apart: it is what his shots
scored beyond their odds.
"""

from functools import lru_cache

import numpy as np
import polars as pl

from weakside.analysis.measures.costly_plays import POSSESSION, TELLING, priced, telling
from weakside.analysis.measures.repeats import Repeats, agreements, halves
from weakside.analysis.measures.team_rates import ratio, scored_shots
from weakside.analysis.tables.read import Analysis

ROLES = ("passer", "driver", "chooser")
# What each measure is a rate of: the tracked possessions that he was on the floor for, or his tracked shots.
TRIES = {**dict.fromkeys(("added", *ROLES), "possessions"), "making": "shots"}
ENOUGH = {"possessions": 150, "shots": 25}  # in each half of the games, to count in the check for repeating
POOLED_TRIES = 30  # what everyone's variance counts for, beside a player's own
SLACK = 0.25  # s between a touch's end and the last tick or the release that belongs to it
BEST = 3  # touches
Z = 1.96


def player_games(analysis: Analysis) -> pl.DataFrame:
    """For each player and game: his TRIES and `touches`, each measure's sum, and that of its `_squares`."""
    return _from_touches(analysis)[0]


def best_touches(analysis: Analysis) -> pl.DataFrame:
    """Each player's BEST of `valued_touches`, the best first."""
    return _from_touches(analysis)[1]


@lru_cache(maxsize=1)
def _from_touches(analysis: Analysis) -> tuple[pl.DataFrame, pl.DataFrame]:
    def best(touches: pl.DataFrame) -> pl.DataFrame:
        ranked = touches.filter(pl.col("added") > 0).sort("added", "game_id", "time", descending=True)
        return ranked.filter(pl.int_range(pl.len()).over("player_id") < BEST)

    sums, bests, is_priced = [], [], priced(analysis)
    for games in analysis.batches("Valuing touches"):
        touches = valued_touches(games)
        sums.append(_player_games(games, touches, is_priced))
        bests.append(best(touches))
    return pl.concat(sums, rechunk=True), best(pl.concat(bests))


def valued_touches(analysis: Analysis) -> pl.DataFrame:
    """The touches that count, with `added` and the ROLES that add up to it."""
    man = [*POSSESSION, "player_id"]
    touches = telling(analysis, analysis.table("touches").drop_nulls("points_added"))
    touches = touches.with_columns(end=pl.col("time") + pl.col("duration")).sort("end")
    ticks = (
        analysis.scan("ticks")
        .select(*POSSESSION, player_id="handler_id", seen="time", held="epv")
        .filter(pl.col("held").is_not_null(), pl.col("player_id").is_not_null())
        .join(touches.lazy().select(*man, "id", "time", "end"), on=man)
        .filter(pl.col("seen").is_between("time", pl.col("end") + 0.01))
        .group_by("game_id", "id")
        .agg(pl.col("held").max_by("seen"))
        .collect(engine="streaming")
    )
    shots = analysis.table("shots").select(*man, "epv_before", end="time").drop_nulls().sort("end")
    thrown_away = analysis.table("turnovers").filter(kind="bad_pass").select(*man, thrown=True).unique()
    outcome, added = pl.col("outcome"), pl.col("points_added")
    passed = (outcome == "pass") | ((outcome == "turnover") & pl.col("thrown").fill_null(False))
    shot = outcome == "shot"
    before = pl.coalesce(pl.when(shot).then("epv_before"), "held", "epv_start")
    driver = pl.when(passed | shot).then(before - pl.col("epv_start")).otherwise(added)
    return (
        touches.join_asof(
            shots, on="end", by=man, strategy="nearest", tolerance=SLACK, check_sortedness=False
        )
        .join(ticks, on=["game_id", "id"], how="left")
        .join(thrown_away, on=man, how="left")
        .select(
            *man,
            *("period", "team_id", "time", "end", "game_clock", "outcome", "epv_start"),
            added=added,
            passer=pl.when(passed).then(added - driver).otherwise(0),
            driver=driver,
            chooser=pl.when(shot).then(added - driver).otherwise(0),
        )
        .sort("game_id", "time")
    )


def _player_games(analysis: Analysis, touches: pl.DataFrame, is_priced: pl.Expr) -> pl.DataFrame:
    keys = ["game_id", "team_id", "player_id"]

    def sums(rows: pl.DataFrame, tries: str, *others: str) -> pl.DataFrame:
        measures = pl.col(name for name in TRIES if TRIES[name] == tries)
        squares = (measures**2).sum().name.suffix("_squares")
        return rows.group_by(keys).agg(measures.sum(), squares, pl.len().alias(tries), *map(pl.sum, others))

    played = analysis.table("possessions").filter(TELLING, is_priced)
    on_floor = (
        played.select(*POSSESSION, "team_id", player_id="offense_ids").explode("player_id").drop_nulls()
    )
    touches = touches.select(*on_floor.columns, "added", *ROLES)
    possessions = (
        pl.concat([on_floor, touches], how="diagonal")
        .group_by(on_floor.columns)
        .agg(pl.sum("added", *ROLES), touches=pl.count("added"))
    )
    shots = telling(analysis, scored_shots(analysis).drop_nulls(["expected", "points", "player_id"]))
    making = sums(shots.with_columns(making=pl.col("points") - pl.col("expected")), "shots")
    return (
        sums(possessions, "possessions", "touches")
        .join(making, on=keys, how="full", coalesce=True)
        .sort(keys)
    )


def _totals(games: pl.DataFrame) -> pl.DataFrame:
    sums = pl.exclude("game_id", "team_id", "player_id").sum()
    return games.group_by("player_id").agg(pl.last("team_id"), sums, games=pl.len()).sort("player_id")


@lru_cache(maxsize=1)
def player_rates(analysis: Analysis) -> pl.DataFrame:
    """Each measure per 100 tries, shrunk, with half its 95% interval as `_spread`. Most touches first."""
    totals = _totals(player_games(analysis))
    rates = totals.select("player_id", "team_id", "games", "possessions", "touches", "shots")
    for name, tries in TRIES.items():
        seen = totals.filter(pl.col(tries) > 0)
        mean, deviation = shrunk_means(*seen.select(tries, name, f"{name}_squares").to_numpy().T)
        shrunk = pl.DataFrame({name: 100 * mean, f"{name}_spread": 100 * Z * deviation}).fill_nan(None)
        rates = rates.join(seen.select("player_id").hstack(shrunk), on="player_id", how="left")
    return rates.sort("touches", "shots", "player_id", descending=[True, True, False])


@lru_cache(maxsize=1)
def player_repeats(analysis: Analysis) -> Repeats:
    def rates(games: pl.DataFrame) -> pl.DataFrame:
        return _totals(games).select(
            "player_id",
            *(
                pl.when(pl.col(per) >= ENOUGH[per]).then(ratio(name, per)).alias(name)
                for name, per in TRIES.items()
            ),
        )

    return agreements(halves(analysis, player_games(analysis), rates, ["player_id"]))


def shrunk_means(counts: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each group's true mean and its standard error, given the count, sum and sum of squares of its values.

    The true means are taken to be normal about a common one, with a deviation τ. The result is averaged over
    τ, under a flat prior (Gelman and others, Bayesian Data Analysis, 5.4): with few games τ is in doubt,
    and its best guess, often zero, would give intervals of no width.
    """
    if not len(counts):
        return np.empty(0), np.empty(0)
    pooled = squares.sum() / counts.sum() - (sums.sum() / counts.sum()) ** 2
    means = sums / counts
    if pooled < 1e-9:
        return means, np.full(len(means), np.nan)
    noise = (squares - sums * means + POOLED_TRIES * pooled) / (counts - 1 + POOLED_TRIES) / counts
    tau = np.geomspace(1e-3, 1, 200)[:, None] * np.sqrt(pooled)
    weight = 1 / (noise + tau**2)  # (τ, groups)
    whole = weight.sum(1, keepdims=True)
    common = (weight * means).sum(1, keepdims=True) / whole
    fit = (np.log(weight) - weight * (means - common) ** 2).sum(1, keepdims=True) - np.log(whole)
    belief = np.exp((fit - fit.max()) / 2) * tau  # the grid's steps grow with τ
    belief /= belief.sum()
    pull = noise * weight
    given = means + pull * (common - means)
    mean = (belief * given).sum(0)
    variance = (belief * (pull * tau**2 + pull**2 / whole + (given - mean) ** 2)).sum(0)
    return mean, np.sqrt(variance)
