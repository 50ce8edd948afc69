"""Each analysed game, kept by itself, and the tables merged from them.

A game is committed by renaming its folder, so a run can stop at any moment and resume, and several
machines can fill one folder.
"""

import hashlib
import shutil
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path

import msgspec
import polars as pl

from weakside.analysis.pipeline.safe_output import Output, digest_of
from weakside.analysis.tables.build import TABLE_NAMES, Provenance, Tables, game_tables
from weakside.analysis.tables.read import FORMAT
from weakside.engine.errors import WeaksideError
from weakside.engine.events import Event
from weakside.engine.matchup import Matchup

TABLE_FILES = [f"{name}.parquet" for name in TABLE_NAMES]


class StoredGame(msgspec.Struct, kw_only=True):
    game_id: str
    matchup: Matchup
    provenance: Provenance
    recipe: str  # what all the games of a folder must share: code, models and threshold
    path: str | None = None
    source_digest: str | None = None
    extras_digest: str | None = None  # of its play-by-play and the players file
    format: dict[str, str] = msgspec.field(default_factory=FORMAT.copy)


@cache
def code_digest() -> str:
    """Changes with any code that could change a table, so a stale game is never taken as done."""
    root = Path(__file__).parent
    sources = sorted(root.glob("*.py"))
    for package in ("engine", "feeds", "kernels"):
        sources += sorted((root.parent / package).rglob("*.py"))
    return digest_of(*sources)


def write_game(draft: Path, game: StoredGame, tables: Tables, events: Sequence[Event]) -> None:
    """Write a game into a new folder, for `Store.commit`."""
    draft.mkdir()
    packed = pl.Series("event", list(map(msgspec.msgpack.Encoder().encode, events)), pl.Binary)
    packed.to_frame().write_parquet(draft / "events.parquet", compression_level=1, statistics=False)
    for name, table in tables.items():
        table.write_parquet(draft / f"{name}.parquet", compression_level=1, metadata=FORMAT)
    (draft / "game.json").write_bytes(msgspec.json.encode(game))


class Store:
    def __init__(self, folder: Path) -> None:
        self.output = Output(folder)
        self._games = self.output.private / "games"

    def games(self) -> list[StoredGame]:
        games = []
        for path in self._games.glob("*/game.json"):
            try:
                games.append(msgspec.json.decode(path.read_bytes(), type=StoredGame))
            except FileNotFoundError:  # another shard is replacing it
                continue
            except msgspec.DecodeError:
                raise self._unreadable() from None
        if any(game.format != FORMAT for game in games):
            raise self._unreadable()
        return sorted(games, key=lambda game: game.game_id)

    def events(self, game_id: str) -> list[Event]:
        packed = pl.read_parquet(self._folder_of(game_id) / "events.parquet", glob=False)["event"]
        return list(map(msgspec.msgpack.Decoder(Event).decode, packed))

    def check(self, recipe: str, sources: Collection[str] = ()) -> None:
        """Refuse, before any work, a run that would overwrite a user's file or drop earlier games."""
        self.output.refuse_to_overwrite(TABLE_FILES)
        if others := [g for g in self.games() if g.recipe != recipe and g.provenance.source not in sources]:
            raise WeaksideError(
                f"{self.output.folder} holds {len(others)} other game(s), such as {others[0].game_id}, "
                "made with other models, another threshold or another version; "
                "analyse those again too, or use another folder"
            )

    def commit(self, draft: Path, game_id: str) -> None:
        folder = self._folder_of(game_id)
        self._games.mkdir(exist_ok=True)
        if folder.exists():
            folder.rename(draft.with_suffix(".replaced"))
        draft.rename(folder)
        shutil.rmtree(draft.with_suffix(".replaced"), ignore_errors=True)

    def merge(self, recipe: str) -> int:
        """Write each table over all stored games, and return how many they are."""
        merged: list[StoredGame] = []
        # Look again afterwards: another shard may have added games, and its tables were just replaced.
        while (games := [game for game in self.games() if game.recipe == recipe]) != merged:
            with self.output.publishing() as draft:
                for name in TABLE_FILES:
                    _concatenate([self._folder_of(game.game_id) / name for game in games], draft / name)
            merged = games
        return len(merged)

    def _folder_of(self, game_id: str) -> Path:
        return self._games / hashlib.sha256(game_id.encode()).hexdigest()[:16]

    def _unreadable(self) -> WeaksideError:
        return WeaksideError(
            f"{self.output.folder} is damaged or from another version of Weakside; analyse into a new folder"
        )


def _concatenate(parts: list[Path], target: Path) -> None:
    if len(parts) == 1:
        shutil.copyfile(parts[0], target)
    else:
        rows = pl.scan_parquet(parts, glob=False, hive_partitioning=False)
        rows.sink_parquet(target, compression_level=1, metadata=FORMAT)


def save_games(out: Path, games: Iterable[tuple[str, Matchup, Sequence[Event], Provenance]]) -> int:
    """Add games whose events were made live to an analysis folder; return how many it then holds."""
    store, recipe = Store(out), f"live {code_digest()}"
    store.check(recipe)
    with store.output.scratch() as scratch:
        for game_id, matchup, events, provenance in games:
            game = StoredGame(game_id=game_id, matchup=matchup, provenance=provenance, recipe=recipe)
            write_game(scratch / "game", game, game_tables(game_id, matchup, events, provenance), events)
            store.commit(scratch / "game", game_id)
    return store.merge(recipe)
