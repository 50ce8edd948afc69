"""One whole real game through the service: flat out, over REST, and taken over by another replica."""

import asyncio
import gc
import statistics
import time
from contextlib import nullcontext
from tempfile import TemporaryDirectory

import msgspec
from websockets.asyncio.client import connect
from websockets.sync.client import connect as connect_now

from benchmarks.measure import show, whole_game
from benchmarks.service_load import encoded, flood, hear, running
from tests.support.servers import Server
from weakside.engine import Engine
from weakside.feeds import read_game
from weakside.feeds.client import Feed
from weakside.feeds.playback import play
from weakside.feeds.protocol import from_frames

game = read_game(whole_game())
engine = Engine(game.matchup)
began = time.perf_counter()
from_file = engine.feed(game.frames) + engine.finish()
engine_seconds = time.perf_counter() - began
from_file = msgspec.json.decode(msgspec.json.encode(from_file))
tick_times = [event["time"] for event in from_file if event["type"] == "tick"]
# A frame late in the game, with ten seconds of live play ahead of it.
late = next(now for now, then in zip(tick_times[-500:], tick_times[-450:], strict=False) if then - now < 10.1)
late = int(game.frames.records["time"].searchsorted(late))
messages, bystander = encoded(game.matchup, game.frames[:late]), from_frames(game.frames[:5000])


def milliseconds(server, path, repeat=15):
    def once():
        began = time.perf_counter()
        server.http.get(path).raise_for_status()
        return 1000 * (time.perf_counter() - began)

    return [once() for _ in range(repeat)]


def time_rest(server, store):
    floor = statistics.median(milliseconds(server, "/healthz"))
    number = server.http.get("/v1/games/g").json()["possessions"] - 5
    for route in (f"possessions/{number}/eav", f"possessions/{number}?field=1", "summary", "possessions"):
        first, *rest = milliseconds(server, f"/v1/games/g/{route}")
        median = statistics.median(rest)
        baseline = f"/healthz {floor:.1f} ms"
        show(
            f"GET {route}, {store}",
            f"{median:.1f} ms",
            baseline,
            f"{median / floor:.0f}×; first {first:.0f} ms",
        )


async def ack_waits(server, game_id, until):
    """How long each frame of another game waits for its ack, in ms, until a task is done."""
    waits = []
    async with Feed(server.url, game_id, game.matchup) as feed:
        for frame in bystander:
            began = time.perf_counter()
            await feed.send(frame)
            await feed.flush()
            waits.append(1000 * (time.perf_counter() - began))
            await asyncio.sleep(0.02)
            if until.done():
                break
    return f"another game's acks: median {statistics.median(waits):.1f} ms, worst {max(waits):.0f} ms"


async def flat_out(server, store):
    began = time.perf_counter()
    last_ack = f'"time":{game.frames.records["time"][late - 1]}}}'
    feeding = asyncio.create_task(flood(f"{server.ws_url}/v1/games/g/frames", messages, last_ack))
    beside = await ack_waits(server, "calm", feeding)
    await feeding
    seconds = time.perf_counter() - began
    baseline = f"the engine alone, in one call, {engine_seconds:.1f} s"
    show(
        f"a game fed flat out, {store}",
        f"{seconds:.1f} s",
        baseline,
        f"{seconds / engine_seconds:.1f}×; {beside}",
    )


async def takeover(owner, other):
    """The slow case: a new feed, which must wait for the dead owner's lease."""
    async with connect(f"{owner.ws_url}/v1/games/g/frames", proxy=None) as doomed:
        for message in (game.matchup, from_frames(game.frames[late : late + 5])):
            await doomed.send(msgspec.json.encode(message))
            await doomed.recv()
        owner.kill()
    died = time.perf_counter()

    async def next_tick():
        async with (
            connect(f"{other.ws_url}/v1/games/g/events?types=tick", proxy=None) as viewer,
            Feed(other.url, "g", game.matchup) as feed,
        ):
            await play(feed, [game.frames[late : late + 50]], speed=0)
            await hear(viewer, '"type":"tick"')
            return time.perf_counter() - died

    resuming = asyncio.create_task(next_tick())
    beside = await ack_waits(other, "calm-too", resuming)
    show("owner killed to next tick, fourth period", f"{await resuming:.2f} s", "the lease, 2 s", beside)


def demo_to_first_tick():
    with TemporaryDirectory() as folder:
        began = time.perf_counter()
        with (
            Server(folder, command="demo") as demo,
            connect_now(
                f"{demo.ws_url}/v1/games/synthetic-0/events?after=0&types=tick", proxy=None
            ) as viewer,
        ):
            while '"type":"tick"' not in viewer.recv():
                pass
            return time.perf_counter() - began


gc.freeze()  # or collections among all those events would pass for the server's delays
for store in ("sqlite", "redis"):
    with running(store) as server, TemporaryDirectory() as folder:
        asyncio.run(flat_out(server, store))
        time_rest(server, store)
        with Server(folder, *server.options) if store == "redis" else nullcontext(server) as last:
            if last is not server:
                asyncio.run(takeover(server, last))
            last.feed(game, "g")
            assert last.events("g") == from_file, "live and file runs differ"
show("demo to its first tick, warm", f"{min(demo_to_first_tick() for _ in range(2)):.1f} s")
