"""Whether points added tells players apart: between two halves of the games, and against a public rating."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from weakside.analysis.measures.bootstrap import Column, Estimate, by_game, correlation
from weakside.analysis.play_by_play.corrections import corrections_for, entries_of
from weakside.analysis.possessions import record_of
from weakside.engine.errors import WeaksideError
from weakside.engine.events import Tick
from weakside.kernels.records import TICK_SECONDS
from weakside.training.eav.scores import Figures
from weakside.training.value.played import Played

FEWEST_TOUCHES = 100  # in each half
FEWEST_MINUTES = 150
SUMS = ("points", "touches", "minutes")


def read_ratings(path: Path) -> dict[str, float]:
    try:
        table = pl.read_csv(path, schema_overrides={"player_id": pl.String, "raptor_offense": pl.Float64})
        return dict(table.select("player_id", "raptor_offense").drop_nulls().iter_rows())
    except (OSError, pl.exceptions.PolarsError):
        raise WeaksideError(f"{path} is not a CSV with the columns player_id and raptor_offense") from None


def player_rows(played: Played) -> pl.DataFrame:
    """Each player's SUMS, by the game's record: the scorer says who lost the ball and who was fouled."""
    plays = [event for event in played.events if not isinstance(event, Tick)]
    for seq, event in enumerate(plays):
        event.seq = seq
    record = record_of(played.game.matchup, [*plays, *corrections_for(entries_of(played.game.log), plays)])
    touches = [touch for each in record.possessions if not each.garbage_time for touch in each.touches]
    rows = [
        (touch.player_id, touch.points_added, 1, 0.0) for touch in touches if touch.points_added is not None
    ]
    ticks = Counter(player.id for tick in played.ticks.values() for player in tick.players)
    rows += [
        (id, 0.0, 0, count * max(TICK_SECONDS, 1 / played.game.rate) / 60) for id, count in ticks.items()
    ]
    table = pl.DataFrame(rows, {"player_id": str} | dict.fromkeys(SUMS, float), orient="row")
    return table.group_by("player_id", maintain_order=True).sum().with_columns(game_id=pl.lit(played.game.id))


def centred(estimate: Estimate) -> Estimate:
    """A game that is drawn twice adds noise, which lowers every draw's correlation. Only the width holds."""
    value, low, high = estimate["value"], estimate["low"], estimate["high"]
    if value is None or low is None or high is None:
        return estimate
    return Estimate(
        value=value, low=round(value - (high - low) / 2, 4), high=round(value + (high - low) / 2, 4)
    )


def player_figures(rows: pl.DataFrame, ratings: dict[str, float] | None) -> Figures:
    """`rows` need their game's `half`, 0 or 1. Players qualify once, and the games are then drawn again."""
    ids, codes = np.unique(rows["player_id"].to_numpy().astype(str), return_inverse=True)
    columns = 2 * codes + rows["half"].to_numpy(), rows.select(SUMS).to_numpy()

    def totals(cells: Column, sums: Column) -> Column:
        """(SUMS, players, halves)"""
        return np.array(
            [np.bincount(cells.astype(int), each, 2 * len(ids)).reshape(-1, 2) for each in sums.T]
        )

    def agreement(chosen: np.ndarray, pair: Callable[[Column, Column], tuple[Column, Column]]) -> Figures:
        def statistic(per: int, cells: Column, sums: Column) -> float:
            total = totals(cells, sums)[:, chosen]
            return correlation(*pair(total[0], np.maximum(total[per], 1)))

        return {"players": int(chosen.sum())} | {
            name: centred(by_game(partial(statistic, per), rows["game_id"].to_numpy(), *columns))
            for per, name in ((1, "a_touch"), (2, "a_minute"))
        }

    _, touches, minutes = totals(*columns)
    figures = {
        "games": rows["game_id"].n_unique(),
        "odd_against_even": agreement(
            touches.min(1) >= FEWEST_TOUCHES, lambda points, per: tuple((points / per).T)
        ),
    }
    if ratings:
        rating = np.array([ratings.get(id, np.nan) for id in ids])
        rated = (minutes.sum(1) >= FEWEST_MINUTES) & ~np.isnan(rating)
        figures["against_ratings"] = agreement(
            rated, lambda points, per: (points.sum(1) / per.sum(1), rating[rated])
        )
    return figures
