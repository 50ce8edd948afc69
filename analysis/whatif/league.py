"""The model of every team in some games, fitted together so that each borrows from the rest."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import polars as pl
from numpy.random import Generator
from polars import col

from weakside.analysis.whatif.chain import Chain, Tallies, expected
from weakside.analysis.whatif.habits import ACTIONS, Habits, receivers
from weakside.analysis.whatif.makes import MakeModel
from weakside.analysis.whatif.names import find
from weakside.analysis.whatif.rating import Rating
from weakside.analysis.whatif.shrinkage import Array, normalised, shrunk, tally, tilt
from weakside.analysis.whatif.states import REGIONS, SLICES, STEPS, STEPS_PER_SLICE
from weakside.analysis.whatif.steps import LONGEST_LAPSE, Plays
from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Player
from weakside.kernels.whatif.simulator import KEEP, PASS, SHOOT, SPOTS, TURNOVER

DRAWS = 100
MOST_PLAYERS = 100  # of a team; its passing tensor grows with their square
TEAMS_KEPT = 4  # a team's draws take about 30 MB
# What is assumed before any game is seen, and how many observations that counts for.
USUAL_TRIP_POINTS, TRIP_SPREAD, TRIPS_ASSUMED = 1.5, 0.7, 10
USUAL_FOULED, SHOTS_ASSUMED = 0.05, 10
PASSES_ASSUMED = 30  # of the league's, in a team's times between events


@dataclass(frozen=True)
class Offense:
    """One team's model. Players are in order of their time on the ball."""

    id: str
    name: str
    players: list[Player]
    games: int
    plays: int
    mean: Chain  # one draw: the centre of the posterior
    rating: Rating
    _draw: Callable[[], Chain]

    @cached_property
    def draws(self) -> Chain:
        return self._draw()

    @cached_property
    def drawn_tallies(self) -> Tallies:
        return expected(self.draws)

    @cached_property
    def labels(self) -> list[str]:
        return _labels(self.players)

    def named(self, names: Sequence[str], otherwise: bool = True) -> Array:
        """A mask over the players; `otherwise` for all of them when no name is given."""
        mask = np.full(len(self.players), otherwise and not names)
        choices = {
            label: [one.id, one.name or one.id] for label, one in zip(self.labels, self.players, strict=True)
        }
        mask[[find(name, choices, f"{self.name} player") for name in names]] = True
        return mask


