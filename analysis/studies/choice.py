"""Which hole to use: is the one ranked first the one that the ball goes to?"""

import numpy as np
import polars as pl

from weakside.analysis.report.blocks import Block, Column
from weakside.analysis.studies.estimates import COUNT, mean_of, table, with_interval
from weakside.analysis.studies.game import StudiedGame
from weakside.engine.survey import Surveyor
from weakside.kernels.records import NOBODY
from weakside.kernels.space.record import NO_HOLE
from weakside.kernels.space.regions import OFF_GRID

NEXT_TICKS = range(1, 11)  # 2 s


class Choices:
    """Each hole of the sampled ticks, and whether it is the `first` in which an attacker then has the ball.

    A hole moves away as an attacker nears it, so it is taken as it stood at the tick. `asked` has a row for
    each sampled tick: the cells where the ball is then held, and those of its holes. A survey labels them.
    """

    def __init__(self, game: StudiedGame) -> None:
        surveyor = Surveyor(game.court, game.value_map)
        ticks = game.ticks.select("time", "handler_id").with_row_index("row")[game.sampled]
        holes = ticks.with_row_index("tick").join(
            game.table("open_holes"), on="time", maintain_order="left_right"
        )
        aims, self._ticks = holes.select("x", "y").to_numpy(), holes["tick"].to_numpy()
        self._places = len(NEXT_TICKS) + np.arange(len(holes)) - np.searchsorted(self._ticks, self._ticks)
        cells, ball = surveyor.cells_at(aims), game.scenes["ball"][:, :2]
        held = np.where(game.scenes["handler"] == NOBODY, OFF_GRID, surveyor.cells_at(ball))
        held = np.append(held, OFF_GRID)  # for NO_TICK
        self.asked = np.full((len(ticks), self._places.max(initial=len(NEXT_TICKS)) + 1), OFF_GRID, np.intp)
        self.asked[:, : len(NEXT_TICKS)] = held[game.timeline.around(game.sampled, NEXT_TICKS)]
        self.asked[self._ticks, self._places] = cells
        self._holes = holes.select("row", "mass", "points", own=pl.col("player_id") == pl.col("handler_id"))
        self._holes = self._holes.with_columns(
            distance=np.hypot(*(aims - ball[holes["row"].to_numpy()]).T), value=surveyor.value[cells]
        )

    def table(self) -> pl.DataFrame:
        visited, offered = self.asked[self._ticks, : len(NEXT_TICKS)], self.asked[self._ticks, self._places]
        earliest = visited[np.arange(len(visited)), (visited != NO_HOLE).argmax(axis=1)]
        return self._holes.with_columns(
            first=(offered != NO_HOLE) & (offered == earliest),
            reached=(offered != NO_HOLE) & (visited == offered[:, None]).any(axis=1),
        ).cast({pl.Float64: pl.Float32})


def choice_table(holes: pl.DataFrame) -> Block:
    rules = {
        "best": pl.col("points").arg_max(),
        "largest": pl.col("mass").arg_max(),
        "nearest": pl.col("distance").arg_min(),
    }
    rows = []
    for label, some, used in (
        ("All holes", holes, "first"),
        ("Teammates' holes", holes.filter(~pl.col("own")), "reached"),
    ):
        ticks = (
            some.filter(pl.len().over("game_id", "row") > 1)
            .group_by("game_id", "row", maintain_order=True)
            .agg(
                *(pl.col(used).cast(pl.Float64).get(rule).alias(name) for name, rule in rules.items()),
                *(pl.col("value").get(rules[name]).alias(f"{name}_value") for name in ("best", "nearest")),
                chance=pl.mean(used),
            )
        )
        means = ticks.select(pl.exclude("game_id", "row").mean()).row(0, named=True)
        rows.append(
            {"among": label, "n": len(ticks)}
            | means
            | mean_of(ticks, pl.col("best") - pl.col("largest"), "lead")
        )
    columns = [
        *(Column("among", "Among"), COUNT),
        *(Column("best", "Ranked first", ".1%"), Column("largest", "Largest", ".1%")),
        *with_interval("lead", "Lead", "+.1%"),
        *(Column("nearest", "Nearest", ".1%"), Column("chance", "At random", ".1%")),
        *(
            Column("best_value", "Value of the first", ".2f"),
            Column("nearest_value", "of the nearest", ".2f"),
        ),
    ]
    caption = (
        "One tick a second with two or more holes. A hole is used if it is the first in whose cells an "
        "attacker has the ball within 2 s. The second row leaves out the handler's own holes, and asks "
        "whether the ball gets there at all."
    )
    return table("choice", "How often the hole is used", rows, columns, caption)
