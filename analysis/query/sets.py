"""The possessions that opened with the sets that people name."""

from collections.abc import Iterable, Mapping

import polars as pl
from polars import col

from weakside.analysis.scouting.sets import sets_of
from weakside.analysis.tables.read import Analysis, HeldAnalysis
from weakside.engine.errors import WeaksideError

MOST_SUGGESTIONS = 12


def has_sets(analysis: Analysis) -> bool:
    """A folder keeps their names."""
    return not isinstance(analysis, HeldAnalysis)


def runs_of(analysis: Analysis, texts: Iterable[str], teams: Mapping[str, str]) -> pl.DataFrame:
    """Each text is the id or the name of a set of one of `teams`, which are abbreviations by id."""
    if not has_sets(analysis):
        raise WeaksideError("sets are found in an analysis folder: use `read_tables` or `weakside open`")
    runs = pl.concat(sets_of(analysis, id).with_columns(team=pl.lit(team)) for id, team in teams.items())
    name = col("set").str.to_lowercase()
    # A set with no name of its own goes by its moves, with its id after them.
    names = col("set_id"), name, name.str.strip_suffix(" (" + col("set_id") + ")")
    found = [runs.clear()]
    for text in texts:
        wanted = " ".join(text.lower().split())
        found.append(runs.filter(pl.any_horizontal(each == wanted for each in names)))
        if len(fitting := _listed(found[-1])) > 1:
            raise WeaksideError(f"set {text!r} could be {' or '.join(fitting)}")
        if not fitting:
            known = ", ".join(_listed(runs)[:MOST_SUGGESTIONS]) or "none in these games"
            raise WeaksideError(f"unknown set {text!r}; there are {known}")
    return pl.concat(found)


def _listed(runs: pl.DataFrame) -> list[str]:
    return [f"{team}'s {name}" for team, name in runs["team", "set"].unique(maintain_order=True).rows()]
