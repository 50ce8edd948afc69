"""The plays that a saved page can run by itself: for each claim, the latest that shows it."""

from collections.abc import Iterable

from polars import col

from weakside.analysis.query.filters import query_of
from weakside.analysis.query.search import Search
from weakside.analysis.report.blocks import Clip, Clips
from weakside.analysis.report.names import WHEN
from weakside.analysis.scouting.tallies import Filter
from weakside.analysis.scouting.team import Scouted
from weakside.analysis.tables.read import Analysis

BEFORE_THE_END = 1.0  # s, where a clip rests: the ball is still in his hands


class LeadingPlays:
    def __init__(self, team: Scouted) -> None:
        self._analysis = Analysis(team.analysis.folder)
        self._analysis.games = team.analysis.games.filter(col("game_id").is_in(team.game_ids))

    def clips(self, claims: Iterable[tuple[str, Filter, bool]], title: str) -> Clips:
        """A claim is a title, its plays, and whether to show one that scored or one that did not."""
        return Clips([clip for claim in claims if (clip := self._latest(*claim))], title)

    def _latest(self, title: str, plays: Filter, scores: bool) -> Clip | None:
        search = Search(self._analysis, query_of(plays))
        rows = search.ordered.drop_nulls(["possession", "time"])
        scored = col("made") if search.of == "shots" else col("points") > 0
        lasts = (search.take(each.tail(1)) for each in (rows.filter(scored == scores), rows))
        if (last := next(filter(len, lasts), None)) is None:
            return None
        names = search.names
        surnames = {
            id: names.surnames[id] for id in last.row(0) if isinstance(id, str) and id in names.surnames
        }
        text = search.kind.text(lambda column: col(column).replace(surnames))
        row = last.with_columns(text=text, when=WHEN).row(0, named=True)
        time = row["time"] - (BEFORE_THE_END if search.of == "plays" else 0)
        detail = f"{row['text']} · {names.games[row['game_id']]}, {row['when']}"
        other = row.get("screener_id") or row.get("action_player_id")
        other = row.get("action_player_id") if other == row["player_id"] else other
        return Clip(
            row["game_id"], row["possession"], time, title, detail, row["player_id"], other, plays=plays
        )
