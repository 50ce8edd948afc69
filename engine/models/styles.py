"""How a player has played, beside how well he shoots: what the value net is told of his record."""

import math

from weakside.engine.matchup import Player
from weakside.kernels.court import THREE, ZONES

LEAGUE_MIX = 0.322, 0.265, 0.27  # shots at the rim, threes and free throws, for each shot in 2014-15
PRIOR_SHOTS = 60  # a player's own mix of shots counts for half at this many
MIX_SPREAD = 0.25


def style_of(player: Player) -> tuple[float, ...]:
    """A STYLE: his mix of shots and free throws against the league's, and how many he takes."""
    zones = [getattr(player, f"{zone}_attempts") for zone in ZONES[:THREE]]
    twos = player.two_attempts if None in zones else sum(zones)
    if twos is None or player.three_attempts is None or not (shots := twos + player.three_attempts):
        return 0, 0, 0, math.nan
    counts = player.rim_attempts, player.three_attempts, player.ft_attempts
    beyond = [
        0 if count is None else count - usual * shots for count, usual in zip(counts, LEAGUE_MIX, strict=True)
    ]
    return *(count / (shots + PRIOR_SHOTS) / MIX_SPREAD for count in beyond), math.log(shots + PRIOR_SHOTS)
