"""One run over game files: what is left to do, which results are kept, and what to tell the user."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from weakside.analysis.pipeline.game_cache import Store, StoredGame
from weakside.analysis.pipeline.one_game import Settings
from weakside.analysis.pipeline.workers import Progress, analyze_all
from weakside.engine.errors import WeaksideError
from weakside.feeds.discovery import Unpack
from weakside.feeds.players import NOBODY_KNOWN, knows_nobody

Chosen = dict[str, tuple[Path, StoredGame]]  # by game id, with its file


@dataclass
class Outcome:
    analysed: int = 0
    resumed: int = 0  # found done by an earlier run
    held: int = 0  # games in the tables, with those of earlier runs
    skipped: dict[Path, str] = field(default_factory=dict)
    without_log: list[str] = field(default_factory=list)
    strangers: list[str] = field(default_factory=list)  # games that the players file knows nothing of

    def problems(self) -> list[str]:
        lines = [f"Skipped: {reason}" for _, reason in sorted(self.skipped.items())]
        if self.without_log:
            lines.append(f"No play-by-play, so outcomes are from tracking: {', '.join(self.without_log)}")
        if self.strangers:
            lines.append(f"{NOBODY_KNOWN}: {', '.join(self.strangers)}")
        return lines


def run(
    out: Path,
    paths: Sequence[Path],
    all_shards: Collection[Path],
    settings: Settings,
    jobs: int | None,
    progress: Progress,
    unpack: Unpack,
) -> Outcome:
    store, recipe = Store(out), settings.recipe
    store.check(recipe, {path.name for path in all_shards})
    stored = store.games()
    chosen = settings.already_done(paths, stored)
    outcome = Outcome(resumed=len(chosen))
    to_do = sorted(set(paths) - {path for path, _ in chosen.values()})
    held = _rivals(stored, recipe, paths) | chosen
    with store.output.scratch() as scratch:
        for path, draft, result in analyze_all(to_do, settings, scratch, jobs, progress, unpack):
            if isinstance(result, str):
                outcome.skipped[path] = result
            elif _wins(path, result, held, paths, outcome):
                store.commit(draft, result.game_id)
                chosen[result.game_id] = path, result

    if paths and not chosen:
        first, *others = (reason for _, reason in sorted(outcome.skipped.items()))
        raise WeaksideError(
            first + f" (and none of the other {len(others)} files could be analysed)" * bool(others)
        )
    outcome.analysed = len(chosen) - outcome.resumed
    if settings.pbp:
        outcome.without_log = sorted(id for id, (_, game) in chosen.items() if game.provenance.log is None)
    outcome.strangers = sorted(
        id for id, (_, game) in chosen.items() if knows_nobody(settings.players, game.matchup)
    )
    progress("Writing the tables", len(to_do), len(to_do))
    outcome.held = store.merge(recipe)
    return outcome


def _rivals(stored: list[StoredGame], recipe: str, paths: Sequence[Path]) -> Chosen:
    """The games of earlier runs, less those whose files this run reads again, where they were or moved."""
    places, names = {path.resolve() for path in paths}, {path.name for path in paths}
    return {
        game.game_id: (path, game)
        for game in stored
        if game.recipe == recipe
        and game.path
        and (path := Path(game.path)) not in places
        and (path.name not in names or path.exists())
    }


def _wins(path: Path, game: StoredGame, held: Chosen, paths: Sequence[Path], outcome: Outcome) -> bool:
    """A game counts once, from the file with more frames or, if they are level, from this run's."""
    rivals = [(path, game)] + ([held[game.game_id]] if game.game_id in held else [])
    if len({(each.matchup.home.id, each.matchup.away.id) for _, each in rivals}) > 1:
        taken = f"{rivals[1][0]}, of other teams, is already game {game.game_id}"
        outcome.skipped[path] = f"{path}: {taken}; give each game its own id or file name."
        return False
    best, *rest = sorted(
        rivals, key=lambda rival: (-(rival[1].provenance.frames or 0), rival[0] not in paths, rival[0])
    )
    held[game.game_id] = best
    for other, _ in rest:
        outcome.skipped[other] = f"{other} is game {game.game_id} again; {best[0]} was used."
    return best[0] == path
