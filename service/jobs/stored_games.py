"""Stored games as plain calls, for code that runs off the event loop."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterator
from typing import TYPE_CHECKING

import msgspec

from weakside.analysis.possessions import Record, record_of
from weakside.engine.errors import WeaksideError
from weakside.engine.events import Event, Tick
from weakside.engine.matchup import Matchup
from weakside.service.game_log import PAGE, open_log
from weakside.service.game_log.base import DRAFT, Entry, GameRecord
from weakside.service.settings import Settings

if TYPE_CHECKING:
    from weakside.analysis.tables.read import Analysis

CACHED_GAMES = 32  # the events of each, less its ticks, take about 2 MB
FRAMES_PER_READ = 500  # Redis serves nobody else meanwhile

decode_event = msgspec.json.Decoder(Event).decode


class StoredGames:
    def __init__(self, settings: Settings) -> None:
        self._run = asyncio.new_event_loop().run_until_complete
        self._log = self._run(open_log(settings))
        self._plays: OrderedDict[str, list[Event]] = OrderedDict()
        self._records: OrderedDict[str, tuple[list[Event], Record]] = OrderedDict()

    @property
    def folder(self) -> "Analysis | None":
        """Under `weakside open`, the tables of all the games."""
        return self._log.analysis() if hasattr(self._log, "analysis") else None

    def listed(self) -> list[GameRecord]:
        return [game for game in self._run(self._log.games()) if game.id[0] != DRAFT]

    def game(self, game_id: str) -> GameRecord:
        """With its rosters."""
        if (record := self._run(self._log.game(game_id))) is None:
            raise WeaksideError(f"no game {game_id}")
        record.heading.matchup = self.matchup(record)
        return record

    def matchup(self, record: GameRecord) -> Matchup:
        return self._run(self._log.matchup(record.epoch)) or record.matchup

    def part(self, epoch: str, name: str) -> bytes:
        return self._run(self._log.parts(epoch, [name]))[0] or b""

    def appends(self, record: GameRecord) -> Iterator[bytes]:
        """The frames of each."""
        page = max(
            1, min(FRAMES_PER_READ * record.revision // max(record.progress.frames, 1), FRAMES_PER_READ)
        )
        for after in range(0, record.revision, page):
            yield from self._run(self._log.frames(record.epoch, after, page))

    def entries(self, record: GameRecord, after: int = 0, ticks: bool = True) -> list[Entry]:
        entries: list[Entry] = []
        while page := self._run(self._log.events(record.epoch, after, PAGE, ticks)):
            entries += page
            after = page[-1].seq
        return entries

    def events(self, record: GameRecord, after: int = 0, ticks: bool = True) -> list[Event]:
        return [decode_event(entry.body) for entry in self.entries(record, after, ticks)]

    def plays(self, record: GameRecord) -> list[Event]:
        """A game's events but for ticks. Only those that are new since the last call are read."""
        plays = self._plays.pop(record.epoch, [])
        # The last one is read again: if it has changed, the store lost its tail in between.
        fresh = self.events(record, plays[-1].seq - 1 if plays else 0, ticks=False)
        if fresh[:1] == plays[-1:] or not plays:
            plays[-1:] = fresh
        else:
            plays = self.events(record, ticks=False)
        self._plays[record.epoch] = plays
        if len(self._plays) > CACHED_GAMES:
            self._plays.popitem(last=False)
        return plays

    def record(self, game: GameRecord) -> Record:
        """It is folded again only when there is a new play: most new events are ticks."""
        plays = self.plays(game)
        last, record = self._records.pop(game.epoch, (None, None))
        if record is None or last != plays[-1:]:
            record = record_of(game.matchup, plays)
        self._records[game.epoch] = plays[-1:], record
        if len(self._records) > CACHED_GAMES:
            self._records.popitem(last=False)
        return record

    def last_tick(self, record: GameRecord) -> Tick | None:
        seq = record.progress.last_tick
        entries = self._run(self._log.events(record.epoch, seq - 1, 1)) if seq else []
        return msgspec.json.decode(entries[0].body, type=Tick) if entries else None
