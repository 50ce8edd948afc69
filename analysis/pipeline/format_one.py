"""Games that version 0.1.0 analysed with a log: it corrected their events, and marked only their tables."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from weakside.engine.events import Correction, Event, FreeThrow, Possession, Shot


def restore_marks(events: Sequence[Event], folder: Path) -> None:
    """Put the scorer's marks back on the events of the game that is stored in `folder`."""
    if any(isinstance(event, Correction) for event in events):
        return
    marks = {
        (kind, id): mark
        for kind, name in ((Shot, "shots"), (FreeThrow, "free_throws"))
        for id, *mark in pl.read_parquet(folder / f"{name}.parquet", glob=False)
        .select("id", "made_tracked", "outcome_source")
        .iter_rows()
    }
    for event in events:
        if isinstance(event, Shot | FreeThrow) and (mark := marks.get((type(event), event.id))):
            event.made_tracked, event.outcome_source = mark
        elif isinstance(event, Possession) and event.phase == "end":
            event.outcome_source = "play_by_play"
