"""Games in real time against a server on one core: how long from sending a frame to receiving its tick.

The clients, and Redis, run on another core. They speak just enough of the websocket protocol to stay far
cheaper than the server that they time.
"""

import asyncio
import gc
import re
import resource
import secrets
import struct
import sys
import time
from contextlib import ExitStack, contextmanager
from itertools import chain
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec
import numpy as np
import psutil
import uvloop
from websockets.asyncio.client import connect

from benchmarks.measure import pin_to_core, whole_game
from tests.support.servers import RedisServer, Server
from weakside.feeds import read_game
from weakside.feeds.protocol import from_frames

RATE = 25
WARM_UP_FRAMES = RATE
MOST_GAMES = 2000
KINDS = "relay", "sqlite", "redis"
HANDSHAKE = (
    "GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
TIME = re.compile(rb'"time":([^,}]+)')
SEQ = re.compile(rb'"seq":(\d+)')


class Relay(Server):
    def command(self):
        return [sys.executable, "-m", "benchmarks.service_relay", str(self.port)]


@contextmanager
def running(kind):
    """The relay, or the service on `sqlite` or `redis`, alone on the first core."""
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (4 * MOST_GAMES, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    with ExitStack() as stack:
        pin_to_core(1)
        folder, other = (stack.enter_context(TemporaryDirectory()) for _ in range(2))
        options = ("--redis-url", stack.enter_context(RedisServer(other)).url) if kind == "redis" else ()
        pin_to_core(0)
        server = stack.enter_context(
            (Relay if kind == "relay" else Server)(folder, "--max-games", MOST_GAMES, *options)
        )
        pin_to_core(1)
        yield server


def encoded(matchup, frames):
    """The feed's messages for these frames, in arrays."""
    arrays = (from_frames(frames[start : start + 250]) for start in range(0, len(frames), 250))
    return [msgspec.json.encode(each) for each in chain([matchup], arrays)]


async def hear(socket, wanted):
    while wanted not in await socket.recv():
        pass


async def flood(url, messages, last_answer):
    async with connect(url, proxy=None, ping_interval=None) as feed:
        answered = asyncio.create_task(hear(feed, last_answer))
        for message in messages:
            await feed.send(message)
        await answered


def text_message(body):
    return struct.pack("!BBHI", 0x81, 0xFE, len(body), 0) + body  # 126 to 65,535 bytes, masked with zeros


class Client(asyncio.Protocol):
    def __init__(self, sent_at):
        self.open, self.greeted = asyncio.Event(), asyncio.Event()
        self.sent_at, self.unread = sent_at, b""
        self.latencies, self.acknowledged, self.seq, self.faults = [], None, 0, 0

    def data_received(self, data):
        now, data, at = time.perf_counter(), self.unread + data, 0
        if not self.open.is_set():
            at = data.index(b"\r\n\r\n") + 4
            self.open.set()
        while len(data) >= at + 4:
            size, start = data[at + 1], at + 2
            if size == 126:
                size, start = int.from_bytes(data[start : start + 2]), start + 2
            if start + size > len(data):
                break
            self.hear(data[start : start + min(size, 80)], now)
            at = start + size
        self.unread = data[at:]

    def hear(self, head, now):
        if head.startswith(b'{"type":"ack"'):
            self.acknowledged = head
            return
        self.greeted.set()
        if head.startswith(b'{"type":"tick"') and (sent := self.sent_at.get(float(TIME.search(head)[1]))):
            self.latencies.append(now - sent)
        if numbered := SEQ.search(head):
            self.seq += 1
            self.faults += int(numbered[1]) != self.seq
        # A refused frame shows in the number stored, and the check's notes lose nothing.
        self.faults += head.startswith((b'{"type":"error","code":"engine_failed"', b'{"type":"reset"'))


async def dial(server, path, sent_at, greeting=b""):
    loop = asyncio.get_running_loop()
    transport, client = await loop.create_connection(lambda: Client(sent_at), "127.0.0.1", server.port)
    client.transport = transport
    transport.write(HANDSHAKE.format(path).encode())
    await client.open.wait()
    transport.write(greeting)
    await client.greeted.wait()
    return client


class Result(NamedTuple):
    median: float  # ms
    p99: float
    core: float  # the share of it that the server used
    dropped: int  # frames and events, or acks that did not come
    late: float  # s by which the clients had fallen behind the games at the end


def live_stretches(seconds, count):
    """The game message, and stretches of a real game with no cut and a running clock, ready to send."""
    game, length = read_game(whole_game()), WARM_UP_FRAMES + seconds * RATE
    times, clocks = game.frames.records["time"], game.frames.records["game_clock"]
    stretches = [
        [
            (frame.time, text_message(msgspec.json.encode(frame)))
            for frame in from_frames(game.frames[at : at + length])
        ]
        for at in [
            at
            for at in range(0, len(times) - length, length // 2)
            if abs(times[at + length] - times[at] - length / RATE) < 0.1
            and clocks[at] - clocks[at + length] > 0.95 * length / RATE
        ][:count]
    ]
    return text_message(msgspec.json.encode(game.matchup)), stretches


async def night(server, greeting, stretches, games, viewers, query, speed):
    feeds, watchers, ids, schedule = [], [], [secrets.token_hex(4) for _ in range(games)], []
    starts = np.random.default_rng(0).uniform(0, 0.2 / speed, games)
    for number, game_id in enumerate(ids):
        feeds.append(feed := await dial(server, f"/v1/games/{game_id}/frames", {}, greeting))
        watchers.append(
            [await dial(server, f"/v1/games/{game_id}/events?{query}", feed.sent_at) for _ in range(viewers)]
        )
        frames = enumerate(stretches[number % len(stretches)])
        schedule += [
            (starts[number] + index / RATE / speed, number, index, *frame) for index, frame in frames
        ]
    schedule.sort()
    gc.collect()
    gc.disable()
    process = psutil.Process(server.process.pid)
    used, began = sum(process.cpu_times()[:2]), time.perf_counter()
    for due, number, index, frame_time, message in schedule:
        if (wait := began + due - time.perf_counter()) > 0:
            await asyncio.sleep(max(wait, 0.001))
        if index >= WARM_UP_FRAMES:
            feeds[number].sent_at[frame_time] = time.perf_counter()
        feeds[number].transport.write(message)
    core = (sum(process.cpu_times()[:2]) - used) / (time.perf_counter() - began)
    late = time.perf_counter() - began - schedule[-1][0]
    await asyncio.sleep(0.6)
    gc.enable()
    everyone = [*feeds, *(viewer for group in watchers for viewer in group)]
    dropped = sum(client.faults for client in everyone)
    if not isinstance(server, Relay):
        for game_id, feed, group in zip(ids, feeds, watchers, strict=True):
            stored = server.http.get(f"/v1/games/{game_id}").json()
            dropped += (
                len(stretches[0]) - stored["frames"] + sum(stored["last_seq"] - each.seq for each in group)
            )
            dropped += not feed.acknowledged or float(TIME.search(feed.acknowledged)[1]) != max(feed.sent_at)
    for client in everyone:
        client.transport.close()
    while process.cpu_percent(0.2) > 20:  # a server that fell behind must not slow the next night
        await asyncio.sleep(0)
    latencies = [latency for client in everyone for latency in client.latencies]
    return Result(*np.percentile(latencies, [50, 99]) * 1000, core, dropped, late)


def medians(kinds, frames, *load, turns=3):
    """Each kind's median figures for one load. They take turns, since a machine's speed drifts."""
    with ExitStack() as stack:
        servers = {kind: stack.enter_context(running(kind)) for kind in kinds}
        nights = [
            [uvloop.run(night(each, *frames, *load)) for each in servers.values()] for _ in range(turns)
        ]
    dropped = np.sum(nights, axis=0)[:, Result._fields.index("dropped")]
    return {
        kind: Result(*middle)._replace(dropped=int(lost))
        for kind, middle, lost in zip(kinds, np.median(nights, axis=0), dropped, strict=True)
    }
