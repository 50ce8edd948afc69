"""Which hole to use: is the one ranked first the one that the ball goes to?"""

import numpy as np
import polars as pl

from weakside.analysis.report.blocks import Block, Column
from weakside.analysis.studies.estimates import COUNT, mean_of, table, with_interval
from weakside.analysis.studies.game import StudiedGame
from weakside.analysis.tables.timeline import NO_TICK
from weakside.engine.valuers.survey import Surveyor
from weakside.kernels.records import NOBODY
from weakside.kernels.space.record import NO_HOLE

NEXT_TICKS = range(1, 11)  # 2 s


def gather_choices(game: StudiedGame) -> pl.DataFrame:
    """Each hole of the sampled ticks, and whether it is the `first` in which an attacker then has the ball.

    A hole moves away as an attacker nears it, so it is taken as it stood at the tick.
    """
    surveyor = Surveyor(game.court, game.value_map)
    ticks = game.ticks.select("time", "handler_id").with_row_index("row")[game.sampled]
    holes = ticks.join(game.table("open_holes"), on="time", maintain_order="left_right")
    rows, aims = holes["row"].to_numpy(), holes.select("x", "y").to_numpy()
    cells = surveyor.cells_at(aims)
    held = np.where(game.scenes["handler"] == NOBODY, -1, surveyor.cells_at(game.scenes["ball"][:, :2]))
    held = np.append(held, -1)  # for NO_TICK
    first, reached = np.zeros((2, len(holes)), bool)
    starts = np.unique(rows, return_index=True)[1]
    for start, stop, ahead in zip(
        starts, np.append(starts[1:], len(rows)), game.timeline.around(rows[starts], NEXT_TICKS), strict=False
    ):
        surveyor.count = 0
        surveyor.survey(game.scenes, int(rows[start]))
        labels = np.append(surveyor.labels, NO_HOLE)
        visited = labels[held[ahead[ahead != NO_TICK]]]
        visited, offered = visited[visited > NO_HOLE], labels[cells[start:stop]]
        first[start:stop], reached[start:stop] = np.isin(offered, visited[:1]), np.isin(offered, visited)
    return holes.select(
        "row", "mass", "points", own=pl.col("player_id") == pl.col("handler_id")
    ).with_columns(
        first=first,
        reached=reached,
        distance=np.hypot(*(aims - game.scenes["ball"][rows, :2]).T),
        value=surveyor.value[cells],
    )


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
