"""A finished game's pack: its events and frames in blocks, which take the place of its loose appends.

The blocks are stored first, as parts of the game. Their index is stored last, in the step that gives up the
loose appends, so a game is whole at every moment. Corrections that come later stay loose.
"""

import asyncio
from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from weakside.engine.errors import WeaksideError
from weakside.service.game_log import blocks
from weakside.service.game_log.base import Entry, GameRecord, Part, StoreError

Item = TypeVar("Item")
Kind = Literal["ticks", "plays", "frames"]

INDEX = "index"
BLOCK_BYTES = 128 << 10  # before packing: opening one keeps live games waiting under a millisecond


class Index(Struct):
    """`ends` has 0, then the last seq or revision in each block. Ticks are apart, as most reads skip them."""

    last_seq: int
    ends: dict[Kind, list[int]]
    possessions: dict[int, tuple[int, int]]  # the first and last seq of each

    def names(self, kind: Kind, after: int, until: int) -> list[str]:
        ends = self.ends[kind]
        within = ends[bisect_right(ends, after) - 1 : bisect_left(ends, until) + 1]
        return [f"{kind} {start}-{end}" for start, end in pairwise(within)]

    def all_names(self) -> list[str]:
        return [name for kind, ends in self.ends.items() for name in self.names(kind, 0, ends[-1])]


decode_index = lru_cache(8)(msgspec.msgpack.Decoder(Index).decode)


def pack(game: GameRecord, entries: Sequence[Entry], appends: Iterable[bytes]) -> Iterator[Part]:
    """The parts to store, in order. Each block has been opened again and compared."""
    index = Index(game.last_seq, {"ticks": [0], "plays": [0], "frames": [0]}, {})

    def part(kind: Kind, end: int, block: bytes, is_exact: bool) -> Part:
        if not is_exact:
            raise WeaksideError(f"the {kind} of game {game.id} would not unpack as they were")
        index.ends[kind].append(end)
        return Part(index.names(kind, end - 1, end)[0], block)

    kind: Kind
    for kind in ("ticks", "plays"):
        chosen = (entry for entry in entries if (entry.type == "tick") == (kind == "ticks"))
        for run in _runs(chosen, lambda entry: len(entry.body)):
            block = blocks.pack_events(run)
            yield part(kind, run[-1].seq, block, blocks.unpack_events(block) == run)
    for frames in _runs(appends, len):
        block, end = blocks.pack_frames(frames), index.ends["frames"][-1] + len(frames)
        yield part("frames", end, block, blocks.unpack_frames(block) == frames)
    if (len(entries), index.ends["frames"][-1]) != (game.last_seq, game.revision):
        raise WeaksideError(f"game {game.id} is not all there")
    for entry in entries:
        index.possessions[entry.possession] = index.possessions.get(entry.possession, entry)[0], entry.seq
    yield Part(INDEX, msgspec.msgpack.encode(index))


def _runs(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    run, total = [], 0
    for item in items:
        run.append(item)
        if (total := total + size(item)) >= BLOCK_BYTES:
            yield run
            run, total = [], 0
    if run:
        yield run


class PackingLog(ABC):
    """The reads of a `GameLog`, whether a game is loose or packed.

    Each looks for the index after it has read what is loose. With none there, nothing had been given up.
    """

    def __init__(self) -> None:
        self.finished = asyncio.Event()
        self._last_packed = ""  # an epoch, whose reader is spared the loose read

    @abstractmethod
    async def parts(self, epoch: str, names: Sequence[str]) -> list[bytes | None]: ...

    @abstractmethod
    async def _loose_frames(self, epoch: str, after: int, limit: int) -> list[bytes]: ...

    @abstractmethod
    async def _loose_events(self, epoch: str, after: int, limit: int, ticks: bool) -> list[Entry]: ...

    @abstractmethod
    async def _loose_possession(self, epoch: str, number: int) -> list[Entry]: ...

    async def frames(self, epoch: str, after: int, limit: int) -> list[bytes]:
        found = await self._index_or(epoch, lambda: self._loose_frames(epoch, after, limit))
        if not isinstance(found, Index):
            return found
        appends, ends = [], found.ends["frames"]
        for block in await self._blocks(epoch, found.names("frames", after, after + limit)):
            appends += blocks.unpack_frames(block)
            await asyncio.sleep(0)
        return appends[after - ends[bisect_right(ends, after) - 1] :][:limit]

    async def events(self, epoch: str, after: int, limit: int, ticks: bool = True) -> list[Entry]:
        found = await self._index_or(epoch, lambda: self._loose_events(epoch, after, limit, ticks))
        if not isinstance(found, Index):
            return found
        entries: list[Entry] = []
        plays = found.ends["plays"]
        while len(entries) < limit and after < found.last_seq:
            if ticks:
                until = after + limit - len(entries)
            else:
                until = next(iter(plays[bisect_right(plays, after) :]), found.last_seq)
            entries += await self._packed_events(epoch, found, after, until, ticks)
            after = min(until, found.last_seq)
        if len(entries) < limit:
            entries += await self._loose_events(epoch, after, limit - len(entries), ticks)
        return entries[:limit]

    async def possession(self, epoch: str, number: int) -> list[Entry]:
        found = await self._index_or(epoch, lambda: self._loose_possession(epoch, number))
        if not isinstance(found, Index):
            return found
        first, last = found.possessions.get(number, (1, 0))
        packed = await self._packed_events(epoch, found, first - 1, last, ticks=True)
        return [entry for entry in packed if entry.possession == number]  # a correction is in none

    async def _index_or(self, epoch: str, loose: Callable[[], Awaitable[Item]]) -> Index | Item:
        if epoch == self._last_packed and (index := await self._index(epoch)):
            return index
        read = await loose()
        return await self._index(epoch) or read

    async def _index(self, epoch: str) -> Index | None:
        (body,) = await self.parts(epoch, [INDEX])
        if body is None:
            return None
        self._last_packed = epoch
        return decode_index(body)

    async def _packed_events(
        self, epoch: str, index: Index, after: int, until: int, ticks: bool
    ) -> list[Entry]:
        names = index.names("plays", after, until) + (index.names("ticks", after, until) if ticks else [])
        opened = map(blocks.unpack_events, await self._blocks(epoch, names))
        between = (run[bisect_left(run, (after + 1,)) : bisect_left(run, (until + 1,))] for run in opened)
        return sorted(chain.from_iterable(between))

    async def _blocks(self, epoch: str, names: Sequence[str]) -> list[bytes]:
        found = list(filter(None, await self.parts(epoch, names))) if names else []
        if len(found) < len(names):
            raise StoreError("the game was deleted while it was being read")
        return found
