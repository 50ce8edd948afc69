"""A provider's own action labels, valued on Weakside's field."""

import polars as pl

from weakside.analysis.tables.read import Analysis
from weakside.analysis.tables.timeline import NO_TICK, Timeline

CHANGES = {"space_change": "space", "holes_change": "space_holes"}


def labelled_actions(labels: pl.DataFrame | None, actions: pl.DataFrame, ticks: pl.DataFrame) -> pl.DataFrame:
    """One game's labels, with the columns of its detected `actions`.

    A label is left out if there is no tick for it, or if that tick's space is the other team's.
    """
    if labels is None or ticks.is_empty():
        return actions.clear()
    timeline = Timeline(ticks)
    rows = timeline.nearest(labels["time"].to_numpy())
    fits = (rows != NO_TICK) & (labels["team_id"] == ticks["team_id"][rows]).fill_null(True).to_numpy()
    labels, rows = labels.filter(fits).drop("team_id"), rows[fits]
    changes = {name: timeline.change(ticks[measure].to_numpy(), rows) for name, measure in CHANGES.items()}
    placed = ticks[rows].select(name for name in ticks.columns if name in actions and name not in labels)
    valued = pl.DataFrame(changes).select(pl.all().round(1).fill_nan(None))
    table = labels.hstack(placed).hstack(valued).with_row_index("id", offset=1)
    # What only the detectors say of an action is unknown for a label.
    return (
        pl.concat([actions.clear(), table], how="diagonal_relaxed")
        .select(actions.columns)
        .cast(actions.schema)
    )


def best_actions(analysis: Analysis, *columns: str) -> pl.DataFrame:
    """The provider's labels for the games that have them, and detected actions for the rest."""
    labelled = analysis.table("labelled_actions")
    detected = analysis.scan("actions").filter(~pl.col("game_id").is_in(labelled["game_id"].implode()))
    return pl.concat([detected, labelled.lazy()]).select(columns or pl.all()).collect()
