"""Feeds and small readings for the tablet's browser tests."""

import asyncio
import json
import threading
from contextlib import contextmanager, suppress
from urllib.parse import parse_qsl, urlsplit

import msgspec

from tests.support.scripted_events import MATCHUP, possession, tick
from weakside.feeds.client import Feed
from weakside.feeds.playback import play


@contextmanager
def feeding(server, game, game_id, frames=None):
    """Feeds in real time, from where the service has got to, until the block ends."""
    stop = threading.Event()

    async def stream():
        async with Feed(server.ws_url, game_id, game.matchup, token=server.token) as feed:
            playing = asyncio.create_task(play(feed, [game.frames if frames is None else frames], speed=1))
            await asyncio.to_thread(stop.wait)
            playing.cancel()
            with suppress(asyncio.CancelledError):
                await playing

    thread = threading.Thread(target=lambda: asyncio.run(stream()))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def memory_by_quarter(page, server, game, game_id):
    """Feeds the rest of a game to an open page; gives its live bytes and DOM nodes after each fourth."""
    devtools = page.context.new_cdp_session(page)
    readings = []
    for quarter in range(1, 5):
        server.feed(game, game_id, end=quarter == 4, frames=game.frames[: len(game.frames) * quarter // 4])
        settled = "Final" if quarter == 4 else "Feed stopped"
        page.get_by_role("status").filter(has_text=settled).wait_for(timeout=60_000)
        devtools.send("HeapProfiler.collectGarbage")
        heap = devtools.send("Runtime.getHeapUsage")
        nodes = devtools.send("Memory.getDOMCounters")["nodes"]
        readings.append((heap["usedSize"] + heap.get("backingStorageSize", 0), nodes))
    return readings


def address(page):
    return dict(parse_qsl(urlsplit(page.url).fragment))


def listed(page):
    """The numbers of the possessions in the replay's list, in the game's order."""
    links = page.locator(".possessions li a").evaluate_all("links => links.map(link => link.hash)")
    return sorted(int(dict(parse_qsl(link[1:]))["possession"]) for link in links)


def picture(page):
    return page.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def choose_team(page, name):
    page.get_by_role("link", name="Timeout").click()
    page.get_by_role("button", name=name).click()
    page.get_by_role("button", name="Game", exact=True).click()


def overhear(page):
    """Reloads the page, and returns the list to which each event that it receives from then on is added."""
    heard = []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(json.loads(text)))
    )
    page.reload()
    return heard


def load(server, game_id, events):
    """Stores scripted events as a finished game."""
    lines = msgspec.json.Encoder().encode_lines([MATCHUP, *events])
    server.http.put(f"/v1/games/{game_id}/events", content=lines).raise_for_status()


def played(number, start, *plays, seconds=6, ticks=None, **ending):
    """A scripted possession, with a tick every 0.2 s, in the order of their stamps."""
    ticks = ticks or [tick(start + step / 5) for step in range(5 * seconds)]
    place = {"possession": number, "period": ending.pop("period", 1)}
    team = ending.get("team_id", "H")
    opening = possession(number, start, phase="start", team_id=team, outcome=None, points=None, time=start)
    end = start + seconds
    closing = possession(number, start, time=end, end_time=end, end_clock=720 - end, **ending)
    middle = sorted([*ticks, *plays], key=lambda event: event.time)
    return [msgspec.structs.replace(event, **place) for event in (opening, *middle, closing)]
