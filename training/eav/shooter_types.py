"""Fitting the types of shooter: who they are from players' records, and how they play from tracked games."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

import msgspec
import numpy as np
from scipy.special import expit, logit, softmax

from weakside.engine.matchup import Player
from weakside.engine.models.shooter_types import (
    Array,
    ShooterType,
    ShooterTypes,
    mix_fit,
    position_of,
    read_types,
    record_of,
)
from weakside.engine.models.shooters import Shooters
from weakside.kernels.court import THREE, ZONES
from weakside.kernels.features.shooters import LEAGUE_RATE, STATIONS, TYPES
from weakside.training.corpus import TrackedGame
from weakside.training.eav.rows import shot_rows

Games = Callable[[], Iterable[TrackedGame]]

FEWEST_SHOTS = 50  # on the record of a player who helps to define the types
FEWEST_PLAYERS = 10 * TYPES
ROUNDS = 60
RATE_SHOTS = 10  # at the league's rate, added to a type's in each zone
SPREAD_PLAYERS = 2  # from anywhere in the league, added to a type's spread of sizes
NEWCOMER_SPREAD = 0.2  # log-odds: how far newcomers may be from others, a priori


def fit_types(games: Games) -> ShooterTypes | None:
    """None if too few of the games' players have a position, a height and a record in every zone."""
    players: dict[str, Player] = {}
    sightings: dict[str, Array] = defaultdict(lambda: np.zeros(len(ZONES) + STATIONS))
    for game in games():
        shooters = Shooters(game.matchup.court, read_types())  # any types count the same sightings
        shooters.follow(game.readings, game.scenes, game.players)
        for player, seen in zip(game.players, shooters.seen, strict=True):
            if player.height and position_of(player) and record_of(player)[1].sum() >= FEWEST_SHOTS:
                players[player.id] = player
                sightings[player.id] += np.concatenate([seen["attempts"], seen["stations"]])
    if len(players) < FEWEST_PLAYERS:
        return None
    types = types_of(list(players.values()), np.array([sightings[id] for id in players]))
    return msgspec.structs.replace(types, newcomer=newcomer_effect(games, types))


def types_of(players: list[Player], sightings: Array) -> ShooterTypes:
    made, attempts = np.stack([record_of(player) for player in players], axis=1)
    sizes = np.array([(position_of(player), player.height) for player in players], float)
    members, mixes = grouped(attempts)
    counts = members.sum(axis=0) + 1  # a type that nobody fits is left with one average player
    centres = (members.T @ sizes + sizes.mean(axis=0)) / counts[:, None]
    squares = (members[..., None] * (sizes[:, None] - centres) ** 2).sum(axis=0)
    spreads = np.sqrt((squares + SPREAD_PLAYERS * sizes.var(axis=0)) / (counts[:, None] + SPREAD_PLAYERS))
    rates = (members.T @ made + RATE_SHOTS * np.array(LEAGUE_RATE)) / (members.T @ attempts + RATE_SHOTS)
    tracked, stations = (shares(members.T @ part + 1) for part in np.hsplit(sightings, [len(ZONES)]))
    columns = counts / counts.sum(), *centres.T, *spreads.T, rates, mixes, tracked, stations
    types = [
        ShooterType(*row) for row in zip(*(np.round(column, 6).tolist() for column in columns), strict=True)
    ]
    degree = min(len(set(sizes[:, 0])) - 1, 2)
    heights = np.polyval(np.polyfit(sizes[:, 0], sizes[:, 1], degree), np.arange(1.0, 6.0))
    return ShooterTypes(types, tuple(heights.round(1).tolist()), 0.0)


def grouped(attempts: Array) -> tuple[Array, Array]:
    """Each player's share in each type, and each type's mix of shots, by expectation-maximisation.

    It starts from equal groups in order of how often they shoot threes, so there is no luck in it.
    """
    own = shares(attempts)
    members = np.eye(TYPES)[own[:, THREE].argsort(kind="stable").argsort() * TYPES // len(own)]
    for _ in range(ROUNDS):
        mixes = shares(members.T @ own + 1 / FEWEST_SHOTS)
        members = softmax([mix_fit(row, mixes) for row in attempts] + np.log(members.sum(axis=0) + 1), axis=1)
    return members, mixes


def shares(counts: Array) -> Array:
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def newcomer_effect(games: Games, types: ShooterTypes) -> float:
    """The log-odds by which newcomers fall short of their types, given the zone and the skill."""
    marked = msgspec.structs.replace(types, newcomer=1.0)
    parts = []
    for game in games():
        rows, shifted = (shot_rows(replace(game, shooter_types=each)) for each in (types, marked))
        parts.append(
            rows.select("outcome", "zone", "skill", newness=shifted["skill"] - rows["skill"]).to_numpy()
        )
    made, zone, skill, newness = np.concatenate(parts).T
    inputs = np.column_stack([np.eye(len(ZONES))[zone.astype(int)], newness])
    offset, weights = logit(LEAGUE_RATE)[zone.astype(int)] + skill, np.zeros(len(ZONES) + 1)
    precision = np.diag([1.0] * len(ZONES) + [NEWCOMER_SPREAD**-2])
    for _ in range(8):  # Newton's method
        p = expit(offset + inputs @ weights)
        weights += np.linalg.solve(
            (inputs.T * p * (1 - p)) @ inputs + precision, inputs.T @ (made - p) - precision @ weights
        )
    return round(float(weights[-1]), 3)
