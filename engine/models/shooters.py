"""What a roster entry says about a shooter: his height, and his shooting shrunk toward the league."""

import math
from collections.abc import Sequence

import numpy as np

from weakside.engine.matchup import Player
from weakside.kernels.court import ZONES
from weakside.kernels.features.record import PROFILE
from weakside.kernels.records import Records

# The NBA in 2014-15, by zone: the share of shots made, and the share of all shots taken there.
LEAGUE_RATE = (0.602, 0.391, 0.404, 0.396, 0.352)
LEAGUE_SHARE = (0.322, 0.132, 0.104, 0.177, 0.265)
LEAGUE_HEIGHT = 79.0  # inches

PRIOR_ATTEMPTS = (120, 150, 200, 200, 300)  # a player's own record counts for half at this many
# Players avoid the shots that they cannot make, so a centre with no threes in 600 shots is not an average
# three-point shooter. The log-odds of a make, per unit of log(attempts / those of an average mix):
HABIT_WEIGHT = 0.22
HABIT_ATTEMPTS = 3.0  # added to both counts, so that a handful of shots says little


def log_odds(rate: float) -> float:
    return math.log(rate / (1 - rate))


def zone_skills(player: Player) -> list[float]:
    """Log-odds above the league in each of `ZONES`; zero where nothing is known."""
    counts = {
        index: (made, attempts)
        for index, zone in enumerate(ZONES)
        if (made := getattr(player, f"{zone}_made")) is not None
        and (attempts := getattr(player, f"{zone}_attempts")) is not None
        and 0 <= made <= attempts < math.inf
    }
    skills = [0.0] * len(ZONES)
    shots = sum(attempts for _, attempts in counts.values())
    for zone, (made, attempts) in counts.items():
        usual = shots * LEAGUE_SHARE[zone] / sum(LEAGUE_SHARE[known] for known in counts)
        habit = HABIT_WEIGHT * math.log((attempts + HABIT_ATTEMPTS) / (usual + HABIT_ATTEMPTS))
        league = log_odds(LEAGUE_RATE[zone])
        prior = 1 / (1 + math.exp(-league - habit))
        skills[zone] = (
            log_odds((made + PRIOR_ATTEMPTS[zone] * prior) / (attempts + PRIOR_ATTEMPTS[zone])) - league
        )
    return skills


def profiles_of(players: Sequence[Player]) -> Records:
    """A `PROFILE` for each player. An unknown player is the league's average."""
    return np.array([(player.height or LEAGUE_HEIGHT, zone_skills(player)) for player in players], PROFILE)


class Shooters:
    """Follows the players of one game. Training and the live engine both get their profiles here."""

    def __init__(self, court: str) -> None:
        self._profiles = profiles_of([])

    def follow(self, readings: Records, scenes: Records, players: Sequence[Player]) -> Records:
        """A `PROFILE` for each of the game's next readings, by side and slot."""
        if len(players) > len(self._profiles):
            self._profiles = np.concatenate([self._profiles, profiles_of(players[len(self._profiles) :])])
        return self._profiles.take(scenes["player"]) if len(scenes) else np.zeros((0, 2, 5), PROFILE)
