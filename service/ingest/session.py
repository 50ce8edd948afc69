"""One feed's connection, from `ready` until its last frame is stored: frames in, acks out.

Each frame gets one decision: it is a resend, or refused with the reason, or taken into the game.
"""

import asyncio
import logging
import time
from collections import deque

from msgspec import Raw

from weakside.feeds.protocol import Ack, Frame, GameOver, Ready, Refusal
from weakside.service.game_log.base import LEASE_SECONDS, MOST_UNSYNCED, GameRecord
from weakside.service.ingest import validation
from weakside.service.ingest.claim import Refused
from weakside.service.ingest.live_game import FENCED, LiveGame, value
from weakside.service.ingest.resends import StoredFrames
from weakside.service.ingest.timeline import Timeline
from weakside.service.sockets import Socket, until_first_ends
from weakside.service.state import Service

SLICE_FRAMES = 10  # of an array, between turns of the other games
LONE_SLICE_FRAMES = 125  # with no other game to keep waiting, the nets run in larger batches
SLICE_SECONDS = 0.0005  # between such turns, for a feed whose messages never stop coming
MAX_UNSTORED_FRAMES = 250
DOUBT_SECONDS = 1.2  # for which frames are held: three frames of the slowest feed
BEAT_SECONDS = LEASE_SECONDS / 5
AFTER_END_SECONDS = 2.0  # the socket stays open this long, to answer stragglers

logger = logging.getLogger("weakside")


