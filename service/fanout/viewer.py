"""One viewer: a game's events from any point on, each once and in order."""

import asyncio
from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from weakside.engine.events import Event
from weakside.service.fanout.channel import STATUS_SECONDS, Channel, Cursor, Forms, Standing
from weakside.service.fanout.field import with_areas, with_field
from weakside.service.game_log import PAGE
from weakside.service.game_log.base import Entry, StoreError
from weakside.service.sockets import Socket, deflated, framed
from weakside.service.state import Service

EVENT_TYPES = frozenset(str(kind.__struct_config__.tag) for kind in get_args(Event))
EVENTS_PER_TURN = 10  # of a backlog, between turns of the live games


class ViewerQuery(Struct):
    """The socket's query."""

    after: Annotated[int, Meta(ge=0, le=2**53)] | None = None
    epoch: str = ""
    types: str = ""
    field: bool = False
    areas: bool = False
    ticks: Literal["all", "latest"] = "all"
    compress: Literal["0", "1"] = "0"  # agreed as the socket opens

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
    """While it is up to date and reading, the channel has it send what is new. Its task does the rest."""

    def __init__(
        self, socket: Socket, service: Service, channel: Channel, cursor: Cursor, query: ViewerQuery
    ) -> None:
        self._socket, self._service, self._channel, self._cursor = socket, service, channel, cursor
        self._query, self._types = query, query.wanted()
        self._drawings = [with_field] * query.field + [with_areas] * query.areas
        self._last_tick = b"" if socket.takes_deflated else None  # which the next is compressed against
        self._caught_up = False
        self._idle: asyncio.Future[None] | None = None  # what the task waits for when it has nothing to do
        cursor.on_change = self._keep_up

    async def run(self) -> None:
        channel, cursor = self._channel, self._cursor
        cursor.seq = await self._join()
        self._generation, self._pulse = channel.generation, channel.pulse
        self._caught_up = cursor.seq == channel.head
        self._send_status()
        if self._query.epoch and self._query.epoch != channel.epoch:
            raise WrongPlace("this game was deleted or replaced")
        if cursor.seq > channel.head:
            raise WrongPlace(f"this game's log ends at {channel.head}")
        if self._query.after and channel.record and channel.record.may_have_replaced(cursor.seq):
            raise WrongPlace("the service's machine stopped, and may have lost this game's last events")
        while True:
            await self._socket.room()
            self._check_generation()
            if self._pulse != channel.pulse or (cursor.seq >= channel.head and not self._caught_up):
                self._caught_up |= cursor.seq >= channel.head
                self._send_status()
            elif cursor.seq < channel.head:
                try:
                    cursor.seq = await self._advance(cursor.seq)
                except StoreError:
                    await asyncio.sleep(STATUS_SECONDS / 4)
            else:
                self._idle = asyncio.get_running_loop().create_future()
                await self._idle

    def _keep_up(self) -> None:
        channel, idle = self._channel, self._idle
        if idle is None or idle.done():
            return
        entries = channel.recent(self._cursor.seq or 0)
        can_go_on = self._generation == channel.generation and channel.record and self._socket.has_room
        if not can_go_on or entries is None or len(entries) > EVENTS_PER_TURN:
            idle.set_result(None)
            return
        try:
            if self._pulse != channel.pulse:
                self._send_status()
            self._send(entries, channel.forms)
            self._cursor.seq = channel.head
        except Exception as error:  # it ends this viewer alone
            idle.set_exception(error)

    async def _join(self) -> int:
        while True:
            try:
                await self._channel.refresh()
            except StoreError:
                self._send_status()
                await self._socket.room()
                await asyncio.sleep(STATUS_SECONDS)
            else:
                return self._channel.head if self._query.after is None else self._query.after

    def _check_generation(self) -> None:
        if self._generation != self._channel.generation:
            raise WrongPlace("this game was deleted or replaced, or the store lost its last events")

    def _send_status(self) -> None:
        self._pulse = self._channel.pulse
        standing = msgspec.structs.asdict(self._channel.standing())
        self._socket.tell(Status(**standing, caught_up=self._caught_up))

    async def _advance(self, after: int) -> int:
        """Send some of what follows `after`, and return the new place."""
        channel = self._channel
        entries, place = channel.recent(after), channel.head
        behind = entries is None or not self._caught_up
        stale = channel.last_tick - 1 if behind and self._query.ticks == "latest" else 0
        is_recent = entries is not None
        if entries is None:
            entries, place = await self._read_log(after, stale if "tick" in self._types else place)
        entries = [entry for entry in entries if entry.type != "tick" or entry.seq > stale]
        for start in range(0, len(entries), EVENTS_PER_TURN):
            await self._socket.room()
            while channel.record is None:  # its first events came before its record
                self._check_generation()
                await self._join()
            self._send(entries[start : start + EVENTS_PER_TURN], channel.forms if is_recent else {})
            await asyncio.sleep(0)
        return place

    def _send(self, entries: list[Entry], forms: Forms) -> None:
        if wire := [self._wire(entry, forms) for entry in entries if entry.type in self._types]:
            self._socket.write(b"".join(wire))

    def _wire(self, entry: Entry, forms: Forms) -> bytes:
        body, previous = entry.body, None
        if entry.type == "tick":
            if self._drawings:
                body = self._drawn(body, forms)
            if (previous := self._last_tick) is not None:
                self._last_tick = body
        if (wire := forms.get((body, previous))) is None:
            wire = forms[body, previous] = framed(body) if previous is None else deflated(body, previous)
        return wire

    def _drawn(self, tick: bytes, forms: Forms) -> bytes:
        assert self._channel.record
        for draw in self._drawings:
            if (tick, draw) not in forms:
                forms[tick, draw] = draw(tick, self._service.models, self._channel.record.matchup.court)
            tick = forms[tick, draw]
        return tick

    async def _read_log(self, after: int, no_ticks_until: int) -> tuple[list[Entry], int]:
        ticks = after >= no_ticks_until
        entries = await self._service.log.events(self._channel.epoch or "0", after, PAGE, ticks)
        self._check_generation()
        if not ticks:
            entries = [entry for entry in entries if entry.seq <= no_ticks_until]
            return entries, entries[-1].seq if len(entries) == PAGE else no_ticks_until
        if not entries or entries[-1].seq != after + len(entries):
            raise WrongPlace("the store has lost some of this game's events")
        return entries, entries[-1].seq
