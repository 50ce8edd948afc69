"""The service's memory over ten whole games in a row, each with a tablet watching."""

import asyncio

import psutil
from websockets.asyncio.client import connect

from benchmarks.measure import show, whole_game
from benchmarks.service_load import encoded, flood, hear, running
from weakside.feeds import read_game

game = read_game(whole_game())
messages = [*encoded(game.matchup, game.frames), '{"type":"end"}']


async def one_game(url):
    async with connect(f"{url}/events?field=1&ticks=latest", proxy=None) as viewer:
        await asyncio.gather(hear(viewer, '"type":"end"'), flood(f"{url}/frames", messages, '"ended":true'))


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
