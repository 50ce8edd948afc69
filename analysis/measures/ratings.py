"""The counts behind an offensive rating."""

from collections.abc import Callable

import polars as pl

from weakside.analysis.possessions import PLAYED_OUT

Scan = Callable[[str], pl.LazyFrame]  # gives a table by its name
TEAM_GAME = ["game_id", "team_id"]


def rating_counts(scan: Scan) -> pl.DataFrame:
    """Each team's `points`, `possessions`, `second_chances` and `misses` in each game.

    With a log they are the scorer's, of the whole game: what was tracked can be a lopsided sample. Without
    one they are those of the possessions that were played out, and second chances are not counted.
    """
    count, part = pl.col("count"), pl.col("part")
    logged = (
        scan("box_score")
        .filter(outcome_source="play_by_play")
        .group_by(TEAM_GAME)
        .agg(pl.sum("points"), misses=pl.sum("field_goal_attempts") - pl.sum("field_goals_made"))
        .join(
            scan("points_account")
            .group_by(TEAM_GAME)
            .agg(count.filter(part == name).sum().alias(name) for name in ("possessions", "second_chances")),
            on=TEAM_GAME,
        )
    )
    tracked = (
        scan("possessions")
        .filter(pl.col("outcome").is_in(PLAYED_OUT))
        .group_by(TEAM_GAME)
        .agg(pl.sum("points"), possessions=pl.len().cast(pl.Int64))
        .join(logged, on=TEAM_GAME, how="anti")
    )
    return pl.concat([logged, tracked], how="diagonal").sort(TEAM_GAME).collect()
