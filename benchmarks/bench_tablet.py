"""The tablet on a real game: the summary, each view's opening, its traffic, its catch-up and its memory."""

import contextlib
import shutil
import tempfile
import time

import msgspec
import numpy as np

from benchmarks.measure import best_seconds, show, whole_game
from tests.fixtures.tablet import LANDSCAPE, Wifi, launched
from tests.support.servers import Server
from tests.support.tablet_games import choose_team, feeding, memory_by_quarter
from weakside.analysis.summary import summarize
from weakside.engine.events import Event, Tick
from weakside.feeds import read_game

LIVE_SECONDS = 25  # more than lies between two summaries
OUTAGE_SECONDS = 6
FIRST_FRAMES = 1500


def time_summary(server, game):
    lines = server.http.get(f"/v1/games/{game.id}/events").content.splitlines()[1:]
    decode = msgspec.json.Decoder(Event).decode
    events = list(map(decode, lines))
    stored = [line for line, event in zip(lines, events, strict=True) if not isinstance(event, Tick)]
    plays = list(map(decode, stored))
    latest = next(event for event in reversed(events) if isinstance(event, Tick))
    ours = best_seconds(lambda: summarize(game.matchup, plays, latest))
    decoding = best_seconds(lambda: list(map(decode, stored)))
    baseline = f"decoding its {len(plays):,} events {decoding * 1e3:.1f} ms"
    show("summary of a whole game", f"{ours * 1e3:.1f} ms", baseline, f"{ours / decoding:.1f}× the time")


def time_until(page, action, selector):
    start = time.perf_counter()
    action()
    page.wait_for_selector(selector, state="attached")
    return time.perf_counter() - start


def late_live_play(frames):
    """The last frame after which the clock runs for long enough. Late on, the tablet fetches the most."""
    clock, length = frames.records["game_clock"], 25 * (LIVE_SECONDS + 5)
    return int(np.flatnonzero(abs(clock[:-length] - clock[length:] - length / 25) < 0.5)[-1])


def watch_live(page, server, network, game):
    server.feed(game, "late", end=False, frames=game.frames[: (late := late_live_play(game.frames))])
    heard = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda text: heard.append(text)))
    page.goto(f"{network.url}/#game=late")
    page.wait_for_selector("[data-state=stopped]")
    whole = len(server.http.get("/v1/games/late/events").content)
    caught_up = sum(map(len, heard))
    show("events to open a game late on", f"{caught_up / 1e3:.0f} kB", f"all of them {whole / 1e6:.0f} MB")
    with feeding(server, game, "late", game.frames[late:]):
        page.wait_for_selector("[data-state=live]")
        before, heard[:] = network.received, []
        page.wait_for_timeout(LIVE_SECONDS * 1000)
        seconds = sum(text.startswith('{"type":"tick"') for text in heard) / 5
        rate, plain = (network.received - before) / seconds, sum(map(len, heard)) / seconds
        baseline = f"its events uncompressed {plain / 1e3:.1f} kB/s"
        show("traffic in live play, field on", f"{rate / 1e3:.1f} kB/s", baseline, f"{rate / plain:.2f}×")
        network.fail()
        page.wait_for_timeout(OUTAGE_SECONDS * 1000)
        seconds = time_until(page, network.recover, "body:not([data-state=offline])")
        show("back after a silent outage", f"{seconds:.2f} s", "limit 2 s", f"{seconds / 2:.0%}")


def time_views(page, url, game):
    choose_team(page, game.matchup.home.name)
    for view, ready in [("live", ".notes a"), ("timeout", ".lineup"), ("replay", ".curve")]:
        bare = time_until(page, lambda: page.goto(f"{url}/healthz"), "body")
        ours = time_until(page, lambda view=view: page.goto(f"{url}/#view={view}"), ready)
        show(
            f"loading {view} at a game's end",
            f"{ours:.2f} s",
            f"an empty page {bare:.2f} s",
            f"{ours / bare:.0f}× the time",
        )


def main():
    game = read_game(whole_game())
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        contextlib.closing(Wifi(server.url)) as network,
        launched(shutil.which("chromium")) as browser,
    ):
        with browser.new_page(viewport=LANDSCAPE) as page:
            watch_live(page, server, network, game)
        server.feed(game, end=False, frames=game.frames[:FIRST_FRAMES])
        page = browser.new_page(viewport=LANDSCAPE)
        page.goto(network.url)
        (first, _), *_, (last, _) = memory_by_quarter(page, server, game, game.id)
        baseline = f"after a quarter of it {first / 1e6:.1f} MB"
        show("page memory after the game", f"{last / 1e6:.1f} MB", baseline, f"{last / first:.2f}×")
        time_views(page, network.url, game)
        time_summary(server, game)


if __name__ == "__main__":
    main()
