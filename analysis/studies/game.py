"""One game of an analysis folder, with its ticks turned back into scenes that the kernels can survey."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl

from weakside.analysis.tables.read import Analysis
from weakside.analysis.tables.timeline import Array, Timeline
from weakside.engine.matchup import CourtName
from weakside.engine.models.sets import load_models
from weakside.kernels.court import COURTS
from weakside.kernels.records import DEFENSE, NOBODY, OFFENSE, SCENE, Records

MOST_IDS = 1 << 32
POSITIONS = ("time", "player_id", "is_offense", "x", "y", "vx", "vy", "error", "detected")


def studied_games(few: Analysis, detected: bool) -> Iterator["StudiedGame"]:
    """Of so few games that their tables can be read whole."""
    positions = few.scan("positions").select("game_id", *POSITIONS).collect()
    for game_id in few.games["game_id"]:
        yield StudiedGame(few, game_id, positions.filter(game_id=game_id), detected)


class StudiedGame:
    """`scenes` has one for each row of `ticks`. `actions` are the provider's, unless `detected`."""

    def __init__(self, analysis: Analysis, game_id: str, positions: pl.DataFrame, detected: bool) -> None:
        self.analysis, self.id = analysis, game_id
        row = analysis.games.row(by_predicate=pl.col("game_id") == game_id, named=True)
        self.court: CourtName = row["court"]
        self.value_map = load_models(row["models"] or "default").value_map(self.court)
        self.ticks = self.table("ticks").sort("time")
        self.positions = positions
        self.scenes = rebuild_scenes(self.ticks, positions)
        self.labels = self.table("labelled_actions")
        self.actions = self.table("actions") if detected or self.labels.is_empty() else self.labels

    def table(self, name: str) -> pl.DataFrame:
        return self.analysis.table(name).filter(game_id=self.id)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.ticks)

    @cached_property
    def studied(self) -> Array:
        """Which ticks the studies start from: half-court play with all ten players and the ball."""
        whole = (self.scenes["player"] != NOBODY).all(axis=(1, 2)) & np.isfinite(self.scenes["ball"][:, 0])
        return np.asarray(self.scenes["half_court"] & whole)

    @cached_property
    def sampled(self) -> Array:
        """The rows of studied ticks with a handler, one a second: neighbours say much the same."""
        rows = np.flatnonzero(self.studied & (self.scenes["handler"] != NOBODY))
        seconds = np.floor(self.timeline.time[rows] - self.timeline.time[:1])
        return rows[np.unique(seconds, return_index=True)[1]]

    def placed(self, table: pl.DataFrame) -> pl.DataFrame:
        """The rows of a table that happen at a studied tick, with that tick's `row`."""
        rows = self.timeline.nearest(table["time"].to_numpy())
        return table.with_columns(row=rows).filter(np.append(self.studied, False)[rows])

    @cached_property
    def points(self) -> Array:
        """For each tick, what its possession scored."""
        scored = self.table("possessions").select("possession", "points")
        return self.ticks.join(scored, on="possession", how="left", maintain_order="left")[
            "points"
        ].to_numpy()

    @cached_property
    def at(self) -> Array:
        """(ticks, 2, 5): each player's spot as x + iy, from the hoop."""
        return np.asarray(self.scenes["xy"] @ np.array([1, 1j]) + COURTS[self.court].hoop_x)

    @cached_property
    def velocity(self) -> Array:
        return np.asarray(self.scenes["velocity"] @ np.array([1, 1j]))

    @cached_property
    def ball(self) -> Array:
        return np.asarray(self.scenes["ball"][:, :2] @ np.array([1, 1j]) + COURTS[self.court].hoop_x)

    @cached_property
    def room(self) -> Array:
        """(ticks, 5): feet from each attacker to the nearest defender."""
        defenders = self.at[:, DEFENSE].T[:, :, None]  # first, since NumPy is slow along a short last axis
        return np.asarray(abs(self.at[:, OFFENSE] - defenders).min(axis=0))

    def of_handler(self, values: Array) -> Array:
        """The handler's entry of (ticks, 5) values, or NaN."""
        handler = self.scenes["handler"]
        return np.where(handler == NOBODY, np.nan, values[np.arange(len(values)), handler])


def rebuild_scenes(ticks: pl.DataFrame, positions: pl.DataFrame) -> Records:
    """Scenes with the fields that the field needs. A player's code is his slot."""
    scenes = np.zeros(len(ticks), SCENE)
    scenes["player"] = scenes["handler"] = NOBODY
    scenes["xy"] = np.nan
    scenes["half_court"] = ticks["half_court"].to_numpy()
    scenes["ball"] = ticks.select("ball_x", "ball_y", "ball_z").to_numpy()
    ids = pl.col("player_id").cast(pl.Enum(positions["player_id"].unique().sort())).to_physical()
    side = pl.when("is_offense").then(OFFENSE).otherwise(DEFENSE)
    positions = (
        positions.join(
            ticks.select("time", "handler_id").with_row_index("row"), on="time", maintain_order="left"
        )
        .with_columns(side=side, team=2 * pl.col("row").cast(pl.Int64) + side)
        .sort(pl.col("team") * MOST_IDS + ids)
    )
    team = positions["team"].to_numpy()
    positions = positions.with_columns(slot=np.arange(len(team)) - np.searchsorted(team, team))
    place = tuple(positions[name].to_numpy() for name in ("row", "side", "slot"))
    scenes["player"][place] = place[2]
    scenes["xy"][place] = positions.select("x", "y").to_numpy()
    scenes["velocity"][place] = positions.select("vx", "vy").to_numpy()
    scenes["error"][place] = positions["error"].to_numpy()
    scenes["extrapolated"][place] = ~positions["detected"].to_numpy()
    handlers = positions.filter(pl.col("player_id") == pl.col("handler_id"))
    scenes["handler"][handlers["row"].to_numpy()] = handlers["slot"].to_numpy()
    return scenes
