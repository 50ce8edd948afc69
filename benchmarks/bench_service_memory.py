"""The service's memory over ten whole games in a row, each with a tablet watching."""

import asyncio

import msgspec
import psutil
from websockets.asyncio.client import connect

from benchmarks.measure import show, whole_game
from benchmarks.service_load import running
from weakside.feeds import read_game
from weakside.feeds.protocol import GameOver, from_frames

game = read_game(whole_game())
arrays = (from_frames(game.frames[start : start + 250]) for start in range(0, len(game.frames), 250))
messages = [msgspec.json.encode(each) for each in (game.matchup, *arrays, GameOver())]


async def hear(socket, last):
    while last not in await socket.recv():
        pass


async def one_game(url):
    options = {"proxy": None, "ping_interval": None}
    async with (
        connect(f"{url}/events?field=1&ticks=latest", **options) as viewer,
        connect(f"{url}/frames", **options) as feed,
    ):
        ends = asyncio.gather(hear(viewer, '"type":"end"'), hear(feed, '"ended":true'))
        for message in messages:
            await feed.send(message)
        await ends


with running("sqlite") as server:
    megabytes = []
    for number in range(10):
        asyncio.run(one_game(f"{server.ws_url}/v1/games/{number}"))
        megabytes.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
    server.stop()
    disk = sum(path.stat().st_size for path in server.data_dir.iterdir()) / 1e6
first, last = megabytes[0], megabytes[-1]
show("memory after ten games", f"{last:.0f} MB", f"after one, {first:.0f} MB", f"{last / first:.2f}×")
show("disk for each game", f"{disk / 10:.0f} MB")
