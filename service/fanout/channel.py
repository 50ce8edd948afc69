"""Fan-out. A game's channel keeps its newest events, and each viewer reads them at its own pace.

No viewer has a queue: one that falls behind reads from the log instead, so it costs a page of memory.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal

from msgspec import Struct

from weakside.service.game_log import PAGE
from weakside.service.game_log.base import LEASE_SECONDS, Append, Entry, GameLog, GameRecord, StoreError
from weakside.service.sockets import until_first_ends

RECENT_EVENTS = 64
STATUS_SECONDS = 1.0
POLL_SECONDS = 0.2  # for a game that does not exist yet, or a store that is down
QUIET_SECONDS = 0.3  # with no event from this replica, after which the log is checked for corrections

FeedState = Literal["waiting", "live", "stopped", "ended", "unknown"]
Forms = dict[tuple[bytes, object], bytes]  # what was made of an event's body, by that and by how


class Standing(Struct, kw_only=True):
    """Where a game and its feed stand. The clocks are those of the last stored frame, `age` seconds ago."""

    epoch: str | None = None
    last_seq: int = 0
    feed: FeedState = "waiting"
    age: float | None = None
    time: float | None = None
    period: int | None = None
    game_clock: float | None = None
    shot_clock: float | None = None
    score: tuple[int, int] | None = None
    problem: str | None = None  # why no values are published
    notes: tuple[str, ...] = ()  # what is being converted, or left unknown


def standing(record: GameRecord | None, read_ago: float = 0.0) -> Standing:
    if record is None:
        return Standing()
    progress, age = record.progress, round(record.age + read_ago, 3)
    fed: FeedState = "waiting" if not progress.frames else "live" if age < LEASE_SECONDS else "stopped"
    return Standing(
        epoch=record.epoch,
        last_seq=record.last_seq,
        feed="ended" if progress.ended else fed,
        age=None if progress.time is None else age,
        time=progress.time if progress.event_time is None else progress.event_time,
        period=progress.period,
        game_clock=progress.game_clock,
        shot_clock=progress.shot_clock,
        score=progress.score,
        problem=progress.problem,
        notes=progress.notes,
    )


class Cursor:
    """A viewer's place: the last `seq` that it was sent or did not want."""

    def __init__(self) -> None:
        self.seq: int | None = None
        self.on_change: Callable[[], None] = lambda: None


