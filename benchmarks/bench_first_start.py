"""`weakside serve` with no kernel compiled yet, and again, on two cores."""

import os
import time
from contextlib import closing, suppress
from tempfile import TemporaryDirectory

import httpx
import psutil

from benchmarks.measure import RELEASED, released, show
from tests.support.servers import Server, wait_for


def start(cache, env):
    """Seconds until the page is served and until the engine is ready, and the processor's seconds."""

    def has_page():
        with suppress(httpx.TransportError):
            return server.http.get("/").is_success

    with (
        TemporaryDirectory() as folder,
        closing(Server(folder, env=env | {"NUMBA_CACHE_DIR": cache})) as server,
    ):
        began = time.perf_counter()
        server.launch()
        wait_for(has_page, 180)
        page = time.perf_counter() - began
        server.ready()
        return page, time.perf_counter() - began, sum(psutil.Process(server.process.pid).cpu_times()[:4])


os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
with TemporaryDirectory() as old, TemporaryDirectory() as new:
    for which in ("first", "later"):
        theirs, ours = start(old, released()), start(new, {})
        for what, now, then in zip(("page up", "engine ready", "processor time"), ours, theirs, strict=True):
            show(f"{which} start: {what}", f"{now:.1f} s", f"{RELEASED} {then:.1f} s", f"{now / then:.2f}×")