class FeedSession:
    def __init__(
        self, socket: Socket, service: Service, record: GameRecord, game: LiveGame, counts: bool
    ) -> None:
        self._socket, self._log, self._writer, self._game = socket, service.log, service.writer, game
        self._timeline, self._limits = Timeline(record), validation.Limits(record.progress.frames)
        self._stored = StoredFrames(service.log, record)
        self._counts = counts
        self._messages = 0  # received so far
        self._reading = False  # one of them, right now
        self._doubt = 0, 0.0  # the message with the first held frame, and when to stop waiting for more
        self._marks: deque[tuple[int, int]] = deque()  # once this many frames are durable, so many messages
        self._answered = 0
        self._sent = self._ack()

    async def run(self) -> None:
        self._socket.tell(Ready(self._sent.time, self._sent.ended, self._sent.frames))
        self._game.on_durable, self._socket.takes = self._acknowledge, self._take_at_once
        try:
            await until_first_ends(self._read(), self._see_out(), self._keep_lease())
        finally:
            self._game.on_durable = self._socket.takes = None  # or the engine would wait for the collector
            await self._store()

    async def _read(self) -> None:
        busy, timeline = 0.0, self._timeline
        while True:
            data = await (self._read_in_doubt() if timeline.held else self._socket.read())
            arrived, self._reading = time.perf_counter(), True
            if data is None:
                timeline.settle()
                await self._take([], arrived)
            else:
                self._messages += 1
                message = validation.parse(data)
                if isinstance(message, Frame):
                    await self._take([message], arrived)
                else:
                    await self._take_other(message, arrived)
            self._reading = False
            self._hand_over()
            # Reading a message that is already here gives no other task a turn.
            if (busy := busy + time.perf_counter() - arrived) > SLICE_SECONDS:
                busy = 0.0
                await asyncio.sleep(0)

    def _take_at_once(self, data: bytes) -> bool:
        """Nearly every message is the game's next frame, with nothing to look up, refuse or wait for."""
        game, timeline, arrived = self._game, self._timeline, time.perf_counter()
        is_full = game.unvalued.count >= SLICE_FRAMES or len(game.waiting.frames) >= MAX_UNSTORED_FRAMES
        if is_full or game.taken.ended or not self._disk_keeps_up():
            return False
        frame = validation.parse(data)
        if not (isinstance(frame, Frame) and timeline.comes_next(frame)) or self._limits.admit(frame):
            return False
        self._messages += 1
        game.take(timeline.take_next(frame), arrived)
        self._hand_over()
        return True

    def _hand_over(self) -> None:
        game = self._game
        self._writer.submit(game)
        if self._counts:
            decided = self._doubt[0] - 1 if self._timeline.held else self._messages
            self._marks.append((game.taken.frames, decided))
            if game.taken.frames <= game.durable.frames:
                self._acknowledge()

    async def _read_in_doubt(self) -> str | bytes | None:
        """None when held frames have waited long enough for a message."""
        try:
            async with asyncio.timeout(max(self._doubt[1] - time.monotonic(), 0.01)):
                return await self._socket.read()
        except TimeoutError:
            return None

    async def _take_other(self, message: validation.Message | Refusal, arrived: float) -> None:
        if isinstance(message, Refusal):
            await self._take([message], arrived)
        elif isinstance(message, list):
            await self._take_array(message)
        elif isinstance(message, GameOver):
            await self._end(arrived)
        else:
            await self._refuse(
                Refusal("repeated_game", "the game message comes once on a connection", "type")
            )

    async def _take_array(self, pieces: list[Raw]) -> None:
        start = 0
        while start < len(pieces):
            if len(self._game.waiting.frames) >= MAX_UNSTORED_FRAMES // 5:  # in fewer, larger steps
                self._writer.submit(self._game, urgent=True)
            if start:
                await asyncio.sleep(0)
            end = start + (SLICE_FRAMES if self._writer.feeds > 1 else LONE_SLICE_FRAMES)
            arrived = time.perf_counter()
            await self._take(list(map(validation.parse_frame, pieces[start:end])), arrived)
            start = end

    async def _take(self, frames: list[Frame | Refusal], arrived: float) -> None:
        timeline = self._timeline
        for frame in frames:
            if isinstance(frame, Refusal):
                timeline.refuse(frame)
            elif timeline.may_have(frame) and await self._stored.came_earlier(frame):
                timeline.resent()
            elif self._game.taken.ended:
                ended = "this game has ended; feed a new one under another id"
                timeline.refuse(Refusal("game_ended", ended, "time", frame.time))
            elif frame.time <= timeline.last and await self._came_twice(frame, arrived):
                timeline.refuse(Refusal("time_order", "this frame came twice", "time", frame.time, kept=True))
            elif refusal := self._limits.admit(frame):
                timeline.refuse(refusal)
            else:
                timeline.place(frame)
                if timeline.held == 1:
                    self._doubt = self._messages, time.monotonic() + DOUBT_SECONDS
        await self._carry_out(arrived)
        game = self._game
        if game.unvalued.count >= SLICE_FRAMES:  # they are a batch already, and would make the writer's long
            value([game])
        if len(game.waiting.frames) >= MAX_UNSTORED_FRAMES:
            await self._store()
        if not self._disk_keeps_up():
            await game.until(self._disk_keeps_up)

    def _disk_keeps_up(self) -> bool:
        return self._game.stored.engine_seq - self._game.durable.engine_seq < MOST_UNSYNCED // 8

    async def _came_twice(self, frame: Frame, arrived: float) -> bool:
        await self._carry_out(arrived)
        await self._store()
        return await self._stored.came_twice(frame, self._game.revision)

    async def _carry_out(self, arrived: float) -> None:
        for decision in self._timeline.decisions():
            if not isinstance(decision, Refusal):
                self._game.take(decision, arrived)
            elif decision.code == "wrong_game":
                raise Refused(decision.code, decision.message)
            else:
                await self._refuse(decision)

    async def _refuse(self, refusal: Refusal) -> None:
        value([self._game])  # what there is to say of earlier frames comes first
        self._socket.refuse(refusal)
        await self._socket.writable.wait()

    async def _end(self, arrived: float) -> None:
        if not self._game.taken.ended:
            self._timeline.settle()
            await self._carry_out(arrived)
            self._game.finish()
        elif self._sent.ended:
            self._socket.tell(self._sent)
            await self._socket.room()

    async def _store(self) -> None:
        game = self._game
        self._writer.submit(game, urgent=True)
        await game.until(lambda: game.has_all(game.stored))

    def _ack(self) -> Ack:
        durable = self._game.durable
        if not self._counts:
            return Ack(durable.time, durable.ended)
        while self._marks and self._marks[0][0] <= durable.frames:
            self._answered = self._marks.popleft()[1]
        return Ack(durable.time, durable.ended, durable.frames, self._answered)

    def _acknowledge(self) -> None:
        """A feed that is not reading gets only the newest ack, once it is."""
        if (ack := self._ack()) != self._sent and self._socket.has_room:
            self._sent = ack
            self._socket.tell(ack)

    async def _see_out(self) -> None:
        game = self._game
        await game.over.wait()
        if game.failure:
            raise Refused(game.failure.code, game.failure.message)
        await self._socket.writable.wait()
        self._acknowledge()
        logger.info("game ended", extra={"game": game.id})
        await asyncio.sleep(AFTER_END_SECONDS)

    async def _keep_lease(self) -> None:
        """A game stays its feed's through any silence, for as long as that feed answers pings."""
        game = self._game
        while True:
            revision = game.revision
            await asyncio.sleep(BEAT_SECONDS)
            self._acknowledge()
            if self._counts and (self._reading or self._answered < self._messages) and self._socket.has_room:
                self._socket.tell(self._sent)  # so that work in hand is not taken for a dead socket
            if game.revision != revision or game.taken.ended:  # an append renews it too
                continue
            present = self._reading or await self._socket.answers_ping(LEASE_SECONDS / 2)
            if present and not await self._log.renew(game.id, game.owner) and not game.taken.ended:
                raise Refused(FENCED.code, FENCED.message)
