"""The answer to a what-if, as `--json` and the REST API give it."""

from pydantic import BaseModel

from weakside.analysis.whatif.policy import ShotRule


class Figures(BaseModel):
    points_per_shot: float
    points_per_100: float
    turnovers_per_100: float
    shots_per_100: float
    trips_per_100: float
    points_per_100_possessions: float
    shot_mix: dict[str, float]


class Estimate(Figures):
    """`low` and `high` bound a 95% interval: what the games seen leave in doubt."""

    low: Figures
    high: Figures


class Spread(BaseModel):
    """Points per 100 plays over simulated seasons. 95% of them lie between `low` and `high`."""

    mean: float
    low: float
    high: float
    counts: list[int]


class Seasons(BaseModel):
    seasons: int
    plays: int
    edges: list[float]  # of the bins of both `counts`
    before: Spread
    after: Spread


class Found(BaseModel):
    rule: ShotRule
    points_per_100: float
    points_per_100_possessions: float


class Comparison(BaseModel):
    team_id: str
    team: str
    games: int
    plays: int
    real_rating: float | None  # the team's points per 100 possessions in these games
    policy: str | None
    before: Estimate
    after: Estimate
    change: Estimate
    chance_better: float | None  # of more points per 100 plays; null if nothing changes
    probability_better: float | None  # likewise, per 100 possessions
    found: list[Found] | None
    seasons: Seasons | None
    notes: list[str]
