"""Each analysed game, kept by itself, and the tables merged from them.

A game is committed by renaming its folder, so a run can stop at any moment and resume. Runs that share a
folder take turns to commit and to merge. The tables always hold every game that they held before.
"""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
import polars as pl
from filelock import FileLock

from weakside.analysis.pipeline.code_digest import code_digest
from weakside.analysis.pipeline.format_one import restore_marks
from weakside.analysis.pipeline.merging import Piece, merge_tables
from weakside.analysis.pipeline.safe_output import Output, checksum_of
from weakside.analysis.progress import Progress, silently
from weakside.analysis.tables.build import TABLE_NAMES, Provenance, Tables, game_tables
from weakside.analysis.tables.read import FORMAT
from weakside.engine.errors import WeaksideError
from weakside.engine.events import Event
from weakside.engine.matchup import Matchup

TABLE_FILES = [f"{name}.parquet" for name in TABLE_NAMES]
LIVE = "live"  # begins the recipe of a game that a service made


class StoredGame(msgspec.Struct, kw_only=True):
    game_id: str
    matchup: Matchup
    provenance: Provenance
    recipe: str  # the digests of its code and models, and its threshold
    path: str | None = None
    source_digest: str | None = None
    log_digest: str | None = None
    players_digest: str | None = None  # of what the players file says of its players
    tables_digest: str | None = None
    has_log: bool = False
    format: dict[str, str] = msgspec.field(default_factory=FORMAT.copy)

    @property
    def exported(self) -> bool:
        return self.recipe.startswith(LIVE)

    @property
    def of_this_version(self) -> bool:
        return code_digest() in self.recipe

    @property
    def teams(self) -> tuple[str, str]:
        return self.matchup.home.id, self.matchup.away.id


def write_game(draft: Path, game: StoredGame, tables: Tables, events: Sequence[Event]) -> None:
    """Write a game into a new folder, for `Store.commit`."""
    draft.mkdir()
    packed = pl.Series("event", list(map(msgspec.msgpack.Encoder().encode, events)), pl.Binary)
    packed.to_frame().write_parquet(draft / "events.parquet", compression_level=1, statistics=False)
    for name, table in tables.items():
        table.write_parquet(draft / f"{name}.parquet", compression_level=1, metadata=FORMAT)
    game.tables_digest = checksum_of(*(draft / name for name in TABLE_FILES))
    (draft / "game.json").write_bytes(msgspec.json.encode(game))


class Store:
    def __init__(self, folder: Path) -> None:
        self.output = Output(folder)
        self._games, self._replaced = self.output.private / "games", self.output.private / "replaced"

    def games(self) -> list[StoredGame]:
        games = filter(None, map(self._read, self._games.glob("*/")))
        return sorted(games, key=lambda game: game.game_id)

    def game(self, game_id: str) -> StoredGame | None:
        return self._read(self.folder_of(game_id))

    def packed_events(self, game: StoredGame) -> list[bytes]:
        return pl.read_parquet(self.folder_of(game.game_id) / "events.parquet", glob=False)["event"].to_list()

    def events(self, game: StoredGame, packed: list[bytes] | None = None) -> list[Event]:
        """All of them, or some of its `packed_events`."""
        packed = self.packed_events(game) if packed is None else packed
        events: list[Event] = list(map(msgspec.msgpack.Decoder(Event).decode, packed))
        if game.provenance.log:  # which only version 0.1.0 kept here
            restore_marks(events, self.folder_of(game.game_id))
        return events

    def folder_of(self, game_id: str) -> Path:
        return self._games / hashlib.sha256(game_id.encode()).hexdigest()[:16]

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Keep other runs from changing the folder. The system ends the turn of a run that is killed."""
        self._games.mkdir(parents=True, exist_ok=True)
        self._replaced.mkdir(exist_ok=True)
        with FileLock(self.output.private / "lock"):
            self._settle()
            yield

    def commit(self, draft: Path, game_id: str) -> None:
        """Within a turn, store a game in place of any with its id."""
        folder = self.folder_of(game_id)
        if folder.exists():
            folder.rename(self._replaced / folder.name)
        draft.rename(folder)
        self._settle()

    def merge(self, games: Sequence[StoredGame], progress: Progress = silently) -> None:
        """Within a turn, bring each table up to date with all the stored `games`."""
        pieces = [
            Piece(f"{game.game_id} {game.tables_digest}", self.folder_of(game.game_id), game.of_this_version)
            for game in games
        ]
        merge_tables(self.output, pieces, progress)

    def _settle(self) -> None:
        """Drop each game that was replaced, or put it back if its run stopped between the two renames."""
        for old in self._replaced.iterdir():
            if (self._games / old.name).exists():
                shutil.rmtree(old)
            else:
                old.rename(self._games / old.name)

    def _read(self, folder: Path) -> StoredGame | None:
        try:
            game = msgspec.json.decode((folder / "game.json").read_bytes(), type=StoredGame)
        except FileNotFoundError:
            return None
        except msgspec.DecodeError as error:
            raise WeaksideError(f"{folder / 'game.json'} is damaged: {error}") from None
        if game.format != FORMAT:
            raise WeaksideError(
                f"{self.output.folder} is from a later version of Weakside; upgrade to open it"
            )
        return game


class Saved(NamedTuple):
    saved: list[str]
    taken: list[str]  # ids under which the folder has something else


def save_games(
    out: Path, games: Iterable[tuple[str, Matchup, Sequence[Event], Provenance]], replace: bool = False
) -> Saved:
    """Add games whose events were made live to a folder. A game replaces only an earlier part of itself."""
    store, result = Store(out), Saved([], [])

    def refuse_analysed_games() -> None:
        if analysed := [game.game_id for game in store.games() if not game.exported]:
            raise WeaksideError(
                f"{out} holds analysed games, such as {analysed[0]}; export to another folder"
            )

    store.output.refuse_to_overwrite(TABLE_FILES)
    refuse_analysed_games()
    with store.output.scratch() as scratch:
        try:
            for number, (game_id, matchup, events, provenance) in enumerate(games):
                draft, recipe = scratch / str(number), f"{LIVE} {code_digest()}"
                game = StoredGame(game_id=game_id, matchup=matchup, provenance=provenance, recipe=recipe)
                write_game(draft, game, game_tables(game_id, matchup, events, provenance), events)
                with store.turn():
                    if not result.saved:  # another run may have begun on the folder since
                        refuse_analysed_games()
                    if not replace and (held := store.game(game_id)):
                        earlier = store.events(held)
                        if held.teams != game.teams or earlier != list(events[: len(earlier)]):
                            result.taken.append(game_id)
                            continue
                    store.commit(draft, game_id)
                result.saved.append(game_id)
        finally:
            if result.saved:
                with store.turn():
                    store.merge(store.games())
    return result
