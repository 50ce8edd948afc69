"""A game that this replica owns: its frames' way through the check and the engine, and into the log."""

import asyncio
import logging
import math
import random
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from weakside.engine import Engine, feed_together
from weakside.engine.events import Event, Possession, Tick
from weakside.engine.frames import Frames
from weakside.engine.matchup import Matchup, Player
from weakside.engine.models.sets import ModelSet
from weakside.feeds.basketball.check import BasketballCheck
from weakside.feeds.basketball.findings import Finding
from weakside.feeds.protocol import Frame, Packer, Refusal, to_frames
from weakside.service import metrics
from weakside.service.game_log import frame_pages
from weakside.service.game_log.base import Append, Entry, GameLog, GameRecord, Progress
from weakside.service.ingest.timeline import Stretch

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

SNAPSHOT_FRAMES = 1500  # at most between two, so a takeover replays no more
REPLAYED_FRAMES = 50  # between turns of the other games

DOUBTED = {"clock": "game_clock", "shot_clock": "shot_clock", "sides": "score"}  # by a finding with this code
FENCED = Refusal("fenced", "this connection no longer owns the game; connect again")

decode_frames = msgspec.msgpack.Decoder(list[Frame]).decode
_encode = msgspec.msgpack.Encoder().encode
logger = logging.getLogger("weakside")


class Snapshot(Struct):
    engine: bytes
    check: bytes


class Step(Struct):
    """Frames and their events, on their way to the log."""

    frames: list[Raw] = []
    events: list[Event] = []
    since: float = 0.0  # when the frame that caused the first event arrived


def note(progress: Progress, events: list[Event]) -> None:
    """Bring a game's progress up to date with its events."""
    for event in events:
        if isinstance(event, Tick):
            progress.last_tick = event.seq
        elif isinstance(event, Possession):
            progress.possessions = max(progress.possessions, event.possession)


