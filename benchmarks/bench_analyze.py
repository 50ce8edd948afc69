"""`weakside analyze` as a whole process: one game beside merely opening it, and a season's memory."""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import cost_of, data_folder, show, whole_game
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


def season() -> None:
    games, logs = sorted((data_folder() / "thinned").glob("*.7z")), data_folder() / "play_by_play"
    with tempfile.TemporaryDirectory() as half_out, tempfile.TemporaryDirectory() as out:
        half = cost_of(WEAKSIDE, "analyze", *games[::2], "--pbp", logs, "--out", half_out)
        whole, resumed = (cost_of(WEAKSIDE, "analyze", *games, "--pbp", logs, "--out", out) for _ in range(2))
        policy = Path(__file__).parents[1] / "docs/policies/no-midrange.toml"
        later = {
            "report": cost_of(WEAKSIDE, "report", out),
            "whatif": cost_of(WEAKSIDE, "whatif", out, "--team", "TOR", "--policy", policy),
            "studies": cost_of(WEAKSIDE, "studies", out),
        }
    show(f"analyze, {len(games)} games, {os.cpu_count()} cores", f"{whole.seconds:.0f} s")
    growth = f"{whole.megabytes / half.megabytes:.2f}× the memory"
    show(
        "  largest process", f"{whole.megabytes:,.0f} MB", f"half the games, {half.megabytes:,.0f} MB", growth
    )
    show("  again, with every game done", f"{resumed.seconds:.1f} s")
    for name, cost in later.items():
        ratio = f"{cost.seconds / whole.seconds:.2f}× the time of analysing them"
        show(f"  {name}", f"{cost.seconds:.1f} s", f"{cost.megabytes:,.0f} MB", ratio)


if __name__ == "__main__":
    one_game("one core", {min(os.sched_getaffinity(0))})
    one_game("all cores", None)
    season()
