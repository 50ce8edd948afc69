"""The play query over a 1,230-game season, made by repeating a few analysed games under new ids."""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import msgspec
import polars as pl

from benchmarks.measure import data_folder, show
from weakside.analysis import analyze, find_plays, read_tables
from weakside.analysis.query.choices import playlist
from weakside.analysis.query.filters import query_of
from weakside.analysis.query.search import Search

SEASON = 1230
GAMES = 12
SEARCHED = ("games", "players", "possessions", "plays", "actions", "opportunities", "shots", "box_score")


def cpu_ms(work, repeat=3):
    def once():
        start = time.process_time()
        work()
        return 1000 * (time.process_time() - start)

    return min(once() for _ in range(repeat))


def write_season(tables, folder):
    ids = tables["games"]["game_id"].to_list()
    copies = pl.DataFrame({"game_id": [ids[n % len(ids)] for n in range(SEASON)]}).with_row_index("copy")
    for name in SEARCHED:
        rows = copies.join(tables[name], on="game_id", maintain_order="left_right")
        renamed = rows.with_columns(game_id=pl.col("copy").cast(pl.String).str.zfill(10)).drop("copy")
        renamed.write_parquet(folder / f"{name}.parquet")


def main(folder):
    if len(sys.argv) > 1:  # an analysis folder, to save analysing
        write_season(read_tables(sys.argv[1]), folder)
    else:
        games = sorted((data_folder() / "thinned").glob("00*"))[:GAMES]
        write_season(analyze(games, pbp=data_folder() / "play_by_play"), folder)
    season = read_tables(folder)
    baseline = cpu_ms(lambda: pl.read_parquet(folder / "plays.parquet"))
    busiest = season["plays"].drop_nulls("player_id")["player_id"].mode()[0]
    star = season["players"].filter(player_id=busiest).row(0, named=True)
    five = season["possessions"].filter(team_id=star["team_id"])["offense_ids"][0].to_list()
    name = star["name"]
    queries = {
        "a player's picks, by name": {"player": name, "play_type": "pick_handler", "coverage": "over"},
        "a team's plays": {"team": star["team_id"]},
        "a lineup's plays": {"lineup": five},
        "a player's missed opportunities": {"player": name, "role": "passer", "missed": True},
        "every pick against a drop": {"of": "actions", "action": "pick", "coverage": "drop"},
        "every play": {},
    }

    def row(what, ms):
        show(what, f"{ms:.0f} ms CPU", f"reading plays.parquet, {baseline:.0f} ms", f"{ms / baseline:.1f}×")

    def page(filters):
        msgspec.json.encode(playlist(Search(season.analysis, query_of(filters)), 0, 100, choices=True))

    row("the first query, which reads the tables", cpu_ms(lambda: find_plays(season, player=name), 1))
    for what, filters in queries.items():
        found = find_plays(season, **filters)
        row(f"{what} ({len(found):,})", cpu_ms(partial(find_plays, season, **filters)))
        row("  its playlist, with the choices", cpu_ms(partial(page, filters)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
