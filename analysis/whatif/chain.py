"""A team's offense as a Markov chain, and two ways to find what it yields."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from weakside.analysis.whatif.states import POINTS, SLICES, STEPS, STEPS_PER_SLICE
from weakside.kernels.records import Floats
from weakside.kernels.whatif.simulator import (
    KEEP,
    MAKES,
    PASS,
    POINTS_SCORED,
    SHOOT,
    SPOTS,
    TALLIES,
    TURNOVER,
    TURNOVERS,
    alias_tables,
    play_season,
)

Tallies = NDArray[np.float64]  # [..., TALLIES], for each play
SEASON_PLAYS = 8200  # 82 games of about 100
SEASONS_PER_JOB = 25


@dataclass(frozen=True)
class Chain:
    """The first axis of every array is the draw: one version of the team that the data allows."""

    starts: Floats  # [step, player, spot], summing to 1
    shoot: Floats  # [step, player, spot]: the shot policy
    moves: Floats  # [slice, player, spot, action]: what he does if he does not shoot
    receivers: Floats  # [spot passed to, passer, receiver]
    lapses: Floats  # [n]: the probability that a pass takes n + 1 steps
    fouled: Floats  # [spot]: the probability that a shot ends at the line, and so is no attempt
    make: Floats  # [player, spot]: the probability that an attempt goes in
    trip_points: Floats  # what a trip to the line yields

    def __len__(self) -> int:
        return len(self.shoot)

    def __getitem__(self, draws: slice | NDArray[np.intp]) -> "Chain":
        return replace(self, **{field.name: getattr(self, field.name)[draws] for field in fields(self)})


def expected(chain: Chain) -> Tallies:
    """Each draw's exact tallies, by backward induction from the shot clock's end.

    V(t, s) = shoot(t, s) R(s) + (1 − shoot(t, s)) Σ moves(t, s, s′) Σ lapse(n) V(t − n, s′), where V is a
    turnover once the clock has run out.
    """
    draws, _, players, _ = chain.shoot.shape
    longest = chain.lapses.shape[1]
    spots = np.arange(SPOTS)
    reward = np.zeros((draws, players, SPOTS, TALLIES), np.float32)
    attempted = 1 - chain.fouled[:, None]
    reward[:, :, spots, spots // 2] = attempted
    reward[..., MAKES] = attempted * chain.make
    reward[..., POINTS_SCORED] = reward[..., MAKES] * np.repeat(POINTS, 2)

    # Only the last few steps' values are needed again: step t is kept at t modulo their number.
    value = np.zeros((longest, draws, players, SPOTS, TALLIES), np.float32)
    value[..., TURNOVERS] = 1
    by_draw = value.reshape(longest, draws, -1).swapaxes(0, 1)
    after = np.zeros((draws, players, SHOOT, TALLIES), np.float32)  # the value after each action
    after[:, :, TURNOVER, TURNOVERS] = 1
    total = np.zeros((draws, TALLIES))
    for step in range(STEPS):
        lapses = np.take(chain.lapses[:, None], (step - 1 - np.arange(longest)) % longest, axis=2)
        caught = (lapses @ by_draw).reshape(reward.shape)
        after[:, :, KEEP:PASS] = value[(step - 1) % longest]
        np.matmul(chain.receivers, caught.swapaxes(1, 2), out=after[:, :, PASS:TURNOVER].swapaxes(1, 2))
        now = np.matmul(chain.moves[:, step // STEPS_PER_SLICE], after, out=value[step % longest])
        now += np.einsum("dps,dpsk->dpsk", chain.shoot[:, step], reward - now)
        total += (chain.starts[:, step].reshape(draws, 1, -1) @ now.reshape(draws, -1, TALLIES))[:, 0]
    return total


def simulate(chain: Chain, seasons: int, seed: int = 0, plays: int = SEASON_PLAYS) -> Tallies:
    """Each season's tallies, played on every core. Season i is played by draw i modulo their number."""
    seeds = np.random.SeedSequence(seed).generate_state(seasons, np.uint64).astype(np.uint64)
    tallies = np.zeros((seasons, TALLIES))
    jobs = min(seasons, len(chain) * max(1, seasons // (SEASONS_PER_JOB * len(chain))))

    def play(job: int) -> None:
        tallies[job::jobs] = _play(chain, job % len(chain), plays, seeds[job::jobs]) / plays

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(play, range(jobs)))
    return tallies


def _play(chain: Chain, draw: int, plays: int, seeds: NDArray[np.uint64]) -> NDArray[np.int64]:
    starts, shoot = (part[draw].reshape(STEPS, -1).astype(np.float64) for part in (chain.starts, chain.shoot))
    moves, receivers, lapses = (
        alias_tables(np.ascontiguousarray(part[draw].reshape(-1, part.shape[-1]), np.float32))
        for part in (chain.moves, chain.receivers, chain.lapses)
    )
    attempted = np.broadcast_to(1 - chain.fouled[draw], chain.make[draw].shape)
    shots = np.stack([attempted * chain.make[draw], attempted], axis=-1, dtype=np.float32).reshape(-1, 2)
    policy = starts / starts.sum(), (shoot * 2**32).astype(np.int64), moves.reshape(SLICES, -1)
    return np.array(
        [play_season(*policy, receivers, lapses, shots, np.array(POINTS), plays, seed) for seed in seeds]
    )


def points_per_play(tallies: Tallies, trip_points: Floats) -> NDArray[np.float64]:
    trips = 1 - tallies[:, :POINTS_SCORED].sum(axis=1) - tallies[:, TURNOVERS]
    return np.asarray(tallies[:, POINTS_SCORED] + trips * np.resize(trip_points, len(tallies)))
