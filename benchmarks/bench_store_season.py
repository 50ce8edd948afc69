"""A service that stores a league's season, beside an empty one: start, listing, play query and what-if.

The season is copies of a few real games, under new ids. Give an analysis folder to take them from.
"""

import sqlite3
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.measure import data_folder, output_of, show
from tests.support.servers import WEAKSIDE, Server, wait_for
from weakside.analysis import analyze, read_tables
from weakside.analysis.query.kinds import KINDS
from weakside.service.game_log.sqlite import key

REAL_GAMES, SEASON = 15, 1230


def fill(server, folder):
    ids = read_tables(folder)["games"]["game_id"][:REAL_GAMES]
    output_of(WEAKSIDE, "load", folder, *ids, "--url", server.url)
    wait_for(lambda: server.output.count("game packed") == len(ids), 1200)
    with closing(sqlite3.connect(server.data_dir / "games.sqlite")) as file:
        wait_for(lambda: not file.execute("SELECT * FROM packed").fetchall(), 120)
        server.stop()
        games = file.execute("SELECT * FROM games").fetchall()
        for number in range(len(games), SEASON):
            (_, real, *rest), epoch = games[number % len(games)], f"{number:09x}"
            with file:
                file.execute(
                    f"INSERT INTO games VALUES (?, ?{', ?' * len(rest)})", (f"g{number}", epoch, *rest)
                )
                for table, columns in (("parts", "name, body"), ("matchups", "body")):
                    copy = f"INSERT INTO {table} SELECT ?, {columns} FROM {table} WHERE key = ?"
                    file.execute(copy, (key(epoch), key(real)))


def start_seconds(server):
    began = time.perf_counter()
    server.start()
    seconds = time.perf_counter() - began
    server.stop()
    return seconds


def milliseconds(server, method, path, repeat=9, **options):
    """The first time, and the median of the others."""

    def once():
        began = time.perf_counter()
        server.http.request(method, path, timeout=600, **options).raise_for_status()
        return 1000 * (time.perf_counter() - began)

    return once(), statistics.median(once() for _ in range(repeat))


def peak_megabytes(server):
    processes = psutil.Process(server.process.pid).children()
    statuses = (Path(f"/proc/{each.pid}/status").read_text() for each in processes)
    return max(int(status.split("VmHWM:")[1].split()[0]) for status in statuses) / 1024


def compare(season, empty):
    ours, floor = map(min, zip(*[map(start_seconds, (season, empty)) for _ in range(3)], strict=True))
    show(
        f"start, {SEASON:,} games stored",
        f"{ours:.2f} s",
        f"none stored, {floor:.2f} s",
        f"{ours / floor:.2f}×",
    )
    with season, empty:
        for path in ("/v1/games",):
            ours, floor = (milliseconds(server, "GET", path, 25)[1] for server in (season, empty))
            show(f"GET {path}", f"{ours:.1f} ms", f"none stored, {floor:.1f} ms", f"{ours / floor:.1f}×")
        team = season.http.get("/v1/games").json()["games"][0]["home"]["id"]
        for query in (f"team={team}&play_type=pick_handler", "of=shots&outcome=made", "of=holes&period=4"):
            first, then = milliseconds(season, "GET", f"/v1/plays?{query}&limit=100")
            floor = milliseconds(empty, "GET", "/v1/plays", 1)[0]
            baseline = f"first {first:.0f} ms; none stored, {floor:.0f} ms"
            show(query.replace(team, "T"), f"{then:.0f} ms", baseline, f"{peak_megabytes(season):.0f} MB")
        first, then = milliseconds(season, "POST", "/v1/whatif", 3, json={"team": team})
        show("what-if", f"{then:.0f} ms", f"first {first:.0f} ms", f"{peak_megabytes(season):.0f} MB")
        for name in KINDS:
            season.http.get(f"/v1/plays?of={name}&limit=100&choices=1", timeout=600).raise_for_status()
        show("the worker's peak, every table searched", f"{peak_megabytes(season):.0f} MB")


if __name__ == "__main__":
    with TemporaryDirectory() as full, TemporaryDirectory() as bare:
        source = Path(sys.argv[1]) if sys.argv[1:] else Path(full, "analysed")
        if not sys.argv[1:]:
            files = sorted((data_folder() / "thinned").glob("*.7z"))[:REAL_GAMES]
            analyze(files, out=source, pbp=data_folder() / "play_by_play")
        stored = Server(full)
        try:
            fill(stored.start(), source)
        finally:
            stored.kill()
        compare(stored, Server(bare))
