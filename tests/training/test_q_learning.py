"""The trainer and the off-policy evaluation, on a toy possession whose best policy is known."""

import numpy as np
import pytest
import torch

from weakside.kernels.value.record import HOLD, MATES, SHOOT, STATE, STATE_SIZE
from weakside.training.advice.nets import ActionNet
from weakside.training.advice.off_policy import OffPolicy, always, heeding
from weakside.training.advice.policy import choices
from weakside.training.advice.q_learning import Schedule, fit_habit, fit_values, greedy, scores_of
from weakside.training.advice.transitions import Transitions, steps_within

# Each attacker's shot is worth one of LOOKS, drawn anew at every decision, except that whoever catches a
# pass keeps his. A pass or a dribble can lose the ball, and the shot clock allows CLOCK decisions.
LOOKS, ODDS = np.array([0.3, 0.9, 1.8]), [0.5, 0.35, 0.15]
CLOCK, ACTIONS = 4, 2 + MATES
KEPT = np.array([0.95, 0, *[0.85] * MATES])
HABIT = np.array([0.3, 0.3, *[0.1] * MATES], np.float32)


def true_q(clock, looks):
    """By backward induction. `looks` is (rows, 5) indexes of LOOKS, the handler's first."""
    every = np.indices([len(LOOKS)] * 5).reshape(5, -1).T
    weight = np.prod(np.take(ODDS, every), axis=1)
    later = np.zeros(len(LOOKS))  # by the handler's look

    def q_of(looks):
        onward = np.column_stack([np.full(len(looks), later @ ODDS), 0 * looks[:, 0], later[looks[:, 1:]]])
        return KEPT * onward + np.outer(LOOKS[looks[:, 0]], np.arange(ACTIONS) == SHOOT)

    q = np.zeros((len(looks), ACTIONS), np.float32)
    for left in range(1, CLOCK + 1):
        q[clock == left] = q_of(looks[clock == left])
        later = np.bincount(every[:, 0], weight * q_of(every).max(1)) / ODDS
    return q


def states_of(clock, looks):
    states = np.zeros(len(looks), STATE)
    states["play"]["clock"], states["play"]["hurry"] = clock / 2 - 1, clock == 1
    states["attackers"]["shot_points"] = LOOKS[looks] - 1
    return states.view(np.float32).reshape(-1, STATE_SIZE)


def play_out(policy, count, seed):
    """Transitions and their true Q, where `policy(clock, looks)` gives each action's probability."""
    random = np.random.default_rng(seed)
    looks = random.choice(len(LOOKS), (CLOCK + 1, count, 5), p=ODDS)
    alive, points, every, steps = np.ones(count, bool), np.zeros(count, np.float32), np.arange(count), []
    for step in range(CLOCK):
        clock, now = np.full(count, CLOCK - step), looks[step]
        action = (policy(clock, now).cumsum(1)[:, :-1] < random.random((count, 1))).sum(1)
        steps.append([column[alive] for column in (every, clock, now, action)])
        points += 2 * (alive & (action == SHOOT) & (random.random(count) < LOOKS[now[:, 0]] / 2))
        looks[step + 1, action > SHOOT, 0] = now[every, action - 1][action > SHOOT]
        alive &= random.random(count) < KEPT[action]
    columns = [np.concatenate(column) for column in zip(*steps, strict=True)]
    episode, clock, looks, action = (column[np.argsort(columns[0], kind="stable")] for column in columns)
    step, games = steps_within(episode), (episode % 40).astype(str)
    return Transitions(states_of(clock, looks), action, step, points[episode], games), true_q(clock, looks)


def by_habit(clock, looks):
    return np.tile(HABIT, (len(clock), 1))


def at_best(clock, looks):
    return always(true_q(clock, looks).argmax(1), ACTIONS)


def points_of(policy):
    play, _ = play_out(policy, 20_000, seed=1)
    return play.outcome[play.episodes()[:, 0]].mean()


@pytest.fixture(scope="module")
def logged():
    torch.set_num_threads(1)
    torch.manual_seed(0)
    return play_out(by_habit, 12_000, seed=0)


def learned(play, usual, trace):
    schedule = Schedule(rounds=32, rows=5000, rate=2e-2, decay=0.0, batch=256, trace=trace)
    return fit_values(ActionNet(ACTIONS, 16), play, greedy(usual), schedule)


@pytest.mark.parametrize(("trace", "share_of_the_gap"), [(0.0, 0.95), (0.7, 0.7)])
def test_the_best_policy_is_learned_from_aimless_play(logged, trace, share_of_the_gap):
    play, truth = logged
    net = learned(play, np.ones_like(truth, bool), trace)
    ours = points_of(lambda clock, looks: always(scores_of(net, states_of(clock, looks)).argmax(1), ACTIONS))
    aimless, best = points_of(by_habit), points_of(at_best)
    assert best - aimless > 0.5
    assert ours > aimless + share_of_the_gap * (best - aimless)
    error = scores_of(net, play.state) - truth
    assert np.abs(error[:, SHOOT]).mean() < 0.06
    # With a trace, values count on players going back to their habits, so they are cautious.
    assert error[:, HOLD].mean() < -0.1 if trace else np.abs(error).mean() < 0.25 * truth.std()


def test_an_unusual_action_is_neither_advised_nor_counted_on(logged):
    play, truth = logged
    only_holding = np.tile(np.arange(ACTIONS) == HOLD, (len(play), 1))
    q = scores_of(learned(play, only_holding, trace=0.0), play.state)
    assert (choices(q, only_holding, np.zeros(ACTIONS)) == HOLD).all()
    assert truth[:, HOLD].mean() > 0.9
    assert abs(q[:, HOLD].mean()) < 0.1  # who never shoots never scores


def test_habits_are_learned(logged):
    net = fit_habit(ActionNet(ACTIONS, 8), logged[0], Schedule(rounds=3, rows=20_000, rate=1e-2))
    shares = torch.from_numpy(scores_of(net, logged[0].state)).softmax(1).numpy()
    assert np.abs(shares - HABIT).mean() < 0.02


@pytest.mark.parametrize("share", [0.3, 1.0])
@pytest.mark.parametrize("critic_error", [0.0, 0.2])
def test_a_policy_is_valued_from_play_that_did_not_follow_it_even_with_a_wrong_critic(
    logged, share, critic_error
):
    play, truth = logged
    habit = by_habit(play.action, None)
    judge, policy = OffPolicy(play, habit), heeding(always(truth.argmax(1), ACTIONS), habit, share)
    tally = judge.policy(policy, truth + critic_error * np.arange(ACTIONS))
    real = points_of(lambda clock, looks: heeding(at_best(clock, looks), by_habit(clock, looks), share))
    worth, gain = judge.worth(tally), judge.gain(tally, judge.players())
    assert worth["low"] - 0.01 < real < worth["high"] + 0.01
    assert gain["low"] - 0.01 < real - points_of(by_habit) < gain["high"] + 0.01
    assert gain["low"] > 0