class League:
    def __init__(self, plays: Plays, draws: int = DRAWS) -> None:
        roster = _roster(plays)
        if roster.is_empty():
            raise WeaksideError("these games have no finished play yet")
        if (roster["slot"] >= MOST_PLAYERS).any():
            raise WeaksideError(
                f"a team has over {MOST_PLAYERS} players; do their ids change from game to game?"
            )
        coded = roster.with_columns(col("team_id", "player_id").cast(pl.Categorical))
        members = coded.select("team_id", "player_id", "team", "slot", "person")
        catchers = coded.select("team_id", receiver_id="player_id", receiver="slot", catcher="position_code")
        steps = (
            plays.steps.lazy()
            .join(members.lazy(), on=["team_id", "player_id"], maintain_order="left")
            .join(catchers.lazy(), on=["team_id", "receiver_id"], how="left", maintain_order="left")
            .drop("game_id", "team_id", "player_id", "receiver_id")
            .collect(engine="streaming")
        )
        self._games = dict(
            plays.steps.lazy()
            .select("team_id", "game_id")
            .unique()
            .group_by("team_id")
            .len()
            .collect()
            .iter_rows()
        )
        self._draws, self._ratings = draws, plays.ratings
        self._rosters = roster.partition_by("team_id")
        self.team_ids: list[str] = [team["team_id"][0] for team in self._rosters]
        by_team = steps.partition_by("team", as_dict=True)
        self._steps = [by_team[team,] for team in range(len(self.team_ids))]
        idle = sorted({*plays.games["home_id"], *plays.games["away_id"]} - set(self.team_ids))
        self._names = _team_names(plays.games, self.team_ids + idle)
        self._habits = Habits(
            [_action_counts(own, len(team)) for own, team in zip(self._steps, self._rosters, strict=True)],
            [team["position_code"].to_numpy() for team in self._rosters],
        )

        people = _players(roster.unique("person", keep="first").sort("person"))
        shots = steps.filter(action=SHOOT)
        attempts = shots.filter(col("made").is_not_null())
        self._makes = MakeModel(
            people,
            *(_tally(rows, person=len(people), spot=SPOTS) for rows in (attempts, attempts.filter("made"))),
        )
        self._fouled = _tally(shots.with_columns(col("made").is_null()), spot=SPOTS, made=2)
        self._urgency = _urgency(steps, shots)
        self._trips = steps["trip_points"].drop_nulls().to_numpy()
        self._lapses = normalised(_lapses(steps) + 1)
        caught = _tally(_passes(steps), catcher=roster["position_code"].n_unique(), to=SPOTS)
        self._usual_spots = shrunk(caught, normalised(caught.sum(axis=0) + 1), PASSES_ASSUMED)
        self._offense = lru_cache(TEAMS_KEPT)(self._fit_offense)

    @property
    def teams(self) -> list[tuple[str, str, list[str]]]:
        """Each team's id, name and players."""
        players = (_labels(_players(roster)) for roster in self._rosters)
        return list(zip(self.team_ids, self._names, players, strict=False))

    def offense(self, team: str) -> Offense:
        """A team by its id, name or abbreviation."""
        index = self.team_ids.index(team) if team in self.team_ids else find(team, self._names, "team")
        if index >= len(self.team_ids):
            raise WeaksideError(f"{list(self._names)[index]} finished no play in these games")
        return self._offense(index)

    def _fit_offense(self, team: int) -> Offense:
        steps, mean = self._steps[team], self._chain(team, 1, None)
        return Offense(
            self.team_ids[team],
            list(self._names)[team],
            _players(self._rosters[team]),
            self._games[self.team_ids[team]],
            int(steps["first"].sum()),
            mean,
            Rating.of(self._ratings.filter(team_id=self.team_ids[team]), mean),
            lambda: self._chain(team, self._draws, np.random.default_rng(0)),
        )

    def _chain(self, team: int, draws: int, random: Generator | None) -> Chain:
        steps, roster = self._steps[team], self._rosters[team]
        players, people = len(roster), roster["person"].to_numpy()

        def rows(counts: Array, prior: Array, strength: float) -> Array:
            return shrunk(
                np.broadcast_to(counts, (draws, *counts.shape)), prior.astype(np.float32), strength, random
            )

        actions = self._habits.of(team, draws, random).reshape(draws, SLICES, players, SPOTS, ACTIONS)
        starts = _tally(steps.filter("first"), step=STEPS, slot=players, spot=SPOTS)
        passes = _tally(_passes(steps), to=SPOTS, slot=players, receiver=players)
        trips = len(self._trips) + TRIPS_ASSUMED
        trip_points = np.full(draws, (self._trips.sum() + USUAL_TRIP_POINTS * TRIPS_ASSUMED) / trips)
        if random:
            trip_points = random.normal(trip_points, TRIP_SPREAD / trips**0.5)
        return Chain(
            starts=rows(starts.ravel(), np.zeros(1), 0).reshape(draws, *starts.shape),
            shoot=np.minimum(
                np.repeat(actions[..., SHOOT], STEPS_PER_SLICE, axis=1) * self._urgency[:, None, None], 1
            ),
            moves=normalised(actions[..., :SHOOT]),
            receivers=receivers(passes, self._usual_spots[roster["position_code"].to_numpy()], draws, random),
            lapses=rows(_lapses(steps), self._lapses, PASSES_ASSUMED),
            fouled=rows(self._fouled, np.array([1 - USUAL_FOULED, USUAL_FOULED]), SHOTS_ASSUMED)[..., 1],
            make=self._makes.draws(people, draws, random) if random else self._makes.mean(people),
            trip_points=trip_points.astype(np.float32),
        )


