"""The scorer's outcomes and points, put in place of those read from tracking."""

from collections.abc import Sequence

import polars as pl

from weakside.analysis.play_by_play.join import Counts, join_log
from weakside.analysis.tables.build import Tables
from weakside.engine.errors import WeaksideError
from weakside.engine.events import Event, FreeThrow, Possession, Shot

FEWEST_SHOTS, LEAST_MATCHED = 10, 1 / 3  # a game's own log matches nine shots in ten


class Corrections:
    """Corrects `events` in place, remembering what tracking had said."""

    def __init__(self, events: Sequence[Event], log: pl.DataFrame) -> None:
        links = join_log(events, log)
        self.counts = links.counts
        check_fit(links.counts)
        self._tracked: dict[str, dict[int, bool]] = {"shots": {}, "free_throws": {}}
        for event in events:
            if isinstance(event, Shot | FreeThrow):
                table = "shots" if isinstance(event, Shot) else "free_throws"
                entry = getattr(links, table).get(event.id)
                if entry and entry.made is not None:
                    self._tracked[table][event.id], event.made = event.made, entry.made
                    if isinstance(event, Shot):
                        event.value = entry.value or event.value
            elif isinstance(event, Possession) and event.phase == "end" and event.id in links.possessions:
                outcome, event.points = links.possessions[event.id]
                # Where the log has no ending, tracking's stands, unless it was a score that never was.
                event.outcome = outcome or (
                    None if event.outcome in ("made", "free_throws") else event.outcome
                )

    def mark(self, tables: Tables) -> None:
        """Fill in `made_tracked` and `outcome_source` in the tables of the corrected events."""
        for name, tracked in self._tracked.items():
            seen = pl.col("id").replace_strict(tracked, default=None, return_dtype=pl.Boolean)
            tables[name] = tables[name].with_columns(
                made_tracked=seen.fill_null(pl.col("made")),
                outcome_source=pl.when(seen.is_null())
                .then("outcome_source")
                .otherwise(pl.lit("play_by_play")),
            )


def check_fit(counts: Counts) -> None:
    """A log that does not fit would quietly take the points out of every possession."""
    possible = counts.shots_matched + min(counts.shots_only_tracked, counts.shots_only_logged)
    if possible >= FEWEST_SHOTS and counts.shots_matched < LEAST_MATCHED * possible:
        raise WeaksideError(
            f"the play-by-play fits only {counts.shots_matched} of {possible} shots: it is another game's, "
            "its team ids differ, or the tracking has no game clock"
        )
