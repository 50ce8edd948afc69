"""A fingerprint of the code that makes a game's tables, so that a stale game is never taken as done."""

import hashlib
import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
START = "analysis.pipeline.one_game"
# The rest of the pipeline only decides where games are kept, and when they are made.
PIPELINE, ITS_INPUTS = "analysis.pipeline.", "analysis.pipeline.game_inputs"

# Patterns, since parsing these modules takes six times as long, on every run.
_LONG = r'"""(?:[^"\\]+|\\.|"(?!""))*+"""'
_SHORT = r""""(?:[^"\\\n]+|\\.)*+"|'(?:[^'\\\n]+|\\.)*+'"""
_PROSE = re.compile(rf"(?:\A|(?<=:\n)) *{_LONG}$|({_LONG}|{_SHORT})|#[^\n]*", re.DOTALL | re.MULTILINE)
_IMPORT = re.compile(
    r"^ *(?:from weakside\b([\w.]*) import (\([^)]*\)|.*)|import weakside([\w.]+))", re.MULTILINE
)


def without_prose(source: str) -> str:
    """Less its comments, docstrings and empty lines."""
    return "\n".join(filter(None, map(str.rstrip, _PROSE.sub(r"\1", source).splitlines())))


def table_code(root: Path = ROOT, start: str = START) -> dict[str, str]:
    """By name, the code of the module that analyses a game, and of all that it imports in turn."""
    found: dict[str, str] = {}
    # A provider is imported by name, when its first file is met.
    pending = {start, *(f"feeds.providers.{path.stem}" for path in root.glob("feeds/providers/[!_]*.py"))}
    seen = set()
    while pending:
        seen.add(name := pending.pop())
        place = root.joinpath(*name.split("."))
        path = place / "__init__.py" if place.is_dir() else place.with_suffix(".py")
        if not path.is_file() or (name.startswith(PIPELINE) and name not in (START, ITS_INPUTS)):
            continue
        found[name] = without_prose(path.read_text(encoding="utf-8"))
        for package, members, module in _IMPORT.findall(found[name]):
            imported = [package or module, *(f"{package}.{each}" for each in re.findall(r"\w+", members))]
            pending |= {each.lstrip(".") for each in imported if each} - seen
    return found


@cache
def code_digest(root: Path = ROOT, start: str = START) -> str:
    return hashlib.sha256("\0".join(sorted(table_code(root, start).values())).encode()).hexdigest()[:32]
