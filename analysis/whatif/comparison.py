"""A team's offense before and after a change of policy."""

from statistics import NormalDist

import numpy as np

from weakside.analysis.whatif.chain import SEASON_PLAYS, Chain, Tallies, expected, points_per_play, simulate
from weakside.analysis.whatif.changes import altered
from weakside.analysis.whatif.league import Offense
from weakside.analysis.whatif.policy import Policy
from weakside.analysis.whatif.rating import Rating
from weakside.analysis.whatif.results import Comparison, Estimate, Figures, Seasons, Spread
from weakside.analysis.whatif.search import best_rules
from weakside.analysis.whatif.shrinkage import TINY, Array
from weakside.analysis.whatif.states import REGIONS
from weakside.kernels.whatif.simulator import POINTS_SCORED, TURNOVERS

SEASONS = 500
HISTOGRAM_BINS = 24
FEW_PLAYS = 300
COUNTED = (
    "A play ends at its first shot, turnover or trip to the line. Points are its field goal or that trip's "
    "free throws. A possession also counts and-ones and the plays after offensive rebounds, and its level is "
    "held to the team's real rating. The defense does not adapt, so small changes are more credible than "
    "large ones."
)


def compare(offense: Offense, policy: Policy, seasons: int = SEASONS, seed: int = 0) -> Comparison:
    """Expected figures are exact. `seasons` and `seed` only set the simulation of their spread."""
    found = None
    if policy.search:
        found = best_rules(altered(offense.mean, offense, policy), offense, policy.search)
        policy = policy.model_copy(update={"shots": [*policy.shots, *(each.rule for each in found)]})
    mean, draws = (altered(chain, offense, policy) for chain in (offense.mean, offense.draws))
    before, after = (figures(expected(chain), chain, offense.rating) for chain in (offense.mean, mean))
    drawn_before = figures(offense.drawn_tallies, draws, offense.rating)
    drawn_after = drawn_before if draws is offense.draws else figures(expected(draws), draws, offense.rating)
    drawn_change = drawn_after - drawn_before

    def odds_of_a_gain(figure: str) -> float | None:
        column = list(Figures.model_fields).index(figure)
        gain, doubt = (after - before)[0, column], drawn_change[:, column].std()
        return NormalDist().cdf(gain / doubt) if doubt > 1e-4 else None

    notes = [COUNTED]
    if found is not None and (len(policy.shots) > len(found) or policy.passes or policy.out):
        notes.append(
            "The change is that of the whole policy. Each rule found shows its own gain on top of the rest."
        )
    if offense.plays < FEW_PLAYS:
        notes.append(
            f"With only {offense.plays} plays, the figures owe more to the priors than to this team."
        )
    return Comparison(
        team_id=offense.id,
        team=offense.name,
        games=offense.games,
        plays=offense.plays,
        real_rating=offense.rating.real,
        policy=policy.name,
        before=_estimate(before[0], drawn_before, floor=0),
        after=_estimate(after[0], drawn_after, floor=0),
        change=_estimate((after - before)[0], drawn_change),
        chance_better=odds_of_a_gain("points_per_100"),
        probability_better=odds_of_a_gain("points_per_100_possessions"),
        found=found,
        seasons=_seasons(offense.draws, draws, seasons, seed) if seasons else None,
        notes=notes,
    )


def figures(tallies: Tallies, chain: Chain, rating: Rating) -> Array:
    """A row for each of `tallies`, in the order of `Figures`."""
    by_region, turnovers = tallies[:, :POINTS_SCORED], tallies[:, TURNOVERS]
    shots = by_region.sum(axis=1)
    per_100 = [points_per_play(tallies, chain.trip_points), turnovers, shots, 1 - shots - turnovers]
    per_100.append(rating.per_possession(tallies, chain))
    per_shot = np.column_stack([tallies[:, POINTS_SCORED], by_region]) / (shots[:, None] + TINY)
    return np.column_stack([per_shot[:, 0], 100 * np.transpose(per_100), per_shot[:, 1:]])


def _estimate(centre: Array, drawn: Array, floor: float = -np.inf) -> Estimate:
    # A hundred draws fix a standard deviation far better than they do a 2.5th percentile.
    margin = 1.96 * drawn.std(axis=0, ddof=1)
    low, high = _named(np.maximum(centre - margin, floor)), _named(centre + margin)
    return Estimate(**dict(_named(centre)), low=low, high=high)


def _named(row: Array) -> Figures:
    values = (row.round(5) + 0.0).tolist()  # adding zero turns −0 into 0
    mix = dict(zip(REGIONS, values[-len(REGIONS) :], strict=True))
    return Figures.model_validate(
        dict(zip(Figures.model_fields, [*values[: -len(REGIONS)], mix], strict=True))
    )


def _seasons(before: Chain, after: Chain, seasons: int, seed: int) -> Seasons:
    points = [
        100 * points_per_play(simulate(chain, seasons, seed), chain.trip_points) for chain in (before, after)
    ]
    edges = np.histogram_bin_edges(points, HISTOGRAM_BINS)
    spreads = [
        Spread(mean=each.mean(), low=low, high=high, counts=np.histogram(each, edges)[0].tolist())
        for each, low, high in zip(points, *np.percentile(points, [2.5, 97.5], axis=1), strict=True)
    ]
    return Seasons(
        seasons=seasons, plays=SEASON_PLAYS, edges=edges.tolist(), before=spreads[0], after=spreads[1]
    )
