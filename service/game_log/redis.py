"""The game log in Redis Streams, shared by any number of replicas."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import OutOfMemoryError, RedisError, ResponseError

from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Matchup
from weakside.service.game_log import redis_scripts as scripts
from weakside.service.game_log.base import (
    FORMAT,
    Append,
    Entry,
    GameRecord,
    NewGame,
    Part,
    StoreError,
    check_format,
    game_record,
    in_turns,
)
from weakside.service.game_log.packs import INDEX, PackingLog, decode_index

TIMEOUT_SECONDS = 3.0  # longer than any `follow`
MAX_CONNECTIONS = 10_000  # each game watched here and fed elsewhere keeps one waiting
LOOK_SECONDS = 1.0
REPLICA_WAIT_MS = 250  # a replica that takes longer must not stop the game

logger = logging.getLogger("weakside")


def _client(url: str) -> Redis:
    try:
        # No retries: after a failure it is the feed's reconnect that finds out what was stored.
        client = Redis.from_url(
            url,
            protocol=2,
            retry=Retry(NoBackoff(), 0),
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            max_connections=MAX_CONNECTIONS,
        )
        pool = client.connection_pool
        pool.connection_kwargs["decode_responses"] = False  # whatever the URL says: frames are binary
        pool.make_connection()  # type: ignore[no-untyped-call]
    except ValueError:
        raise WeaksideError("--redis-url must look like redis://HOST:PORT") from None
    except TypeError:
        raise WeaksideError("--redis-url has an unknown option; for TLS, start it with rediss://") from None
    client.response_callbacks.clear()
    return client


class RedisLog(PackingLog):
    def __init__(self, url: str) -> None:
        super().__init__()
        self._url, self._redis = url, _client(url)
        self._replicas, self._writes = 0, 0
        self._watched = False  # by `maintain`; a worker looks before each read instead

    @classmethod
    async def open(cls, url: str) -> "RedisLog":
        log = cls(url)
        try:
            check_format(found := int(await log._call("GET", "weakside:format") or 0), "Redis")
            if found < FORMAT:
                with suppress(StoreError):  # a full Redis can still be read
                    await log.check()
        except WeaksideError:
            await log.close()
            raise
        return log

    async def _call(self, *command: object) -> Any:
        try:
            return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]
        except (RedisError, OSError) as error:
            raise await self._failure(error) from error

    async def _call_together(self, first: list[object], last: list[object]) -> list[Any]:
        """Two commands on one connection. The first one's error is returned, not raised."""
        together = self._redis.pipeline(transaction=False)
        for command in (first, last):
            together.execute_command(*command)
        try:
            replies = await together.execute(raise_on_error=False)
            if isinstance(replies[1], RedisError):
                raise replies[1]
        except (RedisError, OSError) as error:
            raise await self._failure(error) from error
        return replies

    async def _failure(self, error: Exception) -> StoreError:
        """After a failover the address leads to the new primary, while open connections stay with the old."""
        if isinstance(error, OutOfMemoryError):
            return StoreError("Redis is full: delete games, or raise its maxmemory")
        old, self._redis = self._redis.connection_pool, _client(self._url)
        with suppress(RedisError, OSError):
            # Those in use close when their calls are over.
            await old.update_active_connections_for_reconnect()  # type: ignore[no-untyped-call]
            await old.disconnect(inuse_connections=False)
        return StoreError(f"Redis: {error}")

    async def _look(self) -> None:
        """Make sure that this is still the primary, and that it still has what was written."""
        known = self._writes
        role, writes = await self._call_together(["ROLE"], ["GET", "weakside:writes"])
        if not isinstance(role, ResponseError):  # some hosted services do not offer ROLE
            if role[0] != b"master":
                raise await self._failure(RedisError("this address leads to a replica, not the primary"))
            self._replicas = len(role[2])
        if (writes := int(writes or 0)) < min(known, self._writes):
            lost = "some of its data" if writes else "its data"
            logger.error(f"Redis has lost {lost}", extra={"writes_lost": known - writes})
            self._writes = writes
        self._writes = max(self._writes, writes)

    async def _run(self, script: str, *arguments: object) -> Any:
        # Sending the script costs a few microseconds, and needs no care when Redis restarts.
        return await self._call("EVAL", script, 0, *arguments)

    async def claim(self, game_id: str, feed: str, owner: str, new: NewGame) -> GameRecord | None:
        await self._look()  # before new writes can hide a loss
        row = await self._run(scripts.CLAIM, game_id, feed, owner, *new)
        return _record(row) if row else None

    async def redeclare(self, record: GameRecord, new: NewGame) -> None:
        await self._run(scripts.REDECLARE, record.id, record.epoch, new.heading, new.matchup)

    async def renew(self, game_id: str, owner: str) -> bool:
        return bool(await self._run(scripts.RENEW, game_id, owner))

    async def release(self, game_id: str, owner: str) -> None:
        await self._run(scripts.RELEASE, game_id, owner)

    async def append(self, appends: Sequence[Append]) -> list[bool]:
        arguments = []
        encode = msgspec.json.encode
        for *lease, frames, entries, progress, snapshot in appends:
            outline = encode([*lease, progress.ended, [entry[:3] for entry in entries]])
            arguments += [outline, encode(progress), frames, snapshot, *[entry.body for entry in entries]]
        stored = await self._run(scripts.APPEND, *arguments)
        self._writes = max(self._writes, *stored)  # so that even a loss before the next look shows
        if any(append.progress.ended for append in appends):
            self.finished.set()
        return list(map(bool, stored))

    async def correct(self, game_id: str, epoch: str, seen: int, entries: Sequence[Entry]) -> int | None:
        before: int | None = await self._run(
            scripts.CORRECT, game_id, epoch, seen, *(entry.body for entry in entries)
        )
        return before

    async def sync(self) -> None:
        """With `appendfsync always` a write was on the disk when it was answered. This waits for replicas."""
        if self._replicas:  # WAIT covers what came before a write on its own connection
            await self._call_together(
                ["SET", "weakside:format", FORMAT], ["WAIT", self._replicas, REPLICA_WAIT_MS]
            )

    async def game(self, game_id: str) -> GameRecord | None:
        if not self._watched:
            await self._look()
        row = await self._run(scripts.GAME, game_id)
        return _record(row) if row else None

    async def games(self) -> list[GameRecord]:
        if not self._watched:
            await self._look()
        return await in_turns(_record, await self._run(scripts.GAMES))

    async def matchup(self, epoch: str) -> Matchup | None:
        body = await self._call("HGET", f"weakside:{epoch}:parts", "matchup")
        return msgspec.json.decode(body, type=Matchup) if body else None

    async def snapshot(self, epoch: str) -> tuple[int, bytes]:
        revision, snapshot = await self._call("HMGET", f"weakside:{epoch}:parts", "revision", "snapshot")
        return int(revision or 0), snapshot or b""

    async def _loose_frames(self, epoch: str, after: int, limit: int) -> list[bytes]:
        rows = await self._call("XRANGE", f"weakside:{epoch}:frames", after + 1, after + limit)
        return [fields[1] for _, fields in rows]

    async def _loose_events(self, epoch: str, after: int, limit: int, ticks: bool) -> list[Entry]:
        stream = f"weakside:{epoch}:{'events' if ticks else 'plays'}"
        return _entries(await self._call("XRANGE", stream, after + 1, "+", "COUNT", limit))

    async def _loose_possession(self, epoch: str, number: int) -> list[Entry]:
        first, last = await self._call(
            "HMGET", f"weakside:{epoch}:parts", f"first:{number}", f"last:{number}"
        )
        rows = await self._call("XRANGE", f"weakside:{epoch}:events", first, last) if first else []
        return [entry for entry in _entries(rows) if entry.possession == number]

    async def follow(self, epoch: str, after: int, limit: int, seconds: float) -> list[Entry]:
        block = max(1, round(seconds * 1000))
        streams = await self._call(
            "XREAD", "COUNT", limit, "BLOCK", block, "STREAMS", f"weakside:{epoch}:events", after
        )
        entries = _entries(streams[0][1]) if streams else []
        return entries if entries and entries[0].seq == after + 1 else await self.events(epoch, after, limit)

    async def parts(self, epoch: str, names: Sequence[str]) -> list[bytes | None]:
        found: list[bytes | None] = await self._call("HMGET", f"weakside:{epoch}:parts", *names)
        return found

    async def put(self, game_id: str, epoch: str, part: Part) -> bool:
        if part.name != INDEX:
            return bool(await self._run(scripts.PUT, game_id, epoch, *part))
        index = decode_index(part.body)
        return bool(
            await self._run(scripts.PUT_INDEX, game_id, epoch, *part, index.last_seq, *index.all_names())
        )

    async def rename(self, game_id: str, new_id: str) -> bool:
        renamed = await self._run(scripts.RENAME, game_id, new_id)
        self.finished.set()
        return bool(renamed)

    async def delete(self, game_id: str) -> bool:
        return bool(await self._run(scripts.DELETE, game_id))

    async def check(self) -> None:
        # Also puts the format back in a Redis that came up empty.
        await self._call("SET", "weakside:format", FORMAT)

    async def maintain(self) -> None:
        self._watched = True
        with suppress(StoreError):  # some hosted services do not offer INFO
            info = await self._call("INFO")
            if b"aof_enabled:0" in info:
                logger.warning("Redis runs without appendonly, so its restart loses acknowledged frames")
            if b"maxmemory_policy:allkeys" in info:
                logger.warning("Redis may evict stored games; set its maxmemory-policy to noeviction")
            if b"aof_enabled:1" in info and b"always" not in await self._call("CONFIG", "GET", "appendfsync"):
                logger.warning("Redis's appendfsync is not always, so a power cut loses acknowledged frames")
        while True:
            with suppress(StoreError):
                await self._look()
            await asyncio.sleep(LOOK_SECONDS)

    async def close(self) -> None:
        await self._redis.aclose()


def _record(row: list[Any]) -> GameRecord:
    game_id, epoch, owner, revision, seq, age, *parts = row
    return game_record(game_id.decode(), epoch.decode(), owner.decode(), revision, seq, float(age), *parts)


def _entries(rows: list[Any]) -> list[Entry]:
    # An id is SEQ-0, and names alternate with values.
    return [Entry(int(id[:-2]), fields[1].decode(), int(fields[3]), fields[5]) for id, fields in rows]
