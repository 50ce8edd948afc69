"""A game that this replica owns: its engine, and what has yet to be stored."""

import asyncio
import logging
import time
from collections.abc import Mapping
from functools import partial

import msgspec

from weakside.engine import Engine
from weakside.engine.events import Event, Possession, Tick
from weakside.engine.matchup import Matchup, Player
from weakside.engine.models.sets import ModelSet
from weakside.feeds.protocol import Ack, Frame, Refusal, to_frames
from weakside.service import metrics
from weakside.service.game_log import frame_pages
from weakside.service.game_log.base import Append, Entry, GameLog, GameRecord, Jump, Progress

SNAPSHOT_FRAMES = 750  # besides one at each possession, so that a takeover after half-time is as quick

decode_frames = msgspec.msgpack.Decoder(list[Frame]).decode
logger = logging.getLogger("weakside")


def note(progress: Progress, events: list[Event]) -> None:
    """Bring a game's progress up to date with its events."""
    for event in events:
        if isinstance(event, Tick):
            progress.last_tick = event.seq
        elif isinstance(event, Possession):
            progress.possessions = max(progress.possessions, event.possession)


class LiveGame:
    def __init__(
        self,
        record: GameRecord,
        matchup: Matchup,
        models: ModelSet,
        threshold: float,
        players: Mapping[str, Player] | None = None,
    ) -> None:
        self.id, self.epoch, self.owner = record.id, record.epoch, record.owner
        self.ack = Ack(record.progress.time, record.ended)  # what is known to be stored
        self.failure: Refusal | None = None  # once set, the engine is ahead of the log and of no more use
        self.changed = asyncio.Event()  # set with either of those
        self.frames: list[Frame] = []  # valued, and waiting to be stored
        self.entries: list[Entry] = []
        self.waiting_since = 0.0  # when the frame that caused the first of those entries arrived
        self._new_engine = partial(Engine, matchup, models, threshold, players)
        self._engine = self._new_engine()
        self._progress = msgspec.structs.replace(record.progress, models=models.name, threshold=threshold)
        self._revision, self._seq = record.revision, record.last_seq
        self._snapshot_due = 0  # as a count of frames

    async def resume(self, log: GameLog) -> None:
        """Bring the engine to where the log ends."""
        if not self._revision or self._progress.ended:
            return
        revision, snapshot = await log.snapshot(self.epoch)
        if exact := self._engine.restore(snapshot):
            async for page in frame_pages(log, self.epoch, revision):
                for stored in filter(None, map(decode_frames, page)):
                    self._engine.feed(to_frames(stored))
                    await asyncio.sleep(0)
            exact = self._engine.seq == self._seq
        if not exact:
            self._cut()
        how = "exact" if exact else "cut"
        metrics.RESUMES.labels(how).inc()
        logger.info("game resumed", extra={"game": self.id, "how": how, "seq": self._seq})

    def _cut(self) -> None:
        self._engine = self._new_engine()
        self._snapshot_due = 0
        self._engine.resume_after_cut(
            seq=self._seq, possession=self._progress.possessions, last_time=self._progress.time
        )

    def feed(self, frames: list[Frame], arrived: float, jump: Jump | None = None) -> Refusal | None:
        if self._progress.time is not None and frames[0].time < self._progress.time:
            self._progress.time = None  # the last jump in time turned out to be a mistake
            self._cut()
        try:
            events = self._engine.feed(to_frames(frames))
        except Exception:
            # Otherwise the feed would send the same frame again, and the game would never get past it.
            logger.exception("the engine failed", extra={"game": self.id})
            self._cut()
            return Refusal("engine_failed", "these frames were dropped, as at a cut", time=frames[-1].time)
        progress, last = self._progress, frames[-1]
        progress.frames += len(frames)
        progress.jump = jump
        progress.time, (progress.period, progress.score) = last.time, last.standing()
        progress.game_clock, progress.shot_clock = last.game_clock, last.shot_clock
        self.frames += frames
        if events:
            self._add(events, arrived)
        return None

    def finish(self) -> None:
        self._add(self._engine.finish(), time.perf_counter())
        self._progress.ended = True

    def _add(self, events: list[Event], arrived: float) -> None:
        possessions = self._progress.possessions
        note(self._progress, events)
        if self._progress.possessions != possessions:
            self._snapshot_due = 0
        if not self.entries:
            self.waiting_since = arrived
        self.entries += map(Entry.of, events)
        self._seq = events[-1].seq

    @property
    def all_stored(self) -> bool:
        return self.ack.time == self._progress.time and self.ack.ended == self._progress.ended

    def drain(self) -> Append:
        """Hand over all that is waiting, as one step of the log."""
        snapshot = b""
        if self._progress.frames >= self._snapshot_due and not self._progress.ended:
            snapshot = self._engine.snapshot()
            self._snapshot_due = self._progress.frames + SNAPSHOT_FRAMES
        frames, progress = msgspec.msgpack.encode(self.frames), msgspec.structs.replace(self._progress)
        append = Append(
            self.id, self.epoch, self.owner, self._revision, frames, self.entries, progress, snapshot
        )
        self.frames, self.entries = [], []
        self._revision += 1
        return append
