"""The detectors against a provider's labels, for the games that have them."""

import polars as pl

from weakside.analysis.report.blocks import Column, Section, Table
from weakside.analysis.tables.read import Analysis

SAME_ACTION = 1.5  # s


def _matched(actions: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """For each kind, how many of `actions` there are, and the share that has a twin among `others`."""
    keys = ["game_id", "kind", "player_id"]
    twins = others.select(*keys, "time", twin=True).sort("time")
    paired = actions.sort("time").join_asof(
        twins, on="time", by=keys, strategy="nearest", tolerance=SAME_ACTION, check_sortedness=False
    )
    return paired.group_by("kind").agg(n=pl.len(), share=pl.col("twin").is_not_null().mean())


def agreement_section(analysis: Analysis) -> Section | None:
    labelled = analysis.table("labelled_actions")
    if labelled.is_empty():
        return None
    detected = analysis.table("actions").join(labelled, on="game_id", how="semi")
    rows = _matched(labelled, detected).join(
        _matched(detected, labelled), on="kind", how="left", suffix="_detected"
    )
    columns = [
        Column("kind", "Action"),
        Column("n", "Labelled", ",d"),
        Column("share", "Of those, detected", ".0%"),
        Column("n_detected", "Detected", ",d"),
        Column("share_detected", "Of those, labelled", ".0%"),
    ]
    intro = f"A detection matches a label of the same kind and player within {SAME_ACTION} s."
    return Section(
        "Detectors and labels", intro, [Table("agreement", "Agreement", rows.sort("kind"), columns)]
    )
