"""What-if: the exact answer, and the simulator against the same one in plain Python."""

import random
import tempfile
import time
from bisect import bisect
from itertools import accumulate
from pathlib import Path

import numpy as np

from benchmarks.measure import best_seconds, data_folder, show
from weakside.analysis import analyze
from weakside.analysis.whatif.chain import SEASON_PLAYS, expected, simulate
from weakside.analysis.whatif.changes import altered
from weakside.analysis.whatif.comparison import compare
from weakside.analysis.whatif.league import League
from weakside.analysis.whatif.policy import read_policy
from weakside.analysis.whatif.states import POINTS, STEPS_PER_SLICE
from weakside.analysis.whatif.steps import read_plays
from weakside.kernels.whatif.simulator import PASS, POINTS_SCORED, TURNOVER

GAMES = 8
SEASONS = 500
PYTHON_SEASONS = 10


def plain_simulator(chain):
    """The first draw of a chain, on lists, with the running totals worked out beforehand."""
    moves, receivers, lapses = (
        part[0].cumsum(axis=-1).tolist() for part in (chain.moves, chain.receivers, chain.lapses)
    )
    shoot, make, fouled = (part[0].tolist() for part in (chain.shoot, chain.make, chain.fouled))
    states = list(np.ndindex(chain.starts.shape[1:]))
    starts = list(accumulate(chain.starts[0].ravel().tolist()))

    def pick(totals):
        return bisect(totals, random.random() * totals[-1])

    def play():
        step, player, spot = states[pick(starts)]
        while step >= 0:
            if random.random() < shoot[step][player][spot]:
                scored = random.random() >= fouled[spot] and random.random() < make[player][spot]
                return POINTS[spot // 2] * scored
            action = pick(moves[step // STEPS_PER_SLICE][player][spot])
            if action >= TURNOVER:
                break
            if action < PASS:
                step, spot = step - 1, action
            else:
                step, spot = step - 1 - pick(lapses), action - PASS
                player = pick(receivers[spot][player])
        return 0

    return play


def main():
    policies = Path(__file__).parents[1] / "docs" / "policies"
    policy, search = (read_policy(policies / f"{name}.toml") for name in ("no-midrange", "best-within-20"))
    with tempfile.TemporaryDirectory() as folder:
        games = sorted((data_folder() / "thinned").glob("*.7z"))[:GAMES]
        analyze(games, out=folder, pbp=data_folder() / "play_by_play")
        began = time.perf_counter()
        league = League(read_plays(folder))
        offense = league.offense(league.team_ids[0])
        offense.drawn_tallies  # noqa: B018
        show(f"fit {GAMES} games and draw one team", f"{time.perf_counter() - began:.2f} s")

    for what, work in {
        "exact answer": lambda: expected(altered(offense.mean, offense, policy)),
        "exact answer with intervals (a slider's move)": lambda: compare(offense, policy, seasons=0),
        "search within ±20%, with intervals": lambda: compare(offense, search, seasons=0),
    }.items():
        show(what, f"{1000 * best_seconds(work):.1f} ms")

    play, plays = plain_simulator(offense.mean), PYTHON_SEASONS * SEASON_PLAYS
    random.seed(0)
    plain = best_seconds(lambda: sum(play() for _ in range(plays)), repeat=3) * SEASONS / PYTHON_SEASONS
    baseline = f"plain Python {plain:.0f} s (from {PYTHON_SEASONS} seasons)"
    for what, chain in {"": offense.mean, ", over 100 draws": offense.draws}.items():
        seconds = best_seconds(lambda chain=chain: simulate(chain, SEASONS))
        show(
            f"{SEASONS} seasons of {SEASON_PLAYS} plays{what}",
            f"{seconds:.2f} s",
            baseline,
            f"{plain / seconds:.0f}×",
        )

    exact, simulated = (
        expected(offense.mean)[0, POINTS_SCORED],
        simulate(offense.mean, SEASONS)[:, POINTS_SCORED],
    )
    error, slow = simulated.std() / SEASONS**0.5, sum(play() for _ in range(plays)) / plays
    show(
        "field-goal points a play, exact",
        f"{exact:.4f}",
        f"numba {simulated.mean():.4f} ± {error:.4f}, Python {slow:.3f}",
    )


if __name__ == "__main__":
    main()
