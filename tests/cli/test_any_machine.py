"""The command where the machine is not like ours: other encodings, and a cache that cannot be used."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from tests.support.servers import WEAKSIDE

POLICY = Path(__file__).parents[2] / "docs/policies/no-midrange.toml"
TEAM = "Košarkaški klub Čačak"


@pytest.mark.parametrize(
    ("env", "options"),
    [
        ({"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}, []),
        ({"PYTHONIOENCODING": "cp1252"}, ["--json"]),
    ],
)
def test_redirected_output_keeps_its_names_in_any_locale(analysed_game, tmp_path, env, options):
    folder = shutil.copytree(analysed_game, tmp_path / "folder")
    games = pl.read_parquet(folder / "games.parquet").with_columns(home_name=pl.lit(TEAM))
    games.write_parquet(folder / "games.parquet")
    command = WEAKSIDE, "whatif", folder, "--team", games["home_id"][0], "--policy", POLICY, "--seasons", "20"
    shown = subprocess.check_output([*command, *options], env=os.environ | env)
    assert TEAM in (json.loads(shown)["team"] if options else shown.decode())


def test_a_kernel_runs_whatever_the_state_of_its_cache(tmp_path):
    script = tmp_path / "twice.py"
    script.write_text(
        "from weakside.kernels.compile import kernel\n"
        "twice = kernel()(lambda x: 2 * x)\n"
        "print(twice(21), sum(twice.stats.cache_hits.values()))\n"
    )

    def run(cache, **settings):
        env = os.environ | {"NUMBA_CACHE_DIR": str(cache)} | settings
        return subprocess.run([sys.executable, script], env=env, capture_output=True, text=True, check=True)

    unwritable = run(script / "cache")
    assert unwritable.stdout == "42 0\n"
    assert "Set NUMBA_CACHE_DIR" in unwritable.stderr
    run(tmp_path / "cache")
    [index] = tmp_path.glob("cache/*/*.nbi")
    index.write_bytes(b"")
    assert [run(tmp_path / "cache").stdout for _ in range(2)] == ["42 0\n", "42 1\n"]
    assert run(tmp_path / "cache", NUMBA_CPU_NAME="generic").stdout == "42 0\n"
    assert len(list(tmp_path.glob("cache/*/*.nbi"))) == 2  # each processor's code has its own folder
