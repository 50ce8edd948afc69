"""The README and the manual: their examples run, their commands exist and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from weakside.cli.main import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(page):
    return page.read_text(encoding="utf-8")


def test_the_concepts_examples_run(capsys):
    for example in re.findall(r"```python\n(.*?)```", text_of(ROOT / "docs" / "concepts.md"), re.DOTALL):
        exec(example, {})
    assert re.search(r"^\d+ [23] \d+% made$", capsys.readouterr().out, re.MULTILINE)


@each_page
def test_commands_and_their_options_exist(page):
    for line in re.findall(r"(?:^ *|`)weakside ([a-z][^`\n]*)", text_of(page), re.MULTILINE):
        words = shlex.split(line.split("  ")[0].rstrip("\\"), comments=True)
        command = typer.main.get_command(app)
        while hasattr(command, "commands") and words:
            command = command.commands[words.pop(0).split("|")[0]]
        options = {name for parameter in command.params for name in parameter.opts + parameter.secondary_opts}
        assert set(re.findall(r"--[a-z-]+", " ".join(words))) <= options | {"--help"}, line


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
