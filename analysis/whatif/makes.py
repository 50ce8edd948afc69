"""Who makes which shots: the paper's hierarchical logistic model (eq. 7).

    logit P(make) = league[spot] + record[player, region] + skill[player, region]
    skill ~ N(group[his group, region], σ²)        group ~ N(0, τ²)

`league` holds the effect of pressure, and `record` is what the players file says. The likelihood is
replaced by its Gaussian approximation at the league's rates. The posterior then has a closed form, so
draws are exact and independent, and they include the doubt about σ and τ.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from scipy.cluster.vq import kmeans, vq
from scipy.special import expit, logit, softmax

from weakside.analysis.whatif.shrinkage import Array, normalised, shrunk
from weakside.analysis.whatif.states import REGIONS
from weakside.engine.matchup import Player
from weakside.engine.models.shooters import zone_skills
from weakside.kernels.court import LONG, RIM, SHORT, THREE
from weakside.kernels.whatif.simulator import SPOTS

GROUPS = 8
MIX_SHOTS = 15  # a player's own shot mix counts for half at this many
ZONE_OF_REGION = [RIM, SHORT, LONG, THREE, THREE, THREE]
# Where the league's rates start, so that one game is enough to go on, and how far off they may be (log-odds).
USUAL_RATE = np.array([0.72, 0.52, 0.48, 0.42, 0.43, 0.37, 0.40, 0.36, 0.36, 0.30, 0.05, 0.05])  # by spot
USUAL_SPREAD = 0.35
# The values of σ and τ that are weighed, in log-odds, with a prior centred on 0.12.
SPREADS = np.geomspace(0.03, 0.6, 21)
SPREAD_LOG_PRIOR = -0.5 * (np.log(SPREADS / 0.12) / 0.7) ** 2


class MakeModel:
    def __init__(self, players: Sequence[Player], attempts: Array, made: Array) -> None:
        """`attempts` and `made` are [player, spot]."""
        skills = np.array([zone_skills(player) for player in players])
        self._record = np.repeat(skills[:, ZONE_OF_REGION], 2, axis=1)
        self._league = logit(USUAL_RATE)
        for _ in range(12):  # Newton's method, in steps short enough not to overshoot
            rate = expit(self._league + self._record)
            surplus, information = made - attempts * rate, attempts * rate * (1 - rate)
            self._league_precision = information.sum(axis=0) + USUAL_SPREAD**-2
            pull = (logit(USUAL_RATE) - self._league) / USUAL_SPREAD**2
            self._league += np.clip((surplus.sum(axis=0) + pull) / self._league_precision, -1, 1)
        self._surplus, self._information = _by_region(surplus), _by_region(information)
        self._group = _groups(_by_region(attempts))

        # Each [σ, τ, ...]: a player tells his group less the more that players differ within it.
        sigma, tau = SPREADS[:, None, None, None], SPREADS[None, :, None, None]
        damping = 1 / (1 + sigma**2 * self._information)
        members = np.eye(GROUPS)[self._group].T
        group_surplus = members @ (self._surplus * damping)
        self._group_variance = 1 / (members @ (self._information * damping) + tau**-2)
        self._group_mean = group_surplus * self._group_variance
        players_fit = (np.log(damping) + (sigma * self._surplus) ** 2 * damping).sum(axis=(2, 3))
        groups_fit = (np.log(self._group_variance / tau**2) + group_surplus * self._group_mean).sum(
            axis=(2, 3)
        )
        self._weights = softmax((players_fit + groups_fit) / 2 + SPREAD_LOG_PRIOR[:, None] + SPREAD_LOG_PRIOR)

    def mean(self, players: Array) -> Array:
        """[1, player, spot]: the odds of a make at the posterior's centre."""
        sigma, tau = np.indices(self._weights.shape).reshape(2, -1)
        skill, _ = self._skill(players, sigma, self._group_mean[sigma, tau])
        return self._rate(players, self._league, np.tensordot(self._weights.ravel(), skill, 1)[None])

    def draws(self, players: Array, count: int, random: Generator) -> Array:
        """[draw, player, spot]"""
        sigma, tau = np.divmod(
            random.choice(self._weights.size, count, p=self._weights.ravel()), len(SPREADS)
        )
        group = random.normal(self._group_mean[sigma, tau], np.sqrt(self._group_variance[sigma, tau]))
        skill, variance = self._skill(players, sigma, group)
        league = random.normal(self._league, self._league_precision**-0.5, (count, 1, SPOTS))
        return self._rate(players, league, random.normal(skill, np.sqrt(variance)))

    def _skill(self, players: Array, sigma: Array, group: Array) -> tuple[Array, Array]:
        precision = SPREADS[sigma, None, None] ** -2
        variance = 1 / (self._information[players] + precision)
        return (self._surplus[players] + group[:, self._group[players]] * precision) * variance, variance

    def _rate(self, players: Array, league: Array, skill: Array) -> Array:
        return np.asarray(expit(league + self._record[players] + np.repeat(skill, 2, axis=-1)), np.float32)


def _by_region(by_spot: Array) -> Array:
    return np.asarray(by_spot.reshape(len(by_spot), len(REGIONS), 2).sum(axis=-1), np.float64)


def _groups(attempts: Array) -> Array:
    """k-means on where players shoot from. Seeds run from rim-bound to far out, so there is no luck in it."""
    mix = np.sqrt(shrunk(attempts, normalised(attempts.sum(axis=0) + 1), MIX_SHOTS))
    by_range = np.argsort(mix @ np.arange(len(REGIONS)), kind="stable")
    seeds = mix[by_range[((np.arange(GROUPS) + 0.5) / GROUPS * len(mix)).astype(int)]]
    return np.asarray(vq(mix, kmeans(mix, seeds)[0])[0])
