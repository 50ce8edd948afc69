"""The last commit, installed from its git URL by way of a wheel, and run elsewhere without torch."""

import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from tests.support.game_files import moments_of, sportvu_json
from tests.support.servers import Server, wait_for

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment in which `weakside` is that installation, and torch cannot be imported."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    site = tmp_path_factory.mktemp("site")
    pip = sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--no-build-isolation"
    subprocess.run([*pip, "--target", site, f"git+{ROOT.as_uri()}"], check=True)
    (site / "torch.py").write_text("raise ImportError('torch is not installed')")
    env = {"PYTHONPATH": str(site)}
    script = "import weakside.engine as engine; print(engine.__file__)"
    where = subprocess.check_output([sys.executable, "-c", script], cwd=site.parent, env=os.environ | env)
    assert Path(where.decode().strip()).is_relative_to(site)
    assert {path.name for path in site.iterdir() if path.is_dir() and "-" not in path.name} == {
        "bin",
        "weakside",
    }
    return env


def test_demo(installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Server(tmp_path, command="demo", env=installed) as server:
        assert "Weakside" in server.http.get("/").text
        (game,) = wait_for(lambda: server.http.get("/v1/games").json()["games"])
        wait_for(lambda: server.http.get(f"/v1/games/{game['id']}/possessions/1/eav").json().get("ticks"))


def test_analyze_and_report(installed, synthetic, tmp_path):
    (tmp_path / "game.json").write_text(sportvu_json(synthetic.game, moments_of(synthetic.game)))
    weakside = [sys.executable, Path(installed["PYTHONPATH"]) / "bin" / "weakside"]
    for arguments in (["analyze", "game.json", "--out", "out"], ["report", "out"]):
        subprocess.run([*weakside, *arguments], cwd=tmp_path, env=os.environ | installed, check=True)
    assert pl.read_parquet(tmp_path / "out" / "eav.parquet")["eav"].max() > 1
    assert "<svg" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
