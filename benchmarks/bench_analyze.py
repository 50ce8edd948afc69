"""`weakside analyze` as a whole process: one game beside merely opening it, and a season's memory."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import data_folder, show, whole_game

WEAKSIDE = Path(sys.executable).with_name("weakside")
OPEN_ONLY = """
import json, pathlib, sys, py7zr
with py7zr.SevenZipFile(sys.argv[1]) as archive:
    archive.extractall(sys.argv[2])
json.loads(next(pathlib.Path(sys.argv[2]).rglob("*.json")).read_bytes())
"""
ROUNDS = 3


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the largest process


def cost_of(*command: object, cores: set[int] | None = None) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=cores and (lambda: os.sched_setaffinity(0, cores)),
    )
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"failed: {command}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def one_game(label: str, cores: set[int] | None) -> None:
    opened, analysed = [], []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as unpacked, tempfile.TemporaryDirectory() as out:
            opened.append(cost_of(sys.executable, "-c", OPEN_ONLY, whole_game(), unpacked, cores=cores))
            analysed.append(cost_of(WEAKSIDE, "analyze", whole_game(), "--out", out, cores=cores))
    baseline, ours = min(opened), min(analysed)
    show(
        f"analyze, one 25 Hz game, {label}",
        f"{ours.seconds:.2f} s",
        f"py7zr and json.loads, {baseline.seconds:.2f} s",
        f"{ours.seconds / baseline.seconds:.2f}× the time",
    )
    show("  CPU time", f"{ours.cpu_seconds:.2f} s", f"{baseline.cpu_seconds:.2f} s")
    show("  peak memory", f"{ours.megabytes:,.0f} MB", f"{baseline.megabytes:,.0f} MB")


def season() -> None:
    games, logs = sorted((data_folder() / "thinned").glob("*.7z")), data_folder() / "play_by_play"
    with tempfile.TemporaryDirectory() as few_out, tempfile.TemporaryDirectory() as out:
        few = cost_of(WEAKSIDE, "analyze", *games[:8], "--pbp", logs, "--out", few_out)
        whole, resumed = (cost_of(WEAKSIDE, "analyze", *games, "--pbp", logs, "--out", out) for _ in range(2))
        report = cost_of(WEAKSIDE, "report", out)
    show(f"analyze, {len(games)} games, {os.cpu_count()} cores", f"{whole.seconds:.0f} s")
    growth = f"{whole.megabytes / few.megabytes:.2f}× the memory"
    show("  largest process", f"{whole.megabytes:,.0f} MB", f"8 games, {few.megabytes:,.0f} MB", growth)
    show("  again, with every game done", f"{resumed.seconds:.1f} s")
    show("  report", f"{report.seconds:.1f} s", f"{report.megabytes:,.0f} MB")


if __name__ == "__main__":
    one_game("one core", {min(os.sched_getaffinity(0))})
    one_game("all cores", None)
    season()
