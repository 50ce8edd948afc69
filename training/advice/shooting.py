"""The tests of shoot-or-pass advice: the data's sanity, the shots that it endorses, and the policy."""

from collections.abc import Callable

import numpy as np
import polars as pl

from weakside.analysis.measures.bootstrap import Column, Estimate, by_game, mean
from weakside.engine.models.advice import SHOOT_OR_PASS, shooting_margins
from weakside.engine.models.evidence import Evidence, Row
from weakside.kernels.records import Floats
from weakside.kernels.value.record import ACTIONS, HABIT, SHOOT, Q
from weakside.training.advice.policy import choices, usual_in
from weakside.training.advice.trial import Trial, above_zero, row, tested_on

PER_SHOT, PER_POSSESSION = "points a shot", "points a possession"

FAR, MOST_FAR = 30.0, 0.045  # ft, and the share of shots from there that the paper let pass
FEWEST_THREES, MOST_THREES = 0.2, 0.45  # 28% in 2015-16, and 42% ten years on
BANDS = (4.0, 10.0, 22.0)  # ft
SAMPLING_SLACK = 2.0  # standard errors: from 4 ft to the arc, accuracy is almost flat
LEAST_AGREEMENT = 0.9


def sanity(shots: pl.DataFrame) -> Evidence:
    """The paper's gates. Rewards are the log's, so agreement shows that shots met the right rows of it."""
    logged = shots.drop_nulls("made")
    far = mean((shots["distance"] > FAR).to_numpy())
    threes = mean((logged["value"] == 3).to_numpy())
    agreement = mean((logged["made"] == logged["made_tracked"]).to_numpy())
    band, made = np.digitize(logged["distance"].to_numpy(), BANDS), logged["made"].to_numpy()
    accuracy = np.array([mean(made[band == index]) for index in range(len(BANDS) + 1)])
    variance = accuracy * (1 - accuracy) / np.maximum(np.bincount(band, minlength=len(accuracy)), 1)
    falling = (np.diff(accuracy) < SAMPLING_SLACK * np.sqrt(variance[1:] + variance[:-1])).all()
    gates = {
        f"too many shots from beyond {FAR:.0f} ft": far <= MOST_FAR,
        "an unlikely share of threes": FEWEST_THREES <= threes <= MOST_THREES,
        "accuracy that does not fall with distance": falling and accuracy[-1] < accuracy[0],
        "outcomes that disagree with the log": agreement >= LEAST_AGREEMENT,
    }
    faults = [fault for fault, passed in gates.items() if not passed]
    starts = [f"Made from {start:.0f} ft on" for start in (0, *BANDS)]
    shares = {f"Beyond {FAR:.0f} ft": far, "Threes": threes, "Tracked outcome is the log's": agreement}
    return Evidence(
        name="shot_data",
        passed=not faults,
        claim=f"The shots that it learned from show {', '.join(faults) or 'no sign of a fault'}.",
        tested_on=f"{len(shots):,} shots",
        rows=[
            Row(label, round(100 * share, 1) if np.isfinite(share) else None, None, None, "%")
            for label, share in (shares | dict(zip(starts, accuracy.tolist(), strict=True))).items()
        ],
    )


def endorsed_points(points: Column, endorsed: Column) -> float:
    return mean(points[endorsed.astype(bool)])


def edge(points: Column, endorsed: Column, ranking: Column) -> float:
    """Points a shot of the endorsed shots, less those of as many from the top of `ranking`."""
    return endorsed_points(points, endorsed) - mean(points[np.argsort(-ranking)[: int(endorsed.sum())]])


def over_all(points: Column, endorsed: Column) -> float:
    return endorsed_points(points, endorsed) - mean(points)


def shot_selection(shots: pl.DataFrame, scores: Floats, selectivity: float) -> Evidence:
    """`scores` are the value net's at the last tick before each of the `shots`."""
    points, games = (shots["made"] * shots["value"]).to_numpy(), shots["game_id"].to_numpy()

    def estimate(statistic: Callable[..., float], *columns: np.ndarray) -> Estimate:
        return by_game(statistic, games, *columns)

    def endorsed_by(q: Floats) -> np.ndarray:
        usual = usual_in(scores[:, HABIT]) | (np.arange(ACTIONS) == SHOOT)  # he took it
        return np.asarray(choices(q, usual, shooting_margins(selectivity)) == SHOOT)

    released = np.where(np.arange(ACTIONS) == SHOOT, shots.select("luck_free").to_numpy(), scores[:, Q])
    endorsed, earlier = endorsed_by(released), endorsed_by(scores[:, Q])
    shot_net, is_three = (shots["p_make"] * shots["value"]).to_numpy(), (shots["value"] == 3).to_numpy()
    gain = estimate(over_all, points, endorsed)
    over_threes = estimate(edge, points, endorsed, shot_net + 3 * is_three)
    passed = above_zero(gain) and above_zero(over_threes)
    claim = "The shots that it endorses were not shown to score more than the rest."
    if above_zero(gain):
        rule = "and more than" if passed else "but not clearly more than"
        claim = f"The shots that it endorses score more than the rest, {rule} as many picked threes first."
    return Evidence(
        name="shot_selection",
        passed=passed,
        claim=claim,
        tested_on=tested_on(games, len(shots), "shots"),
        rows=[
            row("Shots endorsed", estimate(mean, 100.0 * endorsed), "%"),
            row("They scored", estimate(endorsed_points, points, endorsed), PER_SHOT),
            row("Over all shots", gain, PER_SHOT),
            row("Over as many of the best threes", over_threes, PER_SHOT),
            row("Over as many of the shot net's best", estimate(edge, points, endorsed, shot_net), PER_SHOT),
            row("Over all shots, judged before the release", estimate(over_all, points, earlier), PER_SHOT),
        ],
    )


def shoot_or_pass(trial: Trial, selectivity: float) -> Evidence:
    """The value net is both the policy's guide and its critic."""
    play, verdict = trial.unseen.play, trial.verdict(trial.critic, shooting_margins(selectivity))
    found = "raises" if verdict.passed else "was not shown to raise"
    return Evidence(
        name=SHOOT_OR_PASS,
        passed=verdict.passed,
        claim=f"Taking the advice now and then {found} points per possession, by an estimate from past play.",
        tested_on=tested_on(play.game, len(play.episodes()), "attacks"),
        rows=verdict.rows(PER_POSSESSION),
    )
