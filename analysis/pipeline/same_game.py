"""Whether two analyses are of one game. An id or a file name does not settle it: both get reused."""

from pathlib import Path

import polars as pl

from weakside.analysis.tables.read import scan_table

SAME_MOMENT = 0.15  # s: two recordings' ticks can be a tenth apart
SAME_PLACE = 3.0  # ft, as a median. Players of two games are several times as far apart.


def same_play(stored: Path, new: Path) -> bool:
    """Whether the same players stand in the same places, wherever the two folders' games overlap."""
    old, fresh = (scan_table(folder, "positions").collect() for folder in (stored, new))
    if old.is_empty():
        return True  # nothing would be lost
    clock = "game_clock" if all(each["game_clock"].n_unique() > 1 for each in (old, fresh)) else "time"
    # Unsigned, since two readings can disagree on who attacks.
    place = pl.col("period").fill_null(0), clock, "player_id", pl.col("x", "y").abs()
    old, fresh = (each.select(place).drop_nulls().sort(clock) for each in (old, fresh))
    both = old.join_asof(
        fresh,
        on=clock,
        by=["period", "player_id"],
        strategy="nearest",
        tolerance=SAME_MOMENT,
        check_sortedness=False,
    )
    apart = ((pl.col("x") - pl.col("x_right")) ** 2 + (pl.col("y") - pl.col("y_right")) ** 2).sqrt()
    return bool(both.select(apart.median() < SAME_PLACE).item())
