"""What the check tells people: why there are no values, and what it converted."""

import numpy as np
from msgspec import Struct

from weakside.engine.matchup import CourtName
from weakside.feeds.coordinates import Coordinates
from weakside.kernels import symptoms
from weakside.kernels.records import Records


class Finding(Struct, frozen=True):
    code: str
    message: str
    field: str | None = None


OTHER_COURT: dict[CourtName, CourtName] = {"nba": "fiba", "fiba": "nba"}
NO_HEIGHT = Finding("ball_height", "the ball has no usable height, so shots are unknown", "ball")
NO_BALL = Finding("ball", "the ball is not seen, and there are no values without it", "ball")
NO_SHOT_CLOCK = Finding(
    "shot_clock", "the shot clock does not count down in seconds, and is taken as unknown", "shot_clock"
)
NO_CLOCK = Finding("clock", "the game clock stands still during play, and is taken as unknown", "game_clock")
SHORT_PERIODS = Finding(
    "court", "periods last ten minutes, as on the fiba court, but the nba court is declared", "court"
)
SWAPPED = Finding(
    "sides",
    "home and away are swapped against the rosters: players follow their roster, and the score is left out",
    "home",
)
MIXED = Finding("sides", "several players are on one side in the frames and on the other's roster", "home")
CLOCK_UP = Finding("clock", "the game clock counts up, where it must be the seconds left", "game_clock")
ONE_END = Finding("one_basket", "play stays at one basket: positions must cover the whole court", "x")
FAST = Finding("speed", "the players move faster than anyone can: time is not in seconds", "time")
SLOW = Finding("speed", "the players move too slowly for basketball: time is not in seconds", "time")
FAULTS = {
    symptoms.CLOCK_UP: CLOCK_UP,
    symptoms.PACE: Finding("time_unit", "time and the game clock run at different speeds", "time"),
    symptoms.FAST: FAST,
    symptoms.SLOW: SLOW,
    symptoms.RIM: Finding(
        "coordinates", "shots come down away from the hoops: the unit or the origin is a little off", "x"
    ),
    symptoms.FLIP: Finding(
        "one_basket", "the court is turned so that both teams attack one basket: it must stay fixed", "x"
    ),
    symptoms.ONE_END: ONE_END,
}


def wrong_court(declared: CourtName) -> Finding:
    message = (
        f"the hoops or the periods are those of the {OTHER_COURT[declared]} court, not the {declared} court"
    )
    return Finding("court", message, "court")


def odd_steps(records: Records) -> Finding:
    step = np.median(np.diff(records["time"])) if len(records) > 1 else np.nan
    message = f"time goes up by {step:.4g} a frame, where it must be seconds, at 2 to 250 frames a second"
    return Finding("time_unit", message, "time")


def off_the_floor(records: Records, declared: Coordinates, looks_like: str | None) -> Finding:
    """Gives the positions' range in the feed's own numbers."""
    xy = records["xy"].reshape(-1, 2)
    xy = xy[np.isfinite(xy).all(axis=1)] - declared.to_court(np.zeros((1, 3)))[:, :2]
    xy = xy / (declared.feet, -declared.feet if declared.mirrored else declared.feet)
    low, high = np.quantile(xy, [0.01, 0.99], axis=0) if len(xy) else np.zeros((2, 2))
    span = f"x runs from {low[0]:.4g} to {high[0]:.4g} and y from {low[1]:.4g} to {high[1]:.4g}"
    unit = declared.unit if isinstance(declared.unit, str) else declared.unit_name
    cause = f"{span}, which is off a court measured in {unit} {declared.origin_name}, or a small part of it"
    return Finding("coordinates", f"{cause}. {looks_like or 'The unit, the origin or the axes differ'}", "x")
