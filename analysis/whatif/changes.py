"""What a policy does to a team's chain."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from weakside.analysis.whatif.chain import Chain
from weakside.analysis.whatif.league import Offense
from weakside.analysis.whatif.policy import Policy, ShotRule
from weakside.analysis.whatif.shrinkage import TINY, Array, normalised
from weakside.analysis.whatif.states import PRESSURES, REGIONS, STEP_SECONDS, STEPS
from weakside.engine.errors import WeaksideError
from weakside.kernels.records import ON_COURT
from weakside.kernels.whatif.simulator import PASS, SPOTS, TURNOVER

CLOCK = (np.arange(STEPS) + 0.5) * STEP_SECONDS  # the middle of each step


def altered(chain: Chain, offense: Offense, policy: Policy) -> Chain:
    if policy.shots:
        chain = with_shots_scaled(chain, shot_scales(offense, policy.shots))
    absent = offense.named([name for absence in policy.out for name in absence.player], otherwise=False)
    if absent.any():
        if (~absent).sum() < ON_COURT:
            raise WeaksideError(f"with those players out, {offense.name} has fewer than five")
        ruled = [rule.player for rule in policy.shots] + [rule.passer + rule.to for rule in policy.passes]
        if (
            both := absent & offense.named([name for names in ruled for name in names], otherwise=False)
        ).any():
            raise WeaksideError(
                f"{offense.labels[both.argmax()]} is out, so no rule can give him shots or passes"
            )
        chain = _without(chain, absent)
    if policy.passes or absent.any():
        weights = np.ones((len(absent), len(absent)))
        for rule in policy.passes:
            weights[np.ix_(offense.named(rule.passer), offense.named(rule.to))] *= rule.scale
        weights *= ~absent * (1 - np.eye(len(absent)))
        if not weights.any(axis=1).all():
            raise WeaksideError("the policy leaves a player with nobody to pass to")
        chain = _with_passes_weighted(chain, weights / weights.max(axis=1, keepdims=True))
    return chain


def shot_scales(offense: Offense, rules: Sequence[ShotRule]) -> Array:
    """[step, player, spot]. Rules that overlap multiply."""
    scales = np.ones((STEPS, len(offense.players), len(REGIONS), len(PRESSURES)))
    for rule in rules:
        cells = np.ix_(
            (rule.shot_clock[0] < CLOCK) & (rule.shot_clock[1] >= CLOCK),
            offense.named(rule.player),
            np.isin(REGIONS, rule.region or REGIONS),
            np.isin(PRESSURES, rule.pressure or PRESSURES),
        )
        scales[cells] *= rule.scale
    return np.minimum(scales, 1 / TINY).astype(np.float32).reshape(STEPS, -1, SPOTS)


def with_shots_scaled(chain: Chain, scales: Array) -> Chain:
    """A shot passed up becomes whatever else that player does there, in the same proportions."""
    return replace(chain, shoot=np.minimum(chain.shoot * scales, 1))


def _with_passes_weighted(chain: Chain, weights: Array) -> Chain:
    """Passes to a favoured player also go to the spots where he catches them."""
    receivers = (chain.receivers + np.float32(TINY)) * weights.astype(np.float32)
    appeal = receivers.sum(axis=-1).swapaxes(1, 2)[:, None, :, None]
    moves = chain.moves.copy()
    passes = moves[..., PASS:TURNOVER]
    weighted = passes * appeal
    ones = np.ones((SPOTS, 1), np.float32)
    passes[:] = weighted * (passes @ ones / np.maximum(weighted @ ones, np.finfo(np.float32).tiny))
    return replace(chain, moves=moves, receivers=normalised(receivers))


def _without(chain: Chain, absent: Array) -> Chain:
    """Plays that an absent player started go to those who start them from the same spot."""
    kept = chain.starts * ~absent[:, None]
    overall = kept.sum(axis=(1, 3), keepdims=True) + np.float32(TINY) * ~absent[:, None]
    heirs = kept.sum(axis=1, keepdims=True) + overall / 1000
    orphans = (chain.starts - kept).sum(axis=2, keepdims=True)
    return replace(chain, starts=kept + orphans * heirs / heirs.sum(axis=2, keepdims=True))
