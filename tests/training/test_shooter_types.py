"""Fitting the types of shooter."""

import msgspec
import numpy as np
import pytest

from weakside.engine.matchup import Player
from weakside.engine.models.shooter_types import ShooterTypes
from weakside.engine.models.shooters import Shooters
from weakside.kernels.court import THREE, ZONES
from weakside.kernels.features.shooters import STATIONS
from weakside.training.eav.shooter_types import types_of

# A league unlike the shipped one: its centres take the threes and make them.
ROLES = {
    "C": (84, (0.2, 0.1, 0.1, 0.1, 0.5), (0.6, 0.4, 0.4, 0.4, 0.42)),
    "PG": (73, (0.6, 0.2, 0.1, 0.07, 0.03), (0.6, 0.4, 0.4, 0.4, 0.2)),
}


def test_the_types_are_those_of_the_league_that_they_were_fitted_to():
    random, players = np.random.default_rng(0), []
    for number, position in enumerate(list(ROLES) * 80):
        height, mix, rates = ROLES[position]
        attempts = random.multinomial(400, mix)
        counts = {"attempts": attempts, "made": random.binomial(attempts, rates)}
        record = {
            f"{zone}_{name}": int(counts[name][index]) for name in counts for index, zone in enumerate(ZONES)
        }
        players.append(Player(str(number), height=height + random.normal(), position=position, **record))
    fitted = types_of(players, np.zeros((len(players), len(ZONES) + STATIONS)))
    types = msgspec.json.decode(msgspec.json.encode(fitted), type=ShooterTypes)

    unknown = [Player("centre", position="C"), Player("guard", height=73)]
    centre, guard = Shooters("nba", types).skills(unknown)[:, THREE]
    assert guard < -0.5 and centre > 0.2
    assert types.height_of(unknown[0]) == pytest.approx(84, abs=0.5)
