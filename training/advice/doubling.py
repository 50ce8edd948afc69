"""The tests of double-team advice: whether its values track points, the policy, and NBNet beside it."""

import timeit
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from sklearn.ensemble import HistGradientBoostingRegressor
from torch import nn

from weakside.analysis.measures.bootstrap import Column, Estimate, by_game, correlation, mean
from weakside.engine.models.advice import DOUBLE_TEAM, STAY, choose, doubling_margins
from weakside.engine.models.evidence import Evidence
from weakside.kernels.features.entities import ATTACKER_FEATURES, PLAY_FEATURES
from weakside.kernels.records import Floats
from weakside.training.advice.learner import VALUES, Trial, above_zero, row, tested_on
from weakside.training.advice.nbnet import NBNet
from weakside.training.advice.q_learning import SCORED_AT_ONCE, Schedule, fit_values, greedy, scores_of, taken
from weakside.training.advice.transitions import END, Transitions

MARGIN = 0.2  # points, as published
# Doubles are rare, so the handlers' weight decay would erase what tells one man left open from another.
PER_PLAYER = replace(VALUES, decay=0.1)
NBNET = Schedule(rounds=8, rows=75_000, rate=1e-3, decay=1.0, batch=256, trace=0.7)
BALL_AND_CLOCK = [(PLAY_FEATURES + ATTACKER_FEATURES).index(name) for name in ("clock", "depth", "side")]
PER_POSSESSION = "points a possession"
DECILES = 10


class Possessions:
    """Held-out possessions, each with the points conceded in it."""

    def __init__(self, play: Transitions) -> None:
        self._rows = play.episodes()
        self.games, self.points = play.game[self._rows[:, 0]], -play.outcome[self._rows[:, 0]]

    def mean(self, values: Floats) -> Column:
        means: Column = np.mean(values[self._rows], axis=1, where=self._rows != END, dtype=float)
        return means

    def fit(self, values: Floats) -> Estimate:
        """How well a possession's mean value tracks the defense's reward."""
        return by_game(correlation, self.games, self.mean(values), -self.points)

    def edge(self, values: Floats, others: Floats) -> Estimate:
        def difference(ours: Column, theirs: Column, reward: Column) -> float:
            return correlation(ours, reward) - correlation(theirs, reward)

        return by_game(difference, self.games, self.mean(values), self.mean(others), -self.points)

    def deciles(self, values: Floats) -> list[Estimate]:
        """Points conceded, from the tenth with the lowest values to that with the highest."""
        tenths = np.array_split(np.argsort(self.mean(values)), DECILES)
        return [by_game(mean, self.games[tenth], self.points[tenth]) for tenth in tenths]

    def share(self, actions: np.ndarray) -> Estimate:
        """The percentage of possessions with a double in them."""
        return by_game(mean, self.games, 100.0 * (self.mean((actions != STAY).astype(np.float32)) > 0))


def ball_and_clock(known: Transitions, unseen: Transitions) -> Floats:
    """The reward to expect from nothing but where the ball is and the shot clock."""
    trees = HistGradientBoostingRegressor(max_iter=60, max_depth=4, early_stopping=False, random_state=0)
    trees.fit(known.state[:, BALL_AND_CLOCK], known.outcome)
    expected: Floats = trees.predict(unseen.state[:, BALL_AND_CLOCK])
    return expected


def defense_value(trial: Trial) -> Evidence:
    play = trial.unseen.play
    possessions, q = Possessions(play), taken(trial.unseen.q, play.action)
    baseline = ball_and_clock(trial.known.play, play)
    fit, edge = possessions.fit(q), possessions.edge(q, baseline)
    claim = "Its values were not shown to track the points conceded."
    if above_zero(fit):
        beats = "better than" if above_zero(edge) else "but not clearly better than"
        claim = f"Its values track the points conceded, {beats} ball position and shot clock alone do."
    return Evidence(
        name="defense_value",
        passed=above_zero(fit) and above_zero(edge),
        claim=claim,
        tested_on=tested_on(play, len(possessions.points), "half-court possessions"),
        rows=[
            row("Correlation of a possession's mean value with its result", fit, ""),
            row("The same, from ball position and shot clock alone", possessions.fit(baseline), ""),
            row("The difference", edge, ""),
            *(
                row(f"Conceded in decile {index} of value", points, PER_POSSESSION)
                for index, points in enumerate(possessions.deciles(q), 1)
            ),
        ],
    )


def double_team(trial: Trial) -> Evidence:
    margins, unseen = doubling_margins(MARGIN), trial.unseen
    gains, possessions = trial.gains(margins), Possessions(unseen.play)
    found = "lowers" if gains.passed else "was not shown to lower"
    return Evidence(
        name=DOUBLE_TEAM,
        passed=gains.passed,
        claim=f"Taking the advice now and then {found} the points conceded, by an estimate from past play.",
        tested_on=tested_on(unseen.play, len(possessions.points), "half-court possessions"),
        rows=[
            row(
                "Possessions in which the defense doubled at all", possessions.share(unseen.play.action), "%"
            ),
            row("Those in which it would", possessions.share(choose(unseen.q, unseen.usual, margins)), "%"),
            *gains.rows("points saved a possession"),
        ],
    )


def beside_nbnet(trial: Trial, known_rows: Floats, unseen_rows: Floats) -> dict[str, Any]:
    """Fit NBNet to the same decisions with the same trainer, and compare it with the per-player net."""
    known, unseen = trial.known, trial.unseen
    # As published, it may leave a man open in any occupied region, however seldom defenses do.
    net = NBNet(known_rows, float(known.play.outcome.mean()))
    fit_values(net, replace(known.play, state=known_rows), greedy(np.ones_like(known.usual)), NBNET)
    q = scores_of(net, unseen_rows)
    theirs = unseen._replace(q=q, usual=np.ones_like(unseen.usual))
    possessions, margins, actions = Possessions(unseen.play), doubling_margins(MARGIN), unseen.play.action
    figures: dict[str, Any] = {
        name: {
            "correlation": possessions.fit(taken(side.q, actions)),
            "gain": trial.judge.gain(trial.heeded(side.advice(margins)), trial.players),
            "possessions_doubled": possessions.share(choose(side.q, side.usual, margins)),
            "possessions_doubled_with_no_margin": possessions.share(choose(side.q, side.usual, 0 * margins)),
            "weights": sum(weights.numel() for weights in model.parameters() if weights.requires_grad),
            "microseconds_a_state": microseconds(model, rows),
        }
        for name, side, model, rows in (
            ("per_player", unseen, trial.values, unseen.play.state),
            ("nbnet", theirs, net, unseen_rows),
        )
    }
    return figures | {"per_player_edge": possessions.edge(taken(unseen.q, actions), taken(q, actions))}


def microseconds(net: nn.Module, rows: Floats) -> float:
    """A state's cost on the processor, in a batch, so that torch's overhead does not hide it."""
    batch = torch.from_numpy(rows[:SCORED_AT_ONCE])
    net.cpu()
    with torch.no_grad():
        return round(1e6 * min(timeit.repeat(lambda: net(batch), number=1, repeat=20)) / len(batch), 1)
