"""Reading one whole 25 Hz game in each format, beside what the usual library needs merely to open it."""

import gzip
import json
import tempfile
from pathlib import Path

import polars as pl
import py7zr

from benchmarks.measure import best_seconds, data_folder, pin_to_core, show, whole_game
from tests.support.game_files import long_table, skillcorner_lines, write_skillcorner
from weakside.feeds import read_game


def compare(what, path, baseline, open_it):
    ours, theirs = best_seconds(lambda: read_game(path), 2), best_seconds(open_it, 1)
    show(what, f"{ours:.2f} s", f"{baseline}: {theirs:.2f} s", f"{ours / theirs:.2f}× the time")


def unpack_and_load(archive, folder):
    with py7zr.SevenZipFile(archive) as packed:
        packed.extractall(folder)
        return json.loads((folder / packed.getnames()[0]).read_bytes())


def load_lines(path):
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def main(folder):
    archive, thinned = whole_game(), min((data_folder() / "thinned").glob("*.7z"))
    game = read_game(archive)
    compare("SportVU .7z", archive, "py7zr and json.loads", lambda: unpack_and_load(archive, folder))
    (text,) = folder.glob("*.json")
    compare("SportVU .json", text, "json.loads", lambda: json.loads(text.read_bytes()))
    compare("SportVU .7z at 8 Hz", thinned, "py7zr and json.loads", lambda: unpack_and_load(thinned, folder))

    table = folder / "long.csv"
    long_table(*(event["moments"] for event in json.loads(text.read_bytes())["events"])).write_csv(table)
    compare("long table, CSV, with repeats", table, "polars.read_csv", lambda: pl.read_csv(table))

    tracking = write_skillcorner(folder, game, skillcorner_lines(game))
    compare("SkillCorner", tracking, "gzip and json.loads", lambda: load_lines(tracking))


if __name__ == "__main__":
    pin_to_core()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
