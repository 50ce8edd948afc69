"""One run over game files: what is left to do, which results are kept, and what to tell the user."""

import dataclasses
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from weakside.analysis.pipeline.game_cache import TABLE_FILES, Store, StoredGame
from weakside.analysis.pipeline.one_game import Settings
from weakside.analysis.pipeline.resuming import Chosen, Inputs
from weakside.analysis.pipeline.same_game import same_play
from weakside.analysis.pipeline.workers import analyze_all
from weakside.analysis.progress import Progress
from weakside.engine.errors import WeaksideError
from weakside.feeds.discovery import Unpack
from weakside.feeds.play_by_play.read import unread_logs
from weakside.feeds.players import NOBODY_KNOWN, knows_nobody


@dataclass
class Outcome:
    analysed: int = 0
    resumed: int = 0  # found done by an earlier run
    held: int | None = None  # games in the tables, with those of earlier runs; None if they wait for a shard
    skipped: dict[Path, str] = field(default_factory=dict)
    without_log: list[str] = field(default_factory=list)
    strangers: list[str] = field(default_factory=list)  # games that the players file knows nothing of
    older: list[str] = field(default_factory=list)  # games kept as another version made them
    players: str = ""  # what was read from which players file
    notes: list[str] = field(default_factory=list)

    def problems(self) -> list[str]:
        lines = [f"Skipped: {reason}" for _, reason in sorted(self.skipped.items())]
        if self.without_log:
            lines.append(f"No play-by-play, so outcomes are from tracking: {', '.join(self.without_log)}")
        if self.strangers:
            lines.append(f"{NOBODY_KNOWN}: {', '.join(self.strangers)}")
        if self.older:
            lines.append(
                f"Kept as another version of Weakside analysed them: {_some(self.older)}. "
                "Name their files to analyse them again."
            )
        return self.notes + lines


def run(
    out: Path,
    paths: Sequence[Path],
    all_shards: Collection[Path],
    settings: Settings,
    jobs: int | None,
    progress: Progress,
    unpack: Unpack,
    replace: bool = False,
) -> Outcome:
    store, outcome, names = Store(out), Outcome(), {path.name for path in all_shards}
    store.output.refuse_to_overwrite(TABLE_FILES)
    before = store.games()
    staying = [game for game in before if game.exported or game.provenance.source not in names]
    settings = _keeping_threshold(settings, staying)
    _refuse_to_mix(out, settings, staying)
    inputs = Inputs(store.output, settings)
    chosen = inputs.already_done(paths, before, progress)
    outcome.resumed = len(chosen)
    to_do = sorted(set(paths) - {path for path, _ in chosen.values()})
    known, begun = {game.game_id: game for game in before}, False
    with store.output.scratch() as scratch:
        for path, draft, result in analyze_all(to_do, settings, scratch, jobs, progress, unpack):
            if isinstance(result, str):
                outcome.skipped[path] = result
                continue
            with store.turn():
                if not begun:  # of two runs that started together, the first to store a game has the folder
                    newcomers = [game for game in store.games() if game != known.get(game.game_id)]
                    _refuse_to_mix(out, settings, newcomers)
                held, rival = store.game(result.game_id), chosen.get(result.game_id)
                if held and (rival or not replace):
                    if not _is_same(held, store.folder_of(held.game_id), result, draft):
                        outcome.skipped[path] = _id_taken(path, held, result, replaceable=not rival)
                        continue
                    if not _is_better(result, held, settings, of_this_run=bool(rival)):
                        outcome.skipped[path] = f"{path} is game {held.game_id} again; {held.path} was used."
                        continue
                if rival:
                    outcome.skipped[rival[0]] = f"{rival[0]} is game {result.game_id} again; {path} was used."
                store.commit(draft, result.game_id)
            chosen[result.game_id], begun = (path, result), True
            inputs.note(path, result)

    if settings.pbp:
        outcome.notes += [
            f"Not read as play-by-play: {reason}" for reason in unread_logs(settings.pbp.source)
        ]
    if paths and not chosen:
        first, *others = (reason for _, reason in sorted(outcome.skipped.items()))
        raise WeaksideError(
            first + f" (and none of the other {len(others)} files could be analysed)" * bool(others)
        )
    _take_stock(outcome, chosen, settings)
    if chosen or before:
        with store.turn():
            inputs.save()
            _publish(store, settings, names - {path.name for path in paths}, outcome, progress)
    return outcome


def _keeping_threshold(settings: Settings, staying: list[StoredGame]) -> Settings:
    """A new version's default threshold must not shut a user out of his folder."""
    older = [game for game in staying if not game.exported and not game.of_this_version]
    if settings.threshold is None and older:
        return dataclasses.replace(settings, threshold=older[0].provenance.threshold)
    return settings


def _refuse_to_mix(out: Path, settings: Settings, games: list[StoredGame]) -> None:
    if not (others := [game for game in games if not settings.suits(game)]):
        return
    made, ids = others[0].provenance, _some([game.game_id for game in others])
    if others[0].exported:
        raise WeaksideError(f"{out} holds exported games ({ids}); analyse into another folder")
    raise WeaksideError(
        f"{out} holds games made with other models or another threshold ({ids}: --models {made.models} "
        f"--threshold {made.threshold:g}); use those, analyse those games again too, or use another folder"
    )


def _is_same(held: StoredGame, folder: Path, game: StoredGame, draft: Path) -> bool:
    return held.source_digest == game.source_digest or (held.teams == game.teams and same_play(folder, draft))


def _id_taken(path: Path, held: StoredGame, game: StoredGame, replaceable: bool) -> str:
    differs = "of other teams" if held.teams != game.teams else "with other play"
    return (
        f"{path}: the folder already has a game {game.game_id}, {differs}, from {held.path}; "
        f"give each game its own id or file name{', or add --replace' * replaceable}."
    )


def _is_better(game: StoredGame, held: StoredGame, settings: Settings, of_this_run: bool) -> bool:
    """A game counts once, from the file with more frames or, if they are level, from this run's first."""
    more = (game.provenance.frames or 0) - (held.provenance.frames or 0)
    if of_this_run:
        return more > 0 or (more == 0 and str(game.path) < str(held.path))
    same_file = game.path == held.path or game.source_digest == held.source_digest
    return more >= 0 or same_file or not settings.suits(held)


def _take_stock(outcome: Outcome, chosen: Chosen, settings: Settings) -> None:
    outcome.analysed = len(chosen) - outcome.resumed
    for game_id, (path, game) in sorted(chosen.items()):
        outcome.notes += [f"{path}: {note}" for note in game.provenance.notes or ()]
        if settings.pbp and not game.has_log:
            outcome.without_log.append(game_id)
        if knows_nobody(settings.players, game.matchup):
            outcome.strangers.append(game_id)


def _publish(
    store: Store, settings: Settings, other_shards: set[str], outcome: Outcome, progress: Progress
) -> None:
    """Write the tables, unless they would mix settings. Until then they stay as they were."""
    games = store.games()
    ours = [game for game in games if game.provenance.source not in other_shards]
    try:
        _refuse_to_mix(store.output.folder, settings, ours)
    except WeaksideError as error:
        reasons = [f"the tables are as they were, since {error}", *outcome.skipped.values()]
        raise WeaksideError("\nSkipped: ".join(reasons)) from None
    if all(map(settings.suits, games)):
        store.merge(games, progress)
        outcome.held = len(games)
    outcome.older = [game.game_id for game in ours if game.recipe != settings.recipe]


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:3]) + f" and {len(ids) - 3} more" * (len(ids) > 3)