class LiveGame:
    """A frame is taken, then valued, then stored, then durable. The session does the first.

    `tell` hears what the feed should know of its frames.
    """

    def __init__(
        self,
        record: GameRecord,
        matchup: Matchup,
        models: ModelSet,
        threshold: float,
        players: Mapping[str, Player],
        tell: Callable[[Refusal], None],
    ) -> None:
        self.id, self.epoch, self.owner = record.id, record.epoch, record.owner
        self.taken = replace(record.progress, models=models.name, threshold=threshold)
        self.stored = self.durable = record.progress
        self.revision, self._last_seq = record.revision, record.last_seq  # of what is stored
        self.waiting = Step()
        self.failure: Refusal | None = None  # once set, the engine is ahead of the log and of no more use
        self.unvalued = Packer()  # the last of those waiting
        self.on_durable: Callable[[], None] | None = None
        self.over = asyncio.Event()  # it failed, or its end became durable
        self._tell, self._arrived = tell, 0.0  # the first unvalued frame
        self._changed = asyncio.Event()
        self._new_engine = partial(Engine, matchup, models, threshold, players)
        self._engine, self._check = self._new_engine(), BasketballCheck(matchup)
        self._engine_time, self._shares_nets = -math.inf, True
        self._told: tuple[Finding | None, tuple[Finding, ...]] | None = None  # this connection
        self._snapshot_due = 0  # as a count of frames

    async def resume(self, log: GameLog) -> None:
        """Bring the check and the engine to where the log ends."""
        if not self.revision or self.taken.ended:
            return
        revision, saved = await log.snapshot(self.epoch)
        try:
            snapshot = msgspec.msgpack.decode(zstd.decompress(saved), type=Snapshot)
        except (msgspec.DecodeError, zstd.ZstdError):
            snapshot = Snapshot(b"", b"")
        checked, exact = self._check.restore(snapshot.check), self._engine.restore(snapshot.engine)
        if checked:
            async for page in frame_pages(log, self.epoch, revision):
                stored = [frame for append in page for frame in decode_frames(append)]
                for start in range(0, len(stored), REPLAYED_FRAMES):
                    for run in self._check.feed(
                        self._shifted(to_frames(stored[start : start + REPLAYED_FRAMES]))
                    ):
                        if exact:
                            self._engine.feed(run)
                    await asyncio.sleep(0)
        exact = exact and checked and self._engine.seq == self.taken.engine_seq
        if not exact:
            self.taken.engine_seq = self._last_seq
            self._cut(self.taken.time if self.taken.event_time is None else self.taken.event_time)
        self._engine_time = -math.inf if self._engine.last_time is None else self._engine.last_time
        how = "exact" if exact else "cut"
        metrics.RESUMES.labels(how).inc()
        logger.info("game resumed", extra={"game": self.id, "how": how, "seq": self._last_seq})

    def take(self, stretch: Stretch, arrived: float) -> None:
        """Take frames, whatever can be made of them."""
        taken, frames, last = self.taken, stretch.frames, stretch.frames[-1]
        if taken.shift != stretch.shift or (taken.time is not None and frames[0].time <= taken.time):
            value([self])
            self._snapshot_due = 0  # a takeover replays frames in order of time, under one shift
        taken.jump, taken.shift = stretch.jump, stretch.shift
        taken.second, taken.clocks = stretch.second, stretch.clocks
        taken.frames += len(frames)
        taken.time, (taken.period, taken.score) = last.time, last.standing()
        taken.game_clock, taken.shot_clock = last.game_clock, last.shot_clock
        if not self.unvalued.count:
            self._arrived = arrived
        for frame in frames:  # now, while it is in the processor's cache
            self.unvalued.add(frame)
            self.waiting.frames.append(Raw(_encode(frame)))

    def finish(self) -> None:
        value([self])
        self._arrived = time.perf_counter()
        for run in self._check.finish():
            _value([(self, run)])
        self._add(self._engine.finish())
        self.taken.ended = True
        self._tell_news()

    def _checked(self) -> list[Frames]:
        try:
            return self._check.feed(self._shifted(self.unvalued.take()))
        except Exception:
            self._recover()
            return []

    def _take_stock(self) -> None:
        taken, fault, notes = self.taken, self._check.fault, self._check.notes
        if fault or notes:
            for finding in filter(None, (fault, *notes)):
                if finding.code in DOUBTED:
                    setattr(taken, DOUBTED[finding.code], None)
        differs = (taken.shift or notes) and self._engine_time > -math.inf
        taken.event_time = self._engine_time if differs else None
        if self._told != (fault, notes):
            self._tell_news()

    def _recover(self) -> None:
        """Otherwise the feed would send the same frame again, and the game would never get past it."""
        logger.exception("the engine failed", extra={"game": self.id})
        self._cut(None)
        self._shares_nets = False  # if it was this game's doing, the next time must not cut the others
        self._tell(Refusal("engine_failed", "these frames are kept, with no values", kept=True))

    def _shifted(self, frames: Frames) -> Frames:
        if self.taken.shift:
            frames.records["time"] += self.taken.shift
        return frames

    def _engine_for(self, frames: Frames) -> Engine:
        times = frames.records["time"]
        if times.item(0) <= self._engine_time:  # a jump was taken back, or time is now read in another unit
            self._cut(None)
        self._engine_time = times.item(-1)
        return self._engine

    def _cut(self, last_time: float | None) -> None:
        self._engine, self._snapshot_due = self._new_engine(), 0
        self._engine.resume_after_cut(
            seq=self.taken.engine_seq, possession=self.taken.possessions, last_time=last_time
        )

    def _add(self, events: list[Event]) -> None:
        note(self.taken, events)
        if not self.waiting.events:
            self.waiting.since = self._arrived
        self.waiting.events += events
        self.taken.engine_seq = self._engine.seq

    def _tell_news(self) -> None:
        """What the check has found since the feed was last told."""
        (old_fault, old_notes), fault, notes = self._told or (None, ()), self._check.fault, self._check.notes
        self._told, self._snapshot_due = (fault, notes), 0
        self.taken.problem = fault.message if fault else None
        self.taken.court_in_doubt = any(each.code == "court" for each in (fault, *notes) if each)
        self.taken.notes = tuple(each.message for each in notes)
        news = [
            Refusal(each.code, each.message, each.field, kept=True) for each in notes if each not in old_notes
        ]
        if fault and fault != old_fault:
            message = f"{fault.message}. Frames are kept, with no values until this is mended"
            news.append(Refusal(fault.code, message, fault.field, kept=True))
        for each in news:
            logger.warning("the feed is doubtful", extra={"game": self.id, "cause": each.message})
            self._tell(each)
        if old_fault and not fault:
            logger.info("the feed has recovered", extra={"game": self.id})

    def drain(self) -> tuple[Step, Append]:
        """Hand over what waits, all valued. There follows `was_stored`, `was_overtaken` or `fail`."""
        step, self.waiting, snapshot = self.waiting, Step(), b""
        if self.taken.frames >= self._snapshot_due and not self.taken.ended:
            snapshot = zstd.compress(_encode(Snapshot(self._engine.snapshot(), self._check.snapshot())), -1)
            # Games that began together, as after a replica's death, should not all take theirs together.
            self._snapshot_due = self.taken.frames + random.randint(SNAPSHOT_FRAMES // 2, SNAPSHOT_FRAMES)
        # The engine counts only its own events; the log has the scorer's among them.
        for seq, event in enumerate(step.events, self._last_seq + 1):
            event.seq = seq
        progress = replace(self.taken, last_tick=self.stored.last_tick)
        note(progress, step.events)
        frames, entries = _encode(step.frames), list(map(Entry.of, step.events))
        return step, Append(
            self.id, self.epoch, self.owner, self.revision, frames, entries, progress, snapshot
        )

    def was_stored(self, append: Append) -> None:
        self.stored, self.revision = append.progress, self.revision + 1
        self._last_seq += len(append.entries)
        self._changed.set()

    def was_overtaken(self, step: Step, record: GameRecord | None) -> None:
        """If only corrections came first, the step goes after them. Otherwise the game is another's."""
        ours = self.epoch, self.owner, self.revision
        if record and (record.epoch, record.owner, record.revision) == ours:
            self._last_seq, self._snapshot_due = record.last_seq, 0
            self.waiting = Step(
                step.frames + self.waiting.frames, step.events + self.waiting.events, step.since
            )
        else:
            self.fail(FENCED)

    def became_durable(self, progress: Progress) -> None:
        self.durable = progress
        self._changed.set()
        if self.on_durable:
            self.on_durable()
        if progress.ended:
            self.over.set()

    def fail(self, refusal: Refusal) -> None:
        self.failure = refusal
        self.over.set()
        self._changed.set()

    async def until(self, done: Callable[[], bool]) -> None:
        """Wait for the writer, unless it fails."""
        while not (done() or self.failure):
            self._changed.clear()
            await self._changed.wait()

    def has_all(self, progress: Progress) -> bool:
        return (progress.frames, progress.ended) == (self.taken.frames, self.taken.ended)


def value(games: Iterable[LiveGame]) -> None:
    """Pass the frames that these games have taken through their checks and engines, sharing the nets."""
    due, together = [game for game in games if game.unvalued.count], []
    for game in due:
        runs = game._checked()
        if len(runs) == 1 and game._shares_nets:
            together.append((game, runs[0]))
        else:  # a cut between two runs needs the first one's events
            for run in runs:
                _value([(game, run)])
    _value(together)
    for game in due:
        game._take_stock()


def _value(runs: list[tuple[LiveGame, Frames]]) -> None:
    try:
        caused = feed_together([(game._engine_for(run), run) for game, run in runs])
    except Exception:
        for game, _ in runs:
            game._recover()
    else:
        for (game, _), events in zip(runs, caused, strict=True):
            if events:
                game._add(events)
