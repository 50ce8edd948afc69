"""The shape of the source: which way imports run, and that every folder is packaged."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = {
    "kernels": 0,
    "model_artifacts": 0,
    "engine": 1,
    "feeds": 2,
    "analysis": 3,
    "service": 4,
    "training": 4,
    "cli": 5,
}


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((path, [*node.module.split("."), alias.name]) for alias in node.names)


@pytest.mark.parametrize("folder", LAYERS)
def test_imports_run_one_way_and_torch_stays_in_training(folder):
    for path, name in imports(folder):
        if name[0] == "weakside" and name[1] != folder:
            assert LAYERS[name[1]] < LAYERS[folder], f"{path} imports {'.'.join(name)}"
        assert name[0] not in ("torch", "onnx") or folder == "training", f"{path} imports {name[0]}"


def test_every_folder_of_source_is_packaged():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent.relative_to(ROOT) for top in LAYERS for path in (ROOT / top).rglob("*.py")}
    assert set(listed) == {".".join(("weakside", *folder.parts)) for folder in folders}


def test_the_models_stay_small():
    assert sum(path.stat().st_size for path in (ROOT / "model_artifacts").rglob("*")) < 15e6


def test_the_command_line_loads_nothing_heavy_before_it_is_needed():
    script = "import sys, weakside.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "numba", "polars", "fastapi", "pydantic"} & set(loaded.split())
