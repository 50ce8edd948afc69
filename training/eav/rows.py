"""From tracked games to the rows that the nets learn from and are judged on.

Every row has the `FEATURES` of one option, and its game. Only what the log confirms is a label.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from weakside.engine.appraisal import Describer
from weakside.kernels.court import MID_ENDS, RIM_ENDS, SHORT_ENDS, THREE
from weakside.kernels.features_record import FEATURES
from weakside.kernels.records import OFFENSE, ON_COURT, PASS, SHOT
from weakside.training.corpus import TrackedGame
from weakside.training.split import split_of

Indexes = NDArray[np.intp]

CATCH_AND_SHOOT = 2.0  # s from the pass leaving one hand to the shot leaving the other


class Rows(NamedTuple):
    shots: pl.DataFrame  # at the release, with `outcome`, `value`, `zone`, `team_id`, `x` and `y`
    passes: pl.DataFrame  # at the release, toward the player whom the ball first headed for
    catches: pl.DataFrame  # the receiver's row at a pass, with the labels of the shot that he then took

    def where(self, condition: pl.Expr) -> "Rows":
        return Rows(*(table.filter(condition) for table in self))


def zone_of(distance: pl.Expr, value: pl.Expr) -> pl.Expr:
    inside = pl.sum_horizontal(distance >= end for end in (RIM_ENDS, SHORT_ENDS, MID_ENDS))
    return pl.when(value == 3).then(THREE).otherwise(inside).cast(pl.Int8)


def options(game: TrackedGame, indexes: Indexes, slots: Indexes) -> pl.DataFrame:
    """The row of the attacker in each of `slots`, at each of the readings `indexes`."""
    features = Describer(game.matchup.court, frozen=False)(game.scenes, indexes, game.players)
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


def pass_rows(game: TrackedGame) -> pl.DataFrame:
    """Completed passes and logged bad passes. One rule names the target of both, lest it give them away."""
    indexes = np.flatnonzero(game.readings["kind"] == PASS)
    logged = np.isin(np.arange(len(indexes)) + 1, list(game.links.bad_passes))
    indexes = indexes[game.readings["success"][indexes] | logged]
    thrown = game.readings[indexes]
    return options(game, indexes, thrown["target"]).with_columns(
        outcome=pl.Series(thrown["success"], dtype=pl.Int64),
        aimed_at_receiver=pl.Series(thrown["target"] == thrown["receiver"]),
    )


def catch_rows(game: TrackedGame, shots: pl.DataFrame) -> pl.DataFrame:
    """Passes whose receiver shot at once. The column `then` holds that shot's features."""
    readings, scenes = game.readings, game.scenes
    decisions = np.flatnonzero(np.isin(readings["kind"], (PASS, SHOT)))
    decisions = decisions[np.argsort(scenes["elapsed"][decisions], kind="stable")]
    before, after = decisions[:-1], decisions[1:]
    led_to_shot = (
        (readings["kind"][before] == PASS)
        & readings["success"][before]
        & (scenes["run"][before] == scenes["run"][after])
        & (readings["receiver"][before] == scenes["handler"][after])
        & (scenes["elapsed"][after] - scenes["elapsed"][before] <= CATCH_AND_SHOOT)
    )
    before, after = before[led_to_shot], after[led_to_shot]
    taken = shots.select("outcome", "value", "zone", shot="reading", then=pl.struct(FEATURES))
    rows = options(game, before, readings["receiver"][before]).with_columns(shot=pl.Series(after))
    return rows.join(taken, "shot", maintain_order="left")


def collect_rows(games: Iterable[TrackedGame]) -> Rows:
    found = []
    for game in games:
        shots = shot_rows(game)
        found.append(Rows(shots, pass_rows(game), catch_rows(game, shots)))
    return Rows(*(pl.concat(tables, rechunk=True) for tables in zip(*found, strict=True)))
