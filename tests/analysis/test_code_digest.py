"""A season goes stale with the code that makes its tables, and with nothing else."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from weakside.analysis.pipeline.code_digest import code_digest, table_code, without_prose

ROOT = Path(__file__).parents[2]


@pytest.fixture
def digest_after(tmp_path):
    for package in ("analysis", "engine", "feeds", "kernels", "model_artifacts"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__*__", "*.onnx"))

    def edit(name, change):
        (tmp_path / name).write_text(change((tmp_path / name).read_text("utf-8")), "utf-8")
        return code_digest.__wrapped__(tmp_path)

    return edit


def test_only_code_that_can_change_a_table_counts(digest_after):
    digest = code_digest()
    assert digest_after("engine/engine.py", lambda text: f'"""Other {text[3:]}\n# A remark.\n') == digest
    for name in ("feeds/download/fetch.py", "feeds/client.py", "analysis/report/page.py"):
        assert digest_after(name, lambda text: text + "MORE = 1\n") == digest
    for name in ("kernels/court.py", "feeds/providers/sportvu.py", "analysis/tables/build.py"):
        digest, earlier = digest_after(name, lambda text: text + "MORE = 1\n"), digest
        assert digest != earlier


def test_strings_are_code_whatever_they_hold():
    code = "def f():\n" + '''    return "#1", '#2', """# 3"""'''
    source = '"""About it."""\n\n' + code.replace(":", ':\n    """A "b"."""') + "  # it's why\n"
    assert without_prose(source) == code


def test_every_module_that_an_analysis_runs_is_counted(short_games):
    script = """
import pathlib, sys
from weakside.analysis.pipeline.one_game import Settings, analyze_game
from weakside.feeds import read_game
path = pathlib.Path(sys.argv[1])
analyze_game(path, read_game(path), Settings(), lambda _: None)
print(*(name for name, module in sys.modules.items() if not hasattr(module, "__path__")))
"""
    ran = subprocess.check_output([sys.executable, "-c", script, short_games / "0021500001.json"], text=True)
    ours = set(re.findall(r"\bweakside\.(?!analysis.pipeline)(\S+)", ran))
    assert {"engine.engine", "feeds.providers.sportvu"} <= ours <= set(table_code())
