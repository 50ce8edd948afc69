"""Do the actions' changes in space survive other constants?"""

import numpy as np
import polars as pl

from weakside.analysis.report.blocks import Column, Section
from weakside.analysis.studies.controls import CONTROLS, space_at
from weakside.analysis.studies.estimates import table
from weakside.analysis.studies.game import StudiedGame
from weakside.analysis.tables.timeline import NO_TICK
from weakside.engine.events.space import AFTER, BEFORE
from weakside.engine.survey import Surveyor
from weakside.kernels.space.record import Movement
from weakside.kernels.space.value_shape import value_shape

ACTIONS_IN_ALL = 1200
REFERENCE, JITTERED = "As shipped", "Positions jittered by 1 ft"
ALTERNATIVES = {
    "reaction": ("Reaction {} s", 0.1, 0.3),
    "acceleration": ("Acceleration {} ft/s²", 15.0, 25.0),
    "top_speed": ("Top speed {} ft/s", 16.0, 24.0),
    "indecision": ("Indecision {} s", 0.1, 0.25),
    "growth": ("Uncertainty growing by {}", 0.05, 0.2),
}


def _variants(game: StudiedGame) -> dict[str, Surveyor]:
    court, value = game.court, game.value_map
    variants = {REFERENCE: Surveyor(court, value)}
    for name, (label, *choices) in ALTERNATIVES.items():
        variants |= {
            label.format(f"{each:g}"): Surveyor(court, value, Movement(**{name: each})) for each in choices
        }
    variants |= {f"Threshold {each}": Surveyor(court, value, worthwhile=each) for each in (0.4, 0.6)}
    return variants | {
        JITTERED: Surveyor(court, value),
        "Parametric value map": Surveyor(court, value_shape(court)),
        "Kinematic control": Surveyor(court, value, CONTROLS["kinematic"]),
        "Voronoi control": Surveyor(court, value, CONTROLS["voronoi"]),
    }


def gather_variants(game: StudiedGame, games: int) -> pl.DataFrame:
    """Its share of the actions of so many `games`, as many of each kind, with each variant's change."""
    actions = game.placed(game.actions)
    share = -(-ACTIONS_IN_ALL // (games * max(actions["kind"].n_unique(), 1)))
    actions = actions.filter(pl.int_range(pl.len()).shuffle(seed=0).over("kind") < share)
    rows = actions["row"].to_numpy()
    needed = np.setdiff1d(game.timeline.around(rows, [*BEFORE, *AFTER]), NO_TICK)
    scenes, jittered = game.scenes[needed], game.scenes[needed]
    jittered["xy"] += np.random.default_rng(0).normal(0, 0.5**0.5, jittered["xy"].shape)
    changes = {}
    for label, surveyor in _variants(game).items():
        space = np.full(len(game.scenes), np.nan)
        space[needed] = space_at(surveyor, jittered if label == JITTERED else scenes, np.arange(len(needed)))[
            :, 0
        ]
        changes[label] = game.timeline.change(space, rows)
    return actions.select("kind").hstack(pl.DataFrame(changes, nan_to_null=True)).drop_nulls()


def robustness_section(changes: pl.DataFrame) -> Section:
    means = changes.drop("game_id").group_by("kind").mean()
    rows = [
        {
            "variant": label,
            "each": changes.select(pl.corr(label, REFERENCE)).item(),
            "order": means.select(pl.corr(label, REFERENCE, method="spearman")).item(),
        }
        | dict(means.select("kind", label).iter_rows())
        for label in changes.drop("game_id", "kind").columns
    ]
    columns = [
        Column("variant", "Variant"),
        Column("each", "Correlation, action by action", ".2f"),
        Column("order", "Rank correlation of kinds", ".2f"),
        *(Column(kind, kind.capitalize(), "+.0f") for kind in ("pick", "drive", "closeout")),
    ]
    intro = f"The change in space around {len(changes):,} actions, worked out again. No null is taken off."
    return Section("Robustness", intro, [table("robustness", "Other constants", rows, columns)])
