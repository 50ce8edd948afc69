"""One viewer: a game's events from any point on, each once and in order."""

import asyncio
from typing import Annotated, Literal, get_args

import msgspec
from fastapi import WebSocket
from msgspec import Meta, Struct

from weakside.engine.events import Event
from weakside.service.fanout.channel import STATUS_SECONDS, Channel, Cursor, Post, Standing
from weakside.service.fanout.field import with_areas, with_field
from weakside.service.game_log import PAGE
from weakside.service.game_log.base import StoreError
from weakside.service.sockets import (
    send,
    send_text,
)
from weakside.service.state import Service

EVENT_TYPES = frozenset(str(kind.__struct_config__.tag) for kind in get_args(Event))
POSTS_PER_TURN = 5  # of a backlog, between turns of the live games


class ViewerQuery(Struct):
    """The socket's query."""

    after: Annotated[int, Meta(ge=0, le=2**53)] | None = None
    epoch: str = ""
    types: str = ""
    field: bool = False
    areas: bool = False
    ticks: Literal["all", "latest"] = "all"

    def __post_init__(self) -> None:
        if unknown := self.wanted() - EVENT_TYPES:
            raise ValueError(
                f"types: no event is called {min(unknown)!r}; use {', '.join(sorted(EVENT_TYPES))}"
            )

    def wanted(self) -> frozenset[str]:
        return frozenset(filter(None, map(str.strip, self.types.split(",")))) or EVENT_TYPES


class Status(Standing, kw_only=True, tag_field="type", tag="status"):
    caught_up: bool


class Reset(Struct, tag_field="type", tag="reset"):
    reason: str


class WrongPlace(Exception):
    """What the viewer holds is not the start of this log."""


class Viewer:
    def __init__(
        self, socket: WebSocket, service: Service, channel: Channel, cursor: Cursor, query: ViewerQuery
    ) -> None:
        self._socket, self._service, self._channel, self._cursor = socket, service, channel, cursor
        self._query, self._types = query, query.wanted()
        self._caught_up = False

    async def run(self) -> None:
        channel, cursor = self._channel, self._cursor
        cursor.seq = await self._join()
        self._generation, pulse = channel.generation, channel.pulse
        self._caught_up = cursor.seq == channel.head
        await self._send_status()
        if self._query.epoch and self._query.epoch != channel.epoch:
            raise WrongPlace("this game was deleted or replaced")
        if cursor.seq > channel.head:
            raise WrongPlace(f"this game's log ends at {channel.head}")
        if self._query.after and channel.record and channel.record.may_have_replaced(cursor.seq):
            raise WrongPlace("the service's machine stopped, and may have lost this game's last events")
        while True:
            cursor.wake.clear()
            self._check_generation()
            if pulse != channel.pulse or (cursor.seq >= channel.head and not self._caught_up):
                pulse, self._caught_up = channel.pulse, self._caught_up or cursor.seq >= channel.head
                await self._send_status()
            elif cursor.seq < channel.head:
                try:
                    cursor.seq = await self._advance(cursor.seq)
                except StoreError:
                    await asyncio.sleep(STATUS_SECONDS / 4)
            else:
                await cursor.wake.wait()

    async def _join(self) -> int:
        while True:
            try:
                await self._channel.refresh()
            except StoreError:
                await self._send_status()
                await asyncio.sleep(STATUS_SECONDS)
            else:
                return self._channel.head if self._query.after is None else self._query.after

    def _check_generation(self) -> None:
        if self._generation != self._channel.generation:
            raise WrongPlace("this game was deleted or replaced, or the store lost its last events")

    async def _send_status(self) -> None:
        standing = msgspec.structs.asdict(self._channel.standing())
        await send(self._socket, Status(**standing, caught_up=self._caught_up))

    async def _advance(self, after: int) -> int:
        """Send some of what follows `after`, and return the new place."""
        channel = self._channel
        posts, place = channel.recent(after), channel.head
        behind = posts is None or not self._caught_up
        stale = channel.last_tick - 1 if behind and self._query.ticks == "latest" else 0
        if posts is None:
            posts, place = await self._read_log(after, stale if "tick" in self._types else place)
        sent = 0
        for post in posts:
            seq, kind, _, _ = post.entry
            if kind not in self._types or (kind == "tick" and seq <= stale):
                continue
            await send_text(self._socket, await self._drawn(post) if kind == "tick" else post.text)
            if (sent := sent + 1) % POSTS_PER_TURN == 0:
                await asyncio.sleep(0)
        return place

    async def _drawn(self, tick: Post) -> str:
        field, areas = wanted = self._query.field, self._query.areas
        if any(wanted) and wanted not in tick.drawn:
            body, court = tick.entry.body, await self._court()
            for draw in [with_field] * field + [with_areas] * areas:
                body = draw(body, self._service.models, court)
            tick.drawn[wanted] = body.decode()
        return tick.drawn.get(wanted, tick.text)

    async def _court(self) -> str:
        while (record := self._channel.record) is None:  # its first events came before its record
            self._check_generation()
            await self._join()
        return record.matchup.court

    async def _read_log(self, after: int, no_ticks_until: int) -> tuple[list[Post], int]:
        ticks = after >= no_ticks_until
        entries = await self._service.log.events(self._channel.epoch or "0", after, PAGE, ticks)
        self._check_generation()
        if not ticks:
            entries = [entry for entry in entries if entry.seq <= no_ticks_until]
            return list(map(Post, entries)), entries[-1].seq if len(entries) == PAGE else no_ticks_until
        if not entries or entries[-1].seq != after + len(entries):
            raise WrongPlace("the store has lost some of this game's events")
        return list(map(Post, entries)), entries[-1].seq