class Channel:
    def __init__(self, game_id: str, log: GameLog, owners: set[str]) -> None:
        self.cursors: set[Cursor] = set()
        self.record: GameRecord | None = None
        self.epoch: str | None = None
        self.head = self.last_tick = 0
        self.generation = 0  # changes when events that viewers hold may no longer be the log's
        self.pulse = 0  # changes when a status is due
        self.forms: Forms = {}  # of the newest events, each made by the first viewer that wants it
        self._game_id, self._log, self._owners = game_id, log, owners
        self._recent: deque[Entry] = deque(maxlen=RECENT_EVENTS)  # unbroken, and ending at `head`
        self._read_at, self._reachable = time.monotonic(), True
        self._waking = False
        self._refreshing, self._refreshed = asyncio.Lock(), asyncio.Event()

    def standing(self) -> Standing:
        read_ago = time.monotonic() - self._read_at
        now = standing(self.record, read_ago)
        now.epoch, now.last_seq = self.epoch, self.head
        if not self._reachable or read_ago > LEASE_SECONDS:
            now.feed = "unknown"
        return now

    def recent(self, after: int) -> list[Entry] | None:
        """The events from `after` to the head, if they are all still here."""
        count = self.head - after
        return [self._recent[at] for at in range(-count, 0)] if count <= len(self._recent) else None

    def publish(self, epoch: str, entries: Sequence[Entry]) -> None:
        if epoch != self.epoch:
            self._start_over(epoch)
        self.forms.clear()
        for entry in entries:
            if entry.seq > self.head:
                self._skip_to(entry.seq - 1)
                self._recent.append(entry)
                self.head = entry.seq
                if entry.type == "tick":
                    self.last_tick = entry.seq
        self._wake_all()

    def was_appended(self, append: Append) -> None:
        """This replica's own write tells all that reading the game's record would."""
        record = self.record
        if record and (record.epoch, record.owner) == (append.epoch, append.owner):
            record.progress, record.age = append.progress, 0.0
            self._read_at, self._reachable = time.monotonic(), True
        if append.entries:
            self.publish(append.epoch, append.entries)

    def _start_over(self, epoch: str | None) -> None:
        self.generation += self.epoch is not None
        self.epoch, self.record, self.head, self.last_tick = epoch, None, 0, 0
        self._recent.clear()

    def _skip_to(self, seq: int) -> None:
        if seq > self.head:
            self.head = seq
            self._recent.clear()

    def _wake_all(self) -> None:
        """Soon, so that nothing that goes wrong for a viewer can reach the writer."""
        if not self._waking:
            self._waking = True
            asyncio.get_running_loop().call_soon(self._tell_viewers)

    def _tell_viewers(self) -> None:
        self._waking = False
        for cursor in self.cursors:
            cursor.on_change()

    async def refresh(self) -> None:
        """Compare the channel with the log."""
        async with self._refreshing:
            epoch, head = self.epoch, self.head
            try:
                record = await self._log.game(self._game_id)
            except StoreError:
                self._reachable = False
                raise
            self._reachable = True
            if self.epoch != epoch and (record and record.epoch) != self.epoch:
                return  # a feed published while we read, and knows better
            if (record and record.epoch) != self.epoch or (record and record.last_seq < head):
                self._start_over(record.epoch if record else None)
            self.record, self._read_at = record, time.monotonic()
            if record:
                self._skip_to(record.last_seq)
                self.last_tick = max(self.last_tick, record.progress.last_tick)
            self._wake_all()

    async def watch(self) -> None:
        """The one reader of this game's log on this replica, however many viewers it has."""
        await until_first_ends(self._keep_following(), self._keep_refreshing(), self._beat())

    async def _beat(self) -> None:
        """Have a status sent after each refresh, and about as often while the store does not answer."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(1.2 * STATUS_SECONDS):
                    await self._refreshed.wait()
            self._refreshed.clear()
            self.pulse += 1
            self._wake_all()

    async def _keep_refreshing(self) -> None:
        while True:
            await asyncio.sleep(STATUS_SECONDS)
            if time.monotonic() - self._read_at > QUIET_SECONDS:
                with suppress(StoreError):
                    await self.refresh()
            self._refreshed.set()

    async def _keep_following(self) -> None:
        while True:
            try:
                await self._follow()
            except StoreError:
                await asyncio.sleep(POLL_SECONDS)

    async def _follow(self) -> None:
        record = self.record
        if record is None:
            await asyncio.sleep(POLL_SECONDS)
            await self.refresh()
        elif record.ended or record.owner in self._owners:  # our own writer publishes
            head = self.head
            await asyncio.sleep(QUIET_SECONDS)
            if self.head == head:
                await self.refresh()
        else:
            generation = self.generation
            entries = await self._log.follow(record.epoch, self.head, PAGE, STATUS_SECONDS)
            if entries and generation == self.generation:
                self.publish(record.epoch, entries)


class Channels:
    """The channels of the games that have viewers here."""

    def __init__(self, log: GameLog) -> None:
        self._owners: set[str] = set()  # the leases that this replica holds
        self.viewers = 0
        self._log = log
        self._open: dict[str, tuple[Channel, asyncio.Task[None]]] = {}

    def publish(self, game_id: str, epoch: str, entries: Sequence[Entry]) -> None:
        if watched := self._open.get(game_id):
            watched[0].publish(epoch, entries)

    def was_appended(self, append: Append) -> None:
        if watched := self._open.get(append.game_id):
            watched[0].was_appended(append)

    @contextmanager
    def publishing(self, owner: str) -> Iterator[None]:
        """While this lease is held here, its events need not be read back from the log."""
        self._owners.add(owner)
        try:
            yield
        finally:
            self._owners.discard(owner)

    @contextmanager
    def join(self, game_id: str, cursor: Cursor) -> Iterator[Channel]:
        if game_id not in self._open:
            channel = Channel(game_id, self._log, self._owners)
            self._open[game_id] = channel, asyncio.create_task(channel.watch())
        channel, watcher = self._open[game_id]
        channel.cursors.add(cursor)
        self.viewers += 1
        try:
            yield channel
        finally:
            self.viewers -= 1
            channel.cursors.remove(cursor)
            if not channel.cursors:
                watcher.cancel()
                del self._open[game_id]

    def worst_lag(self) -> int:
        channels = (channel for channel, _ in self._open.values())
        lags = (each.head - at.seq for each in channels for at in each.cursors if at.seq is not None)
        return max([0, *lags])
