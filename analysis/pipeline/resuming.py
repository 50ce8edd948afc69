"""Which games are done already. A file is read to tell only if the disk says that it may have changed."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from weakside import feeds
from weakside.analysis.pipeline.game_cache import StoredGame
from weakside.analysis.pipeline.game_inputs import log_of
from weakside.analysis.pipeline.one_game import Settings, log_digest
from weakside.analysis.pipeline.safe_output import Output, digest_of, stamp_of
from weakside.analysis.progress import Progress, tracked
from weakside.engine.errors import WeaksideError

Chosen = dict[str, tuple[Path, StoredGame]]  # by game id, with its file
Digests = dict[str, tuple[str, str]]  # of each game file and log: its files' stamp, and its digest

SETTLED_SECONDS = 2.0  # the coarsest clock of a disk: a file any younger can change again and look the same


class Inputs:
    """The digests of one run's files, which the folder keeps for the next run."""

    def __init__(self, output: Output, settings: Settings) -> None:
        self._settings, self._path = settings, output.private / "inputs.msgpack"
        self._began, self._known = time.time(), self._saved()
        self._found: Digests = {}

    def already_done(self, paths: Sequence[Path], stored: Sequence[StoredGame], progress: Progress) -> Chosen:
        """The stored games that the settings would make again from one of `paths`."""
        current = {
            (game.provenance.source, game.source_digest): game
            for game in stored
            if game.recipe == self._settings.recipe
        }
        names = {name for name, _ in current}
        done = {}
        for path in tracked([each for each in paths if each.name in names], "Looking for changes", progress):
            with suppress(WeaksideError, OSError):  # reported when the file is analysed
                game = current.get((path.name, self._of_source(path)))
                if (
                    game
                    and game.players_digest == self._settings.players_digest(game.game_id, game.matchup)
                    and game.log_digest == self._of_log(game.game_id)
                ):
                    done[game.game_id] = (path, game)
        return done

    def note(self, path: Path, game: StoredGame) -> None:
        """Take the digests of a game that this run has analysed."""
        with suppress(WeaksideError, OSError):
            self._of_source(path, game.source_digest)
            self._of_log(game.game_id, game.log_digest)

    def save(self) -> None:
        """Within a turn. What is lost here is only worked out again."""
        if self._found:
            self._path.write_bytes(msgspec.msgpack.encode(self._saved() | self._found))

    def _saved(self) -> Digests:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.msgpack.decode(self._path.read_bytes(), type=Digests)
        return {}

    def _of_source(self, path: Path, given: str | None = None) -> str:
        files = feeds.files_of(path)
        return self._digest(f"file {path.absolute()!r}", files, lambda: given or digest_of(*files))

    def _of_log(self, game_id: str, given: str | None = None) -> str:
        if (logs := self._settings.pbp) is None:
            return log_digest(None)
        key = f"log {self._settings.recipe} {game_id}"  # other code may read it otherwise
        return self._digest(key, logs.bearing_on(game_id), lambda: given or log_digest(log_of(game_id, logs)))

    def _digest(self, key: str, files: list[Path], read: Callable[[], str]) -> str:
        stamp = stamp_of(*files)
        if (known := self._known.get(key)) and known[0] == stamp:
            return known[1]
        digest = read()
        changed = (max(each.st_mtime, each.st_ctime) for each in map(Path.stat, files))
        if max(changed, default=0) < self._began - SETTLED_SECONDS:
            self._found[key] = stamp, digest
        return digest
