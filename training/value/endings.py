"""How each tick's attack ended, by the scorer's log, with and without the luck.

An attack ends in a shot, a trip to the line, a turnover or the buzzer. The log knows that even where the
tracking was cut, so no tick is left out because of how its attack ended.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from weakside.engine.models.value import Aftermath
from weakside.kernels.court import ZONES
from weakside.kernels.records import NOBODY, SHOT, TICK
from weakside.training.corpus import TrackedGame

Indexes = NDArray[np.intp]

UNKNOWN, ALREADY_OVER = -1, -2
LONGER_THAN_A_PERIOD = 10_000  # s
SHOT_LAG, LONGEST_LAG = 1.5, 4.0  # s by which the log trails a release at least, and any play at most
SCRAMBLE = 6.0  # s after an attack has ended, in which the tracker may not know that the ball changed hands
PRIOR_SHOTS = 100  # a zone's own aftermath counts for half at this many


def endings_of(game: TrackedGame) -> pl.DataFrame:
    """A row for each ending, in order. `when` rises through the game, and `points` are those to come.

    `reading` is the tracked shot, if there is one. `after` is what the possession brought later.
    """
    kind, detail = pl.col("kind"), pl.col("detail")
    shots = np.flatnonzero(game.readings["kind"] == SHOT)
    clocks, made = game.scenes["game_clock"], game.readings["success"].tolist()
    tracked = pl.DataFrame(
        [
            (entry.period, entry.game_clock, entry.player_id, reading, clocks[reading], made[reading])
            for id, entry in game.links.shots.items()
            for reading in [shots[id - 1]]
        ],
        {
            "period": pl.Int32,
            "game_clock": float,
            "player_id": str,
            "reading": int,
            "released": float,
            "made_tracked": bool,
        },
        orient="row",
    )
    entry = ["period", "game_clock", "player_id", "kind", "nth"]
    nth = pl.int_range(pl.len()).over(entry[:-1])
    changed_hands = (pl.col("team_id") != pl.col("team_id").shift()).fill_null(True)
    return (
        game.log.filter(
            kind.is_in(["shot", "free_throw", "turnover", "period_end"]), detail.ne_missing("technical")
        )
        .drop_nulls(["period", "game_clock"])
        .sort("period", "game_clock", descending=[False, True], maintain_order=True)
        .with_columns(nth=nth, team_id=pl.when(kind != "period_end").then("team_id"))
        .join(
            tracked.with_columns(kind=pl.lit("shot")).with_columns(nth=nth),
            entry,
            "left",
            nulls_equal=True,
            maintain_order="left",
        )
        .with_columns(
            scored=(pl.col("made") * pl.col("value")).fill_null(0),
            clock=pl.coalesce("released", pl.col("game_clock") + SHOT_LAG * (kind == "shot")),
        )
        .with_columns(
            when=(pl.col("period") * LONGER_THAN_A_PERIOD - pl.col("clock")).cum_max(),
            points=pl.col("scored").cum_sum(reverse=True).over(changed_hands.cum_sum()),
            trip=(kind == "free_throw") & (changed_hands | (pl.col("game_clock").diff() != 0)),
        )
        .select(
            *(
                "kind",
                "team_id",
                "when",
                "clock",
                "reading",
                "value",
                "made",
                "made_tracked",
                "points",
                "trip",
            ),
            after=pl.col("points") - pl.col("scored"),
        )
    )


def ending_at(game: TrackedGame, endings: pl.DataFrame) -> Indexes:
    """For each tick, its row of `endings`; ALREADY_OVER in the scramble after one; or else UNKNOWN."""
    ticks = np.flatnonzero(game.readings["kind"] == TICK)
    scenes, found = game.scenes[ticks], np.full(len(ticks), UNKNOWN)
    now = scenes["period"] * LONGER_THAN_A_PERIOD - scenes["game_clock"]
    when, reading = endings["when"].to_numpy(), endings["reading"].fill_null(NOBODY).to_numpy()
    # An attack begins once the ending before it has happened, which is some seconds before it is logged.
    begins = np.append(-np.inf, when - LONGEST_LAG * (reading == NOBODY))
    for side, team in enumerate((game.matchup.home, game.matchup.away)):
        own = np.flatnonzero((endings["team_id"].fill_null(team.id) == team.id).to_numpy())
        rows = np.flatnonzero((scenes["offense"] == side) & (now <= when[own].max(initial=-np.inf)))
        place = np.searchsorted(when[own], now[rows])
        over = (place > 0) & (now[rows] - when[own[place - 1]] < SCRAMBLE)
        found[rows] = np.where(
            now[rows] >= begins[own[place]], own[place], np.where(over, ALREADY_OVER, UNKNOWN)
        )
    # A shot stands for its own value until it has been told, or somebody else has the ball.
    for row in np.flatnonzero(reading != NOBODY):
        release = game.scenes[reading[row]]
        first, end = (
            np.searchsorted(scenes["elapsed"], release["elapsed"]),
            np.searchsorted(ticks, reading[row]),
        )
        unheld = (scenes["handler"][first:end] == NOBODY) | (scenes["touch"][first:end] == release["touch"])
        found[first:end][np.logical_and.accumulate(unheld)] = row
    return found


def aftermath_of(endings: pl.DataFrame) -> Aftermath:
    """What followed these endings on average. Those of tracked shots need a `zone`."""
    shots = endings.drop_nulls("zone")

    def by_zone(made: bool) -> list[float]:
        rows = shots.filter(made=made)
        prior = PRIOR_SHOTS * float(rows["after"].sum()) / max(len(rows), 1)
        zones = (rows.filter(zone=zone)["after"] for zone in range(len(ZONES)))
        return [round((float(after.sum()) + prior) / (len(after) + PRIOR_SHOTS), 3) for after in zones]

    return Aftermath(make=by_zone(True), miss=by_zone(False))


def luck_free(endings: pl.DataFrame, aftermath: Aftermath, known: pl.Expr) -> pl.Series:
    """Each ending's expected points. A shot with a `p_make` has its own; the rest, the mean of their kind.

    `known` picks the rows from which those means are taken.
    """
    shots = [
        None if p_make is None else aftermath.shot_value(p_make, value, distance, clock)
        for p_make, value, distance, clock in endings.select(
            "p_make", "value", "rim_distance", "clock"
        ).iter_rows()
    ]
    usual = pl.col("points").filter(known).mean().over("kind", "value", "trip", pl.col("p_make").is_null())
    lost = pl.when(pl.col("kind").is_in(["turnover", "period_end"])).then(0.0)
    return endings.select(pl.coalesce(pl.Series(shots, dtype=pl.Float64), lost, usual, "points")).to_series()
