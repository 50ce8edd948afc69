"""Holes as objects: how long they live, and which of them the ball enters."""

import polars as pl

from weakside.analysis.report.blocks import Column, Section
from weakside.analysis.studies.effects import KINDS
from weakside.analysis.studies.estimates import COUNT, table
from weakside.analysis.studies.game import StudiedGame

BORN_WITHIN = 1.0  # s after an action


def gather_holes(game: StudiedGame) -> pl.DataFrame:
    """Each hole, with the `kind` of the action just before it."""
    actions = game.actions.select("time", "kind").sort("time")
    holes = game.table("holes").drop_nulls("lifetime").sort("time")
    born = holes.join_asof(actions, on="time", tolerance=BORN_WITHIN, allow_exact_matches=False)
    return born.select("lifetime", "peak_mass", "used", "kind")


def lifetimes_section(holes: pl.DataFrame) -> Section:
    life, mass = pl.col("lifetime"), pl.col("peak_mass")
    groups = {
        "All": life.is_not_null(),
        "Lived under 1.2 s": life < 1.2,
        "Lived 2.4 s or more": life >= 2.4,
        "The largest third": mass >= mass.quantile(2 / 3),
    } | {
        f"Born after: {label.lower()}": pl.col("kind") == kind
        for kind, (label, *_) in KINDS.items()
        if kind != "pass"
    }
    figures = {"n": pl.len(), "median": life.median(), "mean": life.mean(), "used": pl.mean("used")}
    rows = [
        {"holes": label} | holes.filter(chosen).select(**figures).row(0, named=True)
        for label, chosen in groups.items()
    ]
    columns = [
        Column("holes", "Holes"),
        COUNT,
        Column("median", "Median life, s", ".1f"),
        Column("mean", "Mean life, s", ".1f"),
        Column("used", "Entered by the ball", ".1%"),
    ]
    intro = "The paper found a median life of 0.6 s, a mean of 2.0 s, and the ball entering 8% of holes."
    return Section("Holes", intro, [table("lifetimes", "Life and use", rows, columns)])
