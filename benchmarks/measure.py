"""What the benchmarks share: the data, the released code, one core, a timer and a line of output."""

import atexit
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

RELEASED = "fcf3c48"
PROCESSOR_NAMED = "BENCHMARKS_PROCESSOR"  # in the environment, so that child processes do not repeat it


def data_folder() -> Path:
    if "WEAKSIDE_DATA" not in os.environ:
        sys.exit("Set WEAKSIDE_DATA to a folder of real games; see docs/performance.md.")
    return Path(os.environ["WEAKSIDE_DATA"]).resolve()


def whole_game() -> Path:
    """A whole game at 25 Hz."""
    return min((data_folder() / "games").glob("*.7z"))


@cache
def released() -> dict[str, str]:
    """Environment variables under which a new process, or the `weakside` command, runs the released code."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    archive = folder / "released.tar"
    command = "git", "archive", "--prefix=weakside/", "--output", archive, RELEASED
    if subprocess.run(command, cwd=Path(__file__).parents[1], check=False).returncode:
        sys.exit(f"The baseline is commit {RELEASED}, so this needs a clone with its history.")
    shutil.unpack_archive(archive, folder)
    (folder / "weakside" / "__init__.py").touch()  # or the installed code would fill in what it lacks
    return {"PYTHONPATH": str(folder)}


def output_of(*command: object, env: dict[str, str] | None = None) -> str:
    words = list(map(str, command))
    return subprocess.check_output(words, env=os.environ | (env or {}), text=True)


def vector_instructions() -> str:
    """The widest that this processor has."""
    from llvmlite.binding import get_host_cpu_features

    has = get_host_cpu_features()
    return "AVX-512" if has.get("avx512f") else "AVX2" if has.get("avx2") else platform.machine()


def name_processor() -> None:
    if PROCESSOR_NAMED not in os.environ:
        from llvmlite.binding import get_host_cpu_name

        listing = Path("/proc/cpuinfo")
        model = re.search(r"model name\s*: (.*)", listing.read_text() if listing.exists() else "")
        name = f"{model[1] if model else platform.processor()} ({get_host_cpu_name()})"
        os.environ[PROCESSOR_NAMED] = name
        print(f"{name}, {vector_instructions()}, {os.cpu_count()} cores", flush=True)


def pin_to_core(index: int = 0, pid: int = 0) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(pid, {index % (os.cpu_count() or 1)})


def best_seconds(work: Callable[[], object], repeat: int = 5) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeat))


def show(what: str, measured: str, baseline: str = "", ratio: str = "") -> None:
    name_processor()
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
