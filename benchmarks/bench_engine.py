"""The engine on real games, on one core, beside the first release and the time that the game took to play."""

import json
import sys
import time

import numpy as np

from benchmarks.measure import RELEASED, data_folder, output_of, pin_to_core, released, show, whole_game
from weakside.engine import Engine, warm_up
from weakside.feeds import read_game

ROUNDS = 3
TOGETHER = 10  # games


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def frame_by_frame(game, singles, models="default"):
    engine = Engine(game.matchup, models)
    for frame in singles:
        engine.feed(frame)


def singles_of(game):
    return [game.frames[index : index + 1] for index in range(len(game.frames))]


def timings():
    """Whichever `weakside` this process has."""
    whole, thinned = read_game(whole_game()), read_game(max((data_folder() / "thinned").glob("*.7z")))
    singles, thin_singles = singles_of(whole), singles_of(thinned)
    warm_up()
    warm_up("paper")
    work = {
        "a game, a frame at a time": lambda: frame_by_frame(whole, singles),
        "a game at 8.33 Hz, a frame at a time": lambda: frame_by_frame(thinned, thin_singles),
        "a game in one call": lambda: Engine(whole.matchup).feed(whole.frames),
        "the paper set, a frame at a time": lambda: frame_by_frame(whole, singles, "paper"),
    }
    return {name: min(seconds_of(each) for _ in range(2)) for name, each in work.items()}


def together(game, singles):
    from weakside.engine import feed_together

    engines = [Engine(game.matchup) for _ in range(TOGETHER)]
    for frame in singles:
        feed_together([(engine, frame) for engine in engines])


def main():
    command = sys.executable, "-m", "benchmarks.bench_engine", "timings"
    ours, theirs = [], []
    for _ in range(ROUNDS):  # in turn, so that both meet the same machine
        ours.append(json.loads(output_of(*command)))
        theirs.append(json.loads(output_of(*command, env=released())))
    best = {name: min(each[name] for each in ours) for name in ours[0]}
    for name, now in best.items():
        then = min(each[name] for each in theirs)
        show(name, f"{now:.2f} s", f"{RELEASED}: {then:.2f} s", f"{then / now:.2f}× as fast")

    game, alone = read_game(whole_game()), best["a game, a frame at a time"]
    singles = singles_of(game)
    played = len(singles) * float(np.median(np.diff(game.frames.records["time"])))
    show(
        "a game, a frame at a time", f"{alone:.2f} s", f"real time: {played:.0f} s", f"{played / alone:.0f}×"
    )
    warm_up()
    each = seconds_of(lambda: together(game, singles)) / TOGETHER
    show(
        f"each of {TOGETHER} games together", f"{each:.2f} s", f"alone: {alone:.2f} s", f"{alone / each:.2f}×"
    )


if __name__ == "__main__":
    pin_to_core()
    print(json.dumps(timings())) if sys.argv[1:] == ["timings"] else main()
