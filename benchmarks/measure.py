"""What the benchmarks share: the data, one core, a timer and a line of output."""

import os
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


def data_folder() -> Path:
    if "WEAKSIDE_DATA" not in os.environ:
        sys.exit("Set WEAKSIDE_DATA to a folder of real games; see docs/performance.md.")
    return Path(os.environ["WEAKSIDE_DATA"]).resolve()


def whole_game() -> Path:
    """A whole game at 25 Hz."""
    return min((data_folder() / "games").glob("*.7z"))


def pin_to_core(index: int = 0, pid: int = 0) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(pid, {index % (os.cpu_count() or 1)})


def best_seconds(work: Callable[[], object], repeat: int = 5) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeat))


def show(what: str, measured: str, baseline: str = "", ratio: str = "") -> None:
    print(f"{what:<46}{measured:>14}   {baseline:<46}{ratio}", flush=True)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the largest process


def cost_of(*command: object, cores: set[int] | None = None, env: dict[str, str] | None = None) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        env=os.environ | (env or {}),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=cores and (lambda: os.sched_setaffinity(0, cores)),
    )
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"failed: {command}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