def _action_counts(steps: pl.DataFrame, players: int) -> Array:
    # Whatever is not a shot in the last step runs out the clock, so a turnover there is not counted twice.
    violation = (col("step") == 0) & (col("action") == TURNOVER)
    action = pl.when(violation).then(KEEP + col("spot")).otherwise("action")
    sliced = steps.with_columns(col("step") // STEPS_PER_SLICE, action=action)
    counts = _tally(sliced, step=SLICES, slot=players, spot=SPOTS, action=ACTIONS)
    return counts.reshape(SLICES, players, len(REGIONS), 2, ACTIONS)


def _urgency(steps: pl.DataFrame, shots: pl.DataFrame) -> Array:
    """For each step, the league's readiness to shoot over its slice's: it climbs fast in the last seconds."""
    seen, shot = (_tally(rows, step=STEPS).reshape(SLICES, -1) for rows in (steps, shots))
    rate = shot.sum(axis=1, keepdims=True) / np.maximum(seen.sum(axis=1, keepdims=True), 1)
    return tilt(shot, seen * rate, SHOTS_ASSUMED).ravel()


def _tally(rows: pl.DataFrame, **sizes: int) -> Array:
    return tally(tuple(sizes.values()), *(rows[name].to_numpy() for name in sizes))


def _passes(steps: pl.DataFrame) -> pl.DataFrame:
    return steps.filter(col("receiver").is_not_null()).with_columns(to=col("action") - PASS)


def _lapses(steps: pl.DataFrame) -> Array:
    return _tally(steps.select(col("lapse").drop_nulls() - 1), lapse=LONGEST_LAPSE)


def _roster(plays: Plays) -> pl.DataFrame:
    """Whoever handled the ball, for each team that he did it for."""
    details = plays.players.drop("game_id", "team_id").group_by("player_id").agg(pl.all().drop_nulls().last())
    # "F-C", "f" and "Forward" are one position.
    position = (
        col("position").str.to_uppercase().str.extract("[A-Z0-9]+", 0).str.replace("^(.)[A-Z]{3,}", "$1")
    )
    return (
        plays.steps.lazy()
        .group_by("team_id", "player_id")
        .len()
        .collect()
        .cast({pl.Categorical: pl.String})
        .sort("team_id", "len", "player_id", descending=[False, True, False])
        .join(details, on="player_id", how="left", maintain_order="left")
        .with_columns(
            team=col("team_id").rank("dense") - 1,
            slot=pl.int_range(pl.len(), dtype=pl.UInt32).over("team_id"),
            person=col("player_id").rank("dense") - 1,
            position_code=position.fill_null("").rank("dense") - 1,
        )
    )


def _players(roster: pl.DataFrame) -> list[Player]:
    return [Player(*row) for row in roster.select("player_id", *Player.__struct_fields__[1:]).iter_rows()]


def _labels(players: list[Player]) -> list[str]:
    """A different name for each player."""
    uses = Counter(player.name for player in players)
    return [
        (one.name if uses[one.name] == 1 else f"{one.name} {one.id}") if one.name else one.id
        for one in players
    ]


def _team_names(games: pl.DataFrame, team_ids: list[str]) -> dict[str, list[str]]:
    """For each team in order, a name that no other has, and what else it is called."""
    known: dict[str, list[Any]] = {team_id: [] for team_id in team_ids}
    for side in ("home", "away"):
        for team_id, *names in games.select(f"{side}_id", f"{side}_name", f"{side}_abbreviation").iter_rows():
            known.get(team_id, []).extend(filter(None, names))
    labels: dict[str, list[str]] = {}
    for team_id, names in known.items():
        label = names[0] if names else team_id
        labels[f"{label} {team_id}" if label in labels else label] = [team_id, *dict.fromkeys(names)]
    return labels
