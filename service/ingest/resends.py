"""A resend is a frame that the log already has, field for field."""

import asyncio
import math

import msgspec
from msgspec import Raw

from weakside.feeds.protocol import Frame
from weakside.service.game_log.base import GameLog, GameRecord

FRAMES_PER_READ = 500


_split = msgspec.msgpack.Decoder(list[Raw]).decode


class StoredFrames:
    """Hashes of a game's frames, read from the log's end backwards, and only as far as is asked."""

    def __init__(self, log: GameLog, record: GameRecord) -> None:
        self._log, self._epoch = log, record.epoch
        self._page = max(1, FRAMES_PER_READ * record.revision // max(record.progress.frames, 1))
        self._first = self._last = record.revision  # the appends after the first, up to the last, are read
        self._earliest = math.inf if record.progress.shift is None else math.nan  # NaN: in no order
        self._earlier: set[int] = set()  # from before this connection
        self._later: set[int] = set()

    async def came_earlier(self, frame: Frame) -> bool:
        """Whether an earlier connection stored this frame."""
        wanted = hash(msgspec.msgpack.encode(frame))
        while wanted not in self._earlier and self._first and not self._earliest <= frame.time:
            count = min(self._page, self._first)
            self._first -= count
            if frames := await self._read(self._first, count, self._earlier):
                self._earliest = min(self._earliest, msgspec.msgpack.decode(frames[0], type=Frame).time)
        return wanted in self._earlier

    async def came_twice(self, frame: Frame, revision: int) -> bool:
        """Whether this connection did, in the appends up to `revision`."""
        while self._last < revision:
            count = min(FRAMES_PER_READ // 10, revision - self._last)
            await self._read(self._last, count, self._later)
            self._last += count
        return hash(msgspec.msgpack.encode(frame)) in self._later

    async def _read(self, after: int, count: int, hashes: set[int]) -> list[Raw]:
        frames = [
            each for stored in await self._log.frames(self._epoch, after, count) for each in _split(stored)
        ]
        hashes.update(hash(bytes(each)) for each in frames)
        await asyncio.sleep(0)
        return frames
