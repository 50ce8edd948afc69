"""`weakside studies` on the thinned games, beside the released commit.

An analysis folder given as an argument is studied in their place, and is left as it is.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.measure import RELEASED, cost_of, data_folder, released, show
from tests.support.servers import WEAKSIDE


def studied(tables, folder, env=None):
    folder.mkdir()
    for table in tables.glob("*.parquet"):
        shutil.copy(table, folder)
    return cost_of(WEAKSIDE, "studies", folder, env=env)


def main(scratch):
    tables, clip = Path(sys.argv[1]) if sys.argv[1:] else scratch / "season", scratch / "clip"
    if not sys.argv[1:]:
        games, logs = data_folder() / "thinned", data_folder() / "play_by_play"
        cost_of(WEAKSIDE, "analyze", games, "--pbp", logs, "--out", tables)
    cost_of(WEAKSIDE, "analyze", min((data_folder() / "excerpts").glob("*.7z")), "--out", clip)
    costs = []
    for name, env in (("ours", None), ("released", released())):
        studied(clip, scratch / f"{name}-clip", env)  # which compiles the kernels
        costs.append(studied(tables, scratch / name, env))
    games = len(pl.read_parquet(tables / "games.parquet"))
    for what, unit, ours, theirs in zip(
        (f"studies, {games} games", "  CPU time", "  largest process"), ("s", "s", "MB"), *costs, strict=True
    ):
        show(what, f"{ours:,.0f} {unit}", f"{RELEASED}: {theirs:,.0f} {unit}", f"{ours / theirs:.2f}×")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
