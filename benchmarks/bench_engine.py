"""The engine on a whole real game, on one core, against the time that the game took to play."""

import time

import numpy as np

from benchmarks.measure import best_seconds, pin_to_core, show, whole_game
from weakside.engine import Engine, warm_up
from weakside.feeds import read_game

pin_to_core()
game = read_game(whole_game())
singles = [game.frames[index : index + 1] for index in range(len(game.frames))]
played = len(singles) * float(np.median(np.diff(game.frames.records["time"])))
baseline = f"{played:.0f} s of tracking"


def frame_by_frame(models):
    engine = Engine(game.matchup, models)
    for frame in singles:
        engine.feed(frame)


for models in ("default", "paper"):
    warm_up(models)
    seconds = best_seconds(lambda models=models: frame_by_frame(models), repeat=3)
    show(f"{models}, one frame at a time", f"{seconds:.2f} s", baseline, f"{played / seconds:.0f}× real time")
    seconds = best_seconds(lambda models=models: Engine(game.matchup, models).feed(game.frames), repeat=3)
    show(
        f"{models}, the whole game at once",
        f"{seconds:.2f} s",
        baseline,
        f"{played / seconds:.0f}× real time",
    )

engine, waits = Engine(game.matchup), []
for frame in singles:
    start = time.perf_counter()
    if engine.feed(frame):
        waits.append(time.perf_counter() - start)
median, worst = np.percentile(waits, [50, 99]) * 1e6
show("default, a frame that causes events", f"{median:.0f} µs", f"p99 {worst:.0f} µs")
