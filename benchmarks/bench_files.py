"""Reading one whole 25 Hz game in each format, beside what the usual library needs merely to open it."""

import gzip
import json
import tempfile
from itertools import cycle
from pathlib import Path

import polars as pl
import py7zr

from benchmarks.measure import best_seconds, data_folder, pin_to_core, show, whole_game
from tests.support.game_files import long_table, skillcorner_lines, write_skillcorner
from weakside.feeds import read_game, read_play_by_play


def compare(what, path, baseline, open_it, read=read_game, turns=2):
    both = [(best_seconds(lambda: read(path), 1), best_seconds(open_it, 1)) for _ in range(turns)]
    ours, theirs = map(min, zip(*both, strict=True))
    show(what, f"{ours:.3f} s", f"{baseline}: {theirs:.3f} s", f"{ours / theirs:.2f}× the time")


def unpack_and_load(archive, folder):
    with py7zr.SevenZipFile(archive) as packed:
        packed.extractall(folder)
        return json.loads((folder / packed.getnames()[0]).read_bytes())


def load_lines(path):
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def long_tables(text, folder):
    events = json.loads(text.read_bytes())["events"]
    timed, path = long_table(*(event["moments"] for event in events), wall_time=True), folder / "long.csv"
    del events
    for what, table in (("with repeats", timed.drop("unix_ms")), ("and with wall time", timed)):
        table.write_csv(path)
        compare(f"long table, CSV, {what}", path, "polars.read_csv", lambda: pl.read_csv(path), turns=5)


def logs(folder):
    """A season's play-by-play in one file, of which every game is then ready."""
    files = sorted((data_folder() / "play_by_play").glob("00215*"))[:60]
    games, path = cycle(pl.read_csv(file, infer_schema=False) for file in files), folder / "season.csv"
    season = [next(games).with_columns(GAME_ID=pl.lit(f"00215{number:05}")) for number in range(1, 1231)]
    pl.concat(season, how="diagonal").write_csv(path)

    def read(path):
        path.touch()  # or the file is remembered
        return read_play_by_play(path, "0021500700")

    compare(
        "play-by-play of 1,230 games",
        path,
        "polars.read_csv",
        lambda: pl.read_csv(path, infer_schema=False),
        read,
    )


def main(folder):
    archive, thinned = whole_game(), min((data_folder() / "thinned").glob("*.7z"))
    game = read_game(archive)
    compare("SportVU .7z", archive, "py7zr and json.loads", lambda: unpack_and_load(archive, folder))
    (text,) = folder.glob("*.json")
    compare("SportVU .json", text, "json.loads", lambda: json.loads(text.read_bytes()))
    compare("SportVU .7z at 8 Hz", thinned, "py7zr and json.loads", lambda: unpack_and_load(thinned, folder))

    long_tables(text, folder)
    logs(folder)

    tracking = write_skillcorner(folder, game, skillcorner_lines(game))
    compare("SkillCorner", tracking, "gzip and json.loads", lambda: load_lines(tracking))


if __name__ == "__main__":
    pin_to_core()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
