"""`weakside analyze` as a whole process: one game beside merely opening it."""

import os
import sys
import tempfile

from benchmarks.measure import cost_of, show, whole_game
from tests.support.servers import WEAKSIDE

OPEN_ONLY = """
import json, pathlib, sys, py7zr
with py7zr.SevenZipFile(sys.argv[1]) as archive:
    archive.extractall(sys.argv[2])
json.loads(next(pathlib.Path(sys.argv[2]).rglob("*.json")).read_bytes())
"""
ROUNDS = 3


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


if __name__ == "__main__":
    one_game("one core", {min(os.sched_getaffinity(0))})
    one_game("all cores", None)
