"""For one game's sampled ticks: what could be known then, and what happened in the next 3 s."""

import numpy as np
import polars as pl

from weakside.analysis.studies.controls import AT_RIM, in_paint
from weakside.analysis.studies.game import StudiedGame
from weakside.analysis.studies.moments import HORIZON
from weakside.analysis.tables.timeline import NO_TICK, Array, at
from weakside.kernels.court import COURTS
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, TICK_SECONDS

OPEN = 6.0  # ft from the nearest defender
SECONDS = len(HORIZON) * TICK_SECONDS
OFF_THE_CATCH = 3.0  # s from a pass to a shot that it could have assisted


def gather_outlook(game: StudiedGame, surveys: dict[str, pl.DataFrame]) -> pl.DataFrame:
    """Features are named `<set>.<feature>`; the other columns are outcomes."""
    rows, space = game.sampled, surveys["probabilistic"]["space"].to_numpy()
    columns = _geometry(game, rows)
    for control, survey in surveys.items():
        columns |= {f"{control}.{each.name}": each.to_numpy()[rows] for each in survey.drop("ball_aware")}
    columns["ball_aware.best"] = surveys["probabilistic"]["ball_aware"].to_numpy()[rows]
    columns["trend.space"] = np.nan_to_num(space[rows] - at(space, game.timeline.around(rows, [-5])[:, 0]))
    outlook = pl.DataFrame(columns | _outcomes(game, rows), nan_to_null=True).cast(pl.Float32)

    # Where the recording is cut before anything happens, the future is unknown, not empty.
    cut = game.table("possessions").filter(outcome="cut")["possession"].to_numpy()
    seen = game.timeline.around(rows, [HORIZON[-1]])[:, 0] != NO_TICK
    return outlook.filter(seen | ~np.isin(game.ticks["possession"].to_numpy()[rows], cut))


def hull_area(spots: Array) -> Array:
    """Of each row of complex points. An edge is on the hull if no point lies to its right."""
    start, end, other = spots[:, :, None, None], spots[:, None, :, None], spots[:, None, None, :]
    on_hull = (((end - start).conj() * (other - start)).imag >= -1e-9).all(axis=3)
    return np.asarray(((start.conj() * end).imag[..., 0] * on_hull).sum(axis=(1, 2)) / 2)


def _geometry(game: StudiedGame, rows: Array) -> dict[str, Array]:
    """The paper's sixteen features of the ball, spacing and defenders."""
    ball, spots, room = game.ball[rows], game.at[rows], game.room[rows]
    handler, speeds = game.of_handler(game.at[:, OFFENSE])[rows], abs(game.velocity[rows]).mean(axis=2)
    return {
        "ball.depth": ball.real,
        "ball.off_centre": abs(ball.imag),
        "ball.from_rim": abs(ball),
        "ball.shot_clock": game.ticks["shot_clock"].to_numpy()[rows],
        "spacing.handler_from_rim": abs(handler),
        "spacing.handler_room": game.of_handler(game.room)[rows],
        "spacing.mean_room": room.mean(axis=1),
        "spacing.most_room": room.max(axis=1),
        "spacing.open": (room > OPEN).sum(axis=1),
        "spacing.offense_hull": hull_area(spots[:, OFFENSE]),
        "spacing.defense_hull": hull_area(spots[:, DEFENSE]),
        "spacing.spread": spots[:, OFFENSE].std(axis=1),
        "spacing.offense_depth": abs(spots[:, OFFENSE]).mean(axis=1),
        "spacing.defense_depth": abs(spots[:, DEFENSE]).mean(axis=1),
        "spacing.offense_speed": speeds[:, OFFENSE],
        "spacing.defense_speed": speeds[:, DEFENSE],
    }


def _outcomes(game: StudiedGame, rows: Array) -> dict[str, Array]:
    timeline = game.timeline
    now, possession = timeline.time[rows], game.ticks["possession"].to_numpy()[rows]

    def soon(events: pl.DataFrame) -> Array:
        following = np.searchsorted(events["time"].to_numpy(), now)
        wait = np.append(events["time"], np.inf)[following] - now
        return np.asarray(
            (wait <= SECONDS) & (np.append(events["possession"], NOBODY)[following] == possession)
        )

    shots = game.table("shots").drop_nulls("x").sort("time")
    spots = shots["x"].to_numpy() + COURTS[game.court].hoop_x + 1j * shots["y"].to_numpy()
    defenders = np.append(game.at[:, DEFENSE], np.full((1, 5), np.nan), axis=0)
    room = abs(defenders[timeline.nearest(shots["time"].to_numpy())] - spots[:, None]).min(axis=1)
    catches = (
        game.table("passes")
        .filter("completed")
        .select("possession", "time", player_id="target_id", caught=True)
    )
    assisted = shots.join_asof(
        catches.sort("time"),
        on="time",
        by=["possession", "player_id"],
        tolerance=OFF_THE_CATCH,
        check_sortedness=False,
    ).filter("caught")

    ball = game.scenes["ball"]
    touch = in_paint(game.court, ball[:, 0], ball[:, 1]) & (game.scenes["handler"] != NOBODY)
    return {
        "shot": soon(shots),
        "open_shot": soon(shots.filter(room >= OPEN)),
        "rim_shot": soon(shots.filter(abs(spots) < AT_RIM)),
        "assist_chance": soon(assisted),
        "paint_touch": (at(touch, timeline.around(rows, HORIZON)) == 1).any(axis=1) & ~touch[rows],
        "points": game.points[rows].astype(float),
    }
