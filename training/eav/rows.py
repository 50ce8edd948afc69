"""From tracked games to the rows that the nets learn from and are judged on.

Every row has the `FEATURES` of one option, and its game. Only what the log confirms is a label.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from weakside.analysis.play_by_play.join import EARLIEST, LATEST, entries_of
from weakside.kernels.court import MID_ENDS, RIM_ENDS, SHORT_ENDS, THREE
from weakside.kernels.features.record import FEATURES
from weakside.kernels.records import LOST_BALL, NOBODY, OFFENSE, ON_COURT, PASS, SHOT, TICK
from weakside.training.corpus import TrackedGame
from weakside.training.eav.features import Describer
from weakside.training.split import split_of

Indexes = NDArray[np.intp]

CATCH_AND_SHOOT = 2.0  # s from the pass leaving one hand to the shot leaving the other
GATHER_SECONDS = 0.6  # after the catch, by when a player who meant to shoot would have
UNTHROWN_EVERY = 30  # ticks


class Rows(NamedTuple):
    shots: pl.DataFrame  # at the release, with `outcome`, `value`, `zone`, `team_id`, `x` and `y`
    passes: pl.DataFrame  # at the release, toward the player whom the ball first headed for
    catches: pl.DataFrame  # the receiver's row at a pass, with the labels of his shot if he took one at once
    unthrown: pl.DataFrame  # a sample of the handler's teammates, whether or not he looked at them

    def where(self, condition: pl.Expr) -> "Rows":
        return Rows(*(table.filter(condition) for table in self))


def zone_of(distance: pl.Expr, value: pl.Expr) -> pl.Expr:
    inside = pl.sum_horizontal(distance >= end for end in (RIM_ENDS, SHORT_ENDS, MID_ENDS))
    return pl.when(value == 3).then(THREE).otherwise(inside).cast(pl.Int8)


def options(game: TrackedGame, indexes: Indexes, slots: Indexes) -> pl.DataFrame:
    """The row of the attacker in each of `slots`, at each of the readings `indexes`."""
    features = Describer(game.matchup.court, frozen=False)(game.scenes, indexes, game.profiles)
    chosen = features[np.arange(len(indexes)) * ON_COURT + slots]
    return pl.DataFrame(dict(zip(FEATURES, chosen.T, strict=True))).with_columns(
        reading=pl.Series(indexes),
        game_id=pl.lit(game.id),
        split=pl.lit(split_of(game.id)),
        court=pl.lit(game.matchup.court),
        rate=pl.lit(game.rate),
    )


def shot_rows(game: TrackedGame) -> pl.DataFrame:
    """Shots that the log has too, by the same player."""
    teams = game.matchup.home.id, game.matchup.away.id
    labels = []
    for number, index in enumerate(np.flatnonzero(game.readings["kind"] == SHOT), 1):
        scene, entry = game.scenes[index], game.links.shots.get(number)
        shooter = game.players[scene["player"][OFFENSE, scene["handler"]]]
        if entry and entry.player_id in (None, shooter.id):
            x, y = scene["xy"][OFFENSE, scene["handler"]].tolist()
            labels.append((int(index), int(bool(entry.made)), entry.value, teams[scene["offense"]], x, y))
    schema = {"reading": int, "outcome": int, "value": int, "team_id": str, "x": float, "y": float}
    table = pl.DataFrame(labels, schema, orient="row")
    indexes = table["reading"].to_numpy()
    rows = options(game, indexes, game.scenes["handler"][indexes]).hstack(table.drop("reading"))
    return rows.with_columns(zone=zone_of(pl.col("rim_distance"), pl.col("value")))


def bad_passes(game: TrackedGame, releases: Indexes) -> Indexes:
    """Of these readings, those that the log calls bad passes: the passer's last release before each entry.

    That includes a pass which the tracker saw a teammate get a hand to, if he did nothing with it.
    """
    readings, scenes = game.readings[releases], game.scenes[releases]
    codes = scenes["player"][np.arange(len(releases)), OFFENSE, scenes["handler"]]
    passers = np.array([player.id for player in game.players])[codes]
    played_on = game.scenes[(game.readings["kind"] == SHOT) | game.readings["success"]]
    found = []
    for entry in entries_of(game.log):
        if entry.detail != "bad_pass":
            continue
        lag = scenes["game_clock"] - entry.game_clock
        near = (scenes["period"] == entry.period) & (lag >= EARLIEST) & (lag <= LATEST)
        for last in np.flatnonzero(near & (passers == entry.player_id))[-1:]:
            followed = played_on["touch"] == scenes["touch"][last] + 1
            if not (readings["success"][last] and followed.any()):
                found.append(releases[last])
    return np.array(found, np.intp)


def pass_rows(game: TrackedGame) -> pl.DataFrame:
    """Completed passes and logged bad passes. One rule names the target of both, lest it give them away."""
    readings = game.readings
    releases = np.flatnonzero(np.isin(readings["kind"], (PASS, LOST_BALL)) & (readings["target"] != NOBODY))
    failed = np.isin(releases, bad_passes(game, releases))
    labelled = failed | readings["success"][releases]
    thrown = readings[releases[labelled]]
    return options(game, releases[labelled], thrown["target"]).with_columns(
        outcome=pl.Series(~failed[labelled], dtype=pl.Int64),
        aimed_at_receiver=pl.Series(thrown["target"] == thrown["receiver"]),
    )


def catch_rows(game: TrackedGame, shots: pl.DataFrame) -> pl.DataFrame:
    """Completed passes, with the features `then` of the shot that followed, or of the one passed up."""
    readings, scenes = game.readings, game.scenes
    kinds, touches, elapsed = readings["kind"], scenes["touch"], scenes["elapsed"]
    holding = np.flatnonzero(np.isin(kinds, (TICK, PASS, SHOT)) & (scenes["handler"] != NOBODY))
    holding = holding[np.lexsort((elapsed[holding], touches[holding]))]
    pairs = []
    for thrown in np.flatnonzero((kinds == PASS) & readings["success"]):
        first, end = np.searchsorted(touches[holding], touches[thrown] + np.array([1, 2]))
        moments = holding[first:end]
        moments = moments[scenes["handler"][moments] == readings["receiver"][thrown]]
        waited = elapsed[moments] - elapsed[thrown]
        shot = moments[(kinds[moments] == SHOT) & (waited <= CATCH_AND_SHOOT)]
        ready = moments[waited <= readings["duration"][thrown] + GATHER_SECONDS]
        pairs += [(thrown, then) for then in (shot[:1] if len(shot) else ready[-1:])]
    before, after = np.array(pairs, np.intp).reshape(-1, 2).T
    later = options(game, after, scenes["handler"][after]).select("reading", then=pl.struct(FEATURES))
    labels = shots.select("reading", "outcome", "value", "zone")
    later = later.join(labels, "reading", "left", maintain_order="left").drop("reading")
    return options(game, before, readings["receiver"][before]).hstack(later)


def unthrown_rows(game: TrackedGame) -> pl.DataFrame:
    scenes = game.scenes
    ticks = np.flatnonzero((game.readings["kind"] == TICK) & (scenes["handler"] != NOBODY))[::UNTHROWN_EVERY]
    present = scenes["player"][ticks, OFFENSE] != NOBODY
    rows, slots = np.nonzero(present & (np.arange(ON_COURT) != scenes["handler"][ticks, None]))
    return options(game, ticks[rows], slots)


def collect_rows(games: Iterable[TrackedGame]) -> Rows:
    found = []
    for game in games:
        shots = shot_rows(game)
        found.append(Rows(shots, pass_rows(game), catch_rows(game, shots), unthrown_rows(game)))
    return Rows(*(pl.concat(tables, rechunk=True) for tables in zip(*found, strict=True)))
