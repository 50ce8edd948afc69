"""One run over game files: what is left to do, which results are kept, and what to tell the user."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from weakside.analysis.game import Settings
from weakside.analysis.store import Store, StoredGame
from weakside.analysis.workers import Progress, analyze_all
from weakside.engine.errors import WeaksideError
from weakside.feeds.files import Unpack


@dataclass
class Outcome:
    analysed: int = 0
    resumed: int = 0  # found done by an earlier run
    held: int = 0  # games in the tables, with those of earlier runs
    skipped: dict[Path, str] = field(default_factory=dict)
    without_log: list[str] = field(default_factory=list)

    def problems(self) -> list[str]:
        lines = [f"Skipped: {reason}" for _, reason in sorted(self.skipped.items())]
        if self.without_log:
            lines.append(f"No play-by-play, so outcomes are from tracking: {', '.join(self.without_log)}")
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
    chosen = settings.already_done(paths, store.games())
    outcome = Outcome(resumed=len(chosen))
    to_do = sorted(set(paths) - {path for path, _ in chosen.values()})
    with store.output.scratch() as scratch:
        for path, draft, result in analyze_all(to_do, settings, scratch, jobs, progress, unpack):
            if isinstance(result, str):
                outcome.skipped[path] = result
            elif _is_fullest(path, result, chosen, outcome):
                store.commit(draft, result.game_id)

    if paths and not chosen:
        first, *others = (reason for _, reason in sorted(outcome.skipped.items()))
        raise WeaksideError(
            first + f" (and none of the other {len(others)} files could be analysed)" * bool(others)
        )
    outcome.analysed = len(chosen) - outcome.resumed
    if settings.pbp:
        outcome.without_log = sorted(id for id, (_, game) in chosen.items() if game.provenance.log is None)
    progress("Writing the tables", len(to_do), len(to_do))
    outcome.held = store.merge(recipe)
    return outcome


def _is_fullest(
    path: Path, game: StoredGame, chosen: dict[str, tuple[Path, StoredGame]], outcome: Outcome
) -> bool:
    """A game counts once: of two files that hold it, the one with more frames is kept."""
    rivals = [(path, game)] + ([chosen[game.game_id]] if game.game_id in chosen else [])
    best, *rest = sorted(rivals, key=lambda rival: (-(rival[1].provenance.frames or 0), rival[0]))
    chosen[game.game_id] = best
    for other, _ in rest:
        outcome.skipped[other] = f"{other} is game {game.game_id} again; {best[0]} was used."
    return best[0] == path
