"""A league's season: the thinned games many times over under new ids, beside the same games once.

    python -m benchmarks.bench_season [COPIES] [--work DIR] [--only STEP...]

Each copy takes as long as analysing the games does, and about 1 GB of disk. With `--work` the games and both
folders are kept, so that a later run can take other steps. `train` runs only if it is named.
"""

import argparse
import gzip
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from benchmarks.measure import Cost, data_folder, show
from tests.support.servers import WEAKSIDE
from weakside.analysis.tables.read import Analysis
from weakside.feeds.archives import read_bytes

POLICY = Path(__file__).parents[1] / "docs/policies/no-midrange.toml"
COMMANDS = {
    "report": (),
    "scout": ("--team", "TOR"),
    "whatif": ("--team", "TOR", "--policy", POLICY),
    "clips": ("--player", "Kyle Lowry", "--out", "clips-{}"),
}
STEPS = ("analyze", "add", *COMMANDS, "open")
QUERIES = {
    "a player's picks": {"player": "Kyle Lowry", "play_type": "pick_handler", "coverage": "over"},
    "a team's plays": {"team": "TOR"},
    "a lineup's plays": {"lineup": "Kyle Lowry,DeMar DeRozan"},
    "a player's missed passes": {"player": "Kyle Lowry", "role": "passer", "missed": "true"},
    "every pick against a drop": {"of": "actions", "action": "pick", "coverage": "drop"},
    "every play": {},
}
TEAM_GAMES = 82
PAGES = ("report.html", "report/papers.html", "report/doubling.html", "v1/whatif")


def copy_id(game_id, copy):
    """The same game in a later year."""
    return f"002{int(game_id[3:5]) + copy:02}{game_id[5:]}"


def make_games(work, copies):
    """A game with no id in it goes by its file's name, so its copies are links to one file."""
    for folder in ("logs", *(f"games/{copy}" for copy in range(copies))):
        (work / folder).mkdir(parents=True, exist_ok=True)
    for source in sorted((data_folder() / "thinned").glob("*.7z")):
        first = work / f"games/0/{source.stem}.json.gz"
        if not first.exists():
            first.write_bytes(
                gzip.compress(re.sub(rb'"gameid": ?"\d+",', b"", read_bytes(source), count=1), 1)
            )
        log = bytes(read_bytes(data_folder() / f"play_by_play/{source.stem}.csv.gz"))
        for copy in range(copies):
            game_id = copy_id(source.stem, copy)
            if not (game := work / f"games/{copy}/{game_id}.json.gz").exists():
                game.hardlink_to(first)
            if not (own_log := work / f"logs/{game_id}.csv").exists():
                own_log.write_bytes(log.replace(source.stem.encode(), game_id.encode()))


class Watched:
    """A command, with the CPU time and the memory of all its processes together."""

    def __init__(self, work, *words, **streams):
        self._start, self.megabytes = time.perf_counter(), 0.0
        self.process = psutil.Popen(list(map(str, (WEAKSIDE, *words))), cwd=work, text=True, **streams)
        threading.Thread(target=self._watch, daemon=True).start()

    def family(self):
        return [self.process, *self.process.children(recursive=True)]

    def cpu_seconds(self):
        """Of those that are running."""
        return sum(sum(each.cpu_times()[:2]) for each in self.family())

    def _watch(self):
        family = [self.process]
        for sample in range(sys.maxsize):
            if not self.process.is_running():
                return
            with suppress(psutil.Error):
                family = family if sample % 10 else self.family()
                self.megabytes = max(self.megabytes, sum(each.memory_info().rss for each in family) / 2**20)
            time.sleep(0.1)

    def cost(self):
        _, status, usage = os.wait4(self.process.pid, 0)
        if status:
            sys.exit(f"failed: {self.process.args}")
        megabytes = max(self.megabytes, usage.ru_maxrss / 1024)
        return Cost(time.perf_counter() - self._start, usage.ru_utime + usage.ru_stime, megabytes)


def cost_of(work, *words):
    with (work / "output.log").open("a") as log:
        return Watched(work, *words, stdout=log, stderr=log).cost()


def in_words(cost):
    return f"{cost.cpu_seconds:,.1f} s CPU, {cost.seconds:,.1f} s, {cost.megabytes:,.0f} MB"


def compare(what, ours, baseline, named):
    show(
        what,
        in_words(ours),
        f"{named}: {in_words(baseline)}",
        f" {ours.cpu_seconds / baseline.cpu_seconds:.1f}×",
    )


def inputs():
    return "--pbp", "logs", "--players", data_folder() / "players.csv"


def analyze(work, folders):
    once = cost_of(work, "analyze", "games/0", *inputs(), "--out", "once")
    shutil.copytree(work / "once", work / "season")
    rest = cost_of(work, "analyze", *folders, *inputs(), "--out", "season")
    compare(f"analyze, {len(folders) - 1} more copies", rest, once, "the first")


