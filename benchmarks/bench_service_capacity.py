"""The most live games, each with a viewer, that one core holds at a p99 under 25 ms, beside a bare relay.

A number of games is held if, in one of two tries, the p99 is under that, the games keep to real time, and
every frame is stored and acknowledged. Arguments choose among relay, sqlite and redis.
"""

import sys

import uvloop

from benchmarks.measure import show
from benchmarks.service_load import KINDS, MOST_GAMES, live_stretches, night, running

P99_MS = 25
SECONDS = 10  # long enough for SQLite's checkpoints
STEP = 25  # games
FIRST = 200


def held(server, frames, games):
    for _ in range(2):
        result = uvloop.run(night(server, *frames, games, 1, "", 1))
        if result.p99 < P99_MS and not result.dropped and result.late < 0.1:
            return result
    return None


def capacity(kind, frames):
    """Doubles the games until they are too many, and then halves the gap."""
    most, result, too_many, games = 0, None, MOST_GAMES + STEP, FIRST
    with running(kind) as server:
        while too_many - most > max(STEP, most / 10):
            if fine := held(server, frames, games):
                most, result = games, fine
            else:
                too_many = games
            games = min(2 * games, (most + too_many) // (2 * STEP) * STEP)
    return most, result


frames, relay = live_stretches(SECONDS, 150), 0
for kind in sys.argv[1:] or KINDS:
    games, result = capacity(kind, frames)
    there = f"p99 {result.p99:.1f} ms, {result.core:.0%} of a core" if result else ""
    beside = (f"relay {relay}", f"{games / relay:.2f}×; {there}") if relay else ("", there)
    show(f"games at a p99 under {P99_MS} ms, {kind}", str(games), *beside)
    relay = games if kind == "relay" else relay
