"""What each valuer costs on a whole real game, beside EAV on the same ticks."""

import time

import numpy as np

from benchmarks.measure import pin_to_core, show, whole_game
from weakside.engine import warm_up
from weakside.engine.engine import LARGEST_BATCH, VALUERS
from weakside.engine.models.sets import load_models
from weakside.engine.play_events import PlayEvents
from weakside.engine.tracker import Tracker
from weakside.engine.valuers.eav import EavValuer
from weakside.feeds import read_game


def microseconds_a_tick(game, size):
    """Of processor time, for each valuer."""
    models, tracker = load_models(), Tracker(game.matchup)
    plays = PlayEvents(game.matchup, tracker.players)
    valuers = [valuer(game.matchup, models, models.threshold) for valuer in VALUERS]
    seconds, ticks = np.zeros(len(valuers)), 0
    for start in range(0, len(game.frames), size):
        readings, scenes = tracker.read(game.frames[start : start + size])
        if len(readings):
            batch = plays.batch_of(readings, scenes)
            ticks += len(batch.ticks)
            for index, valuer in enumerate(valuers):
                began = time.thread_time()
                valuer.value(batch)
                seconds[index] += time.thread_time() - began
    return 1e6 * seconds / ticks


pin_to_core()
warm_up()
game = read_game(whole_game())
for label, size in (("one frame at a time", 1), ("the whole game at once", LARGEST_BATCH)):
    costs = np.min([microseconds_a_tick(game, size) for _ in range(2)], axis=0)
    eav = costs[VALUERS.index(EavValuer)]
    for valuer, cost in zip(VALUERS, costs, strict=True):
        show(
            f"{valuer.__name__}, {label}",
            f"{cost:.0f} µs a tick",
            f"EAV {eav:.0f} µs",
            f"{cost / eav:.2f}× its cost",
        )
