"""Whole commands: starting cold and warm, and a short clip, a game and a game ten times the usual length."""

import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import best_seconds, cost_of, data_folder, show, whole_game
from tests.support.servers import WEAKSIDE, Server
from weakside.engine.frames import Frames
from weakside.feeds import read_game


def starts(folder):
    python, ours = (
        min(cost_of(*command).seconds for _ in range(5))
        for command in ((sys.executable, "-c", "import typer"), (WEAKSIDE, "--help"))
    )
    show("weakside --help", f"{ours:.2f} s", f"importing typer, {python:.2f} s", f"{ours / python:.1f}×")
    seconds = []
    for _ in range(2):
        began = time.perf_counter()
        with Server(folder, env={"NUMBA_CACHE_DIR": str(folder / "kernels")}):
            seconds.append(time.perf_counter() - began)
    first, again = seconds
    show("serve, first start", f"{first:.1f} s", f"later starts, {again:.1f} s", f"{first / again:.0f}×")


def from_a_file(label, path, folder):
    with Server(folder) as server:
        service = "--url", server.ws_url
        commands = {
            "analyze": (path, "--out", folder / label),
            "report": (folder / label,),
            "feed": (path, "--speed", 0, "--game", label, *service),
            "games export": (label, "--out", folder / f"{label}-exported", *service),
            "load": (folder / label, *service),
        }
        costs = {name: cost_of(WEAKSIDE, *name.split(), *words) for name, words in commands.items()}
    for name, cost in costs.items():
        ratio = f"{cost.seconds / costs['analyze'].seconds:.1f}× analyze"
        show(f"{name}, a {label}", f"{cost.seconds:.1f} s", f"{cost.megabytes:,.0f} MB", ratio)


def repeated(game, times):
    records = np.tile(game.frames.records, times)
    length = np.ptp(game.frames.records["time"]) + 60
    records["time"] += np.repeat(np.arange(times) * length, len(game.frames))
    return replace(game, frames=Frames(records, game.frames.lineups))


def long_game(folder):
    def timed(times):
        game, path = repeated(usual, times), f"/v1/games/x{times}"
        return {
            "feeding": best_seconds(lambda: server.feed(game, f"x{times}"), 1),
            **{
                f"first GET {route}": best_seconds(lambda route=route: server.http.get(f"{path}/{route}"), 1)
                for route in ("possessions/100/eav", "possessions", "summary", "events")
            },
        }

    usual = read_game(whole_game())
    with Server(folder) as server:
        server.feed(replace(usual, frames=usual.frames[:2000]), "start")
        server.http.get("/v1/games/start/summary")  # which starts the process that makes summaries
        once, tenfold = timed(1), timed(10)
    for name, seconds in tenfold.items():
        baseline = f"one game, {1000 * once[name]:,.0f} ms"
        show(f"{name}, ten games long", f"{1000 * seconds:,.0f} ms", baseline, f"{seconds / once[name]:.1f}×")


with TemporaryDirectory() as scratch:
    starts(Path(scratch))
    from_a_file("clip", min((data_folder() / "excerpts").glob("*.7z")), Path(scratch))
    from_a_file("game", whole_game(), Path(scratch))
    long_game(Path(scratch))
