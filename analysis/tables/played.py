"""The tables that a scout would keep: how each play came about, and who guarded whom."""

from collections.abc import Sequence

import polars as pl

from weakside.analysis.assignments import Pairing
from weakside.analysis.plays import Play
from weakside.analysis.possessions import Record
from weakside.analysis.tables.columns import to_frame
from weakside.engine.events import Tick

TABLE_NAMES = ("plays", "matchups")
YIELD = {"id": pl.Int64, "play_id": pl.Int64, "points": pl.Int64, "luck_free_points": pl.Float64}


def played_tables(record: Record, actions: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """These two, and `actions` with the play that each led to."""
    yields = [
        (action.id, play.id, play.points, play.luck_free_points)
        for each in record.possessions
        for action in each.actions
        if (play := each.play_after(action))
    ]
    return {
        "plays": to_frame(Play, record.plays),
        "matchups": to_frame(Pairing, [pair for each in record.possessions for pair in each.matchups]),
        "actions": actions.join(
            pl.DataFrame(yields, YIELD, orient="row"), on="id", how="left", maintain_order="left"
        ),
    }


def with_guards(
    positions: pl.DataFrame, frame: pl.DataFrame, ticks: Sequence[Tick]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`positions` and `ticks`, with ids where a tick has places in its `players`."""
    defenders: list[str | None] = []
    for tick in ticks:
        players = tick.players
        defenders += [players[guard].id for guard in tick.guards]
        defenders += [None] * (len(players) - len(tick.guards))
    helpers = [None if tick.helper is None else tick.players[tick.helper].id for tick in ticks]
    return (
        positions.with_columns(pl.Series("defender_id", defenders, pl.String)),
        frame.drop("guards", "helper").with_columns(pl.Series("helper_id", helpers, pl.String)),
    )
