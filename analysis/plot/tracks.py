"""One possession's movement and value, out of the tables."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars import col

from weakside.analysis.query.values import clock_time, period_name
from weakside.analysis.tables.read import Source, analysis_of
from weakside.analysis.tables.timeline import LONGEST_STEP
from weakside.engine.errors import WeaksideError

Array = NDArray[Any]


class Untracked(WeaksideError):
    """There is nothing to draw."""


class Tracks:
    """`spots` is [tick, player, (x, y)] and `ball` [tick, (x, y, z)], with NaN for what was not seen.

    `seconds` count from the first tick, and leave out stoppages. `players` has the offense first.
    """

    def __init__(
        self, tables: Source, game_id: str, possession: int, start: float | None, end: float | None
    ) -> None:
        analysis, game_id = analysis_of(tables), str(game_id)
        if (game := analysis.games.filter(game_id=game_id)).is_empty():
            raise WeaksideError(f"no game {game_id}")
        if possession is None:
            raise Untracked("this play has no possession: only the scorer has it")

        def read(name: str) -> pl.DataFrame:
            rows = analysis.scan(name).filter(game_id=game_id, possession=possession).collect()
            if "time" not in rows:
                return rows
            return rows.filter(
                col("time").is_between(-np.inf if start is None else start, np.inf if end is None else end)
            )

        if (whole := read("possessions")).is_empty():
            raise WeaksideError(f"game {game_id} has no possession {possession}")
        self.ticks = ticks = read("ticks").sort("time")
        if ticks.is_empty():
            raise Untracked(f"no live play was tracked there in possession {possession} of game {game_id}")
        self.court: str = game["court"][0]
        self.time = ticks["time"].to_numpy()
        steps = np.diff(self.time)
        self.breaks = steps > LONGEST_STEP
        self.seconds = np.append(0, np.cumsum(np.minimum(steps, LONGEST_STEP)))
        self.ball = ticks.select("ball_x", "ball_y", "ball_z").to_numpy()

        positions = read("positions")
        roster = (
            analysis.table("players")
            .filter(game_id=game_id)
            .select("player_id", "jersey")
            .unique("player_id")
        )
        self.players = (
            positions.select("player_id", "is_offense")
            .unique("player_id")
            .join(roster, on="player_id", how="left")
            .with_columns(col("jersey").fill_null(col("player_id").str.tail(2)), name=analysis.player_name())
            .sort(~col("is_offense"), "player_id")
        )
        places = {id: place for place, id in enumerate(self.players["player_id"])}
        self.spots = np.full((len(ticks), len(places), 2), np.nan)
        at = np.searchsorted(self.time, positions["time"]), [places[id] for id in positions["player_id"]]
        self.spots[at] = positions.select("x", "y").to_numpy()

        # A game analysed without `epv` has only the worth of each man's shot.
        self.valued = ticks["epv"].is_not_null().any()
        best = ticks.select("time").join(
            read("eav").group_by("time").agg(pl.max("eav")), on="time", how="left", maintain_order="left"
        )
        self.value = (ticks["epv"] if self.valued else best["eav"]).to_numpy()
        self.shots, self.actions = read("shots"), read("actions")
        self.missed = read("opportunities").filter("missed")

        row = whole.with_columns(team=analysis.team_name()).row(0, named=True)
        title = analysis.titles.filter(game_id=game_id)["game"][0]
        result = {None: None, 0: "no points", 1: "1 point"}.get(row["points"], f"{row['points']} points")
        self.title = " · ".join(filter(None, (title, self.clock(0), f"{row['team']} ball", result)))

    def clock(self, tick: int) -> str:
        period, seconds = self.ticks["period"][tick], self.ticks["game_clock"][tick]
        parts = period_name(period) if period else "", "" if seconds is None else clock_time(seconds)
        return " ".join(parts).strip()

    def second_of(self, time: float) -> float:
        return float(np.interp(time, self.time, self.seconds))

    def at(self, second: float) -> tuple[int, Array, Array]:
        """The tick, and the spots and the ball between it and the next. Nobody glides across a break."""
        tick = int(np.searchsorted(self.seconds, second + 1e-6)) - 1
        if tick == len(self.breaks) or self.breaks[tick]:
            return tick, self.spots[tick], self.ball[tick]
        share = (second - self.seconds[tick]) / (self.seconds[tick + 1] - self.seconds[tick])
        spots, ball = (
            each[tick] + share * np.nan_to_num(each[tick + 1] - each[tick])
            for each in (self.spots, self.ball)
        )
        return tick, spots, ball

    def broken(self, values: Array) -> Array:
        """A value for each tick, with NaN in each break, so that no line is drawn across it."""
        return np.insert(values.astype(float), np.flatnonzero(self.breaks) + 1, np.nan, axis=0)
