"""What is known of each player as a game goes on: his height, and his skill in each zone."""

from collections.abc import Sequence

import numpy as np

from weakside.engine.matchup import Player
from weakside.engine.models.shooter_types import Array, ShooterTypes, read_types, record_of
from weakside.kernels.court import COURTS
from weakside.kernels.features.record import PROFILE
from weakside.kernels.features.shooters import SHOOTER, SIGHTINGS, TYPE, follow_shooters, rate_shooters
from weakside.kernels.records import ON_COURT, Records


class Shooters:
    """Follows the players of one game. Training and the live engine both get their profiles here."""

    def __init__(self, court: str, types: ShooterTypes) -> None:
        self.seen = np.zeros(0, SIGHTINGS)  # by code: all that the game has taught, and so all of the state
        self._court, self._league = COURTS[court], types
        self.types = np.array(
            [(each.rate, np.log(each.attempts), np.log(each.stations)) for each in types.types], TYPE
        )
        self.known = np.zeros(0, SHOOTER)  # by code

    def follow(self, readings: Records, scenes: Records, players: Sequence[Player]) -> Records:
        """A `PROFILE` for each of the game's next readings, by side and slot. `players` go by code."""
        if len(players) > len(self.known):
            self.meet(players)
        profiles = np.zeros((len(scenes), 2, ON_COURT), PROFILE)
        known = self.known, self.seen, self.types, self._league.newcomer
        follow_shooters(profiles, self._court, readings, scenes, *known)
        return profiles

    def skills(self, players: Sequence[Player]) -> Array:
        """Log-odds above the league, (players, zones), as things stand and taking nobody for a newcomer."""
        self.meet(players)
        return self.known["skill"].copy()

    def meet(self, players: Sequence[Player]) -> None:
        new = np.zeros(len(players) - len(self.known), SHOOTER)
        for shooter, player in zip(new, players[len(self.known) :], strict=True):
            shooter["height"], shooter["prior"] = self._league.height_of(player), self._league.prior(player)
            shooter["made"], shooter["attempts"] = np.nan_to_num(record_of(player))
            shooter["shots"] = shooter["attempts"].sum() + (player.two_attempts or 0)
        self.known = np.concatenate([self.known, new])
        self.seen = np.concatenate([self.seen, np.zeros(max(len(players) - len(self.seen), 0), SIGHTINGS)])
        rate_shooters(self.known, self.seen, self.types)


def zone_skills(player: Player) -> list[float]:
    """Log-odds above the league in each zone, from a roster entry alone."""
    return list(Shooters("nba", read_types()).skills([player])[0])