def add(work, folders):
    """Into a copy, which shares the season's files: none is changed in place."""
    first = min((work / "games/0").iterdir())
    game_id = first.name.partition(".")[0]
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        out, logs = Path(scratch, "season"), Path(scratch, "logs")
        shutil.copytree(work / "season", out, copy_function=os.link, ignore=shutil.ignore_patterns("layouts"))
        shutil.copytree(work / "season/.weakside-analysis/layouts", out / ".weakside-analysis/layouts")
        shutil.copytree(work / "logs", logs)

        def one_more(number, *others, into=out):
            new_id = f"{copy_id(game_id, len(folders))[:-4]}{number:04}"
            game = shutil.copy(first, Path(scratch, f"{new_id}.json.gz"))
            (logs / f"{new_id}.csv").write_text(
                (logs / f"{game_id}.csv").read_text().replace(game_id, new_id)
            )
            return cost_of(work, "analyze", *others, game, *inputs(), "--pbp", logs, "--out", into)

        alone = one_more(1, into=Path(scratch, "alone"))
        compare("the first game added to a copied folder", one_more(1, *folders), alone, "by itself")
        compare("adding a game, named alone", one_more(2), alone, "by itself")
        compare("adding a game, named with the rest", one_more(3, *folders), alone, "by itself")


@contextmanager
def opened(work, folder):
    server = Watched(work, "open", folder, "--port", 0, stdout=subprocess.PIPE)
    try:
        url = server.process.stdout.readline().split()[-1]
        with httpx.Client(base_url=url, timeout=None, trust_env=False) as client:
            yield server, client
    finally:
        server.process.terminate()
        server.process.communicate()


def visit(work, folder, pages):
    """The CPU seconds and the seconds of each request, and the peak of memory."""

    def timed(path, filters=None):
        cpu, start = server.cpu_seconds(), time.perf_counter()
        client.get(path, params=filters).raise_for_status()
        seconds = time.perf_counter() - start
        return server.cpu_seconds() - cpu, seconds

    def until_idle():
        cpu = None
        while cpu != (cpu := round(server.cpu_seconds(), 1)):
            time.sleep(2)
        return cpu

    with opened(work, folder) as (server, client):
        figures = {"the list of games, at the start": timed("v1/games")}
        figures["getting ready meanwhile"] = (until_idle(),) * 2
        for name, filters in QUERIES.items():
            first, *later = (timed("v1/plays", {**filters, "limit": 100, "choices": 1}) for _ in range(6))
            figures[f"{name}, first"] = first
            figures["  again: " + name] = tuple(map(statistics.mean, zip(*later, strict=True)))
        figures |= {name: timed(path) for name, path in pages.items()}
        return figures, server.megabytes


def scouted(work):
    """The team whose games are nearest to a real season's, and the one with most."""
    teams = Analysis(work / "season").sides.group_by("abbreviation").len().sort("abbreviation").rows()
    return min(teams, key=lambda team: abs(team[1] - TEAM_GAMES)), max(teams, key=lambda team: team[1])


def browse(work):
    pages = {f"scouting a team of {games} games": f"scout/{team}" for team, games in scouted(work)}
    pages |= {f"/{path}": path for path in PAGES}
    (once, least), (season, most) = visit(work, "once", pages), visit(work, "season", pages)
    for name, (cpu, seconds) in season.items():
        baseline = f"once: {1000 * once[name][0]:,.0f} ms CPU, {1000 * once[name][1]:,.0f} ms"
        show(f"open: {name}", f"{1000 * cpu:,.0f} ms CPU, {1000 * seconds:,.0f} ms", baseline)
    show("open: all its processes", f"{most:,.0f} MB", f"once: {least:,.0f} MB")


def train(work, folders):
    once, season = (
        cost_of(work, "train", "all", *games, *inputs(), "--out", f"models-{len(games)}")
        for games in (folders[:1], folders)
    )
    compare("train all", season, once, "once")


def main(work, copies, steps):
    make_games(work, copies)
    folders = [f"games/{copy}" for copy in range(copies)]
    show("games", f"{copies * len(list((work / 'games/0').iterdir())):,}", f"{copies} copies")
    for step in steps:
        if step in COMMANDS:
            once, season = (
                cost_of(work, step, folder, *(str(word).replace("{}", folder) for word in COMMANDS[step]))
                for folder in ("once", "season")
            )
            compare(step, season, once, "once")
        elif step == "open":
            browse(work)
        else:
            {"analyze": analyze, "add": add, "train": train}[step](work, folders)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copies", type=int, nargs="?", default=10)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--only", nargs="+", choices=(*STEPS, "train"), default=STEPS)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        main((given.work or Path(temporary)).absolute(), given.copies, given.only)
