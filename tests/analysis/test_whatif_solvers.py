from dataclasses import replace

import numpy as np
import pytest

from weakside.analysis.whatif.chain import Chain, expected, points_per_play, simulate
from weakside.analysis.whatif.states import CORNER_THREE, MIDRANGE, SLICES, STEPS
from weakside.kernels.whatif.simulator import (
    FOULED,
    KEEP,
    MAKES,
    PASS,
    POINTS_SCORED,
    SHOOT,
    SPOTS,
    TURNOVER,
    TURNOVERS,
)

ELBOW, CORNER = 2 * MIDRANGE + 1, 2 * CORNER_THREE


def two_man_game():
    """With three steps left, A has the ball at the elbow. B waits in the corner."""
    starts, shoot = np.zeros((2, STEPS, 2, SPOTS))
    starts[2, 0, ELBOW] = 1
    shoot[:, 0], shoot[:, 1] = 0.5, 0.8
    moves = np.zeros((SLICES, 2, SPOTS, SHOOT))
    moves[:, 0, :, [KEEP + ELBOW, PASS + CORNER, TURNOVER, FOULED]] = np.reshape(
        [0.2, 0.6, 0.1, 0.1], (4, 1, 1)
    )
    moves[:, 1, :, KEEP + CORNER] = 1
    fouled, make = np.zeros(SPOTS), np.zeros((2, SPOTS))
    fouled[ELBOW], make[0, ELBOW], make[1, CORNER] = 0.1, 0.4, 0.5
    receivers = np.tile([[0, 1], [1, 0]], (SPOTS, 1, 1))
    parts = starts, shoot, moves, receivers, [0.75, 0.25], fouled, make, 1.5
    return Chain(*(np.array([part], np.float32) for part in parts))


def by_hand():
    # A still has it with probability 1, then 0.5 × 0.2, then that squared. Each time he passes 0.5 × 0.6.
    holds = 1 + 0.1 + 0.01
    # B gets it with two steps left from a quick first pass; with one from a slow first or a quick second.
    two_left, one_left = 0.3 * 0.75, 0.3 * 0.25 + 0.03 * 0.75
    threes = two_left * (0.8 + 0.2 * 0.8) + one_left * 0.8
    twos = holds * 0.5 * 0.9
    trips = holds * (0.5 * 0.1 + 0.5 * 0.1)
    late = 0.03 * 0.25 + 0.003 + 0.001 + two_left * 0.04 + one_left * 0.2
    tallies = np.zeros(9)
    tallies[MAKES] = twos * 0.4 + threes * 0.5
    tallies[[MIDRANGE, CORNER_THREE]] = twos, threes
    tallies[[POINTS_SCORED, TURNOVERS]] = twos * 0.4 * 2 + threes * 0.5 * 3, holds * 0.05 + late
    return tallies, tallies[POINTS_SCORED] + 1.5 * trips


def random_chain(seed, draws=1, players=5):
    random = np.random.default_rng(seed)

    def rows(*shape):
        return random.dirichlet(np.full(shape[-1], 0.4), (draws, *shape[:-1]))

    parts = (
        rows(STEPS * players * SPOTS).reshape(draws, STEPS, players, SPOTS),
        random.uniform(0, 0.2, (draws, STEPS, players, SPOTS)),
        rows(SLICES, players, SPOTS, SHOOT),
        rows(SPOTS, players, players),
        rows(6),
        random.uniform(0, 0.3, (draws, SPOTS)),
        random.uniform(0, 1, (draws, players, SPOTS)),
        np.full(draws, 1.5),
    )
    return Chain(*(part.astype(np.float32) for part in parts))


def assert_within_monte_carlo_error(seasons, exact):
    error = seasons.std(axis=0, ddof=1) / len(seasons) ** 0.5
    assert (np.abs(seasons.mean(axis=0) - exact) <= 4 * error).all()


def test_backward_induction_matches_the_case_worked_by_hand():
    chain, (tallies, points) = two_man_game(), by_hand()
    assert expected(chain)[0] == pytest.approx(tallies, abs=1e-6)
    assert points_per_play(expected(chain), chain.trip_points) == pytest.approx([points], abs=1e-6)


def test_the_simulator_matches_the_case_worked_by_hand():
    assert_within_monte_carlo_error(simulate(two_man_game(), 200), by_hand()[0])


@pytest.mark.parametrize("seed", range(4))
def test_the_solvers_agree_on_any_chain(seed):
    chain = random_chain(seed, draws=2)
    seasons = simulate(chain, 200, seed)
    for draw, exact in enumerate(expected(chain)):
        assert_within_monte_carlo_error(seasons[draw::2], exact)


def test_a_season_depends_on_its_seed_and_not_on_how_the_work_is_shared():
    chain = random_chain(0)
    many = simulate(chain, 120, seed=7, plays=500)
    np.testing.assert_array_equal(simulate(chain, 3, seed=7, plays=500), many[:3])
    assert not np.array_equal(simulate(chain, 3, seed=8, plays=500), many[:3])


def test_seasons_spread_as_independent_plays_do():
    turnovers = simulate(two_man_game(), 2000, plays=400)[:, TURNOVERS]
    rate = by_hand()[0][TURNOVERS]
    assert turnovers.std() == pytest.approx((rate * (1 - rate) / 400) ** 0.5, rel=0.06)


def test_a_team_that_never_shoots_runs_out_of_time():
    chain = two_man_game()
    keeps = np.zeros_like(chain.moves)
    keeps[..., KEEP] = 1
    chain = replace(chain, shoot=chain.shoot * 0, moves=keeps)
    assert expected(chain)[0, TURNOVERS] == 1
    assert (simulate(chain, 5, plays=100)[:, TURNOVERS] == 1).all()
