"""An analysis folder to try things on, for those with no tracking at hand."""

from pathlib import Path

from weakside.analysis.pipeline.game_cache import save_games
from weakside.analysis.play_by_play.corrections import with_log
from weakside.analysis.tables.build import Provenance
from weakside.analysis.tables.read import FolderTables, read_tables
from weakside.engine import Engine
from weakside.feeds.synthetic import synthetic_game


def analyze_synthetic(out: Path | str, seconds: float | None = None, seed: int = 0) -> FolderTables:
    """Add the first `seconds` of a synthetic game, or all of it, to the folder `out`. Returns its tables."""
    game = synthetic_game(seed, seconds).game
    assert game.play_by_play is not None
    engine = Engine(game.matchup)
    events = with_log(engine.feed(game.frames) + engine.finish(), game.play_by_play)
    made = Provenance(models=engine.models.name, threshold=engine.threshold, frames=len(game.frames))
    save_games(Path(out).expanduser(), [(game.id, game.matchup, events, made)], replace=True)
    return read_tables(out)
