"""An analysis folder, seen as a log of finished games that cannot be written."""

import asyncio
import hashlib
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn

import msgspec
from msgspec import Struct

from weakside.analysis.pipeline.game_cache import Store, StoredGame
from weakside.analysis.progress import in_lines
from weakside.analysis.tables.read import Analysis
from weakside.engine.errors import WeaksideError
from weakside.engine.events import Event, Tick
from weakside.engine.matchup import Matchup, Team
from weakside.service.game_log.base import EPOCH_BITS, Entry, GameRecord, Heading, Progress

OPEN_GAMES = 4  # each takes about 40 MB


class Head(Struct, gc=False):
    type: str
    possession: int | None


_decode_head, _decode = msgspec.msgpack.Decoder(Head).decode, msgspec.msgpack.Decoder(Event).decode


class OpenGame:
    """A game's events, numbered by their place. Most are ticks, which stay packed until they are wanted."""

    def __init__(self, store: Store, stored: StoredGame) -> None:
        self.matchup, self._packed = stored.matchup, store.packed_events(stored)
        self.heads = list(map(_decode_head, self._packed))
        places = [seq for seq, head in enumerate(self.heads, 1) if head.type != "tick"]
        events = store.events(stored, [self._packed[seq - 1] for seq in places])
        self._plays = dict(zip(places, events, strict=True))
        self.last_tick = next((seq for seq in range(len(self.heads), 0, -1) if seq not in self._plays), 0)

    def event(self, seq: int) -> Event:
        event = self._plays.get(seq) or _decode(self._packed[seq - 1])
        event.seq = seq
        return event


class FolderLog:
    """A game is read when it is first asked for, and all is read afresh when `analyze` changes the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._store = folder, Store(folder)
        self._open = lru_cache(OPEN_GAMES)(self._read)
        self.finished = asyncio.Event()
        self._read_folder()

    def _read_folder(self) -> None:
        self._analysis, self._written = Analysis(self._folder, in_lines()), self._written_at()
        self._records = {
            row["game_id"]: self._record(row) for row in self._analysis.games.iter_rows(named=True)
        }
        self._ids = {record.epoch: id for id, record in self._records.items()}

    def _written_at(self) -> float:
        return max((path.stat().st_mtime for path in self._folder.glob("*.parquet")), default=0.0)

    def analysis(self) -> Analysis:
        if self._written != self._written_at():
            self._read_folder()
        return self._analysis

    def _record(self, row: dict[str, Any]) -> GameRecord:
        id = row["game_id"]
        home, away = (
            Team(*(row[f"{side}_{field}"] for field in ("id", "name", "abbreviation")))
            for side in ("home", "away")
        )
        heading = Heading(Matchup(home, away, row["court"], row["synthetic"]), "analysis", self._written)
        progress = Progress(
            row["models"] or "default", row["threshold"] or 0.0, row["frames"] or 0, ended=True
        )
        epoch = hashlib.sha256(f"{id} {self._written}".encode()).hexdigest()[: EPOCH_BITS // 4]
        return GameRecord(id, epoch, "", 0, 0, 0.0, heading, progress)

    def _read(self, epoch: str) -> OpenGame:
        if (id := self._ids.get(epoch)) is None or (stored := self._store.game(id)) is None:
            raise WeaksideError(
                f"{self._folder} no longer holds this game's events; run `weakside analyze` again"
            )
        return OpenGame(self._store, stored)

    async def games(self) -> list[GameRecord]:
        """How far each went is filled in only once `game` has read it."""
        self.analysis()
        return list(self._records.values())

    async def game(self, game_id: str) -> GameRecord | None:
        self.analysis()
        if (record := self._records.get(game_id)) and not record.last_seq:
            game, progress = self._open(record.epoch), record.progress
            record.last_seq, progress.last_tick = len(game.heads), game.last_tick
            progress.possessions = max((head.possession or 0 for head in game.heads), default=0)
            if game.last_tick and isinstance(tick := game.event(game.last_tick), Tick):
                progress.time, progress.period, progress.game_clock = tick.time, tick.period, tick.game_clock
                progress.score = tick.score
        return record

    async def matchup(self, epoch: str) -> Matchup | None:
        stored = self._store.game(self._ids[epoch]) if epoch in self._ids else None
        return stored.matchup if stored else None

    async def events(self, epoch: str, after: int, limit: int, ticks: bool = True) -> list[Entry]:
        game = self._open(epoch)
        places = (
            seq
            for seq in range(after + 1, len(game.heads) + 1)
            if ticks or game.heads[seq - 1].type != "tick"
        )
        return [Entry.of(game.event(seq)) for seq in islice(places, limit)]

    async def possession(self, epoch: str, number: int) -> list[Entry]:
        game = self._open(epoch)
        return [
            Entry.of(game.event(seq)) for seq, head in enumerate(game.heads, 1) if head.possession == number
        ]

    async def maintain(self) -> None:
        await asyncio.Event().wait()

    async def close(self) -> None:
        self._open.cache_clear()

    async def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise WeaksideError("this is an analysis folder, which `weakside open` only reads")

    claim = redeclare = renew = release = append = correct = sync = rename = delete = check = _refuse
    snapshot = frames = follow = parts = put = _refuse
