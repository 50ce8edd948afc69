"""Frame sent to tick received, for one game and for a full night, beside a bare relay."""

import os
import time
from tempfile import TemporaryFile

import numpy as np

from benchmarks.measure import show
from benchmarks.service_load import KINDS, live_stretches, medians

SCENARIOS = [  # seconds of play, games, viewers of each, their query, speed
    ("1 game at 3× speed", 15, 1, 1, "", 3),  # sped up, to have enough ticks for a percentile
    ("15 games, 10 tablets each", 8, 15, 10, "field=1&ticks=latest", 1),
]


def disk_waits():
    """Redis answers a write only after one of these, so its viewers wait for it too."""
    with TemporaryFile(buffering=0) as file:
        for _ in range(300):
            time.sleep(0.005)
            file.write(bytes(6000))
            began = time.perf_counter()
            os.fsync(file.fileno())
            yield 1000 * (time.perf_counter() - began)


for name, seconds, *load in SCENARIOS:
    results = medians(KINDS, live_stretches(seconds, 15), *load)
    relay = results.pop("relay")
    for store, ours in results.items():
        baseline = f"relay {relay.p99:.2f} ms (median {relay.median:.2f}, {relay.core:.0%} of a core)"
        rest = f"median {ours.median:.2f} ms, {ours.core:.0%} of a core, {ours.dropped} dropped"
        show(f"{name}, {store}: p99", f"{ours.p99:.2f} ms", baseline, f"{ours.p99 / relay.p99:.1f}×; {rest}")
median, p99 = np.percentile(list(disk_waits()), [50, 99])
show("one wait for the disk: p99", f"{p99:.2f} ms", "", f"median {median:.2f} ms")
