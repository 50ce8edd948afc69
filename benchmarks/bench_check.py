"""The basketball check on a whole real game, one frame at a time, against the engine behind it."""

from benchmarks.measure import best_seconds, pin_to_core, show, whole_game
from weakside.engine import Engine, warm_up
from weakside.feeds import read_game
from weakside.feeds.basketball.check import BasketballCheck
from weakside.feeds.protocol import from_frames, to_frames

pin_to_core()
game = read_game(whole_game())
singles = [to_frames([frame]) for frame in from_frames(game.frames)]
warm_up()


def microseconds(stage):
    def run():
        feed = stage(game.matchup).feed
        for frame in singles:
            feed(frame)

    return best_seconds(run, repeat=2) / len(singles) * 1e6


check, engine = microseconds(BasketballCheck), microseconds(Engine)
show("the check, a frame", f"{check:.1f} µs", f"the engine: {engine:.1f} µs", f"{check / engine:.0%} of it")
