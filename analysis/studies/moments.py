"""One game's actions, passes and no-action moments, each with what happened to space around it."""

import numpy as np
import polars as pl

from weakside.analysis.studies.controls import in_corner
from weakside.analysis.studies.game import StudiedGame
from weakside.analysis.tables.timeline import Array, at
from weakside.engine.events.space import AFTER, BEFORE
from weakside.kernels.actions.duels import CLOSEOUT_ROOM, DRIVE_FROM, DRIVE_SPEED, IN_RANGE
from weakside.kernels.actions.history import PASS_FLIGHT
from weakside.kernels.actions.screens import OUTSIDE
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, ON_COURT, TICK_SECONDS

NULL = "no_action"
QUIET = 1.0  # s from any action, pass or shot, for a moment of the null
HORIZON = range(1, 16)  # the ticks of the next 3 s
SHIFT = 2  # ticks by which a moment is moved, to see how much its timing matters
OPEN_CORNER = 8.0  # ft to the nearest defender when the pass is thrown
SCREENER_ARRIVES = 4.0  # ft from the handler's defender
LABELS = ("kind", "location", "coverage", "screener_coverage")
SCENE_FEATURES = ("level", "from_rim", "off_centre", "shot_clock", "ball_room")
MOTION_FEATURES = ("came", "goes", "gains", "room_change")


def gather_moments(game: StudiedGame, surveys: dict[str, pl.DataFrame]) -> pl.DataFrame:
    actions, passes = game.placed(game.actions), _passes(game)
    marked = np.concatenate(
        [table["time"].drop_nulls() for table in (game.actions, game.table("passes"), game.table("shots"))]
    )
    quiet = game.sampled[_seconds_from(game.timeline.time[game.sampled], marked) >= QUIET]
    others = {NULL: quiet, **_cues(game)}
    moments = pl.concat(
        [
            actions.select("row", *LABELS),
            passes,
            *(pl.DataFrame({"row": rows}).with_columns(kind=pl.lit(kind)) for kind, rows in others.items()),
        ],
        how="diagonal",
    )
    rows, timeline = moments["row"].to_numpy(), game.timeline
    field = surveys["probabilistic"]
    space = field["space"].to_numpy()
    earlier, later = timeline.around(rows, (-SHIFT, SHIFT)).T
    picks = actions.filter(kind="pick")["time"].to_numpy()
    columns = {
        name: timeline.change(survey["space"].to_numpy(), rows) for name, survey in surveys.items()
    } | {
        "holes": timeline.change(field["holes"].to_numpy(), rows),
        "ball_aware": timeline.change(field["ball_aware"].to_numpy(), rows),
        "earlier": timeline.change(space, earlier),
        "later": timeline.change(space, later),
        "from_pick": _seconds_from(timeline.time[rows], picks),
        "points": game.points[rows].astype(float),
    }
    columns |= _repair(game, space, rows) | _circumstances(game, space, rows)
    return moments.hstack(pl.DataFrame(columns, nan_to_null=True)).drop_nulls("probabilistic").drop("row")


def _seconds_from(times: Array, marked: Array) -> Array:
    marked = np.concatenate([[-np.inf], np.sort(marked), [np.inf]])
    following = np.searchsorted(marked, times)
    return np.asarray(np.minimum(marked[following] - times, times - marked[following - 1]))


def _passes(game: StudiedGame) -> pl.DataFrame:
    passes = game.placed(game.table("passes").filter("completed"))
    targets = game.positions.select("x", "y", target_id="player_id", tick="time")
    passes = passes.with_columns(tick=game.timeline.time[passes["row"]]).join(
        targets, on=["tick", "target_id"], maintain_order="left"
    )
    rows, x, y = (passes[name].to_numpy() for name in ("row", "x", "y"))
    scenes = game.scenes[rows]
    room = np.hypot(scenes["xy"][:, DEFENSE, :, 0] - x[:, None], scenes["xy"][:, DEFENSE, :, 1] - y[:, None])
    return passes.select("row", kind=pl.lit("pass")).with_columns(
        length=np.hypot(x - scenes["ball"][:, 0], y - scenes["ball"][:, 1]),
        open_corner=in_corner(game.court, x, y) & (room.min(axis=1) > OPEN_CORNER),
    )


def _cues(game: StudiedGame) -> dict[str, Array]:
    """How a pick, a drive and a closeout begin, told from the past alone, whatever then comes of it."""
    handler, rows = game.scenes["handler"], np.arange(len(game.scenes))
    spot, velocity = game.of_handler(game.at[:, OFFENSE]), game.of_handler(game.velocity[:, OFFENSE])
    from_rim = abs(spot)
    heading_in = (from_rim > DRIVE_FROM) & (-(spot * velocity.conj()).real > DRIVE_SPEED * from_rim)

    defender = game.at[rows, DEFENSE, abs(game.at[:, DEFENSE] - spot[:, None]).argmin(axis=1)]
    near = abs(game.at[:, OFFENSE] - defender[:, None]) < SCREENER_ARRIVES
    screened = (near & (np.arange(ON_COURT) != handler[:, None])).any(axis=1) & (from_rim > OUTSIDE)

    recent = game.timeline.around(rows, range(-PASS_FLIGHT, 0))
    holders = at(np.where(handler == NOBODY, np.nan, handler), recent)
    caught = np.isfinite(holders).any(axis=1) & ~(holders == handler[:, None]).any(axis=1)
    open_catch = caught & (game.of_handler(game.room) > CLOSEOUT_ROOM)
    open_catch &= (IN_RANGE[0] < from_rim) & (from_rim < IN_RANGE[1])

    def onsets(cue: Array) -> Array:
        return np.flatnonzero(cue & game.studied & ~(at(cue, recent) == 1).any(axis=1))

    return {"pick_cue": onsets(screened), "drive_cue": onsets(heading_in), "closeout_cue": onsets(open_catch)}


def _repair(game: StudiedGame, space: Array, rows: Array) -> dict[str, Array]:
    """`half_life`: seconds from the peak until half the gain is lost; infinite if that is not seen in 3 s."""
    gain = at(space, game.timeline.around(rows, HORIZON)) - game.timeline.mean(space, rows, BEFORE)[:, None]
    peak = np.nan_to_num(gain, nan=-np.inf).argmax(axis=1)
    highest = gain[np.arange(len(rows)), peak]
    halved = (gain <= highest[:, None] / 2) & (np.arange(len(HORIZON)) > peak[:, None])
    seconds = np.where(halved.any(axis=1), (halved.argmax(axis=1) - peak) * TICK_SECONDS, np.inf)
    return {"half_life": np.where(highest > 0, seconds, np.nan)}


def _circumstances(game: StudiedGame, space: Array, rows: Array) -> dict[str, Array]:
    """`SCENE_FEATURES`, which are known at the moment, and `MOTION_FEATURES`: how the ball moves."""
    ball, timeline = game.ball, game.timeline
    room = abs(game.at[:, DEFENSE] - ball[:, None]).min(axis=1)
    before, after = timeline.mean(ball, rows, BEFORE), timeline.mean(ball, rows, AFTER)
    scene = (
        timeline.mean(space, rows, BEFORE),
        abs(ball[rows]),
        abs(ball[rows].imag),
        game.ticks["shot_clock"].to_numpy()[rows],
        room[rows],
    )
    motion = (
        abs(ball[rows] - before),
        abs(after - ball[rows]),
        abs(before) - abs(after),
        timeline.change(room, rows),
    )
    return dict(zip(SCENE_FEATURES + MOTION_FEATURES, scene + motion, strict=True))
