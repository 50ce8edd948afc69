"""A real game in each store: its room, its reads, what packing it costs live games, and an append's price."""

import asyncio
import os
import statistics
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import RELEASED, output_of, released, show, whole_game
from tests.support.servers import WEAKSIDE, RedisServer, Server, wait_for
from tests.support.wire import feeding, messages
from weakside.feeds import read_game

GAMES, TOGETHER = 300, 10


@contextmanager
def serving(store, env=None):
    """A service, and a function that gives the megabytes in its store."""
    with ExitStack() as stack:
        folder, other = (stack.enter_context(TemporaryDirectory()) for _ in range(2))
        redis = stack.enter_context(RedisServer(other)) if store == "redis" else None
        server = stack.enter_context(Server(folder, *(("--redis-url", redis.url) if redis else ()), env=env))

        def size():
            if redis:
                return (
                    sum(redis.client.memory_usage(key, samples=0) or 0 for key in redis.client.scan_iter())
                    / 1e6
                )
            return sum(file.stat().st_size for file in server.data_dir.iterdir()) / 1e6

        yield server, size


def settled(size):
    sizes = []
    while len(sizes) < 5 or len(set(sizes[-5:])) > 1:
        sizes.append(size())
        time.sleep(1)
    return sizes[-1]


def read_times(server, game_id):
    def median(path, repeat):
        def once():
            began = time.perf_counter()
            server.http.get(f"/v1/games/{game_id}/{path}").raise_for_status()
            return 1000 * (time.perf_counter() - began)

        return statistics.median(once() for _ in range(repeat))

    curves = statistics.median(median(f"possessions/{number}/eav", 1) for number in range(20, 170, 3))
    return {
        "a possession's EAV": curves,
        "all events": median("events", 3),
        "all frames": median("frames", 1),
    }


def ack_waits(server, game, game_id, until):
    """Of a game fed in real time, in ms."""
    waits = []
    with feeding(server, game_id, game.matchup) as feed:
        for frame in messages(game.frames[:6000]):
            began = time.perf_counter()
            feed.store([frame])
            waits.append(1000 * (time.perf_counter() - began))
            time.sleep(0.04)
            if until(len(waits)):
                break
    return np.percentile(waits, [50, 99, 100])


def beside_packing(server, game):
    """Ends the game `fed`. Its loose rows are purged in the seconds after it is packed."""
    calm, after = ack_waits(server, game, "calm", lambda frames: frames == 250), iter(range(200))
    server.feed(replace(game, frames=game.frames[:0]), "fed")
    busy = ack_waits(server, game, "busy", lambda _: "game packed" in server.output and next(after, -1) < 0)
    baseline = f"before {calm[1]:.1f} ms (median {calm[0]:.1f}, worst {calm[2]:.0f})"
    show(
        "another game's acks during packing: p99",
        f"{busy[1]:.1f} ms",
        baseline,
        f"median {busy[0]:.1f}, worst {busy[2]:.0f}",
    )


def one_game(store, game):
    with serving(store, released()) as (server, size):
        output_of(WEAKSIDE, "feed", whole_game(), "--speed", 0, "--url", server.ws_url, env=released())
        server.stop()  # which folds SQLite's write-ahead log into its file
        before = size()
    with serving(store) as (server, size):
        empty = settled(size)
        server.feed(game, "fed", end=False)
        loose, lines = read_times(server, "fed"), server.http.get("/v1/games/fed/events").content
        beside_packing(server, game)
        for game_id in ("calm", "busy"):
            wait_for(lambda id=game_id: server.http.delete(f"/v1/games/{id}").is_success)
        fed = settled(size) - empty
        show(
            f"a game fed live, {store}",
            f"{fed:.1f} MB",
            f"{RELEASED} {before:.0f} MB",
            f"{before / fed:.0f}×",
        )
        for (what, packed), unpacked in zip(read_times(server, "fed").items(), loose.values(), strict=True):
            show(
                f"{what}, packed", f"{packed:.1f} ms", f"loose {unpacked:.1f} ms", f"{packed / unpacked:.1f}×"
            )
        server.http.put("/v1/games/loaded/events", content=lines).raise_for_status()
        wait_for(lambda: '"game packed", "game": "loaded"' in server.output, 120)
        show(f"the same game loaded, {store}", f"{settled(size) - fed - empty:.1f} MB")
        for game_id in ("fed", "loaded"):
            server.http.delete(f"/v1/games/{game_id}").raise_for_status()
        show("the store once both are deleted", f"{settled(size):.1f} MB", f"empty {empty:.1f} MB")


async def append_cost():
    """Processor µs for five frames and their events, among 300 games, under either version."""
    try:
        from weakside.engine.matchup import Matchup, Team
        from weakside.service.game_log.base import Append, Entry, NewGame, Progress
        from weakside.service.game_log.sqlite import SqliteLog
    except ImportError:
        from weakside.engine.game import Matchup, Team
        from weakside.service.log.base import Append, Entry, NewGame, Progress
        from weakside.service.log.sqlite import SqliteLog

    frames, tick, play, progress = os.urandom(2240), os.urandom(2180), os.urandom(330), Progress("default", 1)
    with TemporaryDirectory() as folder:
        log, teams = SqliteLog(Path(folder)), Matchup(Team("1"), Team("2"))
        games = [
            await log.claim(str(number), "f", "o", NewGame.of(teams, "feed", 0, progress))
            for number in range(GAMES)
        ]
        steps = [
            Append(
                *(game.id, game.epoch, "o", turn, frames),
                [
                    Entry(2 * turn + 1, "tick", turn // 80, tick),
                    Entry(2 * turn + 2, "hole", turn // 80, play),
                ],
                progress,
            )
            for turn in range(160)
            for game in games
        ]
        chore, half = asyncio.create_task(log.maintain()), len(steps) // 2
        for start in range(0, len(steps), TOGETHER):
            if start == half:  # by when the write-ahead log has its full size
                began = time.thread_time(), time.process_time()
            assert all(await log.append(steps[start : start + TOGETHER]))
            await asyncio.sleep(0.001)
        spent = np.subtract((time.thread_time(), time.process_time()), began) / half * 1e6
        chore.cancel()
        await log.close()
        return spent


def appends():
    ours, theirs = (
        list(map(float, output_of(sys.executable, "-m", __spec__.name, "child", env=env).split()))
        for env in (None, released())
    )
    for what, new, old in zip(("on the event loop", "with checkpoints"), ours, theirs, strict=True):
        show(f"an append to SQLite, {what}", f"{new:.0f} µs", f"{RELEASED} {old:.0f} µs", f"{old / new:.1f}×")


if __name__ == "__main__":
    for each in sys.argv[1:] or ("appends", "sqlite", "redis"):
        if each == "child":
            print(*asyncio.run(append_cost()))
        elif each == "appends":
            appends()
        else:
            one_game(each, read_game(whole_game()))
